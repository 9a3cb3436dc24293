//! The part of a soft body that collides.
//!
//! The first particles are the simulation mesh's vertices. The outer vertices of a finer collision mesh follow them as
//! particles without mass, so that bounds, contact search and queries need not know of embedding. Only an impulse has to
//! find its way to the particles that carry them.

use glam::Vec3;
use pliant_geometry::math;
use pliant_solver::{Particles, ParticlesMut};

use super::mesh::Core;
use super::ride::Ride;
use crate::TetMesh;
use crate::error::Result;

#[derive(Debug)]
pub(crate) struct Hull {
    /// `None` if the simulation mesh collides.
    pub own_mesh: Option<TetMesh>,
    /// Of every particle.
    pub rest_positions: Vec<[f32; 3]>,
    /// The outer faces by particle, wound outward.
    pub triangles: Vec<[u32; 3]>,
    faces: Vec<Face>,
    /// The typical length of their edges, in metres.
    pub spacing: f32,
    pub overhang: f32,
    /// What carries each particle, and each vertex of the collision mesh.
    particle_rides: Vec<Ride>,
    vertex_rides: Vec<Ride>,
    /// The particles that do not carry themselves.
    riders: Vec<u32>,
    /// A tetrahedron of the collision mesh that holds each particle.
    holders: Vec<Option<u32>>,
    /// The particle of each vertex of the collision mesh. The inner vertices of a finer one have none.
    particle_of: Vec<Option<u32>>,
}

/// Where an outer face is in the collision mesh.
#[derive(Clone, Copy, Debug)]
struct Face {
    tetrahedron: u32,
    /// Which of its corners are the face's.
    corners: [u8; 3],
}

impl Hull {
    pub(super) fn new(core: &Core, own_mesh: Option<TetMesh>) -> Result<Self> {
        let mesh = own_mesh.as_ref().unwrap_or(&core.mesh);
        let boundary = mesh.boundary();
        let mut rest_positions = core.mesh.positions().to_vec();
        let mut particle_rides = simulation_rides(core)?;
        let mut particle_of: Vec<Option<u32>> = (0..mesh.positions().len() as u32).map(Some).collect();
        let (vertex_rides, overhang) = match &own_mesh {
            None => (particle_rides.clone(), 0.0),
            Some(mesh) => {
                // The elements' kernels own the padding after their particles.
                let first = Particles::padded(rest_positions.len());
                let corner = core.layout.tetrahedra()[0][0];
                rest_positions.resize(first, rest_positions[corner as usize]);
                particle_rides.resize(first, Ride::on(corner));

                let rides = core.embed(mesh.positions())?.0;
                particle_of.fill(None);
                for vertex in boundary.triangles.as_flattened().iter().map(|&vertex| vertex as usize) {
                    if particle_of[vertex].is_none() {
                        particle_of[vertex] = Some(rest_positions.len() as u32);
                        rest_positions.push(mesh.positions()[vertex]);
                        particle_rides.push(rides[vertex]);
                    }
                }
                (rides, core.check_overhang("collision mesh", core.embed(&rest_positions[first..])?.1)?)
            }
        };

        let mut holders = vec![None; rest_positions.len()];
        for (tetrahedron, corners) in mesh.tetrahedra().iter().enumerate().rev() {
            let particles = corners.iter().filter_map(|&vertex| particle_of[vertex as usize]);
            particles.for_each(|particle| holders[particle as usize] = Some(tetrahedron as u32));
        }
        let particle = |vertex: u32| particle_of[vertex as usize].expect("every outer vertex has a particle");
        let triangles: Vec<[u32; 3]> = boundary.triangles.iter().map(|triangle| triangle.map(particle)).collect();
        let faces = boundary
            .triangles
            .iter()
            .zip(&boundary.tetrahedra)
            .map(|(&face, &behind)| Face::new(mesh, face, behind))
            .collect();
        let rides = (0..).zip(&particle_rides);
        let riders =
            rides.filter(|&(particle, ride)| *ride != Ride::on(particle)).map(|(particle, _)| particle).collect();
        let spacing = typical_edge(&triangles, &rest_positions).unwrap_or(core.layout.element_size());
        Ok(Self {
            own_mesh,
            rest_positions,
            triangles,
            faces,
            spacing,
            overhang,
            particle_rides,
            vertex_rides,
            riders,
            holders,
            particle_of,
        })
    }

