//! Tapered capsules that stand in for a skinned body.
//!
//! The surface is sampled evenly, and each sample goes to its heaviest bone. A capsule lies along the direction in which
//! a bone's samples spread most, and is as wide as they are at either end. A flat part, such as a chest, gets two.
//! That first guess is then [wrapped](super::wrap) around the samples.

use glam::{Mat3, Vec2, Vec3};

use super::Skin;
use super::wrap::wrap;
use crate::{Triangle, math};

/// About how many samples the whole surface gets.
const SAMPLES: f32 = 20_000.0;
/// A bone with less than this share of the surface, such as a finger's, counts as part of its parent.
const LEAST_SHARE: f32 = 0.006;
/// The share of a part's length, at either end, that gives that end's width.
const END_SHARE: f32 = 0.35;
/// This share of the samples is passed over on each side, so that a buckle or a spike does not set the size.
const OUTLIERS: f32 = 0.02;
/// A part that is this many times as wide as it is deep gets two capsules.
const FLAT_RATIO: f32 = 1.3;
/// Where a limb goes on into the next bone's, the centre of its cap is this share of its radius from the end. So
/// neighbours overlap, and leave no notch for cloth to catch in.
const OPEN_INSET: f32 = 0.4;

/// Two spheres and the cone that joins them, in the bind pose. Lengths are in metres.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct FittedCapsule {
    /// The bone that carries it.
    pub bone: u32,
    /// The spheres' centres.
    pub ends: [Vec3; 2],
    /// The spheres' radii.
    pub radii: [f32; 2],
}

#[derive(Clone, Copy)]
struct Sample {
    point: Vec3,
    /// The normal, as long as the area that the sample stands for.
    area: Vec3,
}

impl Skin {
    /// One or two capsules for each bone that moves a fair part of the surface. They enclose nearly all of it.
    pub fn fit_capsules(&self) -> Vec<FittedCapsule> {
        let (mut parts, total) = (self.samples(), self.mesh().area() as f32);
        let parent = |bone: &usize| self.bones()[*bone].parent.map(|parent| parent as usize);
        let mut deepest_first: Vec<_> = (0..parts.len()).collect();
        let depth = |&bone: &usize| std::iter::successors(Some(bone), parent).take(parts.len()).count();
        deepest_first.sort_by_cached_key(|bone| std::cmp::Reverse(depth(bone)));
        for bone in deepest_first {
            if parts[bone].iter().map(|sample| sample.area.length()).sum::<f32>() < LEAST_SHARE * total {
                let small = std::mem::take(&mut parts[bone]);
                parent(&bone).into_iter().for_each(|parent| parts[parent].extend(&small));
            }
        }
        (0..)
            .zip(&parts)
            .filter(|(_, samples)| !samples.is_empty())
            .flat_map(|(bone, samples)| fit(bone, samples))
            .collect()
    }

    /// Each bone's samples.
    fn samples(&self) -> Vec<Vec<Sample>> {
        let (mesh, mut parts) = (self.mesh(), vec![Vec::new(); self.bones().len()]);
        let (each, mut owed, mut count) = (mesh.area() as f32 / SAMPLES, 0.0, 0.0f64);
        for &corners in mesh.triangles().iter().filter(|_| each.is_normal()) {
            let triangle @ Triangle([a, b, c]) = Triangle::of(mesh.positions(), corners);
            owed += (0.5 * (b - a).cross(c - a).length() / each).min(SAMPLES);
            while owed >= 1.0 {
                (owed, count) = (owed - 1.0, count + 1.0);
                // Steps of the plastic number's powers cover a square evenly; its far half is folded back.
                let [u, v] = [0.754_877_666, 0.569_840_291].map(|step| (count * step).fract() as f32);
                let [u, v] = if u + v > 1.0 { [1.0 - u, 1.0 - v] } else { [u, v] };
                if let Some((bone, _)) = self.weights_at(corners, [1.0 - u - v, u, v]).iter().next() {
                    parts[bone as usize]
                        .push(Sample { point: a + u * (b - a) + v * (c - a), area: triangle.normal() * each });
                }
            }
        }
        parts
    }
}

