//! Joins a hull's nearly coplanar triangles into convex polygons, so that a body rests on a whole face.
//!
//! A face grows from the largest free triangle over every neighbour that lies in that triangle's plane, and stays a
//! disc while it does. On a finely curved surface the disc may come out dented; then the triangle stays alone.

use glam::DVec3;

use super::wrap::Facet;

const FREE: usize = usize::MAX;

/// A convex face: its outward unit normal, and its corners anticlockwise.
pub(super) struct Polygon {
    pub normal: DVec3,
    pub corners: Vec<u32>,
}

/// `tolerance` is how far, in metres, a point may be from a plane or line and still count as on it.
pub(super) fn merge(points: &[DVec3], triangles: &[Facet], tolerance: f64) -> Vec<Polygon> {
    let area = |triangle: usize| triangles[triangle].normal.as_dvec3().length_squared();
    let mut seeds: Vec<_> = (0..triangles.len()).collect();
    seeds.sort_by(|&a, &b| area(b).total_cmp(&area(a)));

    let mut merger = Merger {
        points,
        triangles,
        tolerance,
        seed_of_triangle: vec![FREE; triangles.len()],
        seed_of_point: vec![FREE; points.len()],
        next_corner: vec![0; points.len()],
    };
    let mut faces: Vec<_> = seeds.into_iter().filter_map(|seed| merger.face_from(seed)).collect();
    merger.straighten_edges(&mut faces);
    faces
}

struct Merger<'a> {
    points: &'a [DVec3],
    triangles: &'a [Facet],
    tolerance: f64,
    seed_of_triangle: Vec<usize>,
    /// The last face to have reached each point.
    seed_of_point: Vec<usize>,
    /// The outline of the face being grown, as links from corner to corner.
    next_corner: Vec<u32>,
}

impl Merger<'_> {
    fn face_from(&mut self, seed: usize) -> Option<Polygon> {
        if self.seed_of_triangle[seed] != FREE {
            return None;
        }
        let normal = self.triangles[seed].normal.as_dvec3().normalize();
        let members = self.grow(seed, normal);
        let mut corners = self.outline(seed, &members);
        if !self.is_convex(&corners, normal) {
            members[1..].iter().for_each(|&triangle| self.seed_of_triangle[triangle] = FREE);
            corners = self.triangles[seed].corners.into();
        }
        Some(Polygon { normal, corners })
    }

    fn grow(&mut self, seed: usize, normal: DVec3) -> Vec<usize> {
        let anchor = self.at(self.triangles[seed].corners[0]);
        let (mut members, mut pending) = (Vec::new(), vec![seed]);
        while let Some(index) = pending.pop() {
            let Facet { corners, neighbors, normal: own_normal, .. } = self.triangles[index];
            let shared_edges = neighbors.iter().filter(|&&across| self.seed_of_triangle[across] == seed).count();
            let adds_corner = corners.iter().any(|&corner| self.seed_of_point[corner as usize] != seed);
            let in_plane = corners.iter().all(|&corner| (self.at(corner) - anchor).dot(normal).abs() <= self.tolerance);
            let fits = in_plane && own_normal.as_dvec3().dot(normal) > 0.0 && (adds_corner || shared_edges == 2);
            if self.seed_of_triangle[index] == FREE && (fits || index == seed) {
                self.seed_of_triangle[index] = seed;
                corners.iter().for_each(|&corner| self.seed_of_point[corner as usize] = seed);
                members.push(index);
                pending.extend(neighbors);
            }
        }
        members
    }

    fn outline(&mut self, seed: usize, members: &[usize]) -> Vec<u32> {
        let mut first = u32::MAX;
        for triangle in members.iter().map(|&member| &self.triangles[member]) {
            for edge in (0..3).filter(|&edge| self.seed_of_triangle[triangle.neighbors[edge]] != seed) {
                self.next_corner[triangle.corners[edge] as usize] = triangle.corners[(edge + 1) % 3];
                first = first.min(triangle.corners[edge]);
            }
        }
        let next = |&corner: &u32| Some(self.next_corner[corner as usize]).filter(|&next| next != first);
        std::iter::successors(Some(first), next).collect()
    }

    fn is_convex(&self, corners: &[u32], normal: DVec3) -> bool {
        (0..corners.len()).all(|k| {
            let [before, at, after] = [0, 1, 2].map(|step| corners[(k + step) % corners.len()]);
            self.bulge(before, at, after).dot(normal) >= -self.tolerance
        })
    }

    /// Drops the points that lie along an edge between two faces instead of at a corner of three.
    fn straighten_edges(&self, faces: &mut [Polygon]) {
        let uses =
            faces.iter().zip(0..).flat_map(|(face, index)| face.corners.iter().map(move |&point| (point, index)));
        let faces_at = crate::Groups::<usize>::new(self.points.len(), uses);
        for point in 0..self.points.len() as u32 {
            let &[one, other] = faces_at.of(point) else { continue };
            let corners = &faces[one].corners;
            let place = corners.iter().position(|&corner| corner == point).unwrap_or_default();
            let [before, after] = [corners.len() - 1, 1].map(|step| corners[(place + step) % corners.len()]);
            let can_spare = corners.len() > 3 && faces[other].corners.len() > 3;
            if can_spare && self.bulge(before, point, after).length() <= self.tolerance {
                [one, other].into_iter().for_each(|face| faces[face].corners.retain(|&corner| corner != point));
            }
        }
    }

    /// As long as the distance from `at` to the line through its neighbours, and along the axis of the turn there.
    fn bulge(&self, before: u32, at: u32, after: u32) -> DVec3 {
        (self.at(at) - self.at(before)).cross((self.at(after) - self.at(before)).normalize())
    }

    fn at(&self, point: u32) -> DVec3 {
        self.points[point as usize]
    }
}
