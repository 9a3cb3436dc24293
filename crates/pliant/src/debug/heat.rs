//! How hard each vertex is loaded.

use glam::Vec3;
use pliant_fabric::PhaseKind;

use super::Layer;
use crate::{ClothRef, SoftBodyRef};

impl ClothRef<'_> {
    /// For each vertex, the greatest stretch of its edges, as a share of their rest length; 0 if none is stretched.
    ///
    /// In the fabric model a quad's diagonal is no edge, since shearing cloth does not stretch its threads.
    pub fn vertex_strains(&self) -> Vec<f32> {
        let (fabric, positions) = (self.fabric(), self.positions().collect::<Vec<_>>());
        let mut strains = vec![0.0_f32; fabric.particle_count()];
        let mut measure = |ends: [u32; 2], rest: f32| {
            let [a, b] = ends.map(|particle| positions[fabric.first_vertices()[particle as usize] as usize]);
            let strain = a.distance(b) as f32 / rest - 1.0;
            ends.into_iter().for_each(|end| strains[end as usize] = strains[end as usize].max(strain));
        };
        if self.shell().is_some() {
            for ends in fabric.triangles().iter().flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]]) {
                let [a, b] = ends.map(|particle| Vec3::from(fabric.rest_positions()[particle as usize]));
                measure(ends, fabric.rest_scale() * a.distance(b));
            }
        } else {
            let edges =
                fabric.constraints().filter(|link| matches!(link.kind, PhaseKind::Vertical | PhaseKind::Horizontal));
            edges.for_each(|edge| measure(edge.particles, edge.rest));
        }
        fabric.particle_of().iter().map(|&particle| strains[particle as usize]).collect()
    }
}

impl SoftBodyRef<'_> {
    /// For each vertex of the simulation mesh, von Mises' stress in Pa: the mean of its tetrahedra's, by their volume.
    pub fn vertex_stresses(&self) -> Vec<f32> {
        let mesh = self.mesh().simulation_mesh();
        let mut sums = vec![(0.0, 0.0); mesh.positions().len()];
        for ((corners, stress), volume) in mesh.tetrahedra().iter().zip(self.stresses()).zip(mesh.signed_volumes()) {
            let (stress, volume) = (f64::from(stress.von_mises()), volume.abs());
            for &corner in corners {
                let sum = &mut sums[corner as usize];
                *sum = (sum.0 + volume * stress, sum.1 + volume);
            }
        }
        sums.into_iter().map(|(total, volume)| if volume > 0.0 { (total / volume) as f32 } else { 0.0 }).collect()
    }
}

/// The colour at a share of the scale, from 0 to 1.
pub(super) fn color(share: f32) -> [u8; 3] {
    let place = share.clamp(0.0, 1.0) * (Layer::HEAT.len() - 1) as f32;
    let [below, above] =
        [place.floor(), place.ceil()].map(|step| Vec3::from(Layer::HEAT[step as usize].map(f32::from)));
    below.lerp(above, place.fract()).to_array().map(|channel| channel.round() as u8)
}
