//! The little that building islands needs of a pair.
//!
//! Building is one thread's work, and pairs are large. So all threads first boil them down to these, which stay in cache.

use crate::actor::Activity;
use crate::pair::Pair;

/// Stands for an actor that is asleep, and for both of a pair that is not linked.
const ABSENT: u32 = u32::MAX;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Brief {
    /// The [`index`](crate::ActorId::index) of each actor.
    actors: [u32; 2],
    pub patches: u32,
    /// The substeps a second that the load calls for.
    pub needed_rate: f32,
    /// Whether it is compliant, or has a side that is driven. Only then must the pair itself be read.
    pub is_special: bool,
    /// The island that is solving the patches, and the number of the first one there.
    pub solving: Option<(u32, u32)>,
}

impl Brief {
    #[inline]
    pub fn new(pair: &Pair, activity: &Activity) -> Self {
        let is_present = |actor| pair.linked && activity.is_awake(actor);
        let is_driven = |actor| is_present(actor) && !activity.is_simulated(actor);
        Self {
            actors: pair.actors.map(|actor| if is_present(actor) { actor.index() as u32 } else { ABSENT }),
            patches: pair.rigid.patches.len() as u32,
            needed_rate: pair.rigid.needed_rate,
            is_special: pair.material.stiffness().is_some() || pair.actors.into_iter().any(is_driven),
            solving: None,
        }
    }

    /// Each side's entry in a table of the awake actors, or the default if it takes no part.
    #[inline]
    pub fn look_up<T: Copy + Default>(&self, table: &[T]) -> [T; 2] {
        self.actors.map(|index| table.get(index as usize).copied().unwrap_or_default())
    }
}
