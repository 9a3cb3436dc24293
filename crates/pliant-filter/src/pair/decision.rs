//! What becomes of a pair, and why.

use core::fmt;

use crate::{PairFlags, Side};

/// A shader's answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Verdict {
    /// Look for contacts, and treat them as the flags say.
    Keep(PairFlags),
    /// Ignore the pair, and ask again when either side's data or attributes change.
    Suppress,
    /// Ignore the pair until its bounds part and meet again, or its filtering is reset.
    Kill,
}

impl Verdict {
    /// The flags of a kept pair; none for any other.
    #[inline]
    pub const fn flags(self) -> PairFlags {
        match self {
            Self::Keep(flags) => flags,
            Self::Suppress | Self::Kill => PairFlags::NONE,
        }
    }

    /// Whether a change of either side's data or attributes puts the pair before the shader again.
    pub const fn is_asked_again_on_change(self) -> bool {
        !matches!(self, Self::Kill)
    }
}

/// What becomes of a pair, and why.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Decision {
    /// The outcome. A pair that is not offered to the shader is suppressed.
    pub verdict: Verdict,
    /// The rule that settled it.
    pub reason: Reason,
}

impl Decision {
    /// Whether the two push each other apart.
    pub const fn collides(&self) -> bool {
        self.verdict.flags().contains(PairFlags::SOLVE_CONTACTS)
    }
}

/// The rule that settled a pair. It displays as a clause for people to read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Reason {
    /// Both sides belong to one actor.
    SameActor,
    /// Each side is static or kinematic, and neither is a trigger.
    NeitherSimulated,
    /// Both sides are triggers.
    TwoTriggers,
    /// A joint between the two turns their collision off.
    Joint,
    /// An element filter covers all of one against all of the other.
    ElementFilter,
    /// One side's group shares no bit with the other's mask.
    Masked {
        /// The side whose group is turned away.
        side: Side,
        /// That side's group.
        group: u32,
        /// The other side's mask.
        mask: u32,
    },
    /// Each side's group meets the other's mask.
    MasksMeet,
    /// The pair is kept, as a trigger pair.
    Trigger,
    /// The user's shader gave this verdict.
    Shader(Verdict),
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match *self {
            Self::SameActor => "an actor is not paired with itself; a deformable has its own self-collision setting",
            Self::NeitherSimulated => "both are static or kinematic, so a contact could move neither",
            Self::TwoTriggers => "both are triggers, and triggers do not sense each other",
            Self::Joint => "a joint between them turns their collision off",
            Self::ElementFilter => "an element filter covers all of one against all of the other",
            Self::Masked { side, group, mask } => {
                let [own, other] = [side, side.other()].map(|side| ["first", "second"][side.index()]);
                return write!(f, "the {own}'s group {group:#x} shares no bit with the {other}'s mask {mask:#x}");
            }
            Self::MasksMeet => "each one's group meets the other's mask",
            Self::Trigger => "it is a trigger pair, which reports entry and exit and pushes nothing",
            Self::Shader(Verdict::Keep(flags)) if flags.contains(PairFlags::SOLVE_CONTACTS) => {
                "the filter shader keeps the pair"
            }
            Self::Shader(Verdict::Keep(_)) => "the filter shader keeps the pair, but does not ask for it to be solved",
            Self::Shader(Verdict::Suppress) => "the filter shader suppresses the pair until its filter data change",
            Self::Shader(Verdict::Kill) => "the filter shader kills the pair until its bounds part or it is reset",
        })
    }
}
