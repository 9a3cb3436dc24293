//! Two materials become the one that their contact uses.

use core::cmp::Ordering;

use crate::{CombineMode, Material};

/// What a contact between two materials uses. Every value is finite.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct CombinedMaterial {
    /// The ratio of sideways to normal force at which sliding starts; never below the dynamic friction.
    pub static_friction: f32,
    /// The ratio of sideways to normal force while sliding.
    pub dynamic_friction: f32,
    /// The bounce, from 0 to 1, or, below zero, minus the [stiffness](Self::stiffness).
    pub restitution: f32,
    /// The spring's damping: N·s/m, or 1/s for an acceleration spring. A rigid contact does not use it.
    pub damping: f32,
    /// Whether stiffness and damping are per unit of mass. Never set on a rigid contact.
    pub acceleration_spring: bool,
}

impl CombinedMaterial {
    /// A compliant contact's stiffness, in N/m, or in 1/s² for an acceleration spring; `None` for a rigid one.
    #[inline]
    pub fn stiffness(&self) -> Option<f32> {
        (self.restitution < 0.0).then_some(-self.restitution)
    }
}

impl Default for CombinedMaterial {
    /// The contact between two default materials.
    fn default() -> Self {
        Material::DEFAULT.combine(&Material::DEFAULT)
    }
}

/// How a material answers a push. Where two differ, the later one decides alone.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Response {
    Rigid,
    ForceSpring,
    AccelerationSpring,
}

impl Material {
    /// The material of a contact between this one and `other`. Their order does not matter.
    ///
    /// With ⊕ the higher of the two sides' modes for a property, the frictions are `μd = μd₀ ⊕ μd₁` and
    /// `μs = max(μd, μs₀ ⊕ μs₁)`, or zero if either side disables friction. Restitution `r` and damping `c` are:
    ///
    /// | Pair | `r` and `c` |
    /// |---|---|
    /// | both rigid | `r₀ ⊕ r₁`, `c₀ ⊕ c₁` |
    /// | springs of one kind | the same, on the signed values: `Min` is the stiffer; `Multiply` gives `-(r₀ · r₁)` |
    /// | a spring and a rigid material | the spring's |
    /// | a force spring and an acceleration spring | the acceleration spring's |
    pub fn combine(&self, other: &Self) -> CombinedMaterial {
        let (static_friction, dynamic_friction) = self.friction_with(other);
        let (restitution, damping) = match self.response().cmp(&other.response()) {
            Ordering::Greater => (self.restitution, self.damping),
            Ordering::Less => (other.restitution, other.damping),
            Ordering::Equal => (self.restitution_with(other), self.damping_with(other)),
        };
        let acceleration_spring = self.response().max(other.response()) == Response::AccelerationSpring;
        CombinedMaterial { static_friction, dynamic_friction, restitution, damping, acceleration_spring }
    }

    fn response(&self) -> Response {
        match (self.is_compliant(), self.acceleration_spring) {
            (false, _) => Response::Rigid,
            (true, false) => Response::ForceSpring,
            (true, true) => Response::AccelerationSpring,
        }
    }

    fn friction_with(&self, other: &Self) -> (f32, f32) {
        if self.disable_friction || other.disable_friction {
            return (0.0, 0.0);
        }
        let mode = self.friction_combine.max(other.friction_combine);
        let sliding = mode.apply(self.dynamic_friction, other.dynamic_friction);
        let sticking = mode.apply(self.static_friction, other.static_friction);
        (sticking.max(sliding), sliding)
    }

    fn restitution_with(&self, other: &Self) -> f32 {
        let mode = self.restitution_combine.max(other.restitution_combine);
        let combined = mode.apply(self.restitution, other.restitution);
        if self.is_compliant() && mode == CombineMode::Multiply {
            // The product of two springs is positive, and if it underflowed to zero it would read as rigid.
            -combined.max(f32::MIN_POSITIVE)
        } else {
            combined
        }
    }

    fn damping_with(&self, other: &Self) -> f32 {
        self.damping_combine.max(other.damping_combine).apply(self.damping, other.damping)
    }
}
