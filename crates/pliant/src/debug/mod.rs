//! What the solver sees, as lines for a host's own renderer.

mod deformable;
mod heat;
mod layer;
mod links;
mod outline;

use glam::{DVec3, Vec3};

pub use self::layer::Layer;
use crate::{ActorId, BodyId, CharacterId, ClothId, SoftBodyId, World};

/// Half the width of a cross that marks a point, in metres.
const MARK: f64 = 0.01;

/// One line of a [`Layer`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct DebugLine {
    /// In the world, in metres.
    pub ends: [DVec3; 2],
    /// In sRGB.
    pub color: [u8; 3],
    /// The actor that it is about; of two, the first.
    pub actor: ActorId,
    /// In the layer of colliders, the number of the shape or the collider that it outlines; otherwise 0.
    pub shape: usize,
    /// If it joins two of a deformable's vertices, those, in your numbering. A mark on one vertex names it twice.
    pub vertices: Option<[u32; 2]>,
}

impl World {
    /// Calls `draw` for each line of a layer, as the world is now. It changes nothing, but it does allocate.
    ///
    /// ```
    /// use pliant::{Layer, RigidBody, Shape, World};
    ///
    /// let mut world = World::new();
    /// world.add(RigidBody::dynamic(Shape::cuboid([1.0; 3])?))?;
    ///
    /// let mut lines = Vec::new();
    /// world.debug_lines(Layer::Colliders, |line| lines.push((line.ends, line.color)));
    /// assert_eq!(lines.len(), 12);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn debug_lines(&self, layer: Layer, mut draw: impl FnMut(DebugLine)) {
        let mut sketch = Sketch { layer, draw: &mut draw };
        match layer {
            Layer::Contacts => links::contacts(self, &mut sketch),
            Layer::Joints => links::joints(self, &mut sketch),
            Layer::Attachments => links::attachments(self, &mut sketch),
            _ => self.actors().into_iter().for_each(|actor| self.sketch_actor(actor, &mut sketch)),
        }
    }

    fn sketch_actor(&self, actor: ActorId, sketch: &mut Sketch) {
        let (layer, pen) = (sketch.layer, &mut sketch.pen(actor));
        let sleeps = layer == Layer::Sleep && self.is_sleeping(actor) == Ok(true);
        if let Ok(body) = self.body(BodyId(actor)) {
            match layer {
                Layer::Colliders => {
                    for (number, shape) in body.shapes().enumerate() {
                        pen.shape = number;
                        outline::shape(shape.shape(), shape.pose(), pen);
                    }
                }
                Layer::Sleep if sleeps && body.kind() == crate::BodyKind::Dynamic => {
                    outline::bounds(body.bounds(), pen)
                }
                _ => {}
            }
        } else if let Ok(cloth) = self.cloth(ClothId(actor)) {
            deformable::cloth(self, &cloth, layer, pen);
        } else if let Ok(body) = self.soft_body(SoftBodyId(actor)) {
            deformable::soft_body(self, &body, layer, pen);
        } else if let (Layer::Colliders, Ok(character)) = (layer, self.character(CharacterId(actor))) {
            for (number, (piece, pose)) in character.pieces().iter().zip(character.collider_poses()).enumerate() {
                pen.shape = number;
                outline::piece(piece, pose, pen);
            }
        }
        if sleeps && let Ok(deformable) = self.deformable(actor) {
            outline::bounds(deformable.bounds(), pen);
        }
    }
}

/// A layer that is being drawn.
struct Sketch<'a> {
    layer: Layer,
    draw: &'a mut dyn FnMut(DebugLine),
}

impl Sketch<'_> {
    fn pen(&mut self, actor: ActorId) -> Pen<'_> {
        Pen { actor, shape: 0, color: self.layer.color(), draw: self.draw }
    }
}

/// Draws one actor's lines.
struct Pen<'a> {
    actor: ActorId,
    shape: usize,
    color: [u8; 3],
    draw: &'a mut dyn FnMut(DebugLine),
}

impl Pen<'_> {
    fn line(&mut self, ends: [DVec3; 2], vertices: Option<[u32; 2]>) {
        (self.draw)(DebugLine { ends, color: self.color, actor: self.actor, shape: self.shape, vertices });
    }

    /// Joins two of a deformable's vertices, which are at `positions`.
    fn edge(&mut self, positions: &[DVec3], vertices: [u32; 2]) {
        self.line(vertices.map(|vertex| positions[vertex as usize]), Some(vertices));
    }

    fn mark(&mut self, point: DVec3, vertex: Option<u32>) {
        for axis in DVec3::AXES {
            self.line([point - MARK * axis, point + MARK * axis], vertex.map(|vertex| [vertex; 2]));
        }
    }

    /// A line along a force in newtons. Forces span too many magnitudes to be drawn in proportion.
    fn force(&mut self, point: DVec3, force: Vec3) {
        let length = Layer::FORCE_DECADE * libm::log10f(1.0 + force.length() / Layer::LEAST_FORCE);
        self.line([point, point + (length * force.normalize_or_zero()).as_dvec3()], None);
    }
}
