//! The cloth that needs no world.

use pliant_fabric::{CookOptions, Fabric, SurfaceMesh};
use pliant_geometry::{Pose, Shape};
use pliant_solver::{ClothSettings, ClothSim, CombinedMaterial, SimError};

const DT: f32 = 1.0 / 60.0;

fn sheet(pins: &[u32]) -> ClothSim {
    let options = CookOptions::new().pin(pins.iter().copied());
    ClothSim::new(&Fabric::cook(&SurfaceMesh::grid([1.0; 2], [6; 2]).unwrap(), &options).unwrap(), 0.2).unwrap()
}

#[test]
fn it_rests_half_its_thickness_off_a_plane_or_a_hull() -> Result<(), SimError> {
    let wedge = Shape::convex_hull(&[[-9.0, 0.0, -9.0], [9.0, 0.0, -9.0], [0.0, 0.0, 9.0], [0.0, -9.0, 0.0]]).unwrap();
    for floor in [Shape::plane(), wedge] {
        let mut cloth = sheet(&[]);
        for _ in 0..60 {
            cloth.add_obstacle(&floor, [Pose::from_translation([0.0, -0.2, 0.0]); 2], CombinedMaterial::default())?;
            cloth.step(DT)?;
        }
        assert!(cloth.positions().all(|position| (position.y + 0.199).abs() < 1e-4));
        assert!(cloth.velocities().all(|velocity| velocity.length() < 1e-3));

        // An obstacle lasts one frame.
        cloth.step(DT)?;
        assert!(cloth.velocities().all(|velocity| (velocity.y + 9.81 * DT).abs() < 0.01));
    }
    Ok(())
}

#[test]
fn a_refused_call_changes_nothing() -> Result<(), SimError> {
    let (mut cloth, mut twin, material) = (sheet(&[0]), sheet(&[0]), CombinedMaterial::default());
    let name = |result: Result<(), SimError>| match result {
        Err(SimError::InvalidValue { name, .. }) => name,
        other => panic!("{other:?}"),
    };
    let mut gale = ClothSettings::default();
    gale.wind[1] = f32::NAN;
    assert_eq!(name(cloth.set_settings(gale)), "wind");
    assert_eq!(name(cloth.step(0.0)), "frame time");
    assert_eq!(name(cloth.set_pin_target(0, [f32::INFINITY; 3])), "pin target");
    assert_eq!(name(ClothSim::new(cloth.fabric(), 0.0).map(drop)), "area density");
    assert_eq!(cloth.set_pin_target(1, [0.0; 3]), Err(SimError::NotPinned(1)));
    assert_eq!(cloth.set_pin_target(99, [0.0; 3]), Err(SimError::NotPinned(99)));
    let skewed = [Pose::from_rotation([0.0; 4]); 2];
    assert_eq!(cloth.add_obstacle(&Shape::plane(), skewed, material), Err(SimError::InvalidRotation([0.0; 4])));
    let mesh = Shape::triangle_mesh(&[[0.0; 3], [1.0, 0.0, 0.0], [0.0, 0.0, 1.0]], &[[0, 1, 2]]).unwrap();
    assert!(matches!(cloth.add_obstacle(&mesh, [Pose::IDENTITY; 2], material), Err(SimError::UnsuitableShape(_))));

    cloth.begin_frame(DT)?;
    assert_eq!(cloth.step(DT), Err(SimError::FrameUnfinished(cloth.substeps_left())));
    (0..=cloth.substeps_left()).for_each(|_| cloth.substep());
    twin.step(DT)?;
    assert!(cloth.positions().eq(twin.positions()));
    Ok(())
}
