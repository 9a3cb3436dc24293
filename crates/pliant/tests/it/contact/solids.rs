//! Soft bodies against rigid bodies, cloth, each other and themselves.

use pliant::TetMesh;

use super::*;
use crate::support::*;

#[test]
fn a_stack_of_any_stiffness_rests_and_passes_its_weight_down() -> Outcome {
    for modulus in [1e5, 2e5, 1e6, 1e9] {
        let mut world = vacuum();
        let floor = add_floor(&mut world);
        let mut add = |x: f64, y: f64| world.add(cube([x, y, 0.0]).youngs_modulus(modulus).damping(5.0));
        let (lower, upper) = (add(0.0, 0.102)?, add(0.01, 0.305)?);
        let lid = world.add(block([0.1; 3], [0.0, 0.46, 0.0]).mass(4.0).damping(5.0))?;
        run(&mut world, 150);
        assert_near(force_on(&world, lid, upper).y, 4.0 * G, 0.03);
        assert_near(force_on(&world, upper, lower).y, 12.0 * G, 0.03);
        assert_near(force_on(&world, lower, floor).y, 20.0 * G, 0.03);
        assert_near(world.body(lid)?.center_of_mass().y, 0.45, 0.03);
        assert_small(top_speed(&world, upper), 0.01);
    }
    Ok(())
}

#[test]
fn impacts_keep_momentum_and_gain_no_energy() -> Outcome {
    for (speed, modulus) in [(2.0, 1e5), (20.0, 1e6), (20.0, 1e9)] {
        let mut world = weightless();
        let thrown = world.add(cube([0.0; 3]).youngs_modulus(modulus).velocity([speed, 0.0, 0.0]))?;
        let struck = world.add(cube([0.5, 0.02, 0.01]).youngs_modulus(modulus))?;
        run(&mut world, 30);
        let [a, b] = [thrown, struck].map(|id| world.deformable(id).unwrap().velocity());
        assert_small((a + b).distance(Vec3::X * speed), 0.005 * speed);
        assert!(b.x > 0.4 * speed && a.length_squared() + b.length_squared() <= speed * speed, "{a}, {b}");
    }
    Ok(())
}

#[test]
fn a_soft_body_rests_on_cloth() -> Outcome {
    let mut world = vacuum();
    let cloth = world.add(hammock(8))?;
    let solid = world.add(cube([0.0, 0.12, 0.0]).density(100.0).damping(5.0))?;
    run(&mut world, 120);
    assert_near(force_on(&world, solid, cloth).y, 0.8 * G, 0.05);
    assert!(heights(&world, solid).0 > -0.05);
    Ok(())
}

#[test]
fn it_is_the_collision_mesh_that_touches() -> Outcome {
    let mut world = vacuum();
    let floor = add_floor(&mut world);
    let mesh = SoftMesh::cuboid([0.2; 3], [2; 3])?.with_collision_mesh(TetMesh::cuboid([0.2, 0.1, 0.2], [3; 3])?)?;
    let solid = world.add(SoftBody::new(&mesh).position([0.0, 0.11, 0.0]).youngs_modulus(1e6).damping(5.0))?;
    run(&mut world, 120);
    assert_near(world.deformable(solid)?.center_of_mass().y, 0.05, 0.03);
    assert_near(force_on(&world, solid, floor).y, 8.0 * G, 0.02);
    Ok(())
}

#[test]
fn two_parts_of_one_body_meet_only_with_self_collision() -> Outcome {
    let part = TetMesh::cuboid([0.2; 3], [2; 3])?;
    let count = part.positions().len() as u32;
    let points =
        part.positions().iter().copied().chain(part.positions().iter().map(|[x, y, z]| [x + 0.01, y + 0.3, *z]));
    let tetrahedra = part
        .tetrahedra()
        .iter()
        .copied()
        .chain(part.tetrahedra().iter().map(|corners| corners.map(|vertex| vertex + count)));
    let mesh = SoftMesh::new(TetMesh::new(points.collect::<Vec<_>>(), tetrahedra.collect::<Vec<_>>())?)?;
    for (self_collision, height) in [(true, 0.4), (false, 0.2)] {
        let mut world = vacuum();
        add_floor(&mut world);
        let body = SoftBody::new(&mesh).position([0.0, 0.101, 0.0]).youngs_modulus(5e5).damping(3.0);
        let solid = world.add(body.self_collision(self_collision))?;
        run(&mut world, 90);
        assert_near(heights(&world, solid).1, height, 0.03);
    }
    Ok(())
}
