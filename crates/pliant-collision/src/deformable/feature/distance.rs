//! Contact by closest points, found by conservative advancement (Mirtich 1996).
//!
//! Taken at the start of a substep, the closest points of two features that will merely slide past each other give a
//! slanted normal, which acts as a bump. Taken at the end, they may lie on the wrong side. So they are taken at the
//! end unless the features come much too close on the way, and then at that moment.

use pliant_geometry::glam::Vec3;
use pliant_geometry::{Segment, Triangle, math};

use super::{Clearance, Path, Touch};

/// The most steps of advancement. Only a grazing pass needs more, and is then taken for a hit.
const MOST_STEPS: usize = 8;

/// Advancement has arrived when this share of its allowance is left.
const ARRIVED: f32 = 0.25;

/// Edges count as parallel below this squared sine, since their cross product is then mostly rounding.
const PARALLEL: f32 = 1e-4;

/// The closest points at one moment.
#[derive(Clone, Copy, Debug)]
pub(in crate::deformable) struct Probe {
    pub time: f32,
    pub distance: f32,
    pub normal: Vec3,
    pub weights: [f32; 4],
}

/// Two convex things in straight motion.
pub(in crate::deformable) trait Sweep {
    /// The closest points after the share `time` of the substep.
    fn probe(&self, time: f32) -> Probe;

    /// The room between the two along a probe's normal at the end of the substep.
    fn least_room(&self, probe: &Probe) -> f32;

    /// The first moment at which they are closer, by about `allowance`, than `level`; `start` is at least that far.
    #[inline]
    fn first_hit(&self, start: Probe, level: f32, allowance: f32) -> Option<Probe> {
        let (mut probe, stop) = (start, level - allowance);
        for _ in 0..MOST_STEPS {
            let room = self.least_room(&probe);
            if room >= stop {
                return None;
            }
            probe = self.probe(probe.time + (1.0 - probe.time) * (probe.distance - stop) / (probe.distance - room));
            if probe.distance <= stop + ARRIVED * allowance {
                break;
            }
        }
        Some(probe)
    }
}

/// A vertex and then a face, or two edges.
#[derive(Clone, Copy, Debug)]
pub(in crate::deformable) struct Quad {
    pub paths: [Path; 4],
    /// How many of the paths are the first feature's.
    split: usize,
}

impl Quad {
    pub fn vertex_face(vertex: Path, [a, b, c]: [Path; 3]) -> Self {
        Self { paths: [vertex, a, b, c], split: 1 }
    }

    pub fn edge_edge([a, b]: [Path; 2], [c, d]: [Path; 2]) -> Self {
        Self { paths: [a, b, c, d], split: 2 }
    }

    /// The path of the vector from the second feature's weighted point to the first's.
    #[inline]
    pub fn offset(&self, weights: &[f32; 4]) -> Path {
        let [a, b, c, d] = *weights;
        Path::blend(&self.paths, &[a, if self.split == 2 { b } else { -b }, -c, -d])
    }

    /// The contact, if there is one, of features whose closest points are now at `start`.
    #[inline]
    pub fn touch(&self, start: Probe, clearance: &Clearance) -> Option<Touch> {
        let (thickness, reach) = (clearance.thickness, clearance.thickness + clearance.slack);
        if start.distance > reach && self.least_room(&start) > reach {
            return None;
        }
        let level = math::min(start.distance, thickness);
        let offset = self.offset(&start.weights);
        let resting = offset.next.distance_squared(offset.now) < ARRIVED * ARRIVED * level * level;
        let probe = match self.first_hit(start, level, 0.5 * level) {
            Some(hit) if hit.normal == Vec3::ZERO => start,
            _ if level <= 0.0 => start,
            Some(hit) if hit.normal.dot(self.offset(&hit.weights).next) < thickness => hit,
            None if resting => start,
            _ => self.probe(1.0),
        };
        // An edge's end is a vertex, which meets the faces on the other edge.
        let at_an_end = self.split == 2 && probe.weights.contains(&0.0);
        let next = probe.normal.dot(self.offset(&probe.weights).next);
        (math::min(start.distance, next) <= reach && !at_an_end && probe.normal != Vec3::ZERO).then_some(Touch {
            weights: probe.weights,
            normal: probe.normal,
            gap: start.distance - thickness,
            next_gap: next - thickness,
        })
    }
}

impl Sweep for Quad {
    #[inline]
    fn probe(&self, time: f32) -> Probe {
        // Offsets from one of the points keep the digits that the distance needs.
        let origin = self.paths[0].at(time);
        let [_, b, c, d] = self.paths.map(|path| path.at(time) - origin);
        // Where the closest points are interior, a cross product is a far more exact normal than their difference.
        let (weights, offset, across) = if self.split == 1 {
            let (nearest, [u, v, w]) = Triangle([b, c, d]).closest_point(Vec3::ZERO);
            ([1.0, u, v, w], -nearest, (u > 0.0 && v > 0.0 && w > 0.0).then(|| (c - b, d - b)))
        } else {
            let (first, second) = (Segment([Vec3::ZERO, b]), Segment([c, d]));
            let (s, t) = first.closest_parameters(&second);
            let interior = s > 0.0 && s < 1.0 && t > 0.0 && t < 1.0;
            ([1.0 - s, s, 1.0 - t, t], first.at(s) - second.at(t), interior.then(|| (b, d - c)))
        };
        let direction = match across.map(|(u, v)| (u.cross(v), u.length_squared() * v.length_squared())) {
            Some((normal, size)) if normal.length_squared() > PARALLEL * size => {
                if normal.dot(offset) < 0.0 {
                    -normal
                } else {
                    normal
                }
            }
            _ => offset,
        };
        let normal = direction.normalize_or_zero();
        Probe { time, distance: normal.dot(offset), normal, weights }
    }

    #[inline]
    fn least_room(&self, probe: &Probe) -> f32 {
        let origin = self.paths[0].next;
        let [_, b, c, d] = self.paths.map(|path| probe.normal.dot(path.next - origin));
        if self.split == 1 { -math::max(b, math::max(c, d)) } else { math::min(0.0, b) - math::max(c, d) }
    }
}
