//! Rigid bodies in a snapshot.

use pliant_state::{FileError, Result, State, Value, Writer, choice, require, state};

use super::{AxisLocks, Body, BodyKind, MassSource, Steering};
use crate::check;
use crate::collider::{ColliderId, Colliders};

choice!(BodyKind { Dynamic, Kinematic, Static });
choice!(MassSource { Density(density), Total(mass) });
choice!(Steering { Hold, Coast, Target(pose) });

impl State for AxisLocks {
    fn save(&self, out: &mut Writer) {
        out.value(&self.0);
    }

    fn read(value: Value) -> Result<Self> {
        value.read().map(Self)
    }
}

state!(Body {
    kept: [kind, pose, velocity, angular_velocity, steering, force, torque, mass_source, damping, gravity_scale, locks],
    memory: [glide, substep_rate],
    derived: [mass],
    new: |fields| fields.read("kind").map(Body::new),
});

impl Body {
    /// Weighs a body from a file, and puts its shapes in place.
    pub fn reassemble(&mut self, shapes: &[ColliderId], colliders: &mut Colliders) -> Result<()> {
        let are_solid = shapes.iter().all(|&shape| colliders[shape].solid.is_some());
        require(are_solid && !shapes.is_empty(), "a body needs shapes")?;
        check::pose(self.pose).map_err(FileError::invalid)?;
        self.mass = self.mass_source.weigh(self.kind, colliders.to_weigh(shapes)).map_err(FileError::invalid)?;
        for &shape in shapes {
            colliders.solid_mut(shape).reseat(&self.pose, self.local_pivot(), self.pivot());
            if !colliders[shape].has_extent() {
                colliders.move_solid(shape, |_| {});
            }
        }
        Ok(())
    }
}
