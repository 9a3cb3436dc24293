//! A body's weights, handed to the cloth that it wears.
//!
//! Each particle takes those of the nearest point of the body. But the hem of a cape is as near to one leg as to the
//! other, and would start a stride torn in two and threaded through the thighs. So loose particles, which hang well clear
//! and are not held to their place, take the mean of their neighbours instead, ring by ring from those that lie close.

use glam::Vec3;
use pliant_geometry::Aabb;
use pliant_solver::wear::Tie;

use crate::{Fabric, Skin, Weights};

/// Cloth lies close within this share of the diagonal of the body's bounds: 6 to 8 cm on a person.
const CLOSE: f32 = 0.03;

/// `points` are the particles in the bind pose, and `ties` already hold their limits.
pub(super) fn to_cloth(body: &Skin, fabric: &Fabric, points: &[Vec3], ties: &mut [Tie]) {
    let bounds = body.mesh().positions().iter().fold(Aabb::EMPTY, |bounds, &point| bounds.including(point.into()));
    let (close, mut is_loose) = (CLOSE * bounds.size().length(), Vec::new());
    for ((tie, &point), &pinned) in ties.iter_mut().zip(points).zip(fabric.pinned()) {
        let gap;
        (tie.weights, gap) = body.nearest(point);
        let is_held = tie.max_distance < gap || tie.backstop.is_finite() || tie.drive > 0.0 || tie.blend < 1.0;
        is_loose.push(gap > close && !pinned && !is_held);
    }

    let mut neighbours = vec![Vec::new(); points.len()];
    for [a, b, c] in fabric.triangles().iter().map(|corners| corners.map(|corner| corner as usize)) {
        [(a, [b, c]), (b, [c, a]), (c, [a, b])].into_iter().for_each(|(own, others)| neighbours[own].extend(others));
    }
    let mut ring: Vec<_> = (0..points.len()).filter(|&particle| !is_loose[particle]).collect();
    while !ring.is_empty() {
        ring = ring.iter().flat_map(|&inner| &neighbours[inner]).copied().filter(|&next| is_loose[next]).collect();
        ring.sort_unstable();
        ring.dedup();
        for &particle in &ring {
            let settled = neighbours[particle].iter().filter(|&&other| !is_loose[other]);
            ties[particle].weights = Weights::new(settled.flat_map(|&other| ties[other].weights.iter()));
        }
        ring.iter().for_each(|&particle| is_loose[particle] = false);
    }
}
