//! Touches, triggers, and contact points and forces.

use pliant::EventKind::{self, *};
use pliant::glam::Vec3;
use pliant::{Material, PairFilter, PairFlags, RigidBody, Shape, Verdict, World};

use crate::support::*;

fn events_over(world: &mut World, frames: u32) -> Vec<EventKind> {
    let mut kinds = Vec::new();
    for _ in 0..frames {
        run(world, 1);
        kinds.extend(world.events().iter().map(|event| event.kind));
    }
    kinds
}

#[test]
fn a_touch_is_found_on_landing_outlasts_sleep_and_is_lost_on_leaving_or_removal() -> Outcome {
    let (mut world, floor) = with_floor();
    let id = world.add(ball(0.1, [0.0, 1.1, 0.0]))?;
    // The fall takes 27.1 frames.
    assert_eq!(events_over(&mut world, 26), []);
    assert_eq!(events_over(&mut world, 2), [TouchFound]);
    assert_eq!(events_over(&mut world, 90), []);
    world.body_mut(id)?.set_velocity([0.0, 2.0, 0.0])?;
    assert_eq!(events_over(&mut world, 60), [TouchLost, TouchFound]);
    world.remove(id)?;
    assert_eq!(events_over(&mut world, 1), [TouchLost]);
    assert_eq!(world.events()[0].other(floor), Some(id.into()));
    Ok(())
}

#[test]
fn a_bounce_within_one_frame_is_reported_with_its_impulse() -> Outcome {
    for dt in [DT, 2.0 * DT] {
        let mut world = space();
        let rubber = world.add(Material::builder().restitution(1.0).build()?)?;
        world.add(RigidBody::fixed(Shape::plane()).material(rubber))?;
        let id = world.add(ball(0.1, [0.0, 0.15, 0.0]).mass(2.0).velocity([0.0, -10.0, 0.0]).material(rubber))?;
        world.step(dt)?;
        assert_eq!(world.events()[0].kind, TouchFound);
        assert_near(world.contacts_of(id)?.map(|contact| contact.force().y).sum::<f32>() * dt, 40.0, 0.01);
        assert_eq!(events_over(&mut world, 5), [TouchLost]);
    }
    Ok(())
}

#[test]
fn a_trigger_reports_even_a_bullet_and_pushes_nothing() -> Outcome {
    for speed in [3.0, 400.0] {
        for kinematic in [false, true] {
            let (mut world, shape) = (space(), Shape::sphere(0.02)?);
            world.add(RigidBody::fixed(Shape::cuboid([0.1, 2.0, 2.0])?).position([1.0, 0.0, 0.0]).trigger(true))?;
            let body = if kinematic { RigidBody::kinematic(shape) } else { RigidBody::dynamic(shape) };
            let id = world.add(body.velocity([speed, 0.0, 0.0]))?;
            assert_eq!(events_over(&mut world, 40), [TriggerEnter, TriggerExit]);
            assert_eq!(world.body(id)?.velocity(), Vec3::X * speed);
        }
    }
    Ok(())
}

#[test]
fn flags_choose_what_is_reported() -> Outcome {
    let cases = [(PairFlags::NONE, vec![]), (PairFlags::TOUCH_PERSISTS, vec![TouchPersists; 2])];
    for (flags, expected) in cases {
        let (mut world, _) = with_floor();
        world.set_pair_filter(PairFilter::new(move |_, _| Verdict::Keep(flags | PairFlags::SOLVE_CONTACTS)));
        world.add(ball(0.1, [0.0, 0.1, 0.0]))?;
        assert_eq!(events_over(&mut world, 3), expected);
        assert_eq!(world.contacts().count(), 0);
    }
    Ok(())
}

#[test]
fn a_resting_box_reports_its_corners_and_its_weight() -> Outcome {
    let (mut world, floor) = with_floor();
    let id = world.add(block([2.0, 1.0, 1.0], [5.0, 0.5, 0.0]).mass(8.0))?;
    run(&mut world, 60);
    for (actor, up) in [(id, 1.0), (floor, -1.0)] {
        let contact = world.contacts_of(actor)?.next().unwrap();
        assert_eq!(contact.actors()[0], actor);
        assert_near(contact.force().y, up * 8.0 * G, 1e-3);
        assert_eq!(contact.points().count(), 4);
        for point in contact.points() {
            assert_small((point.position.as_vec3() - 5.0 * Vec3::X).abs().distance(Vec3::new(1.0, 0.0, 0.5)), 1e-3);
            assert_eq!(point.normal, up * Vec3::Y);
            assert_near(point.normal_force, 2.0 * G, 0.05);
        }
    }
    Ok(())
}
