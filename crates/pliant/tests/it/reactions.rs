//! Whatever rests or hangs on a body presses on it with its weight, straight below its centre of mass.

use pliant::glam::{DVec3, Vec3};
use pliant::{
    Anchor, Attachment, BodyId, Cloth, CookOptions, Fabric, Joint, RigidBody, Shape, SoftBody, SoftMesh, SurfaceMesh,
    World,
};

use crate::support::{G, Outcome, assert_near, assert_small, block, run};

/// A slab whose top is at y = 0. A box is an obstacle to particles, and a hull meets them through rows.
fn slab(is_hull: bool) -> RigidBody {
    let corner =
        |bits: u32| [0, 1, 2].map(|axis| [2.0, 0.5, 2.0][axis] * if bits >> axis & 1 == 0 { -1.0 } else { 1.0 });
    let shape = if is_hull {
        Shape::convex_hull(&[0, 1, 2, 3, 4, 5, 6, 7].map(corner))
    } else {
        Shape::cuboid([4.0, 1.0, 4.0])
    };
    RigidBody::kinematic(shape.unwrap()).position([0.3, -0.5, -0.2])
}

fn sheet() -> Cloth {
    Cloth::new(&Fabric::cook(&SurfaceMesh::grid([0.5; 2], [6; 2]).unwrap(), &CookOptions::new()).unwrap()).damping(3.0)
}

/// Gravity leans, so that friction has a share.
fn leaning() -> World {
    let mut world = World::new();
    world.set_gravity([0.2 * G, -G, 0.1 * G]).unwrap();
    world
}

#[track_caller]
fn assert_bears(world: &World, body: BodyId, mass: f32, center: DVec3) {
    let (reaction, weight) = (world.reaction(body).unwrap(), mass * world.gravity());
    assert_small(reaction.force.distance(weight), 0.02 * weight.length());
    assert_small(reaction.torque_about(center).length(), 0.02 * weight.length());
    assert!(reaction.torque.length() > 0.3 * weight.length());
}

#[test]
fn of_a_resting_body() -> Outcome {
    for slab_is_older in [true, false] {
        let mut world = leaning();
        let load = block([0.4; 3], [1.0, 0.2, 0.5]).mass(3.0);
        let (slab, load) = if slab_is_older {
            (world.add(slab(false))?, world.add(load)?)
        } else {
            let load = world.add(load)?;
            (world.add(slab(false))?, load)
        };
        run(&mut world, 120);
        assert_bears(&world, slab, 3.0, world.body(load)?.center_of_mass());
        let held = world.reaction(load)?;
        assert_small((held.force + 3.0 * world.gravity()).length(), 0.1);
        assert_small(held.torque.length(), 0.05);
    }
    Ok(())
}

#[test]
fn of_resting_deformables() -> Outcome {
    for (is_hull, is_cloth) in [(false, false), (false, true), (true, false), (true, true)] {
        let mut world = leaning();
        let slab = world.add(slab(is_hull))?;
        let jelly = SoftBody::new(&SoftMesh::cuboid([0.2; 3], [2; 3])?).youngs_modulus(1e5).damping(3.0);
        let load: pliant::ActorId = if is_cloth {
            world.add(sheet().position([1.0, 0.002, 0.5]))?.into()
        } else {
            world.add(jelly.position([1.0, 0.102, 0.5]))?.into()
        };
        run(&mut world, 180);
        let (mass, center) = world.deformable(load).map(|load| (load.mass(), load.center_of_mass()))?;
        assert_bears(&world, slab, mass, center);

        world.set_never_pushes(load, slab, true)?;
        run(&mut world, 2);
        assert_eq!(world.reaction(slab)?.force, Vec3::ZERO);
    }
    Ok(())
}

#[test]
fn of_what_hangs() -> Outcome {
    let mut world = leaning();
    let (rail, beam) = (world.add(slab(false))?, world.add(slab(false).position([10.0, 0.0, 0.0]))?);
    let cloth = world.add(sheet().position([1.3, -1.5, 0.8]))?;
    let hooks = Anchor::rigid(rail, [[1.0, -1.0, 1.0], [1.5, -1.0, 1.0]]);
    world.add(Attachment::new(Anchor::vertices(cloth, [0, 5]), hooks))?;
    let lamp = world.add(block([0.2; 3], [11.0, -2.0, 1.0]).mass(2.0))?;
    world.add(Joint::fixed(lamp, [10.5, -1.0, 0.0]).to(beam))?;
    run(&mut world, 300);

    assert_bears(&world, rail, world.cloth(cloth)?.mass(), world.cloth(cloth)?.center_of_mass());
    assert_bears(&world, beam, 2.0, world.body(lamp)?.center_of_mass());
    assert_near(world.reaction(lamp)?.force.y, 2.0 * G, 0.01);
    Ok(())
}
