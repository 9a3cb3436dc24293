//! Cutting a polygon of n corners into exactly n - 2 triangles.
//!
//! A convex polygon becomes a fan, because users number their triangles that way. Any other is laid flat and has
//! its ears clipped: an ear is a convex corner whose triangle holds no other corner. A ring is a polygon that walks
//! in along a bridge and out again, so corners that coincide with an ear's own do not block it.

use glam::{DVec2, DVec3};

use super::widen;

/// A corner that turns by less than this sine is straight. It is some ten times the rounding of an `f32`.
const STRAIGHT: f64 = 1e-6;

/// Calls `emit` with each triangle, as places in `vertices`, wound like the polygon.
pub(super) fn triangulate(positions: &[[f32; 3]], vertices: &[u32], mut emit: impl FnMut([usize; 3])) {
    let count = vertices.len();
    if count == 3 {
        return emit([0, 1, 2]);
    }
    let origin = widen(positions[vertices[0] as usize]);
    let point = |corner: usize| widen(positions[vertices[corner % count] as usize]) - origin;
    let normal = (1..count - 1).map(|c| point(c).cross(point(c + 1))).sum::<DVec3>().normalize_or_zero();
    let (across, up) = normal.try_normalize().unwrap_or(DVec3::Z).any_orthonormal_pair();
    let flat = |corner: usize| DVec2::new(point(corner).dot(across), point(corner).dot(up));

    // A fan that passes through a straight corner would leave that vertex out of every real triangle.
    let convex = (0..count).all(|c| turn([c, c + 1, c + 2].map(flat)) != Turn::Right)
        && (1..count - 1).all(|c| turn([0, c, c + 1].map(flat)) == Turn::Left);
    if convex || normal == DVec3::ZERO {
        (1..count - 1).for_each(|c| emit([0, c, c + 1]));
    } else {
        Outline::new((0..count).map(flat).collect()).clip_ears(emit);
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Turn {
    Left,
    Straight,
    Right,
}

fn turn([a, b, c]: [DVec2; 3]) -> Turn {
    let (before, after) = (b - a, c - b);
    let cross = before.perp_dot(after);
    if cross * cross <= STRAIGHT * STRAIGHT * before.length_squared() * after.length_squared() {
        Turn::Straight
    } else if cross > 0.0 {
        Turn::Left
    } else {
        Turn::Right
    }
}

/// What is left of a counter-clockwise polygon, as a linked ring.
struct Outline {
    points: Vec<DVec2>,
    previous: Vec<usize>,
    next: Vec<usize>,
    clipped: Vec<bool>,
    /// The corners that are not convex, the only ones that can block an ear, sorted by x.
    blockers: Vec<usize>,
}

impl Outline {
    fn new(points: Vec<DVec2>) -> Self {
        let count = points.len();
        let mut outline = Self {
            points,
            previous: (0..count).map(|c| (c + count - 1) % count).collect(),
            next: (0..count).map(|c| (c + 1) % count).collect(),
            clipped: vec![false; count],
            blockers: Vec::new(),
        };
        let mut blockers: Vec<_> = (0..count).filter(|&c| turn(outline.triangle(c)) != Turn::Left).collect();
        blockers.sort_by(|&a, &b| outline.points[a].x.total_cmp(&outline.points[b].x));
        outline.blockers = blockers;
        outline
    }

    fn clip_ears(mut self, mut emit: impl FnMut([usize; 3])) {
        let (mut corner, mut tangled) = (1, false);
        for left in (3..=self.points.len()).rev() {
            if !tangled {
                let ring = || std::iter::successors(Some(corner), |&c| Some(self.next[c])).take(left);
                let found = ring()
                    .find(|&c| self.is_ear(c))
                    .or_else(|| ring().find(|&c| turn(self.triangle(c)) == Turn::Straight));
                // An outline that crosses itself has no right answer; the rest is clipped as it comes.
                tangled = found.is_none();
                corner = found.unwrap_or(corner);
            }
            let (before, after) = (self.previous[corner], self.next[corner]);
            emit([before, corner, after]);
            (self.next[before], self.previous[after], self.clipped[corner]) = (after, before, true);
            // Skipping a corner makes rounds of small ears, where staying would make a fan of slivers.
            corner = self.next[after];
        }
    }

    fn triangle(&self, corner: usize) -> [DVec2; 3] {
        [self.previous[corner], corner, self.next[corner]].map(|c| self.points[c])
    }

    fn is_ear(&self, corner: usize) -> bool {
        let [a, b, c] = self.triangle(corner);
        if a == b || b == c {
            return true;
        }
        if turn([a, b, c]) != Turn::Left {
            return false;
        }
        let (low, high) = (a.min(b).min(c), a.max(b).max(c));
        let first = self.blockers.partition_point(|&other| self.points[other].x < low.x);
        let nearby = self.blockers[first..].iter().take_while(|&&other| self.points[other].x <= high.x);
        !nearby.filter(|&&other| !self.clipped[other]).any(|&other| {
            let p = self.points[other];
            let inside = [[a, b, p], [b, c, p], [c, a, p]].into_iter().all(|side| turn(side) != Turn::Right);
            inside && ![a, b, c].contains(&p)
        })
    }
}
