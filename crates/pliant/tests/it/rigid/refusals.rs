//! Invalid values and stale handles, and changes in any order.

use pliant::glam::Vec3;
use pliant::{BodyId, BodyKind, Error, FilterData, Joint, Material, Motor, Pose, RigidBody, Shape, ShapeError, World};
use proptest::prelude::*;

use crate::support::*;

#[test]
fn an_invalid_value_is_named_and_changes_nothing() -> Outcome {
    type Call = fn(&mut World, BodyId, BodyId) -> Outcome;
    let calls: [(&str, Call); 20] = [
        ("restitution", |world, _, _| world.add(Material::builder().restitution(1.5).build()?).map(drop)),
        ("radius", |world, _, _| world.add(RigidBody::dynamic(Shape::sphere(-1.0)?)).map(drop)),
        ("plane", |world, _, _| world.add(RigidBody::dynamic(Shape::plane())).map(drop)),
        ("plane", |world, floor, _| world.set_body_kind(floor, BodyKind::Dynamic)),
        ("plane", |world, _, id| world.add_shape(id, Shape::plane()).map(drop)),
        ("shape", |world, _, _| world.add(RigidBody::new(BodyKind::Dynamic)).map(drop)),
        ("shape", |world, _, id| world.remove_shape(id, 0)),
        ("mass", |world, _, id| world.body_mut(id)?.set_mass(0.0)),
        ("position", |world, _, id| world.body_mut(id)?.set_position([f64::NAN; 3])),
        ("rotation", |world, _, _| world.add(ball(1.0, [0.0; 3]).rotation([0.0; 4])).map(drop)),
        ("velocity", |world, _, id| world.body_mut(id)?.apply_impulse([1e30; 3])),
        ("force", |world, _, id| world.body_mut(id)?.add_force(Vec3::INFINITY)),
        ("damping", |world, _, id| world.body_mut(id)?.set_damping(1.0, -1.0)),
        ("static", |world, floor, _| world.body_mut(floor)?.set_velocity(Vec3::X)),
        ("target", |world, _, id| world.body_mut(id)?.set_target(Pose::IDENTITY)),
        ("axis", |world, _, id| world.add(Joint::hinge(id, [0.0; 3], [0.0; 3])).map(drop)),
        ("limits", |world, _, id| world.add(Joint::slider(id, [0.0; 3], Vec3::X).limits(1.0, 0.0)).map(drop)),
        ("motor", |world, _, id| world.add(Joint::ball(id, [0.0; 3]).motor(Motor::speed(1.0))).map(drop)),
        ("gravity", |world, _, _| world.set_gravity(Vec3::NAN)),
        ("frame time", |world, _, _| world.step(0.0)),
    ];
    let (mut world, floor) = with_floor();
    let id = world.add(ball(0.1, [0.0, 0.1, 0.0]))?;
    run(&mut world, 60);
    let before = world.hash();
    for (word, call) in calls {
        let message = call(&mut world, floor, id).expect_err(word).to_string();
        assert!(message.contains(word), "`{message}` lacks `{word}`");
        assert_eq!(world.hash(), before, "{message}");
    }
    let flat = [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 0.0, 1.0], [1.0, 0.0, 1.0]];
    assert!(Shape::convex_hull(&flat).is_err_and(|error: ShapeError| error.to_string().contains("flat")));
    Ok(())
}

#[test]
fn a_stale_handle_never_reaches_a_successor() -> Outcome {
    let mut world = World::new();
    let material = world.add(Material::DEFAULT)?;
    let old = world.add(ball(1.0, [0.0; 3]).material(material))?;
    let joint = world.add(Joint::ball(old, [0.0; 3]))?;
    assert_eq!(world.remove(material), Err(Error::MaterialInUse { material, actor: old.into() }));
    world.remove(old)?;
    world.remove(material)?;
    let new = world.add(ball(1.0, [0.0; 3]))?;
    world.add(Joint::ball(new, [0.0; 3]))?;
    world.add(Material::DEFAULT)?;

    let stale = Some(Error::StaleActor(old.into()));
    assert_eq!(world.body(old).err(), stale);
    assert_eq!(world.body_mut(old).err(), stale);
    assert_eq!(world.remove(old).err(), stale);
    assert_eq!(world.explain(old, new).err(), stale);
    assert_eq!(world.add(Joint::fixed(new, [0.0; 3]).to(old)).err(), stale);
    assert_eq!(world.joint(joint).err(), Some(Error::StaleJoint(joint)));
    assert_eq!(world.set_material(new, material), Err(Error::StaleMaterial(material)));
    Ok(())
}

/// One of the changes that a game makes between steps. It may well be refused.
fn change(world: &mut World, bodies: &mut Vec<BodyId>, [what, a, b]: [usize; 3], at: [f32; 3]) -> Outcome {
    let (one, other, place) = (bodies[a % bodies.len()], bodies[b % bodies.len()], at.map(f64::from));
    match what {
        0 => bodies.push(world.add(ball(0.3, at))?),
        1 | 2 => bodies.push(world.add(block([0.8, 0.4, 0.6], at))?),
        3 => world.remove(one)?,
        4 => world.set_body_kind(one, [BodyKind::Dynamic, BodyKind::Kinematic, BodyKind::Static][b % 3])?,
        5 => world.body_mut(one)?.set_position(place)?,
        6 => world.body_mut(one)?.set_target(Pose::from_translation(place))?,
        7 => drop(world.add(Joint::ball(one, place).to(other))?),
        8 => world.set_filter(one, FilterData::new(1, b as u32 % 2))?,
        9 => drop(world.add_shape(one, Shape::capsule(0.1, 1.0)?)?),
        10 => world.remove_shape(one, 0)?,
        11 => world.set_shape_trigger(one, 0, b % 2 == 0)?,
        _ => run(world, [1, 1, 2, 40][b % 4]),
    }
    Ok(())
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 100,
        failure_persistence: None,
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_order_of_changes_is_safe_and_every_touch_that_is_found_is_lost(
        changes in prop::collection::vec(([0..17usize, 0..99usize, 0..99usize], [0.0..1.5f32, 0.0..1.5f32, 0.0..1.5f32]), 60),
    ) {
        let (mut world, floor) = with_floor();
        let mut bodies = vec![floor];
        world.insert_resource(0i64)?;
        let count = pliant::Job::new("count", |context| {
            use pliant::EventKind::{TouchFound, TriggerEnter};
            let signs = context.read::<pliant::Events>().iter().map(|event| if matches!(event.kind, TouchFound | TriggerEnter) { 1 } else { -1 });
            *context.write::<i64>() += signs.sum::<i64>();
        });
        world.add_job(count.reads::<pliant::Events>().writes::<i64>().after("sleep"))?;
        for (choice, at) in changes {
            let _ = change(&mut world, &mut bodies, choice, at);
        }
        for id in bodies {
            prop_assert!(world.body(id).map_or(true, |body| body.position().is_finite()));
            let _ = world.remove(id);
        }
        run(&mut world, 1);
        prop_assert_eq!(world.resource::<i64>(), Some(&0));
    }
}
