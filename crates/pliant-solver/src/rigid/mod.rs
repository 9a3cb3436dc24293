//! Rigid bodies, and the contacts and joints between them.
//!
//! The method is the soft step (Catto, "Solver2D", 2024): many short substeps with one iteration each, in which every
//! constraint is a heavily damped spring. A frame prepares its rows once, and each substep then runs:
//!
//! 1. [`Bodies::predict`]: gravity, forces and damping change the velocities.
//! 2. Warm start: every row applies the impulse that it ended the last substep with.
//! 3. Solve: every row corrects its impulse, with a bias that closes its error.
//! 4. [`Bodies::integrate`]: the velocities move the bodies.
//! 5. Relax: every row corrects its impulse without the bias, so that mending an error adds no energy.

mod bodies;
mod contact;
mod inertia;
mod joint;
mod softness;

pub use bodies::{Bodies, Body, BodyIndex};
pub use contact::{Contact, ContactMemory, ContactOutcome, Contacts, Footprint, Grip, Spring};
pub use inertia::Inertia;
pub use joint::{Drive, Joint, JointKind, JointMemory, JointOutcome, Joints};
pub use softness::Softness;
