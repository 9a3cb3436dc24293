//! Tetrahedra at rest, packed into lanes.

use glam::{DMat3, DVec3, Vec3};
use pliant_simd::{Block, Indices, LANES};

use super::fans::Fans;
use crate::elastic::scatter::deal;
use crate::elastic::stiffness::isotropic_terms;

/// A tetrahedron is flat if its volume is under this share of its longest edge cubed: its strain would be rounding.
const FLAT: f64 = 1e-7;

#[derive(Clone, Debug, Default)]
pub(super) struct Batch {
    /// `D₀⁻¹`
    pub inverse_rest: [[Block; 3]; 3],
    /// Zero in an idle lane, which repeats the first.
    pub volume: Block,
}

/// The rest shape of a [`Volume`](super::Volume), which any number of them can share.
#[derive(Debug)]
pub struct VolumeLayout {
    pub(super) rest: Vec<Vec3>,
    /// Each vertex's share of the volume.
    pub(super) vertex_volumes: Vec<f32>,
    pub(super) element_size: f32,
    pub(super) batches: Vec<Batch>,
    /// The corners of each batch.
    pub(super) vertices: Vec<[Indices; 4]>,
    /// The caller's number for each lane of each batch.
    pub(super) sources: Vec<[Option<u32>; LANES]>,
    /// The same tetrahedra, as explicit substeps take them.
    pub(super) fans: Fans,
    kept: Vec<[u32; 4]>,
}

impl VolumeLayout {
    /// Takes the vertices at rest, in metres, and tetrahedra of any winding. Flat ones are left out.
    ///
    /// # Panics
    /// If a tetrahedron names a vertex that is not there.
    pub fn new(rest: &[[f32; 3]], tetrahedra: &[[u32; 4]]) -> Self {
        let rest: Vec<Vec3> = rest.iter().map(|&point| point.into()).collect();
        let solid = |(_, corners): &(u32, [u32; 4])| !is_flat(edges(&rest, *corners));
        let (numbers, kept): (Vec<u32>, Vec<[u32; 4]>) = (0..).zip(tetrahedra.iter().copied()).filter(solid).unzip();

        let mut vertex_volumes = vec![0.0; rest.len()];
        for &corners in &kept {
            let quarter = volume(edges(&rest, corners)) / 4.0;
            corners.iter().for_each(|&corner| vertex_volumes[corner as usize] += quarter);
        }
        let mean_volume = vertex_volumes.iter().sum::<f64>() / kept.len().max(1) as f64;

        let (mut batches, mut vertices, mut sources) = (Vec::new(), Vec::new(), Vec::new());
        for lanes in deal(kept.len()) {
            let corners = lanes.map(|element| kept[element.or(lanes[0]).unwrap_or_default()]);
            let mut batch = Batch::default();
            for (lane, edges) in corners.map(|corners| edges(&rest, corners)).into_iter().enumerate() {
                for (block, entry) in
                    batch.inverse_rest.as_flattened_mut().iter_mut().zip(edges.inverse().to_cols_array())
                {
                    block[lane] = entry as f32;
                }
                batch.volume[lane] = lanes[lane].map_or(0.0, |_| volume(edges) as f32);
            }
            batches.push(batch);
            vertices.push(std::array::from_fn(|corner| Indices::new(corners.map(|corners| corners[corner]))));
            sources.push(lanes.map(|element| element.map(|element| numbers[element])));
        }
        let vertex_volumes = vertex_volumes.into_iter().map(|volume| volume as f32).collect();
        Self {
            fans: Fans::new(&rest, &kept),
            rest,
            vertex_volumes,
            element_size: libm::cbrt(5.0 * mean_volume) as f32,
            batches,
            vertices,
            sources,
            kept,
        }
    }

    /// The tetrahedra that are not flat.
    pub fn tetrahedra(&self) -> &[[u32; 4]] {
        &self.kept
    }

    /// Each vertex's share of the volume, in m³: a quarter of each tetrahedron that holds it.
    pub fn vertex_volumes(&self) -> &[f32] {
        &self.vertex_volumes
    }

    /// The width of a typical tetrahedron, in metres.
    pub fn element_size(&self) -> f32 {
        self.element_size
    }

    /// The terms of the stiffness matrix for Lamé's parameters.
    pub(super) fn stiffness(&self, lame: [f64; 2], add: &mut dyn FnMut(u32, u32, DMat3)) {
        for &corners in &self.kept {
            let edges = edges(&self.rest, corners);
            let DMat3 { x_axis: b, y_axis: c, z_axis: d } = edges.inverse().transpose();
            let lame = lame.map(|parameter| parameter * volume(edges));
            isotropic_terms(corners, [-(b + c + d), b, c, d], lame, DMat3::IDENTITY, add);
        }
    }
}

pub(super) fn edges(rest: &[Vec3], corners: [u32; 4]) -> DMat3 {
    let [a, b, c, d] = corners.map(|corner| rest[corner as usize].as_dvec3());
    DMat3::from_cols(b - a, c - a, d - a)
}

pub(super) fn volume(edges: DMat3) -> f64 {
    edges.determinant().abs() / 6.0
}

fn is_flat(edges: DMat3) -> bool {
    let longest = [edges.x_axis, edges.y_axis, edges.z_axis].map(DVec3::length).into_iter().fold(0.0, f64::max);
    volume(edges) <= FLAT * longest * longest * longest
}
