//! Triangles that are ready to shade.

use std::ops::Range;

use pliant_geometry::Pose;
use pliant_geometry::glam::Vec3;

use crate::look;

/// Faces of a solid that meet at a smaller cosine (40 degrees) keep a sharp edge between them.
const CREASE_COSINE: f32 = 0.766;

/// Every other eighth of a ball is this much as bright, so that it can be seen to roll.
const MARK_SHADE: f32 = 0.6;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Finish {
    Cloth,
    Solid,
    /// A solid whose second half of triangles is darker.
    Marked,
    /// The endless plane y = 0 of this frame, within the actor's. It has no triangles of its own.
    Ground(Pose),
}

#[derive(Clone, Debug)]
pub(crate) struct Model {
    /// The actor's point at each vertex. A point on a sharp edge has several, each with its own normal.
    pub vertices: Vec<u32>,
    pub triangles: Vec<[u32; 3]>,
    /// Those of each triangle's corners, or none.
    pub uvs: Vec<[[f32; 2]; 3]>,
    /// Each takes an equal run of the triangles.
    pub colors: Vec<Vec3>,
    pub finish: Finish,
}

impl Model {
    pub fn new(points: &[Vec3], triangles: &[[u32; 3]], finish: Finish) -> Self {
        let mut vertices = Vec::new();
        // For each point, its vertices so far and the normal of the face that began each.
        let mut sides: Vec<Vec<(u32, Vec3)>> = vec![Vec::new(); points.len()];
        let mut vertex_for = |point: u32, normal: Vec3| {
            let sides = &mut sides[point as usize];
            let smooth = sides.iter().find(|side| finish != Finish::Solid || side.1.dot(normal) > CREASE_COSINE);
            smooth.map(|side| side.0).unwrap_or_else(|| {
                sides.push((vertices.len() as u32, normal));
                vertices.push(point);
                vertices.len() as u32 - 1
            })
        };
        let split = triangles.iter().map(|triangle| {
            let normal = area_normal(triangle.map(|point| points[point as usize])).normalize_or_zero();
            triangle.map(|point| vertex_for(point, normal))
        });
        Self { triangles: split.collect(), vertices, uvs: Vec::new(), colors: Vec::new(), finish }
    }

    pub fn paint(&mut self, colors: &[[u8; 3]]) {
        self.colors = colors.iter().map(|&color| look::from_srgb(color)).collect();
        if let (Finish::Marked, &[color]) = (self.finish, self.colors.as_slice()) {
            self.colors.push(color * MARK_SHADE);
        }
    }

    /// The triangles that have one of its colours.
    pub fn band(&self, color: usize) -> Range<usize> {
        let start = |color: usize| (color * self.triangles.len()).div_ceil(self.colors.len());
        start(color)..start(color + 1)
    }

    pub fn color_of(&self, triangle: usize) -> Vec3 {
        self.colors[triangle * self.colors.len() / self.triangles.len().max(1)]
    }

    /// A unit normal for each vertex. Artists' sheets do not always wind one way, so a face that opposes the sum so
    /// far is turned over first.
    pub fn normals(&self, points: &[Vec3]) -> Vec<Vec3> {
        let mut sums = vec![Vec3::ZERO; self.vertices.len()];
        for triangle in &self.triangles {
            let normal = area_normal(triangle.map(|vertex| points[self.vertices[vertex as usize] as usize]));
            for &vertex in triangle {
                let sum = &mut sums[vertex as usize];
                *sum += if sum.dot(normal) < 0.0 { -normal } else { normal };
            }
        }
        sums.into_iter().map(Vec3::normalize_or_zero).collect()
    }
}

fn area_normal([a, b, c]: [Vec3; 3]) -> Vec3 {
    (b - a).cross(c - a)
}
