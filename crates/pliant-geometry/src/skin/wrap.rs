//! Moves and swells capsules until they enclose the points of a surface.
//!
//! Cloth rests on the capsules, so skin outside them shows through it, while a gap inside them is hardly seen. They are
//! therefore fitted by least squares in which a point that is outside counts for far more than one that is inside.

use glam::Vec3;

use super::FittedCapsule;
use crate::math;

/// Rounds of the fit, and the share of each round's correction that is made. An end's centre and its radius both answer
/// to the same points, so all of it would overshoot.
const ROUNDS: usize = 40;
const STEP: f32 = 0.6;
/// What a point inside counts for, against one outside.
const INSIDE_WEIGHT: f32 = 0.04;
/// A point pulls no harder once it is this share of the radius off. It is then a spike, or a face hidden in the body.
const GREATEST_PULL: f32 = 0.25;
/// How much smaller and larger than its first guess a radius may become. A flat patch would ask for any size.
const RADIUS_RANGE: [f32; 2] = [0.5, 1.6];
/// At last the radii grow to enclose this share of the points, but by no more than this share of themselves.
const ENCLOSED: f32 = 0.96;
const GREATEST_SWELL: f32 = 0.12;
/// The sine of the steepest taper that is told apart from a sphere.
const STEEPEST: f32 = 0.95;

/// A point, as the nearest of a capsule's spheres sees it.
#[derive(Clone, Copy)]
struct Gap {
    /// Where that sphere is, from 0 at the first end to 1 at the second.
    along: f32,
    radius: f32,
    /// From its centre to the point.
    arm: Vec3,
    /// Negative inside.
    distance: f32,
}

/// What the points ask of one end: weighted sums of their distances, as vectors and as numbers.
#[derive(Clone, Copy, Default)]
struct Pull {
    shift: Vec3,
    growth: f32,
    weight: f32,
}

fn gap(&FittedCapsule { ends: [a, b], radii: [first, second], .. }: &FittedCapsule, point: Vec3) -> Gap {
    let (axis, length) = ((b - a).normalize_or(Vec3::Y), math::max(a.distance(b), f32::MIN_POSITIVE));
    let (height, sine) = ((point - a).dot(axis), math::clamp((second - first) / length, -STEEPEST, STEEPEST));
    let lean = (point - a - axis * height).length() * sine / (1.0 - sine * sine).sqrt();
    let along = math::clamp((height + lean) / length, 0.0, 1.0);
    let (arm, radius) = (point - a - (b - a) * along, first + (second - first) * along);
    Gap { along, radius, arm, distance: arm.length() - radius }
}

fn nearest(capsules: &[FittedCapsule], point: Vec3) -> Option<(usize, Gap)> {
    capsules.iter().map(|capsule| gap(capsule, point)).enumerate().min_by(|a, b| a.1.distance.total_cmp(&b.1.distance))
}

/// `capsules` are a first guess, with positive radii.
pub(super) fn wrap(capsules: &mut [FittedCapsule], points: &[Vec3]) {
    let guesses = capsules.to_vec();
    for _ in 0..ROUNDS {
        let mut pulls = vec![[Pull::default(); 2]; capsules.len()];
        for (index, Gap { along, radius, arm, distance }) in points.iter().filter_map(|&at| nearest(capsules, at)) {
            let weight = if distance > 0.0 { 1.0 } else { INSIDE_WEIGHT };
            let distance = math::clamp(distance, -GREATEST_PULL * radius, GREATEST_PULL * radius);
            for (pull, weight) in pulls[index].iter_mut().zip([weight * (1.0 - along), weight * along]) {
                pull.shift += arm.normalize_or_zero() * (weight * distance);
                pull.growth += weight * distance;
                pull.weight += weight;
            }
        }
        for ((capsule, guess), pulls) in capsules.iter_mut().zip(&guesses).zip(pulls) {
            for (end, pull) in pulls.into_iter().enumerate().filter(|(_, pull)| pull.weight.is_normal()) {
                let ([least, most], share) = (RADIUS_RANGE.map(|factor| factor * guess.radii[end]), STEP / pull.weight);
                capsule.ends[end] += pull.shift * share;
                capsule.radii[end] = math::clamp(capsule.radii[end] + pull.growth * share, least, most);
            }
        }
    }
    swell(capsules, points);
}

fn swell(capsules: &mut [FittedCapsule], points: &[Vec3]) {
    let mut distances: Vec<_> = points.iter().filter_map(|&at| Some(nearest(capsules, at)?.1.distance)).collect();
    distances.sort_by(f32::total_cmp);
    let Some(&distance) = distances.get((ENCLOSED * distances.len() as f32) as usize) else { return };
    for radius in capsules.iter_mut().flat_map(|capsule| &mut capsule.radii) {
        *radius += math::clamp(distance, 0.0, GREATEST_SWELL * *radius);
    }
}
