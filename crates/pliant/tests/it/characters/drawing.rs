//! From steps to what is drawn: the clock, blending between steps, and render meshes.

use pliant::glam::{DVec3, Mat3};
use pliant::{Clock, Pose, RenderMesh, SurfaceMesh, Tween, math};

use super::{Dressed, N, cape, figure, gap, skinned, swing, weights};
use crate::allocation::allocations;
use crate::support::{DT, Outcome, assert_near, assert_small};

#[test]
fn the_clock_keeps_time_and_drops_a_hitch() -> Outcome {
    let mut clock = Clock::new(DT)?;
    assert!((0..10_000).all(|_| clock.advance(1.0 / 60.0) == Ok(1)));
    let steps: u32 = (0..1441).map(|_| clock.advance(1.0 / 144.0).unwrap()).sum();
    assert_eq!(steps, 600);
    assert_near(clock.share(), 60.0 / 144.0, 1e-3);
    assert_eq!((clock.advance(1.0)?, clock.advance(DT)?), (4, 1));
    assert_near(clock.dropped(), 56.0 / 60.0, 1e-5);
    assert!(clock.advance(-1.0).is_err() && Clock::new(0.0).is_err());
    Ok(())
}

#[test]
fn drawn_pins_lie_on_the_drawn_skin() -> Outcome {
    let mut dressed = Dressed::new(figure(), |garment| garment.weights(weights()));
    let mut tween = Tween::new(&dressed.world, dressed.cape)?;
    for frame in 1..20 {
        let (before, joints, after) = (dressed.points(), dressed.dance(), dressed.points());
        let drawn = swing((frame as f32 + 0.4) * DT);
        let work = || {
            tween.record(&dressed.world).unwrap();
            tween.blend_onto(0.4, Pose::IDENTITY, &drawn).unwrap();
        };
        assert_eq!(allocations(work), 0);
        let points = |tween: &Tween| tween.positions().collect::<Vec<_>>();
        assert_small(gap(&points(&tween)[..N as usize], &skinned(&drawn)), 1e-6);
        tween.blend_onto(1.0, Pose::IDENTITY, &joints)?;
        assert_small(gap(&points(&tween), &after), 1e-5);
        tween.blend(0.25)?;
        let between: Vec<_> = before.iter().zip(&after).map(|(a, b)| a.lerp(*b, 0.25)).collect();
        assert_small(gap(&points(&tween), &between), 1e-6);
    }
    Ok(())
}

#[test]
fn a_render_mesh_keeps_its_height_over_the_cloth() -> Outcome {
    let upright = math::to_matrix(math::from_angles([90f32.to_radians(), 0.0, 0.0]));
    let fine = SurfaceMesh::grid([1.0; 2], [4 * N - 3; 2])?.transformed(upright, [0.0; 3])?;
    let mut lining = RenderMesh::new(&cape(), fine.transformed(Mat3::IDENTITY, [0.0, 0.0, 0.01])?)?;
    let mut dressed = Dressed::new(figure(), |garment| garment.weights(weights()));
    (0..15).for_each(|_| _ = dressed.dance());
    lining.follow(&dressed.world.cloth(dressed.cape)?)?;
    let fine: Vec<DVec3> = lining.positions().collect();
    for (vertex, point) in (0..).zip(dressed.points()) {
        assert_near(fine[(4 * (vertex / N * (4 * N - 3) + vertex % N)) as usize].distance(point), 0.01, 1e-3);
    }
    Ok(())
}
