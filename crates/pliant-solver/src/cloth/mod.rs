//! The interior of a cloth: stretch, shear, bending, tethers and air.
//!
//! Correcting one link at a time moves a load one link per substep, so a fine or loaded cloth needs hundreds of them.
//! Where a mesh is made of quads, its links form long, nearly straight *threads*, and each thread is solved exactly
//! instead (`threads`). An irregular mesh has no threads; its links are solved sixteen at a time (`sets`). Both
//! reach particles by whole rows, so the particles keep the fabric's numbering.
//!
//! A [`ClothLayout`] is derived once from a fabric and shared. A [`ClothSolver`] is one cloth's own.

mod air;
mod gauge;
mod harness;
mod layout;
mod link;
mod pivot;
mod sets;
mod solver;
mod stages;
mod substeps;
mod tethers;
mod threads;

pub use air::{Air, Airflow};
pub use harness::Harness;
pub use layout::ClothLayout;
pub use link::Stiffness;
pub use solver::ClothSolver;
