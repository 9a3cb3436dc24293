//! An actor whose numbers overflow is frozen and reported, and the rest go on.

use pliant::{BodyKind, Cloth, Concern, CookOptions, Fabric, Snapshot, SoftBody, SoftMesh, Subject, SurfaceMesh};

use super::{FORMAT_VERSION_AT, with_header};
use crate::support::{G, Outcome, assert_near, ball, run, with_floor};

/// No call takes a NaN, so it is put into a file in the place of this speed.
const MARK: f32 = 0.123_456;

#[test]
fn of_every_kind() -> Outcome {
    let (mut world, _) = with_floor();
    let (fabric, velocity) =
        (Fabric::cook(&SurfaceMesh::grid([1.0, 1.0], [5, 5])?, &CookOptions::new())?, [MARK, 0.0, 0.0]);
    let body = world.add(ball(0.1, [0.0, 2.0, 0.0]).velocity(velocity))?;
    let cloth = world.add(Cloth::new(&fabric).position([3.0, 2.0, 0.0]).velocity(velocity))?;
    let soft =
        world.add(SoftBody::new(&SoftMesh::cuboid([0.2; 3], [2; 3])?).position([6.0, 2.0, 0.0]).velocity(velocity))?;
    let sound = world.add(ball(0.1, [9.0, 5.0, 0.0]))?;
    let mut file = world.snapshot().to_bytes();
    while let Some(at) = file.windows(4).position(|bytes| bytes == MARK.to_be_bytes()) {
        file[at..at + 4].copy_from_slice(&f32::NAN.to_be_bytes());
    }
    world.restore(&Snapshot::from_bytes(&with_header(file, FORMAT_VERSION_AT, 1))?);

    run(&mut world, 30);
    let frozen = world.warnings().iter().filter(|warning| warning.concern == Concern::Frozen);
    let frozen: Vec<Subject> = frozen.map(|warning| warning.subject).collect();
    assert!(frozen.len() == 3 && [body.into(), cloth.into(), soft.into()].iter().all(|actor| frozen.contains(actor)));
    assert_eq!((world.body(body)?.kind(), world.body(body)?.position().y), (BodyKind::Static, 2.0));
    for actor in [world.deformable(cloth)?, world.deformable(soft)?] {
        assert!(actor.positions().all(|position| position.is_finite() && (position.y - 2.0).abs() < 0.11));
    }
    assert_near(world.body(sound)?.velocity().y, -0.5 * G, 1e-4);
    Ok(())
}
