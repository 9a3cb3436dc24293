//! What an attachment gives one side, it takes from the other.

use pliant::glam::DVec3;
use pliant::{Anchor, Attachment, Cloth, World};

use super::{GHOST, gap, jelly, row, sheet, void};
use crate::support::{Outcome, assert_small, block, run};

/// The whole world's momentum, and its angular momentum about the centre of mass.
fn momenta(world: &World) -> [DVec3; 2] {
    let (mut points, mut spin) = (Vec::new(), DVec3::ZERO);
    for actor in world.actors() {
        if let Some(body) = world.as_body(actor).and_then(|id| world.body(id).ok()) {
            points.push((body.mass(), body.center_of_mass(), body.velocity()));
            spin += (body.inertia().unwrap() * body.angular_velocity()).as_dvec3();
        } else {
            let view = world.deformable(actor).unwrap();
            points.extend(view.masses().zip(view.positions()).zip(view.velocities()).map(|((m, x), v)| (m, x, v)));
        }
    }
    let mass: f64 = points.iter().map(|point| f64::from(point.0)).sum();
    let center = points.iter().map(|&(m, x, _)| x * f64::from(m)).sum::<DVec3>() / mass;
    let turning = points.iter().map(|&(m, x, v)| (x - center).cross((v * m).as_dvec3()));
    [points.iter().map(|&(m, _, v)| (v * m).as_dvec3()).sum(), spin + turning.sum::<DVec3>()]
}

#[track_caller]
fn assert_kept(world: &mut World, angular_tolerance: f64) {
    let [linear, angular] = momenta(world);
    run(world, 60);
    let [linear_after, angular_after] = momenta(world);
    assert_small(linear_after.distance(linear) / linear.length(), 1e-3);
    assert_small(angular_after.distance(angular) / angular.length(), angular_tolerance);
}

#[test]
fn between_soft_bodies_of_any_stiffness() -> Outcome {
    for moduli in [[1e5, 1e5], [1e5, 1e9], [1e9, 1e5], [1e7, 1e7], [1e9, 1e9], [2e11, 2e11]] {
        let mut world = void();
        let a = world.add(jelly(2).youngs_modulus(moduli[0]).velocity([0.0, 1.0, 0.3]))?;
        let b = world.add(jelly(1).youngs_modulus(moduli[1]).density(3000.0).position([0.2, 0.0, 0.0]))?;
        let glue = world.auto_attach(a, b, 0.001)?;
        assert_kept(&mut world, 0.01);
        assert_small(gap(&world, glue), 0.001);
    }
    Ok(())
}

#[test]
fn between_a_soft_body_and_a_rigid_one_of_any_mass() -> Outcome {
    for mass in [0.05, 8.0, 500.0] {
        let mut world = void();
        let soft = world.add(jelly(2).velocity([0.0, 1.0, 0.3]).angular_velocity([2.0, 0.0, 1.0]))?;
        let rigid = world.add(block([0.2, 0.3, 0.4], [0.2, 0.0, 0.0]).mass(mass))?;
        let glue = world.auto_attach(soft, rigid, 0.001)?;
        assert_kept(&mut world, 0.01);
        assert_small(gap(&world, glue), 0.001);
    }
    Ok(())
}

/// Two boxes whirl about each other on a strap, whose tethers pull at both.
#[test]
fn between_boxes_on_a_strap() -> Outcome {
    let (mut world, n) = (void(), 8);
    let strap = world.add(Cloth::new(&sheet(n)).filter(GHOST))?;
    for (first, z, side, mass, speed) in [(0, 0.0, -0.1, 20.0, 0.2), (n * n - n, 1.0, 0.1, 5.0, 1.5)] {
        let body = block([1.0, 0.2, 0.2], [0.5, 0.0, z + side]).mass(mass).velocity([0.0, speed, 0.0]);
        let body = world.add(body)?;
        world.add(Attachment::new(
            Anchor::vertices(strap, first..first + n),
            Anchor::rigid(body, row(n, [-0.5, 0.0, -side])),
        ))?;
    }
    assert_kept(&mut world, 0.02);
    Ok(())
}

#[test]
fn between_cloths_and_through_triangles() -> Outcome {
    let (mut world, n) = (void(), 6);
    let a = world.add(Cloth::new(&sheet(n)).velocity([0.0, 1.0, -0.5]).filter(GHOST))?;
    let b = world.add(Cloth::new(&sheet(n)).position([0.05, 0.0, 0.9]).area_density(1.0).filter(GHOST))?;
    let seam = world.auto_attach(a, b, 0.001)?;
    assert_kept(&mut world, 0.03);
    assert_small(gap(&world, seam), 0.001);
    Ok(())
}
