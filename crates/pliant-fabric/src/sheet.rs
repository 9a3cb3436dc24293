//! The part of a fabric that pins and rest lengths do not change.

use pliant_geometry::glam::{DVec3, Vec3};
use pliant_geometry::{EdgeTable, Shading, SurfaceMesh, Weld, WeldReport};

use crate::error::{check_amounts, check_length, check_range};
use crate::{CookOptions, FabricError};

/// A welded mesh, as a fabric file stores it.
#[derive(Clone, Debug)]
pub(crate) struct Source {
    /// The user's mesh, baked and cut into triangles.
    pub mesh: SurfaceMesh,
    /// Whether baking swapped each triangle's last two corners.
    pub mirrored: bool,
    pub particle_of: Vec<u32>,
    /// The user's numbers of the kept triangles.
    pub kept: Vec<u32>,
    /// By particle, where the user gave them, else empty. 0 stands for a pin whose mass is unknown.
    pub inverse_masses: Vec<f32>,
    pub report: WeldReport,
}

/// A [`Source`] and the tables that follow from it, shared by a fabric and all its variants.
#[derive(Debug)]
pub(crate) struct Sheet {
    pub source: Source,
    pub first_vertices: Vec<u32>,
    pub positions: Vec<[f32; 3]>,
    pub triangles: Vec<[u32; 3]>,
    pub areas: Vec<f32>,
    /// By particle, the user's number of the first kept triangle that holds it.
    pub first_triangles: Vec<Option<u32>>,
    pub edges: EdgeTable,
    pub shading: Shading,
}

impl Source {
    /// Call it after [`CookOptions::pinned_vertices`], which checks the inverse masses.
    pub fn new(baked: &SurfaceMesh, weld: &Weld, options: &CookOptions) -> Self {
        let mut inverse_masses = Vec::new();
        if let Some(given) = &options.inverse_masses {
            inverse_masses.resize(weld.positions().len(), 0.0);
            for (&particle, &value) in weld.particle_of().iter().zip(given).rev().filter(|(_, value)| **value > 0.0) {
                inverse_masses[particle as usize] = value;
            }
        }
        Self {
            mesh: baked.triangulated(),
            mirrored: options.mirrors(),
            particle_of: weld.particle_of().to_vec(),
            kept: weld.source_triangles().to_vec(),
            inverse_masses,
            report: weld.report().clone(),
        }
    }
}

impl Sheet {
    /// Checks the source, which may come from a file, and derives the tables.
    pub fn new(source: Source) -> Result<Self, FabricError> {
        let Source { mesh, particle_of, kept, inverse_masses, .. } = &source;
        check_length("entries in the particle map", particle_of.len(), mesh.positions().len())?;
        let mut first_vertices = Vec::new();
        for (vertex, &particle) in (0..).zip(particle_of) {
            check_range("mapped particle", &[particle], first_vertices.len() + 1, "particles so far")?;
            if particle as usize == first_vertices.len() {
                first_vertices.push(vertex);
            }
        }
        if !inverse_masses.is_empty() {
            check_length("inverse masses", inverse_masses.len(), first_vertices.len())?;
            check_amounts("inverse mass", inverse_masses)?;
        }
        if kept.is_empty() {
            return Err(FabricError::NoTriangles);
        }
        check_range("kept triangle", kept, mesh.triangles().len(), "triangles")?;

        let positions: Vec<_> = first_vertices.iter().map(|&vertex| mesh.positions()[vertex as usize]).collect();
        let welded = |&triangle: &u32| mesh.triangles()[triangle as usize].map(|vertex| particle_of[vertex as usize]);
        let triangles: Vec<_> = kept.iter().map(welded).collect();
        if !kept.is_sorted_by(|a, b| a < b) || triangles.iter().any(|[a, b, c]| a == b || b == c || c == a) {
            return Err(FabricError::Damaged("its kept triangles are out of order or collapsed"));
        }
        let mut areas = vec![0.0; positions.len()];
        for triangle in &triangles {
            let [a, b, c] = triangle.map(|particle| widen(positions[particle as usize]));
            let share = (b - a).cross(c - a).length() / 6.0;
            triangle.iter().for_each(|&particle| areas[particle as usize] += share);
        }
        let mut first_triangles = vec![None; positions.len()];
        for (triangle, &number) in triangles.iter().zip(kept).rev() {
            triangle.iter().for_each(|&particle| first_triangles[particle as usize] = Some(number));
        }
        Ok(Self {
            first_triangles,
            areas: areas.into_iter().map(|area| area as f32).collect(),
            edges: EdgeTable::new(&triangles),
            shading: Shading::with_particles(mesh, particle_of)?,
            first_vertices,
            positions,
            triangles,
            source,
        })
    }

    pub fn point(&self, particle: u32) -> DVec3 {
        widen(self.positions[particle as usize])
    }

    pub fn distance(&self, [a, b]: [u32; 2]) -> f64 {
        self.point(a).distance(self.point(b))
    }

    /// Which particles hold any of the source vertices, which are in range.
    pub fn mark_vertices(&self, vertices: &[u32]) -> Vec<bool> {
        let mut marked = vec![false; self.positions.len()];
        vertices.iter().for_each(|&vertex| marked[self.source.particle_of[vertex as usize] as usize] = true);
        marked
    }
}

fn widen(point: [f32; 3]) -> DVec3 {
    Vec3::from(point).as_dvec3()
}