/// The direction in which vectors spread most, by squaring their second moment until nothing else is left of it.
fn main_direction(vectors: impl Iterator<Item = Vec3>) -> Option<Vec3> {
    let mut moment = vectors.fold(Mat3::ZERO, |sum, v| sum + Mat3::from_cols(v * v.x, v * v.y, v * v.z));
    for _ in 0..10 {
        moment *= 1.0 / (moment.x_axis.x + moment.y_axis.y + moment.z_axis.z);
        moment *= moment;
    }
    let columns = [moment.x_axis, moment.y_axis, moment.z_axis].into_iter();
    columns.max_by(|a, b| a.length_squared().total_cmp(&b.length_squared()))?.try_normalize()
}

/// The least and the greatest value, but for outliers. There must be one.
fn range(values: impl Iterator<Item = f32>) -> [f32; 2] {
    let mut values: Vec<_> = values.collect();
    values.sort_by(f32::total_cmp);
    let skipped = (OUTLIERS * values.len() as f32) as usize;
    [values[skipped], values[values.len() - 1 - skipped]]
}

/// The cross-section near one end of a part.
struct End {
    /// On the plane where the part ends.
    center: Vec3,
    half_widths: Vec2,
    /// The area that faces along the axis: that of the cross-section if the part is closed here, and none if it goes on.
    cap: f32,
}

fn fit(bone: u32, samples: &[Sample]) -> Vec<FittedCapsule> {
    let mean = samples.iter().map(|sample| sample.point).sum::<Vec3>() / samples.len() as f32;
    let arms = || samples.iter().map(|sample| sample.point - mean);
    let axis = main_direction(arms()).unwrap_or(Vec3::Y);
    let wide = main_direction(arms().map(|arm| arm.reject_from_normalized(axis))).unwrap_or(math::tangents(axis).0);
    let (deep, [low, high]) = (axis.cross(wide), range(arms().map(|arm| arm.dot(axis))));

    let ends = [(low, -1.0), (high, 1.0)].map(|(plane, outward)| {
        let is_near =
            |sample: &&Sample| outward * (plane - (sample.point - mean).dot(axis)) <= END_SHARE * (high - low);
        let near = || samples.iter().filter(is_near);
        let [u, v] = [wide, deep].map(|side| range(near().map(|sample| (sample.point - mean).dot(side))));
        End {
            center: mean + axis * plane + 0.5 * (wide * (u[0] + u[1]) + deep * (v[0] + v[1])),
            half_widths: 0.5 * Vec2::new(u[1] - u[0], v[1] - v[0]),
            cap: near().map(|sample| sample.area.dot(axis)).sum::<f32>().abs(),
        }
    });
    let widths = ends[0].half_widths + ends[1].half_widths;
    let sides: &[f32] = if widths.x > FLAT_RATIO * widths.y { &[-1.0, 1.0] } else { &[0.0] };
    let radius = |end: &End| if sides.len() == 2 { end.half_widths.y } else { 0.5 * end.half_widths.element_sum() };
    let capsule = |side: f32| {
        let center = |end: &End, inward: f32| {
            let closed = end.cap / (std::f32::consts::PI * end.half_widths.element_product());
            let inset = math::min(radius(end) * math::clamp(closed, OPEN_INSET, 1.0), 0.5 * (high - low));
            end.center + axis * (inward * inset) + wide * (side * math::max(end.half_widths.x - radius(end), 0.0))
        };
        FittedCapsule {
            bone,
            ends: [center(&ends[0], 1.0), center(&ends[1], -1.0)],
            radii: ends.each_ref().map(radius),
        }
    };
    // A sheet, such as a sleeve's cuff, has no inside to keep cloth out of.
    let is_solid = |capsule: &FittedCapsule| capsule.radii.iter().all(|&radius| radius > 1e-3 * (high - low));
    let mut capsules: Vec<_> = sides.iter().copied().map(capsule).filter(is_solid).collect();
    wrap(&mut capsules, &samples.iter().map(|sample| sample.point).collect::<Vec<_>>());
    capsules
}
