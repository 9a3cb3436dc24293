//! Stretch and shear: Hooke's law in each triangle's own turned frame.
//!
//! `P = 2 μ (F - R) + λ (s - 2) R`
//!
//! `F` is the 3 x 2 deformation and `J` its ratio of areas. In two dimensions its rotation has a closed form,
//! `R = (F + ∂J/∂F) / s`, where `s = √(|F|² + 2 J)` is the sum of the two stretches.

use glam::{DMat3, DVec3};
use pliant_simd::{Block, Indices, Lanes, Row, Rows, kernel};

use super::CRUSHED;
use crate::elastic::scatter::{Corners, deal, edge};
use crate::elastic::stiffness::{isotropic_terms, outer};

/// The least ratio of areas or sum of stretches to divide by.
const COLLAPSED: f32 = 1e-9;

/// With the first edge along x at rest, `F = [a e₁, b e₁ + c e₂]` for the edges `e`.
#[derive(Clone, Debug, Default)]
struct Batch {
    a: Block,
    b: Block,
    c: Block,
    /// Zero in an idle lane, which repeats the first.
    area: Block,
}

#[derive(Debug)]
pub(super) struct Membrane {
    /// The corners of each batch.
    pub vertices: Vec<[Indices; 3]>,
    batches: Vec<Batch>,
    triangles: Vec<[u32; 3]>,
}

impl Membrane {
    pub fn new(rest: &[glam::Vec3], triangles: Vec<[u32; 3]>) -> Self {
        let (mut batches, mut vertices) = (Vec::new(), Vec::new());
        for lanes in deal(triangles.len()) {
            let corners = lanes.map(|element| triangles[element.or(lanes[0]).unwrap_or_default()]);
            let mut batch = Batch::default();
            for (lane, [first, second]) in corners.map(|corners| edges(rest, corners)).into_iter().enumerate() {
                let (base, double_area) = (first.length(), first.cross(second).length());
                batch.a[lane] = (1.0 / base) as f32;
                batch.b[lane] = (-first.dot(second) / (base * double_area)) as f32;
                batch.c[lane] = (base / double_area) as f32;
                batch.area[lane] = lanes[lane].map_or(0.0, |_| (double_area / 2.0) as f32);
            }
            batches.push(batch);
            vertices.push(std::array::from_fn(|corner| Indices::new(corners.map(|corners| corners[corner]))));
        }
        Self { vertices, batches, triangles }
    }

    /// The terms of the stiffness matrix in `shape`, for Lamé's parameters.
    pub fn stiffness(&self, [rest, shape]: [&[glam::Vec3]; 2], lame: [f64; 2], add: &mut dyn FnMut(u32, u32, DMat3)) {
        let double_area = |[first, second]: [DVec3; 2]| first.cross(second).length();
        let lengths = |[first, second]: [DVec3; 2]| [first, second, second - first].map(DVec3::length);
        for &corners in &self.triangles {
            let (at_rest, now) = (edges(rest, corners), edges(shape, corners));
            let now @ [first, second] = if double_area(now) > CRUSHED * double_area(at_rest) { now } else { at_rest };
            let normal = first.cross(second) / double_area(now);
            let [b, c] = [second.cross(normal), normal.cross(first)].map(|across| across / double_area(at_rest));

            // A taut triangle also resists tilting, as a string does.
            let stretches = lengths(now).into_iter().zip(lengths(at_rest)).map(|(now, rest)| now / rest);
            let tautness = 2.0 * (1.0 - 1.0 / stretches.fold(1.0, f64::max));
            let span = DMat3::IDENTITY - outer(normal, normal) * (1.0 - tautness);
            let lame = lame.map(|parameter| parameter * double_area(at_rest) / 2.0);
            isotropic_terms(corners, [-(b + c), b, c], lame, span, add);
        }
    }
}

fn edges(rest: &[glam::Vec3], corners: [u32; 3]) -> [DVec3; 2] {
    let [a, b, c] = corners.map(|corner| rest[corner as usize].as_dvec3());
    [b - a, c - a]
}

kernel!(pub(super) fn corner_forces = corner_forces_lanes(
    membrane: &Membrane,
    first: usize,
    points: &[Row],
    lame: [f32; 2],
    corners: &mut [Corners<3>],
));

#[inline(always)]
fn corner_forces_lanes<L: Lanes>(
    membrane: &Membrane,
    first: usize,
    points: &[Row],
    [lambda, mu]: [f32; 2],
    corners: &mut [Corners<3>],
) {
    for ((batch, [i, j, k]), corners) in membrane.batches[first..].iter().zip(&membrane.vertices[first..]).zip(corners)
    {
        for part in L::parts() {
            let origin = Rows::gather(points, i, part);
            let (first, second) = (edge(points, origin, j, part), edge(points, origin, k, part));
            let (a, b, c) = (L::load(&batch.a, part), L::load(&batch.b, part), L::load(&batch.c, part));
            let (u, v) = (first * a, first * b + second * c);

            let across = u.cross(v);
            let area = across.length();
            let normal = across * (L::splat(1.0) / area.max(L::splat(COLLAPSED)));
            let stretches = (u.length_squared() + v.length_squared() + area * 2.0).sqrt();
            let inverse = L::splat(1.0) / stretches.max(L::splat(COLLAPSED));
            let (turned_u, turned_v) = ((u + v.cross(normal)) * inverse, (v + normal.cross(u)) * inverse);

            let weight = -L::load(&batch.area, part);
            let (shear, tension) = (weight * (2.0 * mu), weight * lambda * (stretches - 2.0));
            let (along_u, along_v) =
                ((u - turned_u) * shear + turned_u * tension, (v - turned_v) * shear + turned_v * tension);

            // Only rounding gives the stress a part along the normal, where a thin shell has no stiffness to hide it.
            let (along_u, along_v) = (along_u - normal * normal.dot(along_u), along_v - normal * normal.dot(along_v));
            corners.store(&[along_u * a + along_v * b, along_v * c], part);
        }
    }
}
