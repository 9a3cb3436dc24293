//! Warnings about actors that start deep inside rigid bodies.

use pliant::glam::DVec3;
use pliant::{BodyId, BodyKind, Pose, Shape, ShapeKind, ShapeRef, World};
use pliant_collision::{Placed, closest_points};
use pliant_geometry::Bvh;

use super::Loader;
use crate::names::Handle;

/// An overlap of more than this share of a dynamic shape's half thickness is no accident of rounding.
const DEEP: f32 = 0.5;

/// A deformable is deep if a vertex is inside by this share of its own size. So many of its vertices are tried.
const DEEP_VERTEX: f32 = 0.05;
const PROBES: usize = 64;

/// One shape of a rigid body.
struct Part<'a> {
    /// The body's place among the scene's actors.
    actor: usize,
    body: BodyId,
    is_dynamic: bool,
    shape: ShapeRef<'a>,
}

pub(super) fn warn(loader: &mut Loader) {
    let (world, actors) = (&loader.scene.world, loader.scene.actors());
    let mut parts = Vec::new();
    for (actor, handle) in actors.iter().map(|actor| actor.handle).enumerate() {
        if let Handle::Body(body) = handle
            && let Ok(view) = world.body(body)
        {
            let is_dynamic = view.kind() == BodyKind::Dynamic;
            let solid = view.shapes().filter(|shape| !shape.is_trigger());
            parts.extend(solid.map(|shape| Part { actor, body, is_dynamic, shape }));
        }
    }
    let (planes, bounded): (Vec<_>, Vec<_>) =
        parts.iter().partition(|part| *part.shape.shape().kind() == ShapeKind::Plane);
    let origin = bounded.first().map(|part| part.shape.pose().translation).unwrap_or_default();
    let bounds: Vec<_> = bounded.iter().map(|part| part.placed().bounds().offset_from(origin)).collect();
    let tree = Bvh::new(&bounds);

    // One warning is enough to send the user looking, and a heap of bodies at one spot would make millions.
    let first = bounded.iter().zip(&bounds).filter(|(part, _)| part.is_dynamic).find_map(|(part, bounds)| {
        let near = tree.matching(|other| other.overlaps(bounds)).map(|other| &bounded[other as usize]);
        planes.iter().chain(near).find_map(|other| Some((part.actor, other.actor, part.depth_in(other, world)?)))
    });
    let first_deformable = || {
        actors.iter().enumerate().find_map(|(number, actor)| {
            let deformable = world.deformable(actor.handle).ok()?;
            let deep = DEEP_VERTEX * deformable.bounds().size().max_element() as f32;
            deformable.positions().step_by(deformable.vertex_count().div_ceil(PROBES)).find_map(|point| {
                let near = tree.matching(|other| other.contains_point((point - origin).as_vec3()));
                planes.iter().chain(near.map(|other| &bounded[other as usize])).find_map(|part| {
                    let depth = part.depth_of(point).filter(|&depth| depth > deep)?;
                    let pair = world.explain(actor.handle, part.body).ok()?;
                    (pair.collides && pair.element_filters.is_empty()).then_some((number, part.actor, depth))
                })
            })
        })
    };
    if let Some((actor, other, depth)) = first.or_else(first_deformable) {
        let advice = format!(
            "it starts {depth:.3} m deep in `{}`, which will push it out; move them apart, or set a mask",
            actors[other].name
        );
        loader.warn(loader.actor_tables[actor].place(), advice);
    }
}

impl Part<'_> {
    fn placed(&self) -> Placed<'_> {
        Placed::new(self.shape.shape(), self.shape.pose())
    }

    /// How far a point is inside it, in metres, if it is.
    fn depth_of(&self, point: DVec3) -> Option<f32> {
        let speck = Shape::sphere(1e-4).ok()?;
        Some(-closest_points(Placed::new(&speck, Pose::from_translation(point)), self.placed(), 0.0)?.distance)
    }

    /// In metres, if it is deep and the two collide.
    fn depth_in(&self, other: &Self, world: &World) -> Option<f32> {
        let collide = self.actor != other.actor && world.explain(self.body, other.body).is_ok_and(|pair| pair.collides);
        let depth = -collide.then(|| closest_points(self.placed(), other.placed(), 0.0))??.distance;
        (depth > DEEP * self.shape.shape().inner_radius()).then_some(depth)
    }
}
