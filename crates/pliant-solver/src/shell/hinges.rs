//! The edges at which a shell bends, and how their angles make up its curvature.
//!
//! A spring on each hinge would make stiffness depend on how the mesh is cut. Instead the three hinges of a triangle
//! give its change of curvature (Oñate and Zárate 2000; Grinspun and others 2006),
//!
//! `S = Σ 2 θ t tᵀ / (h + h')`,
//!
//! where `θ` is a hinge's turn from rest, `t` points across it, and `h` and `h'` are the heights of its two triangles.
//! The energy is a plate's: `½ D A ((1 - ν) |S|² + ν (tr S)²)`. A free edge takes whatever angle costs least, so it
//! carries no moment. What is left is a quadratic form in the angles, which ties each hinge to four others.

use glam::{DMat3, DVec3, Vec3};
use pliant_simd::{Block, Indices, LANES};

use super::CRUSHED;
use crate::elastic::scatter::deal;
use crate::elastic::stiffness::outer;

#[derive(Clone, Debug, Default)]
pub(super) struct Batch {
    /// Of the angle at rest.
    pub cosine: Block,
    pub sine: Block,
    /// One over the square of each triangle's height at rest.
    pub inverse_heights: [Block; 2],
}

/// A triangle's use of a hinge.
#[derive(Clone, Copy, Debug)]
struct Side {
    /// Sixteen times the hinge's batch, plus its lane.
    slot: u32,
    /// Which of the hinge's two triangles this is.
    wing: usize,
    /// `2 / (h + h')`, negated if the triangle's normal opposes the hinge's.
    gain: f64,
}

#[derive(Debug)]
pub(super) struct Hinges {
    pub batches: Vec<Batch>,
    /// For each batch: the two ends of the edge, then the tips of its two triangles. An idle lane repeats the first.
    pub vertices: Vec<[Indices; 4]>,
    /// Each triangle's corners, and the hinge from each corner to the next.
    triangles: Vec<([u32; 3], [Option<Side>; 3])>,
}

/// For one batch, the moments per unit of bending modulus: `own θ + Σ weights θ[others]`.
#[derive(Clone, Debug, Default)]
pub(super) struct Coupling {
    pub own: Block,
    pub weights: [Block; 4],
    pub others: [[u32; LANES]; 4],
}

pub(super) type Couplings = Vec<Coupling>;

impl Hinges {
    pub fn new(rest: &[Vec3], triangles: &[[u32; 3]]) -> Self {
        let pairs = pair_edges(triangles);
        let around = |(triangle, side): (usize, usize)| [0, 1, 2].map(|k| triangles[triangle][(side + k) % 3]);
        let mut hinges = Self {
            batches: Vec::new(),
            vertices: Vec::new(),
            triangles: triangles.iter().map(|&t| (t, [None; 3])).collect(),
        };
        for lanes in deal(pairs.len()) {
            let (mut batch, mut corners) = (Batch::default(), [[0; LANES]; 4]);
            for (lane, hinge) in lanes.into_iter().enumerate() {
                let pair = pairs[hinge.or(lanes[0]).unwrap_or_default()];
                let [[a, b, c], [start, _, d]] = pair.map(around);
                corners.iter_mut().zip([a, b, c, d]).for_each(|(corners, vertex)| corners[lane] = vertex);

                let shape = Shape::new(rest, [a, b, c, d]);
                let [first, second] = shape.normals;
                batch.cosine[lane] = first.dot(second) as f32;
                batch.sine[lane] = first.cross(second).dot(shape.axis) as f32;
                let slot = (hinges.batches.len() * LANES + lane) as u32;
                for (wing, (triangle, side)) in pair.into_iter().enumerate() {
                    batch.inverse_heights[wing][lane] = (1.0 / (shape.heights[wing] * shape.heights[wing])) as f32;
                    let sign = if wing == 1 && start == a { -1.0 } else { 1.0 };
                    let gain = sign * 2.0 / (shape.heights[0] + shape.heights[1]);
                    if hinge.is_some() {
                        hinges.triangles[triangle].1[side] = Some(Side { slot, wing, gain });
                    }
                }
            }
            hinges.batches.push(batch);
            hinges.vertices.push(corners.map(Indices::new));
        }
        hinges
    }

    pub fn couplings(&self, rest: &[Vec3], poisson_ratio: f32) -> Couplings {
        let own_slots = |batch: usize| std::array::from_fn(|lane| (batch * LANES + lane) as u32);
        let uncoupled = |batch| Coupling { others: [own_slots(batch); 4], ..Coupling::default() };
        let mut couplings: Couplings = (0..self.batches.len()).map(uncoupled).collect();
        for &(corners, sides) in &self.triangles {
            let form = plate_form(corners.map(|corner| rest[corner as usize].as_dvec3()), sides, poisson_ratio.into());
            for (i, side) in sides.into_iter().enumerate() {
                let Some(side) = side else { continue };
                let (coupling, lane) = (&mut couplings[side.slot as usize / LANES], side.slot as usize % LANES);
                coupling.own[lane] += (form[i][i] * side.gain * side.gain) as f32;
                for (place, j) in (2 * side.wing..).zip([(i + 1) % 3, (i + 2) % 3]) {
                    if let Some(other) = sides[j] {
                        coupling.others[place][lane] = other.slot;
                        coupling.weights[place][lane] = (form[i][j] * (side.gain * other.gain)) as f32;
                    }
                }
            }
        }
        couplings
    }

