//! The filter shader, its verdicts, and when it is asked again.

use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use pliant::{
    BodyId, EventKind, FilterData, Material, PairFilter, PairFlags, Reason, RigidBody, Shape, Verdict, World,
};

use crate::support::*;

/// Gives `refusal` unless a side's third word is set, and counts its calls.
fn picky(world: &mut World, refusal: Verdict) -> Arc<AtomicUsize> {
    let calls = Arc::new(AtomicUsize::new(0));
    let counter = calls.clone();
    world.set_pair_filter(PairFilter::new(move |a, b| {
        counter.fetch_add(1, Relaxed);
        if a.data.0[2] | b.data.0[2] != 0 { Verdict::Keep(PairFlags::CONTACT_DEFAULT) } else { refusal }
    }));
    calls
}

/// A weightless ball, half sunk into the floor.
fn sunk() -> (World, BodyId) {
    let (mut world, _) = with_floor();
    let id = world.add(ball(0.5, [0.0, 0.25, 0.0]).gravity_scale(0.0)).unwrap();
    (world, id)
}

fn is_pushed_out(world: &mut World, id: BodyId) -> bool {
    run(world, 40);
    world.body(id).unwrap().position().y > 0.49
}

#[test]
fn a_mask_on_a_static_body_drops_a_sleeper_and_is_explained() -> Outcome {
    let (mut world, floor) = with_floor();
    let grippy = world.add(Material::builder().friction(0.9).build()?)?;
    let id = world.add(ball(0.1, [0.0, 0.1, 0.0]).material(grippy))?;
    run(&mut world, 60);
    let before = world.explain(id, floor)?;
    assert_eq!((before.collides, before.reason), (true, Reason::MasksMeet));
    assert_near(before.material.dynamic_friction, 0.7, 1e-6);

    world.set_filter(floor, FilterData::new(1, 2))?;
    run(&mut world, 1);
    assert_eq!(world.events()[0].kind, EventKind::TouchLost);
    run(&mut world, 59);
    assert_near(0.1 - world.body(id)?.position().y, G / 2.0, 0.01);
    assert!(matches!(world.explain(id, floor)?.reason, Reason::Masked { group: 1, mask: 2, .. }));
    Ok(())
}

#[test]
fn a_suppressed_pair_is_asked_again_only_when_its_data_change() -> Outcome {
    let (mut world, id) = sunk();
    let calls = picky(&mut world, Verdict::Suppress);
    assert!(!is_pushed_out(&mut world, id));
    assert_eq!(calls.load(Relaxed), 1);
    assert!(world.is_sleeping(id)?);
    world.set_filter(id, [0, 0, 1, 0])?;
    assert!(is_pushed_out(&mut world, id));
    assert_eq!(calls.load(Relaxed), 2);
    Ok(())
}

#[test]
fn a_killed_pair_waits_for_a_reset_or_for_its_bounds_to_part() -> Outcome {
    for reset in [true, false] {
        let (mut world, id) = sunk();
        picky(&mut world, Verdict::Kill);
        run(&mut world, 1);
        world.set_filter(id, [0, 0, 1, 0])?;
        assert!(!is_pushed_out(&mut world, id));
        if reset {
            world.reset_filtering(id)?;
        } else {
            world.body_mut(id)?.set_position([0.0, 9.0, 0.0])?;
            run(&mut world, 1);
            world.body_mut(id)?.set_position([0.0, 0.25, 0.0])?;
        }
        assert!(is_pushed_out(&mut world, id));
    }
    Ok(())
}

#[test]
fn the_shader_is_not_offered_pairs_that_cannot_matter() -> Outcome {
    let (mut world, shape) = (space(), Shape::sphere(1.0)?);
    let calls = picky(&mut world, Verdict::Suppress);
    let (wall, lift) = (world.add(RigidBody::fixed(&shape))?, world.add(RigidBody::kinematic(&shape))?);
    let [a, b] = [0, 1].map(|_| world.add(ball(1.0, [9.0, 0.0, 0.0]).shape(&shape).trigger(true)).unwrap());
    run(&mut world, 2);
    assert_eq!(calls.load(Relaxed), 0);
    assert_eq!(world.explain(wall, lift)?.reason, Reason::NeitherSimulated);
    assert_eq!(world.explain(a, b)?.reason, Reason::TwoTriggers);
    assert_eq!(world.explain(a, a)?.reason, Reason::SameActor);
    Ok(())
}

#[test]
fn a_one_way_pair_leaves_one_side_unmoved() -> Outcome {
    let mut world = space();
    world.set_pair_filter(PairFilter::new(|a, _| {
        let unmoved = if a.data.group() == 2 { PairFlags::A_UNMOVED } else { PairFlags::B_UNMOVED };
        Verdict::Keep(PairFlags::CONTACT_DEFAULT | unmoved)
    }));
    let pushed = world.add(ball(0.5, [1.5, 0.0, 0.0]).mass(100.0))?;
    let pusher = world.add(ball(0.5, [0.0; 3]).mass(1.0).velocity([2.0, 0.0, 0.0]).filter(FilterData::new(2, 1)))?;
    run(&mut world, 60);
    assert_eq!(world.body(pusher)?.velocity().x, 2.0);
    assert_near(world.body(pushed)?.velocity().x, 2.0, 0.01);
    Ok(())
}
