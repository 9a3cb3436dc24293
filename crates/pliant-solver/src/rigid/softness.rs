//! Constraints as implicit springs.
//!
//! A spring of frequency ω and damping ratio ζ, integrated by backward Euler over a substep h, gives a row the impulse
//!
//! ```text
//! λ' = hardness · (λ - m (v + rate · C))      hardness = a / (1 + a)      a = hω (2ζ + hω)      rate = ω / (2ζ + hω)
//! ```
//!
//! where λ is its impulse so far, m its effective mass, v its velocity and C its error. Under a steady force F it gives
//! by F / (m ω²). See Catto, "Soft Constraints", GDC 2011.
//!
//! Rows start each substep from their last impulse and take one iteration. Against slow motion, such as a tower's sway,
//! that alone acts as a spring of 2 to 4 m / h². If the row's own m ω² is stiffer, its force lags behind the motion and
//! feeds it, until the tower hops or the chain tears. So hω stays below √2, however well the row itself is solved.

/// hω of a contact, in radians.
const CONTACT_PHASE: f32 = 1.2;
/// Contacts are far overdamped, so that a stack settles without bobbing.
const CONTACT_DAMPING_RATIO: f32 = 10.0;
/// hω of a joint, in radians.
const JOINT_PHASE: f32 = 1.4;
/// Joints are less damped than contacts, so that a stretched chain closes within a few substeps.
const JOINT_DAMPING_RATIO: f32 = 2.0;

/// How a row yields.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Softness {
    /// The share of its error that the row aims to close each second, in 1/s.
    pub rate: f32,
    /// The share of the rigid impulse that the row applies, from 0 to 1.
    pub hardness: f32,
}

impl Softness {
    /// A row that stops all motion and ignores its error, as rows do when they relax.
    pub const RIGID: Self = Self { rate: 0.0, hardness: 1.0 };

    /// A spring that turns through `phase` radians in a substep of `h` seconds.
    #[inline]
    pub fn new(phase: f32, damping_ratio: f32, h: f32) -> Self {
        let sum = 2.0 * damping_ratio + phase;
        Self { rate: phase / (h * sum), hardness: phase * sum / (1.0 + phase * sum) }
    }

    /// The stiffest contact that substeps of `h` seconds can carry.
    #[inline]
    pub fn contact(h: f32) -> Self {
        Self::new(CONTACT_PHASE, CONTACT_DAMPING_RATIO, h)
    }

    /// The stiffest joint that substeps of `h` seconds can carry.
    pub fn joint(h: f32) -> Self {
        Self::new(JOINT_PHASE, JOINT_DAMPING_RATIO, h)
    }

    /// The substeps per second at which a contact gives by `sag` metres under `load`, its force over its mass in m/s².
    #[inline]
    pub fn contact_rate_for(load: f32, sag: f32) -> f32 {
        (load / sag).sqrt() / CONTACT_PHASE
    }

    /// As [`contact_rate_for`](Self::contact_rate_for), for a joint.
    pub fn joint_rate_for(load: f32, sag: f32) -> f32 {
        (load / sag).sqrt() / JOINT_PHASE
    }
}
