//! Whether a deformable is in a trigger.

use glam::Vec3;
use pliant_collision::{Placed, overlaps};
use pliant_geometry::{Aabb, Triangle};
use pliant_schedule::Context;

use super::{Deformable, Home};
use crate::collider::Solid;
use crate::pair::Pairs;
use crate::{Actors, Frame, PairFlags};

/// Tests the deformables against their triggers, where the step has left both.
pub(crate) fn test_triggers(context: &Context) {
    let (Actors { ecs, colliders, .. }, dt) = (context.read(), context.read::<Frame>().dt);
    let pairs = context.write::<Pairs>();
    pairs.choose(context.workers(), |pair| pair.has(PairFlags::TRIGGER));
    pairs.for_each_chosen(|pair| {
        for side in 0..2 {
            if let (Ok(home), Some(solid)) =
                (ecs.get::<&Home>(pair.actors[side].0), &colliders[pair.colliders[1 - side]].solid)
            {
                let entering = !pair.touching;
                pair.touching =
                    home.get().is_some_and(|own| own.overlaps(solid) || (entering && own.has_crossed(solid, dt)));
            }
        }
    });
}

impl Deformable {
    fn overlaps(&self, solid: &Solid) -> bool {
        let point = |particle: u32| Vec3::from_slice(&self.particles.positions()[particle as usize]);
        self.any_meets(solid, self.interior.triangles().iter().map(|triangle| triangle.map(point)))
    }

    /// Whether it is fast enough to pass right through `solid` in `dt` seconds, and some particle has.
    fn has_crossed(&self, solid: &Solid, dt: f32) -> bool {
        let speed = self.spans.velocities.min.abs().max(self.spans.velocities.max.abs()).length();
        let paths = self.particles.positions().iter().zip(self.particles.velocities()).map(|(position, velocity)| {
            let end = Vec3::from_slice(position);
            [end - Vec3::from_slice(velocity) * dt, end, end]
        });
        let thinnest = if solid.size.is_finite() { solid.size } else { 0.0 };
        speed * dt > thinnest && self.any_meets(solid, paths)
    }

    fn any_meets(&self, solid: &Solid, mut triangles: impl Iterator<Item = [Vec3; 3]>) -> bool {
        let bounds = solid.placed().bounds().offset_from(self.origin).expanded(self.skin);
        triangles.any(|corners| {
            bounds.overlaps(&Aabb::from_points(corners))
                && overlaps(Placed::triangle(Triangle(corners), self.skin, self.origin), solid.placed())
        })
    }
}
