//! One side of an attachment in a world.

use std::collections::BTreeMap;

use pliant_attachment::ElementPoint;
use pliant_geometry::math;
use pliant_solver::coupling::Anchor;

use crate::deformable::Interior;
use crate::error::Result;
use crate::hash::Digest;
use crate::{ActorId, Actors, Frame, Pose, Target, check};

/// The greatest barycentric weight, which puts a point a thousand elements away from its own.
const MAX_WEIGHT: f32 = 1e3;

#[derive(Clone, Debug)]
pub(super) struct End {
    /// `None` for the world.
    pub actor: Option<ActorId>,
    /// As the user gave it, with the pose that is to be reached when the next frame ends.
    pub target: Target,
    /// The pose that has been reached.
    pub pose: Pose,
    /// The points on a deformable, by particle.
    pub anchors: Vec<Anchor>,
    /// How much they share their particles; see [`Holder`](pliant_solver::attachment::Holder).
    pub crowding: f32,
}

impl End {
    /// `target` must have been validated against `actor`.
    pub fn new(actor: Option<ActorId>, mut target: Target, actors: &Actors) -> Result<Self> {
        if let Target::Rigid { points, pose } | Target::World { points, pose } = &mut target {
            points.iter().try_for_each(|point| check::position("attached point", point.map(f64::from)).map(drop))?;
            *pose = check::pose(*pose)?;
        }
        let anchors = match actor.and_then(|actor| actors.deformable_ref(actor).ok()) {
            Some(deformable) => anchors(&target, &deformable.interior)?,
            None => Vec::new(),
        };
        Ok(Self { actor, pose: target.pose().unwrap_or(Pose::IDENTITY), target, crowding: crowding(&anchors), anchors })
    }

    /// The points of a rigid or world side.
    pub fn points(&self) -> &[[f32; 3]] {
        if let Target::Rigid { points, .. } | Target::World { points, .. } = &self.target { points } else { &[] }
    }

    pub fn is_gliding(&self) -> bool {
        self.target.pose().is_some_and(|goal| goal != self.pose)
    }

    /// The pose when this run of the step ends.
    pub fn next_pose(&self, frame: &Frame) -> Pose {
        match self.target.pose() {
            Some(goal) if frame.is_last() => goal,
            Some(goal) if goal != self.pose => self.pose.interpolate(&goal, frame.share()),
            _ => self.pose,
        }
    }

    pub fn digest(&self, actors: &Actors, digest: &mut Digest) {
        digest.numbers(&[self.actor.map_or(u64::MAX, |actor| actors.activity.serial(actor))]).numbers(self.points());
        digest.pose(&self.pose).pose(&self.target.pose().unwrap_or(Pose::IDENTITY));
        for (particle, weight) in self.anchors.iter().flat_map(Anchor::particles) {
            digest.numbers(&[particle, weight.to_bits()]);
        }
    }
}

fn anchors(target: &Target, interior: &Interior) -> Result<Vec<Anchor>> {
    let on_vertex = |&vertex: &u32| Anchor::among(interior.support([interior.particle_of(vertex); 3], [1.0, 0.0, 0.0]));
    match (target, interior.textile(), interior.tissue()) {
        (Target::Vertices(vertices), ..) => Ok(vertices.iter().map(on_vertex).collect()),
        (Target::Triangles(points), Some(textile), _) => {
            within(points, |triangle| textile.fabric.triangle_particles(triangle).unwrap_or_default())
        }
        (Target::Tetrahedra(points), _, Some(tissue)) => {
            within(points, |tetrahedron| tissue.mesh.simulation_mesh().tetrahedra()[tetrahedron as usize])
        }
        _ => unreachable!("a valid target suits its actor"),
    }
}

fn within<const N: usize>(points: &[ElementPoint<N>], corners: impl Fn(u32) -> [u32; N]) -> Result<Vec<Anchor>> {
    let anchor = |&ElementPoint { element, mut weights }: &ElementPoint<N>| {
        weights.iter().try_for_each(|&weight| check::within("barycentric weight", weight, MAX_WEIGHT))?;
        let (corners, sum) = (corners(element), weights.iter().sum::<f32>());
        // Welding may have made two corners one.
        for (first, second) in (0..N).flat_map(|second| (0..second).map(move |first| (first, second))) {
            if corners[first] == corners[second] {
                weights[first] += std::mem::take(&mut weights[second]);
            }
        }
        // Weights that miss 1 would make or lose momentum.
        Ok(Anchor::among(corners.into_iter().zip(weights.map(|weight| weight / sum))))
    };
    points.iter().map(anchor).collect()
}

fn crowding(anchors: &[Anchor]) -> f32 {
    let mut uses = BTreeMap::new();
    for (particle, weight) in anchors.iter().flat_map(Anchor::particles) {
        *uses.entry(particle).or_insert(0.0) += weight.abs();
    }
    let spans = anchors.iter().map(|anchor| anchor.particles().map(|(_, weight)| weight.abs()).sum());
    uses.into_values().fold(0.0, math::max) * spans.fold(0.0, math::max)
}
