//! The solver's kernels against theory and against their one-lane reference.

mod elastic;
mod rigid;
mod sim;
