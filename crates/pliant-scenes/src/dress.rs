//! A sleeveless dress, meshed as irregularly as a garment tool meshes one.
//!
//! Points are scattered over a surface of revolution, densely along the trims, and some get a twin a fraction of a
//! millimetre away. A conformal map lays the surface flat as a ring around the neck. It keeps small circles round, so the
//! Delaunay triangles of the ring suit the dress too.

use std::f64::consts::{PI, TAU};

use fastrand::Rng;
use libm::{cos, exp, hypot, log, sin};
use pliant_geometry::SurfaceMesh;

/// What lies above this height, in metres, rests on the wearer.
pub(crate) const SHOULDER_HEIGHT: f32 = 1.56;

/// Radius and height at the neck, shoulder, chest, waist, hip and hem. Neighbours differ in radius.
const PROFILE: [[f64; 2]; 6] = [[0.08, 1.6], [0.18, 1.55], [0.2, 1.36], [0.16, 1.16], [0.27, 0.98], [0.46, 0.66]];
/// Front to back, over side to side.
const DEPTH: f64 = 0.8;
const PLEATS: f64 = 11.0;
/// At the hem, as a share of the radius.
const PLEAT_DEPTH: f64 = 0.09;

/// The usual distance between points, and that along a trim, in metres.
const SPACING: f64 = 0.0195;
const TRIM_SPACING: f64 = 0.009;
/// How far down the profile the waistband is, in metres.
const WAIST: f64 = 0.5;
/// How far a point strays from its place in its row, as a share of the spacing.
const SCATTER: f64 = 0.38;
/// One point in this many gets a twin, at a distance between these two, in metres.
const TWIN_RARITY: u32 = 40;
const TWIN_DISTANCES: [f64; 2] = [0.00015, 0.004];

/// An armhole's centre lies this far down the profile, in metres.
const ARMHOLE_DOWN: f64 = 0.21;
const ARMHOLE_RADIUS: f64 = 0.075;

/// A place on the dress.
#[derive(Clone, Copy)]
struct Spot {
    /// Metres down the profile.
    down: f64,
    /// Radians from +x.
    around: f64,
    /// The opening whose rim it is on.
    rim: Option<Opening>,
}

#[derive(Clone, Copy, PartialEq)]
enum Opening {
    Neck,
    Armhole(u8),
}

/// The profile at some distance down it.
struct Level {
    radius: f64,
    height: f64,
    /// The integral of d(down) / radius from the neck: the logarithm of the radius in the flat ring.
    conformal: f64,
}

fn segments() -> impl Iterator<Item = ([f64; 2], [f64; 2], f64)> {
    PROFILE.windows(2).map(|ends| (ends[0], ends[1], hypot(ends[1][0] - ends[0][0], ends[1][1] - ends[0][1])))
}

fn length() -> f64 {
    segments().map(|(_, _, length)| length).sum()
}

fn level(mut down: f64) -> Level {
    let mut level = Level { radius: PROFILE[0][0], height: PROFILE[0][1], conformal: 0.0 };
    for (top, bottom, length) in segments() {
        let share = (down / length).clamp(0.0, 1.0);
        let gain = share * (bottom[0] - top[0]);
        level.conformal += length / (bottom[0] - top[0]) * log(1.0 + gain / top[0]);
        level.radius += gain;
        level.height += share * (bottom[1] - top[1]);
        down -= length;
    }
    level
}

impl Spot {
    fn flat(&self) -> delaunator::Point {
        let radius = exp(level(self.down).conformal);
        delaunator::Point { x: radius * cos(self.around), y: radius * sin(self.around) }
    }

    fn position(&self) -> [f32; 3] {
        let Level { radius, height, .. } = level(self.down);
        let skirt = ((self.down - WAIST) / (length() - WAIST)).max(0.0);
        let radius = radius * (1.0 + skirt * PLEAT_DEPTH * sin(PLEATS * self.around));
        [radius * cos(self.around), height, DEPTH * radius * sin(self.around)].map(|coordinate| coordinate as f32)
    }

    /// The spot this many metres further down and further around.
    fn moved(&self, down: f64, across: f64) -> Self {
        Self { down: self.down + down, around: self.around + across / level(self.down).radius, ..*self }
    }

    /// Metres from the centre of the nearer armhole.
    fn armhole_distance(&self) -> f64 {
        let around = (self.around + PI / 2.0).rem_euclid(PI) - PI / 2.0;
        hypot(self.down - ARMHOLE_DOWN, around * level(ARMHOLE_DOWN).radius)
    }
}

fn spacing(down: f64) -> f64 {
    let from_trim = down.min((down - WAIST).abs()).min(length() - down).max(0.0);
    SPACING.min(TRIM_SPACING + 0.7 * from_trim)
}

/// Angles around a circle, about `spacing` apart.
fn circle(radius: f64, spacing: f64, rng: &mut Rng) -> Vec<f64> {
    let (count, start) = ((TAU * radius / spacing) as u32, rng.f64());
    (0..count).map(|k| TAU * (f64::from(k) + start + stray(rng)) / f64::from(count)).collect()
}

fn stray(rng: &mut Rng) -> f64 {
    SCATTER * (2.0 * rng.f64() - 1.0)
}

fn row(down: f64, rim: Option<Opening>, rng: &mut Rng) -> Vec<Spot> {
    circle(level(down).radius, spacing(down), rng).into_iter().map(|around| Spot { down, around, rim }).collect()
}

fn spots(rng: &mut Rng) -> Vec<Spot> {
    let mut spots = row(0.0, Some(Opening::Neck), rng);
    let mut down = TRIM_SPACING;
    while down < length() - 0.7 * TRIM_SPACING {
        for spot in row(down, None, rng) {
            let spot = spot.moved(spacing(down) * stray(rng), 0.0);
            if spot.armhole_distance() < ARMHOLE_RADIUS + TRIM_SPACING {
                continue;
            }
            spots.push(spot);
            if rng.u32(..TWIN_RARITY) == 0 {
                let [least, most] = TWIN_DISTANCES;
                let (distance, angle) = (least + (most - least) * rng.f64(), PI * rng.f64());
                spots.push(spot.moved(distance * cos(angle), distance * sin(angle)));
            }
        }
        down += 0.9 * spacing(down);
    }
    spots.extend(row(length(), None, rng));
    for side in [0, 1] {
        let centre = Spot { down: ARMHOLE_DOWN, around: PI * f64::from(side), rim: Some(Opening::Armhole(side)) };
        let angles = circle(ARMHOLE_RADIUS, TRIM_SPACING, rng).into_iter();
        spots.extend(angles.map(|angle| centre.moved(ARMHOLE_RADIUS * cos(angle), ARMHOLE_RADIUS * sin(angle))));
    }
    spots
}

pub(crate) fn mesh() -> SurfaceMesh {
    let spots = spots(&mut Rng::with_seed(1));
    let corners = delaunator::triangulate(&spots.iter().map(Spot::flat).collect::<Vec<_>>()).triangles;
    let closes_an_opening = |corners: &[usize; 3]| {
        let [a, b, c] = corners.map(|corner| spots[corner].rim);
        a.is_some() && a == b && a == c
    };
    let kept = corners.as_chunks().0.iter().filter(|corners| !closes_an_opening(corners));
    let triangles: Vec<_> = kept.map(|corners| corners.map(|corner| corner as u32)).collect();
    SurfaceMesh::from_triangles(spots.iter().map(Spot::position).collect::<Vec<_>>(), triangles)
        .expect("the dress is a valid mesh")
}
