//! The shared handle, and all that can be read from it.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use pliant_geometry::{DisjointSets, Shading, SurfaceMesh, WeldReport};

use crate::sheet::Sheet;
use crate::{Constraint, FabricArrays, FabricError, Phase, TetherKind};

/// The shortest and longest rest value, in metres. A solver squares them in `f32`.
const REST_RANGE: std::ops::RangeInclusive<f32> = 1e-18..=1e18;

/// The cooked constraints of a cloth mesh: an immutable, reference-counted handle that is cheap to clone.
///
/// Every fabric, however it was made, keeps these promises:
/// - no constraint joins two pins, and every rest value is above 0;
/// - no movable particle occurs twice in one set;
/// - a movable particle's tether leads to a pin on the same piece of the mesh, or to the particle itself.
#[derive(Clone)]
pub struct Fabric(pub(crate) Arc<Cooked>);

#[derive(Clone)]
pub(crate) struct Cooked {
    pub sheet: Arc<Sheet>,
    pub pinned: Vec<bool>,
    pub arrays: FabricArrays,
    /// The constraints between two pins, which come back when either is released.
    pub dormant: Vec<Constraint>,
    pub tether_kind: TetherKind,
    pub rest_scale: f32,
    /// Only for a warning, so it is in no file.
    pub has_empty_pin_region: bool,
}

impl Fabric {
    /// How many handles to this fabric exist, this one included. It is freed with the last.
    pub fn reference_count(&self) -> usize {
        Arc::strong_count(&self.0)
    }

    /// Whether two handles lead to one fabric. Two fabrics cooked alike are not the same.
    pub fn same(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }

    /// The number of particles, N.
    pub fn particle_count(&self) -> usize {
        self.0.arrays.particles
    }

    /// The arrays, as one value.
    pub fn arrays(&self) -> &FabricArrays {
        &self.0.arrays
    }

    /// The kind of each set.
    pub fn phases(&self) -> &[Phase] {
        &self.0.arrays.phases
    }

    /// Where each set's constraints end.
    pub fn sets(&self) -> &[u32] {
        &self.0.arrays.sets
    }

    /// The constraints of one set, if there is such a set.
    pub fn set_range(&self, set: u32) -> Option<Range<usize>> {
        ((set as usize) < self.sets().len()).then(|| self.0.arrays.set_range(set as usize))
    }

    /// Two particles for each constraint.
    pub fn indices(&self) -> &[u32] {
        &self.0.arrays.indices
    }

    /// Each constraint's length at rest, in metres.
    pub fn rest_values(&self) -> &[f32] {
        &self.0.arrays.rest_values
    }

    /// Every constraint that has a phase, once, in the order of the phases.
    pub fn constraints(&self) -> impl Iterator<Item = Constraint> {
        self.0.arrays.constraints()
    }

    /// The anchor of each tether. Tether i holds particle `i % N`; one that leads to its own particle does nothing.
    pub fn tether_anchors(&self) -> &[u32] {
        &self.0.arrays.tether_anchors
    }

    /// The length of each tether, in metres.
    pub fn tether_lengths(&self) -> &[f32] {
        &self.0.arrays.tether_lengths
    }

    /// How new tethers are measured when the pins change.
    pub fn tether_kind(&self) -> TetherKind {
        self.0.tether_kind
    }

    /// The product of all factors given to [`with_rest_lengths_scaled`](Self::with_rest_lengths_scaled).
    pub fn rest_scale(&self) -> f32 {
        self.0.rest_scale
    }

    /// Whether each particle is pinned.
    pub fn pinned(&self) -> &[bool] {
        &self.0.pinned
    }

    /// The pinned particles, each by its first source vertex.
    pub fn pins(&self) -> impl Iterator<Item = u32> {
        self.first_vertices().iter().zip(self.pinned()).filter(|(_, pinned)| **pinned).map(|(&vertex, _)| vertex)
    }

    /// Where each particle is in the mesh, in metres, with the scale and rotation baked in.
    pub fn rest_positions(&self) -> &[[f32; 3]] {
        &self.0.sheet.positions
    }

    /// Each particle's third of the kept triangles around it, in m². It is 0 for a particle in no triangle.
    pub fn areas(&self) -> &[f32] {
        &self.0.sheet.areas
    }

    /// Each particle's mass in kg, pins included: the one given when cooking, or else its area times `area_density`.
    pub fn masses(&self, area_density: f32) -> impl ExactSizeIterator<Item = f32> {
        self.masses_by(move |_| area_density)
    }

    /// As [`masses`](Self::masses), with an area density for each source vertex. A particle has its first vertex's.
    pub fn masses_by(&self, area_density: impl Fn(u32) -> f32) -> impl ExactSizeIterator<Item = f32> {
        let given = &self.0.sheet.source.inverse_masses;
        self.areas().iter().enumerate().map(move |(particle, area)| match given.get(particle) {
            Some(&inverse) if inverse.is_normal() => 1.0 / inverse,
            _ => area * area_density(self.first_vertices()[particle]),
        })
    }