    /// Whether the particles that collide are the ones that have the mass.
    pub fn is_simulated(&self) -> bool {
        self.own_mesh.is_none()
    }

    /// Puts each rider where its carriers have it, and gives it their velocity.
    pub fn carry(&self, particles: &mut ParticlesMut) {
        for &rider in &self.riders {
            let ride = &self.particle_rides[rider as usize];
            ride.of(particles.positions).write_to_slice(&mut particles.positions[rider as usize]);
            ride.of(particles.velocities).write_to_slice(&mut particles.velocities[rider as usize]);
        }
    }

    fn particle_ride(&self, particle: u32) -> Ride {
        self.particle_rides[particle as usize]
    }

    /// What carries a vertex of the collision mesh.
    pub fn vertex_ride(&self, vertex: u32) -> Ride {
        self.vertex_rides[vertex as usize]
    }

    pub fn particle_of(&self, vertex: u32) -> Option<u32> {
        self.particle_of[vertex as usize]
    }

    pub fn tetrahedron_at(&self, particle: u32) -> Option<u32> {
        self.holders[particle as usize]
    }

    /// The tetrahedron behind a point of one of the `triangles`, and the point's weights in it.
    pub fn locate(&self, triangle: u32, weights: [f32; 3]) -> (u32, [f32; 4]) {
        let (Face { tetrahedron, corners }, mut all) = (self.faces[triangle as usize], [0.0; 4]);
        corners.into_iter().zip(weights).for_each(|(corner, weight)| all[corner as usize] = weight);
        (tetrahedron, all)
    }

    /// The particles with mass that take a push on a weighted sum of any three. Where those ride on different
    /// tetrahedra, the one that holds the point best takes all of it.
    #[inline]
    pub fn support(&self, particles: [u32; 3], weights: [f32; 3]) -> [(u32, f32); 4] {
        let rides = || particles.into_iter().zip(weights).filter(|&(_, weight)| weight != 0.0);
        let is_rider = |particle: u32| self.particle_ride(particle).spans_tetrahedron();
        if self.riders.is_empty() || !rides().any(|(particle, _)| is_rider(particle)) {
            return [
                (particles[0], weights[0]),
                (particles[1], weights[1]),
                (particles[2], weights[2]),
                (particles[0], 0.0),
            ];
        }
        let point = rides().map(|(particle, weight)| Vec3::from(self.rest_positions[particle as usize]) * weight).sum();
        let tetrahedra = rides()
            .filter(|&(particle, _)| is_rider(particle))
            .map(|(particle, _)| self.particle_ride(particle).particles);
        let candidates = tetrahedra.map(|corners| Ride::within(corners, &self.rest_positions, point));
        let best = candidates.reduce(|best, ride| if ride.least_weight() > best.least_weight() { ride } else { best });
        best.expect("one of them is a rider").terms()
    }
}

impl Face {
    fn new(mesh: &TetMesh, vertices: [u32; 3], tetrahedron: u32) -> Self {
        let all = mesh.tetrahedra()[tetrahedron as usize];
        let corner =
            |vertex| all.iter().position(|&corner| corner == vertex).expect("a face is its tetrahedron's") as u8;
        Self { tetrahedron, corners: vertices.map(corner) }
    }
}

/// What carries each vertex of the simulation mesh: itself, unless it has no mass.
fn simulation_rides(core: &Core) -> Result<Vec<Ride>> {
    let positions = core.mesh.positions();
    let strays: Vec<usize> = (0..positions.len()).filter(|&vertex| !core.has_mass(vertex)).collect();
    let (carried, _) = core.embed(&strays.iter().map(|&vertex| positions[vertex]).collect::<Vec<_>>())?;
    let mut rides: Vec<Ride> = (0..positions.len() as u32).map(Ride::on).collect();
    strays.into_iter().zip(carried).for_each(|(vertex, ride)| rides[vertex] = ride);
    Ok(rides)
}

/// The side of the square that two triangles of the mean area would make.
fn typical_edge(triangles: &[[u32; 3]], positions: &[[f32; 3]]) -> Option<f32> {
    let doubled_area = |triangle: &[u32; 3]| {
        let [a, b, c] = triangle.map(|particle| Vec3::from(positions[particle as usize]).as_dvec3());
        (b - a).cross(c - a).length()
    };
    let mean = triangles.iter().map(doubled_area).sum::<f64>() / triangles.len() as f64;
    (mean > 0.0).then(|| math::max(mean.sqrt() as f32, f32::MIN_POSITIVE))
}
