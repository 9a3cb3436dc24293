//! Friction and springs, where rows do the work.

use pliant::{Material, RigidBody};

use super::*;
use crate::support::*;

/// The acceleration of a sheet and of a stiff slab on a level that slopes by `degrees`, with a friction of 0.4.
fn slide(degrees: f32) -> Result<[f32; 2], pliant::Error> {
    let (mut world, (sine, cosine)) = (vacuum(), degrees.to_radians().sin_cos());
    world.set_gravity([G * sine, -G * cosine, 0.0])?;
    let material = world.add(Material::builder().friction(0.4).build()?)?;
    world.add(RigidBody::fixed(level(20.0)).material(material))?;
    let slab = SoftBody::new(&SoftMesh::cuboid([0.4, 0.1, 0.4], [2, 1, 2])?).youngs_modulus(1e9);
    let actors: [ActorId; 2] = [
        world.add(sheet(4, 0.001).material(material))?.into(),
        world.add(slab.position([0.0, 0.052, 2.0]).material(material))?.into(),
    ];
    let [early, late] = [0; 2].map(|_| {
        run(&mut world, 30);
        actors.map(|actor| world.deformable(actor).unwrap().velocity().x)
    });
    Ok([0, 1].map(|actor| (late[actor] - early[actor]) / 0.5))
}

#[test]
fn friction_is_coulombs() -> Outcome {
    slide(18.0)?.into_iter().for_each(|acceleration| assert_small(acceleration, 1e-3));
    let (sine, cosine) = 35f32.to_radians().sin_cos();
    slide(35.0)?.into_iter().for_each(|acceleration| assert_near(acceleration, G * (sine - 0.4 * cosine), 0.02));
    Ok(())
}

#[test]
fn a_pair_has_one_spring_however_many_points_touch() -> Outcome {
    // Both sink by 0.4 mm: m g / k for 0.2 kg, and g / k.
    for (n, stiffness, by_acceleration) in [(3, 0.2 * G / 4e-4, false), (7, 0.2 * G / 4e-4, false), (5, G / 4e-4, true)]
    {
        let mut world = vacuum();
        let spring = Material::builder().restitution(-stiffness).acceleration_spring(by_acceleration);
        let material = world.add(spring.build()?)?;
        world.add(RigidBody::fixed(level(20.0)).position([5.0, 0.0, 0.0]).material(material))?;
        let cloth = world.add(sheet(n, 0.001))?;
        run(&mut world, 60);
        assert_near(0.001 - world.deformable(cloth)?.center_of_mass().y, 4e-4, 0.05);
    }
    Ok(())
}

#[test]
fn a_spring_turns_rigid_before_the_middle_of_the_cloth() -> Outcome {
    let mut world = vacuum();
    let material = world.add(Material::builder().restitution(-1.0).build()?)?;
    world.add(RigidBody::fixed(level(20.0)).material(material))?;
    let cloth = world.add(sheet(5, 0.5))?;
    run(&mut world, 60);
    assert!((0.0..5e-4).contains(&heights(&world, cloth).0));
    Ok(())
}

#[test]
fn a_flat_sheet_bounces_by_the_restitution() -> Outcome {
    let mut world = weightless();
    let material = world.add(Material::builder().restitution(0.5).build()?)?;
    world.add(RigidBody::fixed(level(20.0)).material(material))?;
    let cloth = world.add(sheet(4, 0.1).velocity([0.0, -4.0, 0.0]).material(material))?;
    run(&mut world, 5);
    assert_near(world.deformable(cloth)?.velocity().y, 2.0, 0.02);
    Ok(())
}
