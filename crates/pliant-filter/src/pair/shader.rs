//! The fixed rules, and the shader that judges every pair they let through.

use alloc::sync::Arc;
use core::fmt;

use crate::{Decision, FilterObject, PairFlags, Reason, Side, Verdict};

type Shader = dyn Fn(&FilterObject, &FilterObject) -> Verdict + Send + Sync;

/// What ties the two sides of a pair together, apart from their overlapping bounds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Relation {
    /// Nothing that bears on their collision.
    #[default]
    Unrelated,
    /// They belong to one actor.
    SameActor,
    /// A joint between their bodies turns collision off.
    JointDisablesCollision,
}

/// Decides pairs, by [`group_mask_shader`] or by a shader of your own. Cheap to clone.
///
/// ```
/// use pliant_filter::{PairFilter, PairFlags, Verdict, group_mask_shader};
///
/// // Masks as usual, but cloth never pushes back.
/// let filter = PairFilter::new(|a, b| match group_mask_shader(a, b) {
///     Verdict::Keep(flags) => Verdict::Keep(match [a, b].map(|side| side.attributes.kind.is_deformable()) {
///         [true, false] => flags | PairFlags::B_UNMOVED,
///         [false, true] => flags | PairFlags::A_UNMOVED,
///         _ => flags,
///     }),
///     refused => refused,
/// });
/// assert!(filter.has_own_shader());
/// ```
#[derive(Clone, Default)]
pub struct PairFilter {
    shader: Option<Arc<Shader>>,
}

impl PairFilter {
    /// A filter with your own shader.
    ///
    /// The shader must be pure: it is called on any thread, with the sides in either order, and only when a pair's
    /// bounds begin to overlap or its data change.
    pub fn new(shader: impl Fn(&FilterObject, &FilterObject) -> Verdict + Send + Sync + 'static) -> Self {
        Self { shader: Some(Arc::new(shader)) }
    }

    /// Whether a shader has taken the place of the default one.
    pub fn has_own_shader(&self) -> bool {
        self.shader.is_some()
    }

    /// Decides a pair whose bounds have begun to overlap.
    ///
    /// The shader is not offered an actor with itself, two triggers, two static or kinematic sides with no trigger, or
    /// bodies whose joint turns collision off. A kept pair with a trigger, or with [`PairFlags::TRIGGER`], is a trigger
    /// pair and is never solved.
    pub fn decide(&self, a: &FilterObject, b: &FilterObject, relation: Relation) -> Decision {
        if let Some(reason) = not_offered(a, b, relation) {
            return Decision { verdict: Verdict::Suppress, reason };
        }
        let (verdict, reason) = match &self.shader {
            Some(shader) => {
                let verdict = shader(a, b);
                (verdict, Reason::Shader(verdict))
            }
            None => (group_mask_shader(a, b), masked(a, b).unwrap_or(Reason::MasksMeet)),
        };
        match verdict {
            Verdict::Keep(flags) if has_trigger(a, b) || flags.contains(PairFlags::TRIGGER) => Decision {
                verdict: Verdict::Keep(flags.without(PairFlags::SOLVE_CONTACTS) | PairFlags::TRIGGER),
                reason: Reason::Trigger,
            },
            _ => Decision { verdict, reason },
        }
    }
}

impl fmt::Debug for PairFilter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("PairFilter").field("has_own_shader", &self.has_own_shader()).finish()
    }
}

/// The default shader: keeps a pair when each side's group meets the other's mask, and suppresses it otherwise.
pub fn group_mask_shader(a: &FilterObject, b: &FilterObject) -> Verdict {
    if masked(a, b).is_some() {
        Verdict::Suppress
    } else if has_trigger(a, b) {
        Verdict::Keep(PairFlags::TRIGGER_DEFAULT)
    } else {
        Verdict::Keep(PairFlags::CONTACT_DEFAULT)
    }
}

fn not_offered(a: &FilterObject, b: &FilterObject, relation: Relation) -> Option<Reason> {
    let simulated = a.attributes.kind.is_simulated() || b.attributes.kind.is_simulated();
    match relation {
        Relation::SameActor => Some(Reason::SameActor),
        _ if a.attributes.trigger && b.attributes.trigger => Some(Reason::TwoTriggers),
        _ if !simulated && !has_trigger(a, b) => Some(Reason::NeitherSimulated),
        Relation::JointDisablesCollision => Some(Reason::Joint),
        Relation::Unrelated => None,
    }
}

fn masked(a: &FilterObject, b: &FilterObject) -> Option<Reason> {
    [(Side::A, a.data, b.data), (Side::B, b.data, a.data)]
        .into_iter()
        .find(|(_, own, other)| !other.accepts(own))
        .map(|(side, own, other)| Reason::Masked { side, group: own.group(), mask: other.mask() })
}

fn has_trigger(a: &FilterObject, b: &FilterObject) -> bool {
    a.attributes.trigger || b.attributes.trigger
}
