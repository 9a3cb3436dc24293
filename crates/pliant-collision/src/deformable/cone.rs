//! Cones around the normals of patches. Patches that are joined and nearly flat together cannot touch (Volino and
//! Magnenat-Thalmann 1994).

use pliant_geometry::glam::Vec3;
use pliant_geometry::math;
use pliant_simd::{Block, Lanes, Row, Rows, kernel};

use super::surface::Patch;

/// The cone around a patch's normals at both ends of the window.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Cone {
    axis: Vec3,
    /// The half angle, in radians.
    spread: f32,
}

impl Cone {
    /// The widest angle between a normal of this cone and one of `other`, in radians.
    #[inline]
    pub fn span_with(&self, other: &Self) -> f32 {
        let across = self.spread + angle(self.axis.dot(other.axis)) + other.spread;
        math::max(across, 2.0 * math::max(self.spread, other.spread))
    }
}

/// A little more than the arc cosine up to 2.6 radians, and above that beyond.
#[inline(always)]
fn angle(cosine: f32) -> f32 {
    let chord_squared = math::max(2.0 - 2.0 * cosine, 0.0);
    chord_squared.sqrt() * (1.0 + 0.095 * chord_squared)
}

kernel!(pub(super) fn normal_cone = normal_cone_lanes(patch: &Patch, paths: &[Vec<Row>; 2]) -> Cone);

#[inline(always)]
fn normal_cone_lanes<L: Lanes>(patch: &Patch, paths: &[Vec<Row>; 2]) -> Cone {
    let (mut normals, mut sums) = ([[Block::ZERO; 3]; 2], [Block::ZERO; 3]);
    let [first, second, third] = &patch.faces.points;
    for part in L::parts() {
        let mut sum = pliant_simd::Vec3::<L>::zero();
        for (rows, normals) in paths.iter().zip(&mut normals) {
            let a = Rows::<L>::gather(rows, first, part);
            let (ab, ac) = (Rows::gather(rows, second, part) - a, Rows::gather(rows, third, part) - a);
            let normal = ab.xyz().cross(ac.xyz());
            let normal = normal * (L::splat(1.0) / normal.length().max(L::splat(f32::MIN_POSITIVE)));
            normal.store(normals, part);
            sum += normal;
        }
        sum.store(&mut sums, part);
    }
    let axis = Vec3::new(sums[0].sum(), sums[1].sum(), sums[2].sum()).normalize_or_zero();
    let (mut cosines, lanes) = (Block::ZERO, pliant_simd::Vec3::<L>::splat(axis));
    for part in L::parts() {
        let (start, end) = (pliant_simd::Vec3::load(&normals[0], part), pliant_simd::Vec3::load(&normals[1], part));
        start.dot(lanes).min(end.dot(lanes)).store(&mut cosines, part);
    }
    Cone { axis, spread: angle(cosines.least()) }
}
