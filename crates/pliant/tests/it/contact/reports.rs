//! Events, points, filters and sleep.

use pliant::EventKind::{self, TouchFound, TouchLost};
use pliant::{ElementFilter, PairFilter, PairFlags, Verdict};

use super::*;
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
fn a_touch_is_found_once_and_outlasts_sleep_until_a_push_ends_it() -> Outcome {
    let mut world = World::new();
    let cloth = world.add(hammock(6).damping(3.0))?;
    let body = world.add(ball(0.05, [0.02, 0.055, -0.02]).mass(0.05).damping(3.0))?;
    assert_eq!(events_over(&mut world, 240), [TouchFound]);
    assert!(world.is_sleeping(cloth)? && world.is_sleeping(body)?);
    assert_near(force_on(&world, body, cloth).y, 0.05 * G, 0.05);
    world.body_mut(body)?.set_velocity([0.0, 4.0, 0.0])?;
    assert_eq!(events_over(&mut world, 10), [TouchLost]);
    assert!(!world.is_sleeping(cloth)?);
    Ok(())
}

#[test]
fn a_sleeping_soft_body_wakes_and_bears_what_lands_on_it() -> Outcome {
    let (mut world, floor) = with_floor();
    let solid = world.add(cube([0.0, 0.101, 0.0]).damping(5.0))?;
    run(&mut world, 150);
    assert!(world.is_sleeping(solid)?);
    world.add(block([0.1; 3], [0.0, 0.3, 0.0]).mass(2.0).damping(5.0))?;
    run(&mut world, 150);
    assert_near(force_on(&world, solid, floor).y, 10.0 * G, 0.02);
    Ok(())
}

#[test]
fn points_name_the_users_elements_and_add_up_to_the_force() -> Outcome {
    let mut world = vacuum();
    world
        .set_pair_filter(PairFilter::new(|_, _| Verdict::Keep(PairFlags::CONTACT_DEFAULT | PairFlags::CONTACT_POINTS)));
    // Quad 12 is the middle one. Its first triangle has the corner with the least x and the greatest z.
    let body = world.add(ball(0.02, [-0.04, 0.021, 0.04]).mass(0.01).damping(20.0))?;
    let cloth = world.add(hammock(6))?;
    run(&mut world, 30);
    let contact = world.contacts_of(cloth)?.next().expect("they touch");
    let points: Vec<_> = contact.points().collect();
    assert_eq!(points.len(), 1);
    assert_eq!(points[0].elements, [Some(24), None]);
    assert!(points[0].normal.y < -0.99);
    assert_near(points[0].normal_force, 0.01 * G, 0.05);
    assert_near(points[0].position.distance(world.body(body)?.center_of_mass()), 0.02, 0.01);
    Ok(())
}

#[test]
fn a_pair_that_is_only_reported_pushes_nothing() -> Outcome {
    let mut world = weightless();
    world.set_pair_filter(PairFilter::new(|_, _| Verdict::Keep(PairFlags::TOUCH_FOUND | PairFlags::TOUCH_LOST)));
    let cloth = world.add(sheet(5, 0.0))?;
    world.add(ball(0.1, [0.0, 0.2, 0.0]).velocity([0.0, -1.0, 0.0]))?;
    assert_eq!(events_over(&mut world, 30), [TouchFound, TouchLost]);
    assert_small(top_speed(&world, cloth), 1e-4);
    Ok(())
}

#[test]
fn masks_and_element_filters_let_deformables_pass() -> Outcome {
    for by_mask in [false, true] {
        let mut world = vacuum();
        let cloth = world.add(hammock(5))?;
        let solid = world.add(cube([0.0, 0.12, 0.0]).filter([1, if by_mask { 2 } else { 1 }, 0, 0]))?;
        if !by_mask {
            world.add(ElementFilter::everything(cloth, solid))?;
        }
        assert_eq!(events_over(&mut world, 30), []);
        assert_near(world.deformable(solid)?.velocity().y, -0.5 * G, 1e-3);
    }
    Ok(())
}