    /// Each particle's inverse mass in 1/kg. It is 0 for a pin, and for a particle without mass, which stays put.
    pub fn inverse_masses(&self, area_density: f32) -> impl ExactSizeIterator<Item = f32> {
        let invert = |(mass, &pinned): (f32, &bool)| if pinned || !mass.is_normal() { 0.0 } else { 1.0 / mass };
        self.masses(area_density).zip(self.pinned()).map(invert)
    }

    /// The particle of each source vertex.
    pub fn particle_of(&self) -> &[u32] {
        &self.0.sheet.source.particle_of
    }

    /// The first source vertex of each particle.
    pub fn first_vertices(&self) -> &[u32] {
        &self.0.sheet.first_vertices
    }

    /// The kept triangles, by particle.
    pub fn triangles(&self) -> &[[u32; 3]] {
        &self.0.sheet.triangles
    }

    /// The kept triangles, by source vertex.
    pub fn triangles_by_vertex(&self) -> impl ExactSizeIterator<Item = [u32; 3]> {
        self.source_triangles().iter().map(|&triangle| self.mesh().triangles()[triangle as usize])
    }

    /// The user's number for each kept triangle, in rising order.
    pub fn source_triangles(&self) -> &[u32] {
        &self.0.sheet.source.kept
    }

    /// The user's number of the first kept triangle that holds a particle, if any does.
    #[doc(hidden)]
    pub fn triangle_at(&self, particle: u32) -> Option<u32> {
        *self.0.sheet.first_triangles.get(particle as usize)?
    }

    /// The particles that barycentric weights on one of the user's triangles refer to: in the user's corner order,
    /// even if the triangle was dropped or the scale mirrored it. `None` if there is no such triangle.
    pub fn triangle_particles(&self, source_triangle: u32) -> Option<[u32; 3]> {
        let triangle = self.mesh().triangles().get(source_triangle as usize)?;
        let [a, b, c] = triangle.map(|vertex| self.particle_of()[vertex as usize]);
        Some(if self.0.sheet.source.mirrored { [a, c, b] } else { [a, b, c] })
    }

    /// The user's mesh with its UVs, normals and colours: baked, and cut into triangles, but not welded.
    pub fn mesh(&self) -> &SurfaceMesh {
        &self.0.sheet.source.mesh
    }

    /// What welding merged or dropped.
    pub fn report(&self) -> &WeldReport {
        &self.0.sheet.source.report
    }

    /// The table that turns particle positions into a vertex buffer.
    pub fn shading(&self) -> &Shading {
        &self.0.sheet.shading
    }

    /// Whether a pin region or a pin colour chose no vertex when it was cooked, which is probably a mistake.
    pub fn has_empty_pin_region(&self) -> bool {
        self.0.has_empty_pin_region
    }

    /// The first source vertex of each piece of the mesh that holds no pin.
    pub fn unpinned_pieces(&self) -> Vec<u32> {
        let mut pieces = self.0.pieces();
        let mut free: Vec<_> = (0..).zip(self.areas()).map(|(p, &area)| pieces.root(p) == p && area > 0.0).collect();
        (0..)
            .zip(self.pinned())
            .filter(|(_, pinned)| **pinned)
            .for_each(|(p, _)| free[pieces.root(p) as usize] = false);
        self.first_vertices().iter().zip(free).filter(|(_, free)| *free).map(|(&vertex, _)| vertex).collect()
    }
}

impl fmt::Debug for Fabric {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Fabric")
            .field("particles", &self.particle_count())
            .field("constraints", &self.rest_values().len())
            .field("tethers", &self.tether_anchors().len())
            .finish_non_exhaustive()
    }
}

impl Cooked {
    /// The only way to a [`Fabric`]. Sets and tethers are the caller's to get right, or to check.
    pub fn share(self) -> Result<Fabric, FabricError> {
        self.arrays.validate()?;
        let mut rests = self.arrays.rest_values.iter().chain(self.dormant.iter().map(|constraint| &constraint.rest));
        if let Some(rest) = rests.find(|rest| !REST_RANGE.contains(rest)) {
            return Err(FabricError::invalid_value("every rest value", "within the limits of 1e-18 and 1e18 m", rest));
        }
        if !REST_RANGE.contains(&self.rest_scale) {
            return Err(FabricError::invalid_value(
                "the rest scale",
                "within the limits of 1e-18 and 1e18",
                self.rest_scale,
            ));
        }
        Ok(Fabric(Arc::new(self)))
    }

    /// The constraints that the fabric would have without pins.
    pub fn all_constraints(&self) -> impl Iterator<Item = Constraint> {
        self.arrays.constraints().chain(self.dormant.iter().copied())
    }

    pub fn pieces(&self) -> DisjointSets {
        let mut pieces = DisjointSets::new(self.pinned.len());
        self.sheet.edges.ends().iter().chain(self.arrays.pairs()).for_each(|&[a, b]| pieces.join(a, b));
        pieces
    }
}
