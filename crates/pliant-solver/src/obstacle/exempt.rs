//! The particles that an element filter lets through an obstacle.

use std::sync::Arc;

use pliant_simd::{Block, LANES, Lanes, Part};

/// A set of particles, as a bit for each. Clones are cheap, and the default is empty.
#[derive(Clone, Debug, Default)]
pub struct Exempt(Option<Arc<[u16]>>);

impl Exempt {
    /// Those of `count` particles that `passes` holds for.
    pub fn new(count: usize, passes: impl Fn(u32) -> bool) -> Self {
        let block = |first: usize| {
            let members = (first..count.min(first + LANES)).filter(|&particle| passes(particle as u32));
            members.map(|particle| 1 << (particle - first)).sum()
        };
        Self(Some((0..count).step_by(LANES).map(block).collect()))
    }

    /// The `lanes` of one block of particles, less those in the set.
    #[inline(always)]
    pub(super) fn remove_from<L: Lanes>(&self, lanes: L::Mask, block: usize, part: Part<L>) -> L::Mask {
        match self.0.as_ref().and_then(|blocks| blocks.get(block)) {
            None | Some(0) => lanes,
            Some(&bits) => {
                let collides = Block(std::array::from_fn(|lane| f32::from(bits & (1 << lane) == 0)));
                lanes & L::load(&collides, part).gt(L::zero())
            }
        }
    }
}
