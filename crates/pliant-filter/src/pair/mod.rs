//! Whether two shapes or deformables whose bounds meet are to collide at all.

mod decision;
mod flags;
mod object;
mod shader;

pub use decision::{Decision, Reason, Verdict};
pub use flags::PairFlags;
pub use object::{ActorKind, Attributes, FilterData, FilterObject};
pub use shader::{PairFilter, Relation, group_mask_shader};
