//! Filling a surface with tetrahedra.
//!
//! A simulation's cost is set by its worst element, so the surface is never cut into the mesh. Instead, [`solid`]
//! finds out what is inside, [`carve`] keeps that part of a regular lattice, and [`fit`] presses its outer vertices
//! on to the surface as if it were rubber (after Molino et al., "A Crystalline, Red Green Strategy for Meshing Highly
//! Deformable Objects with Tetrahedra", 2003). All elements stay of about one size.

mod carve;
mod fit;
mod orient;
mod solid;

use glam::{DVec3, Mat3, UVec3, Vec3};

use self::solid::Solid;
use super::TetMesh;
use crate::surface::{extremes, widen};
use crate::{Groups, MeshError, SurfaceMesh, Weld};

/// The most cells along the longest side of a filled surface. A cube then has ten million tetrahedra.
pub const MAX_RESOLUTION: u32 = 128;
/// How far the fitted volume may be from the enclosed one. Scaling makes up the rest.
const VOLUME_TOLERANCE: f64 = 0.03;
/// A shape that its lattice cannot follow gets a finer one, up to this many times the resolution.
const MAX_REFINEMENT: u32 = 4;
/// Up to half that, so does a shape with more than this share of its surface further than this many cells outside.
const STRAY_SHARE: f64 = 0.01;
const STRAY_DISTANCE: f64 = 0.4;
/// The points of the surface that are tested for that.
const PROBES: usize = 2000;
/// The triangles that are tested for a tear, and the most cells between the points that are compared.
const TEAR_PROBES: usize = 20_000;
const TEAR_PROBE: f64 = 0.25;
/// A surface whose box is thinner than this share of its length is flat.
const FLAT: f64 = 1e-5;

/// A surface moved and scaled so that its box is centred on the origin and has a longest side of 1.
struct Skin {
    positions: Vec<[f32; 3]>,
    /// Wound alike wherever they join.
    triangles: Vec<[u32; 3]>,
    size: DVec3,
    watertight: bool,
}

impl Skin {
    /// A coarse lattice can have the right volume and still miss a stretch of a ring or a limb.
    fn is_covered_by(&self, mesh: &TetMesh, solid: &Solid) -> Result<bool, MeshError> {
        let probes = self.triangles.iter().step_by(self.triangles.len().div_ceil(PROBES));
        let probes: Vec<_> = probes.map(|corners| self.positions[corners[0] as usize]).collect();
        let limit = (STRAY_DISTANCE * solid.cell_size.max_element()) as f32;
        let strays = mesh.embed(&probes)?.distances.into_iter().filter(|&distance| distance > limit).count();
        Ok(strays as f64 <= STRAY_SHARE * probes.len() as f64)
    }

    /// It can also cover all of a ring and yet be cut through. Close points of one triangle then ride on tetrahedra
    /// that no edge links.
    fn is_torn_by(&self, mesh: &TetMesh, solid: &Solid) -> Result<bool, MeshError> {
        let reach = (TEAR_PROBE * solid.cell_size.min_element()) as f32;
        let probes = self.triangles.iter().step_by(self.triangles.len().div_ceil(TEAR_PROBES)).flat_map(|corners| {
            let corners = corners.map(|vertex| Vec3::from(self.positions[vertex as usize]));
            corners.map(|corner| (corners[0] + (corner - corners[0]).clamp_length_max(reach)).to_array())
        });
        let riders = mesh.embed(&probes.collect::<Vec<_>>())?.tetrahedra;
        let tetrahedra = mesh.tetrahedra();
        let corners = (0..).zip(tetrahedra).flat_map(|(t, corners)| corners.map(|vertex| (vertex, t)));
        let around = Groups::new(mesh.positions().len(), corners);
        let are_linked = |a: u32, b: u32| {
            let mut between = tetrahedra[a as usize].iter().flat_map(|&vertex| around.of(vertex));
            between.any(|&t: &u32| tetrahedra[t as usize].iter().any(|vertex| tetrahedra[b as usize].contains(vertex)))
        };
        Ok(riders.as_chunks().0.iter().any(|&[a, b, c]| !(are_linked(a, b) && are_linked(a, c))))
    }
}

impl TetMesh {
    /// Fills a surface with tetrahedra of positive volume, `resolution` cells along its longest side.
    ///
    /// Their volume is the one that the surface encloses, with overlapping parts counted once. The surface may have
    /// small gaps, cross itself and be wound either way. If it is too thin for the resolution, a finer one is used.
    /// [`embed`](Self::embed) ties the surface to the result.
    ///
    /// ```
    /// use pliant_geometry::{SurfaceMesh, TetMesh};
    ///
    /// let corners = [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 2.0, 0.0], [0.0, 0.0, 3.0]];
    /// let surface = SurfaceMesh::from_triangles(corners, [[1, 2, 3], [0, 3, 2], [0, 1, 3], [0, 2, 1]])?;
    /// assert!((TetMesh::fill(&surface, 12)?.volume() - 1.0).abs() < 1e-5);
    /// # Ok::<(), pliant_geometry::MeshError>(())
    /// ```
    pub fn fill(surface: &SurfaceMesh, resolution: u32) -> Result<Self, MeshError> {
        if !(1..=MAX_RESOLUTION).contains(&resolution) {
            return Err(MeshError::invalid_value("the resolution", "from 1 to 128", resolution));
        }
        let weld = Weld::new(surface);
        let (low, high) =
            extremes(weld.triangles().as_flattened().iter().map(|&v| widen(weld.positions()[v as usize])));
        let (centre, length) = (0.5 * (low + high), (high - low).max_element());
        if weld.triangles().is_empty() || (high - low).min_element() <= FLAT * length {
            return Err(MeshError::NoVolume);
        }
        let skin = Skin {
            positions: weld.positions().iter().map(|&p| ((widen(p) - centre) / length).as_vec3().into()).collect(),
            triangles: orient::consistently(&weld),
            size: (high - low) / length,
            watertight: (0..weld.edges().ends().len()).all(|edge| weld.edges().triangles_on(edge).len() == 2),
        };

        let finest = (MAX_REFINEMENT * resolution.max(4)).min(MAX_RESOLUTION);
        let mut resolution = resolution;
        loop {
            let cells = (skin.size * f64::from(resolution)).round().as_uvec3().max(UVec3::ONE);
            let solid = Solid::new(&skin, cells)?;
            let mesh = fit::to_surface(&carve::lattice(&solid)?, &skin, &solid)?;
            let ratio = solid.volume / mesh.volume();
            let may_stray = resolution >= finest / 2;
            if (ratio - 1.0).abs() <= VOLUME_TOLERANCE
                && (may_stray || (skin.is_covered_by(&mesh, &solid)? && !skin.is_torn_by(&mesh, &solid)?))
            {
                let scale = (length * libm::cbrt(ratio)) as f32;
                return mesh.transformed(Mat3::from_diagonal([scale; 3].into()), centre.as_vec3());
            }
            if resolution == finest {
                return Err(MeshError::TooThin(finest));
            }
            resolution = (resolution + resolution.div_ceil(3)).min(finest);
        }
    }
}
