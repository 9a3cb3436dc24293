//! Cloth of finite elements.

use std::f32::consts::FRAC_PI_2;

use pliant::glam::Quat;
use pliant::{Cloth, ClothId, CookOptions, Fabric, ShellMaterial, SurfaceMesh, World};

use crate::support::{G, Outcome, assert_near, assert_small, run};

fn square(side: f32, n: u32, pins: u32) -> Fabric {
    Fabric::cook(&SurfaceMesh::grid([side; 2], [n; 2]).unwrap(), &CookOptions::new().pin(0..pins)).unwrap()
}

/// A square metre, 1 mm thick, that hangs from its first row.
fn curtain(fabric: &Fabric, modulus: f32) -> Cloth {
    let cloth = Cloth::new(fabric).rotation(Quat::from_rotation_x(FRAC_PI_2)).thickness(0.001).damping(20.0);
    cloth.shell(ShellMaterial::new(modulus).poisson_ratio(0.0))
}

/// How far down the last of `n` rows is.
fn hem(world: &World, cloth: ClothId, n: u32) -> f64 {
    let heights: Vec<f64> = world.cloth(cloth).unwrap().positions().map(|point| point.y).collect();
    -heights.iter().rev().take(n as usize).sum::<f64>() / f64::from(n)
}

#[test]
fn a_shell_stretches_by_its_modulus_and_thickness_on_any_mesh() -> Outcome {
    for (n, modulus) in [(5, 1e5), (14, 1e5), (8, 1e7)] {
        let mut world = World::new();
        let id = world.add(curtain(&square(1.0, n, n), modulus))?;
        run(&mut world, 60);
        assert_near(hem(&world, id, n) - 1.0, 0.2 * G / (2.0 * modulus * 0.001), 0.03);
    }
    Ok(())
}

#[test]
fn a_plate_bends_by_the_cube_of_its_thickness() -> Outcome {
    for thickness in [0.002, 0.004] {
        let mut world = World::new();
        let plate = Cloth::new(&square(0.3, 10, 20)).thickness(thickness).damping(30.0);
        let id = world.add(plate.shell(ShellMaterial::new(2e8).poisson_ratio(0.0)))?;
        run(&mut world, 45);
        // The clamp acts midway between the two pinned rows.
        let (overhang, bending) = (0.3f32 - 0.3 / 18.0, 2e8 * thickness.powi(3) / 12.0);
        assert_near(hem(&world, id, 10), 0.2 * G * overhang.powi(4) / (8.0 * bending), 0.06);
    }
    Ok(())
}

#[test]
fn loads_tethers_and_rest_lengths_act_on_a_shell() -> Outcome {
    let (mut world, fabric) = (World::new(), square(1.0, 6, 6));
    let id = world.add(curtain(&fabric, 1e5).load(30..36, 0.02))?;
    run(&mut world, 90);
    let extension = (0.1 + 0.12) * G / 100.0;
    assert_near(hem(&world, id, 6) - 1.0, extension, 0.05);

    world.cloth_mut(id)?.set_tethers(true);
    run(&mut world, 60);
    assert_small(hem(&world, id, 6) - 1.0, 0.05 * extension);

    world.cloth_mut(id)?.set_tethers(false);
    world.cloth_mut(id)?.set_pins([2])?;
    world.cloth_mut(id)?.set_gravity_scale(0.0)?;
    let fabric = world.cloth(id)?.fabric().clone();
    world.scale_rest_lengths(&fabric, 1.1)?;
    run(&mut world, 90);
    let cloth = world.cloth(id)?;
    assert_near(cloth.position(14)?.distance(cloth.position(20)?), 0.22, 0.01);
    Ok(())
}

#[test]
fn a_cloth_changes_its_material_and_its_model_between_steps() -> Outcome {
    let mut world = World::new();
    let id = world.add(curtain(&square(1.0, 6, 6), 1e5))?;
    let soft = ShellMaterial::new(5e4).poisson_ratio(0.0);
    for (material, extension) in [(Some(soft), 0.2 * G / 100.0), (None, 0.0), (Some(soft), 0.2 * G / 100.0)] {
        world.cloth_mut(id)?.set_shell(material)?;
        run(&mut world, 90);
        assert_small(hem(&world, id, 6) - 1.0 - f64::from(extension), 0.002);
        assert_eq!(world.cloth(id)?.shell(), material);
    }
    let before = world.hash();
    for wrong in [soft.poisson_ratio(0.7), soft.bending_modulus(-1.0), ShellMaterial::new(f32::NAN)] {
        assert!(world.cloth_mut(id)?.set_shell(wrong).is_err());
    }
    assert_eq!(world.hash(), before);
    Ok(())
}
