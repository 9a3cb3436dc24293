//! A surface mesh while it is being read.

use std::collections::HashSet;

use pliant_geometry::{Attribute, SurfaceMesh};

use crate::{Fault, limits};

/// The colour of a vertex that has none, in a mesh where others do.
pub(crate) const WHITE: [f32; 4] = [1.0; 4];

/// Any part of a file may lack an attribute, so each list stays empty until its first value and is padded from then on.
#[derive(Default)]
pub(crate) struct Draft {
    positions: Vec<[f32; 3]>,
    colors: Vec<[f32; 4]>,
    corners: Vec<u32>,
    uvs: Vec<[f32; 2]>,
    normals: Vec<[f32; 3]>,
    polygon_ends: Vec<usize>,
}

impl Draft {
    pub fn vertex_count(&self) -> u32 {
        self.positions.len() as u32
    }

    pub fn check_room(&self, vertices: usize, corners: usize) -> Result<(), Fault> {
        limits::check("vertices", self.positions.len() + vertices, limits::VERTICES)?;
        limits::check("polygon corners", self.corners.len() + corners, limits::CORNERS)
    }

    /// Returns its number.
    pub fn add_vertex(&mut self, position: [f32; 3], color: Option<[f32; 4]>) -> u32 {
        set(&mut self.colors, self.positions.len(), color, WHITE);
        self.positions.push(position);
        self.vertex_count() - 1
    }

    pub fn add_corner(&mut self, vertex: u32, uv: Option<[f32; 2]>, normal: Option<[f32; 3]>) {
        set(&mut self.uvs, self.corners.len(), uv, [0.0; 2]);
        set(&mut self.normals, self.corners.len(), normal, [0.0; 3]);
        self.corners.push(vertex);
    }

    pub fn end_polygon(&mut self) {
        self.polygon_ends.push(self.corners.len());
    }

    pub fn finish(self) -> Result<SurfaceMesh, Fault> {
        if self.polygon_ends.is_empty() {
            return Err(Fault::NoFaces);
        }
        let (vertices, corners) = (self.positions.len(), &self.corners);
        let starts = std::iter::once(&0).chain(&self.polygon_ends);
        let polygons = starts.zip(&self.polygon_ends).map(|(&start, &end)| &corners[start..end]);
        let mut mesh = SurfaceMesh::from_polygons(self.positions, polygons)?;
        if let Some(colors) = padded(self.colors, vertices, WHITE) {
            mesh = mesh.with_colors(colors)?;
        }
        if let Some(uvs) = padded(self.uvs, corners.len(), [0.0; 2]) {
            mesh = mesh.with_uvs(attribute(uvs, corners, vertices))?;
        }
        if let Some(normals) = padded(self.normals, corners.len(), [0.0; 3]) {
            mesh = mesh.with_normals(attribute(normals, corners, vertices))?;
        }
        Ok(mesh)
    }
}

/// A value that is not finite counts as not given: it spoils only the look of a mesh that is otherwise good.
fn set<const N: usize>(list: &mut Vec<[f32; N]>, index: usize, value: Option<[f32; N]>, blank: [f32; N]) {
    if let Some(value) = value.filter(|value| value.iter().all(|number| number.is_finite())) {
        list.resize(index, blank);
        list.push(value);
    }
}

fn padded<T: Copy>(mut list: Vec<T>, length: usize, blank: T) -> Option<Vec<T>> {
    (!list.is_empty()).then(|| {
        list.resize(length, blank);
        list
    })
}

/// One value a vertex if all its corners agree, as they do in glTF; otherwise one a corner.
fn attribute<const N: usize>(values: Vec<[f32; N]>, corners: &[u32], vertices: usize) -> Attribute<[f32; N]> {
    let mut shared = vec![None; vertices];
    if corners.iter().zip(&values).all(|(&vertex, &value)| *shared[vertex as usize].get_or_insert(value) == value) {
        Attribute::PerVertex(shared.into_iter().map(|value| value.unwrap_or([0.0; N])).collect())
    } else {
        Attribute::PerCorner(values)
    }
}

pub(crate) fn unknown<'a>(what: &'static str, name: &str, names: impl Iterator<Item = &'a str>) -> Fault {
    let mut seen = HashSet::from([""]);
    let available = names.filter(|name| seen.insert(name)).map(str::to_owned).collect();
    Fault::UnknownName { what, name: name.to_owned(), available }
}
