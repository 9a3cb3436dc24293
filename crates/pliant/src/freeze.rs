//! What becomes of an actor whose numbers overflow. The step has kept it finite; this keeps it from doing so again.

use crate::error::Result;
use crate::{ActorId, BodyKind, Concern, World};

impl World {
    pub(crate) fn freeze_overflowed(&mut self) {
        while let Some(actor) = self.actors.overflowed.pop() {
            // A job may have done anything to it meanwhile.
            if self.unrecorded(|world| world.freeze(actor)).is_ok() {
                self.watch.raise(Concern::Frozen.about(actor));
            }
        }
    }

    fn freeze(&mut self, actor: ActorId) -> Result<()> {
        if let Some(body) = self.as_body(actor) {
            return self.set_body_kind(body, BodyKind::Static);
        }
        let all = 0..self.deformable(actor)?.vertex_count() as u32;
        match self.as_cloth(actor) {
            Some(cloth) => self.cloth_mut(cloth)?.set_pins(all),
            None => self.soft_body_mut(crate::SoftBodyId(actor))?.set_pins(all),
        }
    }
}
