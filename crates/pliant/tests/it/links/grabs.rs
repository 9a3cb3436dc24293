//! Picking things up by a ray's hit.

use std::f32::consts::TAU;

use pliant::glam::{DVec3, Vec3};
use pliant::{ActorId, BodyKind, Cloth, Error, Hit, RigidBody, Shape, Side, SoftBody, World};

use super::{force, gap, sheet, two_meshes, vacuum, void};
use crate::support::{DT, G, Outcome, assert_near, assert_small, ball, run};

/// Each kind of actor that can be grabbed, alone in a world, with its mass.
fn actors(world: fn() -> World, damping: f32) -> [(World, ActorId, f32); 4] {
    let cloth = |n| Cloth::new(&sheet(n)).position([-0.5, 0.0, -0.5]).damping(damping);
    [0, 1, 2, 3].map(|kind| {
        let mut world = world();
        let (actor, mass) = match kind {
            0 => (world.add(cloth(4)).map(ActorId::from), 0.2),
            1 => (world.add(cloth(14)).map(ActorId::from), 0.2),
            2 => (world.add(SoftBody::new(&two_meshes()).damping(damping)).map(ActorId::from), 16.0),
            _ => (world.add(ball(0.2, [0.0; 3]).mass(3.0).damping(damping)).map(ActorId::from), 3.0),
        };
        (world, actor.unwrap(), mass)
    })
}

fn hit(world: &World) -> Hit {
    world.query().cast_ray([0.03, 1.0, 0.02], [0.0, -1.0, 0.0], 2.0).unwrap().unwrap()
}

fn velocity(world: &World, actor: ActorId) -> Vec3 {
    world
        .as_body(actor)
        .map_or_else(|| world.deformable(actor).unwrap().velocity(), |id| world.body(id).unwrap().velocity())
}

#[test]
fn it_holds_the_point_that_was_hit_and_sags_as_a_spring_of_five_hertz() -> Outcome {
    for (mut world, _, mass) in actors(vacuum, 6.0) {
        let hit = hit(&world);
        let hand = world.grab(&hit)?;
        assert_small(world.attachment(hand)?.positions(Side::A).next().unwrap().distance(hit.point), 0.005);
        run(&mut world, 100);
        assert_near(force(&world, hand).y, mass * G, 0.02);
        assert_near(gap(&world, hand), G / (5.0 * TAU).powi(2), 0.1);
    }
    Ok(())
}

#[test]
fn a_yank_is_limited_to_ten_times_the_weight() -> Outcome {
    for (mut world, actor, mass) in actors(void, 0.0) {
        let hand = world.grab(&hit(&world))?;
        world.attachment_mut(hand)?.move_to([0.0, 50.0, 0.0])?;
        for _ in 0..6 {
            run(&mut world, 1);
            assert!(force(&world, hand).length() <= 1.02 * 100.0 * f64::from(mass));
        }
        assert_near(velocity(&world, actor).y, 100.0 * 6.0 * DT, 0.05);
    }
    Ok(())
}

#[test]
fn letting_go_keeps_the_velocity() -> Outcome {
    for (mut world, actor, _) in actors(void, 0.0) {
        let hit = hit(&world);
        let hand = world.grab(&hit)?;
        for frame in 1..=40 {
            world.attachment_mut(hand)?.move_to(hit.point + DVec3::Y * f64::from(2.0 * DT * frame as f32))?;
            run(&mut world, 1);
        }
        let thrown = velocity(&world, actor);
        assert!(thrown.y > 1.0);
        world.remove(hand)?;
        run(&mut world, 10);
        assert_small(velocity(&world, actor).distance(thrown), 1e-3);
    }
    Ok(())
}

#[test]
fn what_cannot_move_or_is_gone_cannot_be_grabbed() -> Outcome {
    let mut world = vacuum();
    let floor = world.add(RigidBody::fixed(Shape::plane()))?;
    let hit = hit(&world);
    assert_eq!(world.grab(&hit), Err(Error::WrongBodyKind { kind: BodyKind::Static, action: "be grabbed" }));
    world.remove(floor)?;
    assert_eq!(world.grab(&hit), Err(Error::StaleActor(floor.into())));
    Ok(())
}
