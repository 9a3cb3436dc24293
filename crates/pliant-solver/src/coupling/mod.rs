//! Rows that couple deformables to each other and to rigid bodies.
//!
//! A row joins an [`Anchor`] on one side to an anchor on another, and asks only three things of each: how fast the
//! anchor moves, how it answers an impulse, and to take one. A side is a deformable's particles, a rigid body, or
//! motion that is prescribed. [`Movers`] lends out the two [`Sides`] of a pair, so a family of rows is written once for
//! every pairing. [`ContactRows`] is such a family.
//!
//! Rows run after the interiors. A lasting load would never reach an interior that way, so each row first applies the
//! impulse that it ended the last substep with ([`Sides::load`]), and afterwards corrects it ([`Sides::push`]).

mod contact;
mod side;
mod turns;

pub use contact::{ContactLaw, ContactRow, ContactRows, ContactSpring, Meeting};
pub use side::{Anchor, End, Mover, Movers, ParticleSet, Sides};
pub use turns::Turns;
