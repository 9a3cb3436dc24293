//! Limits against the skinned pose, blending and the budget.

use std::f64::consts::TAU;

use pliant::glam::{DVec3, Vec3};
use pliant::{Cloth, CookOptions, Fabric, Garment, Paint, SoftBody, SoftMesh, SurfaceMesh, World};

use super::{Dressed, N, figure, gap, skinned, weights};
use crate::support::{DT, G, Outcome, assert_near, assert_small, run};

#[test]
fn each_vertex_keeps_to_its_own_distance() {
    let hem = N * (N - 1);
    let paint = Paint::new(0.02).vertices(hem..N * N, 0.05);
    let mut dressed = Dressed::new(figure(), |garment| garment.weights(weights()).max_distance(paint));
    let mut most = [0.0f64; 2];
    for _ in 0..60 {
        let (skin, points, hem) = (skinned(&dressed.dance()), dressed.points(), hem as usize);
        most = [most[0].max(gap(&points[..hem], &skin)), most[1].max(gap(&points[hem..], &skin[hem..]))];
    }
    assert_near(most[0], 0.02, 1e-3);
    assert_near(most[1], 0.05, 1e-3);
}

#[test]
fn the_backstop_holds_from_behind_only() -> Outcome {
    for (pull, reach) in [(-5.0, -0.03..-0.029), (5.0, 0.3..1.0)] {
        let mut dressed = Dressed::new(figure(), |garment| garment.backstop(0.0295));
        dressed.world.set_gravity([0.0, -G, pull])?;
        run(&mut dressed.world, 40);
        let furthest = dressed.points().iter().map(|point| point.z).max_by(|a, b| a.abs().total_cmp(&b.abs()));
        assert!(reach.contains(&furthest.unwrap()), "{furthest:?}");
    }
    Ok(())
}

#[test]
fn a_drive_is_a_spring_of_its_frequency() -> Outcome {
    let (mut world, fabric) = (World::new(), Fabric::cook(&SurfaceMesh::grid([1.0; 2], [3; 2])?, &CookOptions::new())?);
    let (hero, cloth) = (world.add(figure())?, world.add(Cloth::new(&fabric).damping(10.0))?);
    world.wear(cloth, hero, &Garment::cloth(&fabric).drive(2.0).build()?)?;
    run(&mut world, 120);
    assert_near(-world.cloth(cloth)?.position(4)?.y, f64::from(G) / (2.0 * TAU).powi(2), 0.02);
    Ok(())
}

#[test]
fn a_blend_changes_what_shows_and_not_the_motion() {
    let [mut whole, mut part] =
        [1.0, 0.25].map(|blend| Dressed::new(figure(), |garment| garment.weights(weights()).blend(blend)));
    for _ in 0..25 {
        let (skin, _) = (skinned(&whole.dance()), part.dance());
        let expected: Vec<_> = skin.iter().zip(whole.points()).map(|(skin, free)| skin.lerp(free, 0.25)).collect();
        assert_small(gap(&part.points(), &expected), 1e-3);
    }
}

#[test]
fn switched_off_cloth_follows_its_skin_asleep_and_fades_back_in() -> Outcome {
    let mut dressed = Dressed::new(figure(), |garment| garment.weights(weights()));
    dressed.world.worn_mut(dressed.cape)?.fade_to(0.0, 0.0)?;
    for _ in 0..20 {
        let skin = skinned(&dressed.dance());
        assert_small(gap(&dressed.points(), &skin), 1e-6);
        assert!(dressed.world.is_sleeping(dressed.cape)?);
    }
    dressed.world.worn_mut(dressed.cape)?.fade_to(1.0, 0.5)?;
    let offsets: Vec<_> =
        (0..30).map(|_| (skinned(&dressed.dance()), dressed.points())).map(|(a, b)| gap(&a, &b)).collect();
    assert!(
        offsets[0] < 1e-4 && offsets[29] > 0.1 && offsets.windows(2).all(|pair| pair[1] - pair[0] < 0.08),
        "{offsets:?}"
    );
    Ok(())
}

#[test]
fn a_cap_on_substeps_is_that_many() -> Outcome {
    // Free fall in n equal substeps covers (n + 1) / 2n of g t².
    for (cap, share) in [(1, 1.0), (2, 0.75)] {
        let (mut world, fabric) =
            (World::new(), Fabric::cook(&SurfaceMesh::grid([1.0; 2], [3; 2])?, &CookOptions::new())?);
        let cloth = world.add(Cloth::new(&fabric).drag(0.0))?;
        world.cloth_mut(cloth)?.set_max_substeps(cap)?;
        world.step(DT)?;
        assert_near(-world.cloth(cloth)?.position(0)?.y, share * G * DT * DT, 1e-3);
    }
    Ok(())
}

#[test]
fn the_host_can_skin_it_itself() -> Outcome {
    let mut by_joints = Dressed::new(figure(), |garment| garment.weights(weights()).max_distance(0.05));
    let mut by_host = Dressed::new(figure(), |garment| garment.max_distance(0.05));
    for _ in 0..15 {
        let skin: Vec<Vec3> = skinned(&by_joints.dance()).into_iter().map(DVec3::as_vec3).collect();
        by_host.world.worn_mut(by_host.cape)?.set_skinned_positions(&skin)?;
        by_host.world.step(DT)?;
    }
    assert_small(gap(&by_host.points(), &by_joints.points()), 1e-3);
    Ok(())
}

#[test]
fn soft_bodies_jiggle_within_their_limit() -> Outcome {
    for modulus in [1e4, 1e8] {
        let (mut world, mesh) = (World::new(), SoftMesh::cuboid([0.2; 3], [2; 3])?);
        let (hero, body) = (world.add(figure())?, world.add(SoftBody::new(&mesh).youngs_modulus(modulus))?);
        world.wear(body, hero, &Garment::soft_body(&mesh).bone(1).max_distance(0.03).build()?)?;
        for frame in 1..40 {
            let joints = super::swing(frame as f32 * DT);
            world.character_mut(hero)?.set_joints(&joints)?;
            world.step(DT)?;
            let skin = mesh
                .simulation_mesh()
                .positions()
                .iter()
                .map(|&point| joints[1].transform_point(point.into()).as_dvec3());
            let offset = gap(&skin.collect::<Vec<_>>(), &world.soft_body(body)?.positions().collect::<Vec<_>>());
            assert!(offset > 0.0 && offset < 0.031, "{offset} at {modulus} Pa");
        }
    }
    Ok(())
}