    /// The terms of the stiffness matrix in `shape`, for a bending modulus.
    pub fn stiffness(
        &self,
        [rest, shape]: [&[Vec3]; 2],
        couplings: &Couplings,
        modulus: f64,
        add: &mut dyn FnMut(u32, u32, DMat3),
    ) {
        let gradients = |slot: usize| {
            let corners = self.vertices[slot / LANES].each_ref().map(|corner| corner.lanes()[slot % LANES]);
            let (now, inverse_heights) = (Shape::new(shape, corners), &self.batches[slot / LANES].inverse_heights);
            let whole =
                |wing: usize| now.heights[wing] * f64::from(inverse_heights[wing][slot % LANES]).sqrt() > CRUSHED;
            corners.into_iter().zip(if whole(0) && whole(1) { now } else { Shape::new(rest, corners) }.gradients())
        };
        for slot in 0..couplings.len() * LANES {
            let (coupling, lane, own) = (&couplings[slot / LANES], slot % LANES, gradients(slot));
            let others = coupling.others.iter().zip(&coupling.weights).map(|(at, by)| (at[lane] as usize, by[lane]));
            // The five hinges have twenty corners, but only eight vertices among them.
            let (mut sums, mut count) = ([(0, DVec3::ZERO); 20], 0);
            for (other, weight) in others.chain([(slot, coupling.own[lane])]) {
                for (vertex, gradient) in gradients(other) {
                    let place = sums[..count].iter().position(|sum| sum.0 == vertex).unwrap_or(count);
                    sums[place] = (vertex, sums[place].1 + gradient * (modulus * f64::from(weight)));
                    count = count.max(place + 1);
                }
            }
            for &(j, b) in &sums[..count] {
                own.clone().for_each(|(i, a)| add(i, j, outer(a, b)));
            }
        }
    }
}

/// Pairs the triangles at each edge, as (triangle, side). Where more than two meet they pair up in order.
fn pair_edges(triangles: &[[u32; 3]]) -> Vec<[(usize, usize); 2]> {
    let mut edges = Vec::with_capacity(3 * triangles.len());
    for (triangle, corners) in triangles.iter().enumerate() {
        for side in 0..3 {
            let (a, b) = (corners[side], corners[(side + 1) % 3]);
            edges.push(((a.min(b), a.max(b)), (triangle, side)));
        }
    }
    edges.sort_unstable();
    let shared = edges.chunk_by(|a, b| a.0 == b.0);
    shared.flat_map(|uses| uses.as_chunks().0.iter().map(|[first, second]| [first.1, second.1])).collect()
}

/// A triangle's energy per unit of bending modulus, as a quadratic form in the curvatures across its three sides.
fn plate_form([a, b, c]: [DVec3; 3], sides: [Option<Side>; 3], poisson_ratio: f64) -> [[f64; 3]; 3] {
    let (area, directions) = ((b - a).cross(c - a).length() / 2.0, [b - a, c - b, a - c].map(DVec3::normalize));
    let entry = |cosine: f64| area * ((1.0 - poisson_ratio) * cosine * cosine + poisson_ratio);
    let mut form = directions.map(|first| directions.map(|second| entry(first.dot(second))));
    for free in (0..3).filter(|&side| sides[side].is_none()) {
        let pivots = form[free];
        if pivots[free] > 1e-9 * area {
            form = std::array::from_fn(|i| std::array::from_fn(|j| form[i][j] - pivots[i] * pivots[j] / pivots[free]));
        }
    }
    form
}

/// A hinge's measures.
struct Shape {
    axis: DVec3,
    normals: [DVec3; 2],
    heights: [f64; 2],
    /// How far along the edge each tip stands, as a share of it.
    feet: [f64; 2],
}

impl Shape {
    fn new(points: &[Vec3], corners: [u32; 4]) -> Self {
        let [a, b, c, d] = corners.map(|corner| points[corner as usize].as_dvec3());
        let (edge, length) = (b - a, a.distance(b));
        let across = [edge.cross(c - a), (d - a).cross(edge)];
        Self {
            axis: edge / length,
            normals: across.map(DVec3::normalize),
            heights: across.map(|across| across.length() / length),
            feet: [c, d].map(|tip| (tip - a).dot(edge) / (length * length)),
        }
    }

    /// Of the angle, at each corner.
    fn gradients(&self) -> [DVec3; 4] {
        let [c, d] = [0, 1].map(|wing| -self.normals[wing] / self.heights[wing]);
        let b = -(c * self.feet[0] + d * self.feet[1]);
        [-(b + c + d), b, c, d]
    }
}
