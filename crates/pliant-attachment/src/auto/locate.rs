//! Finding the element of a mesh that is nearest to a point.

use pliant_geometry::glam::{DVec3, Vec3};
use pliant_geometry::{Aabb, Bvh, Triangle};

use crate::ElementPoint;

/// A point this close to a mesh, as a share of the mesh's largest coordinate, is on it: a few roundings of an `f32`.
const ROUNDING: f32 = 4.0 * f32::EPSILON;

/// A tetrahedron is flat if its volume is under this share of the box on three of its edges. Weights found in one would
/// be huge.
const FLATNESS: f64 = 1e-6;

/// The squared distance from a point to an element, and the point's weights; `None` if the element is degenerate.
type Measure<const N: usize> = fn([Vec3; N], Vec3) -> Option<(f32, [f32; N])>;

pub(super) struct Locator<'a, const N: usize> {
    positions: &'a [[f32; 3]],
    elements: &'a [[u32; N]],
    measure: Measure<N>,
    tree: Bvh,
}

impl<'a> Locator<'a, 3> {
    /// Finds the nearest point on a surface.
    pub fn on_triangles(positions: &'a [[f32; 3]], triangles: &'a [[u32; 3]]) -> Self {
        Self::new(positions, triangles, |corners, point| {
            let (nearest, weights) = Triangle(corners).closest_point(point);
            (Triangle(corners).normal() != Vec3::ZERO).then(|| (nearest.distance_squared(point), weights))
        })
    }
}

impl<'a> Locator<'a, 4> {
    /// Finds the point itself, from the nearest tetrahedron: outside it, some weights are negative.
    pub fn in_tetrahedra(positions: &'a [[f32; 3]], tetrahedra: &'a [[u32; 4]]) -> Self {
        Self::new(positions, tetrahedra, |corners, point| {
            let weights = barycentric(corners.map(|corner| (corner - point).as_dvec3()))?;
            // The point lies beyond exactly the faces whose opposite corner has a negative weight.
            let to_face = |opposite: usize| {
                let face = Triangle([1, 2, 3].map(|step| corners[(opposite + step) % 4]));
                face.closest_point(point).0.distance_squared(point)
            };
            let outside = (0..4).filter(|&corner| weights[corner] < 0.0).map(to_face).min_by(f32::total_cmp);
            Some((outside.unwrap_or(0.0), weights))
        })
    }
}

impl<'a, const N: usize> Locator<'a, N> {
    fn new(positions: &'a [[f32; 3]], elements: &'a [[u32; N]], measure: Measure<N>) -> Self {
        let bounds = |corners: &[u32; N]| Aabb::from_points(corners.map(|corner| positions[corner as usize]));
        Self { positions, elements, measure, tree: Bvh::new(&elements.iter().map(bounds).collect::<Vec<_>>()) }
    }

    pub fn locate(&self, point: Vec3, distance: f32) -> Option<ElementPoint<N>> {
        let measure = |element: u32| {
            let corners = self.elements[element as usize].map(|corner| self.positions[corner as usize].into());
            (self.measure)(corners, point)
        };
        let bounds = self.tree.bounds();
        let reach = distance + ROUNDING * bounds.min.abs().max(bounds.max.abs()).max_element();
        let to_box = |node: &Aabb| Some(node.distance_squared(point));
        let (element, _) = self.tree.least(reach * reach, to_box, |element, _| Some(measure(element)?.0))?;
        Some(ElementPoint { element, weights: measure(element)?.1 })
    }
}

/// The weights of the origin among four corners.
fn barycentric([a, b, c, d]: [DVec3; 4]) -> Option<[f32; 4]> {
    let triple = |u: DVec3, v: DVec3, w: DVec3| u.cross(v).dot(w);
    let (ab, ac, ad) = (b - a, c - a, d - a);
    let whole = triple(ab, ac, ad);
    let is_solid = whole.abs() > FLATNESS * ab.length() * ac.length() * ad.length();
    let [u, v, w] = [triple(-a, ac, ad), triple(ab, -a, ad), triple(ab, ac, -a)].map(|part| (part / whole) as f32);
    // Taken from the rounded three, so that the sum is 1 even where the weights are large.
    let rest = 1.0 - f64::from(u) - f64::from(v) - f64::from(w);
    is_solid.then_some([rest as f32, u, v, w])
}
