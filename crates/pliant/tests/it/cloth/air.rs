//! Drag, lift and wind.

use pliant::glam::Quat;
use pliant::{Cloth, World};

use super::{curtain, hem, loose, top_speed};
use crate::support::{G, Outcome, assert_near, assert_small, run};

#[test]
fn a_level_sheet_reaches_its_terminal_speed() -> Outcome {
    for density in [0.1, 0.01] {
        let mut world = World::new();
        let cloth = world.add(loose(6, 0.0).area_density(density).drag(1.5))?;
        run(&mut world, 40);
        assert_near(-world.cloth(cloth)?.velocity().y, (2.0 * density * G / (1.2 * 1.5)).sqrt(), 0.01);
    }
    Ok(())
}

#[test]
fn wind_leans_a_curtain_to_where_drag_balances_weight() -> Outcome {
    let mut world = World::new();
    world.set_wind([0.0, 0.0, 2.0])?;
    let cloth = Cloth::new(&curtain(6)).damping(3.0);
    let (blown, sheltered) = (world.add(cloth.clone())?, world.add(cloth.wind([0.0; 3]).position([5.0, 0.0, 0.0]))?);
    run(&mut world, 400);
    // Drag is horizontal, so tan = ratio * cos.
    let ratio = 0.5 * 1.2 * 4.0 / (0.2 * G);
    assert_near(hem(&world, blown, 6).z, ((1.0 + 4.0 * ratio * ratio).sqrt() - 1.0) / (2.0 * ratio), 0.02);
    assert_small(hem(&world, sheltered, 6).z, 1e-4);
    Ok(())
}

#[test]
fn a_change_of_wind_wakes_it() -> Outcome {
    let mut world = World::new();
    let cloth = world.add(Cloth::new(&curtain(4)))?;
    run(&mut world, 60);
    assert!(world.is_sleeping(cloth)?);
    world.set_wind([0.0, 0.0, 3.0])?;
    run(&mut world, 30);
    assert!(hem(&world, cloth, 4).z > 0.1);
    Ok(())
}

#[test]
fn lift_makes_a_tilted_sheet_glide_towards_its_lower_edge() -> Outcome {
    let mut world = World::new();
    let cloth = world.add(loose(4, 0.0).rotation(Quat::from_rotation_z(0.5)).lift(1.0))?;
    run(&mut world, 40);
    assert!(world.cloth(cloth)?.velocity().x < -0.3);
    Ok(())
}

#[test]
fn nothing_outruns_a_gale() -> Outcome {
    let mut world = World::new();
    world.set_wind([0.0, 300.0, 0.0])?;
    let cloth = world.add(loose(8, 0.0).area_density(0.01).gravity_scale(0.0))?;
    run(&mut world, 30);
    assert!((280.0..=300.1).contains(&top_speed(&world, cloth)));
    Ok(())
}
