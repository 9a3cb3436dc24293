//! Runs the manual's examples as tests. A published crate could not, as the pages lie outside it.

#[cfg(doctest)]
#[doc = include_str!("../../docs/jobs.md")]
struct Jobs;

#[cfg(doctest)]
#[doc = include_str!("../../docs/determinism.md")]
struct Determinism;

#[cfg(doctest)]
#[doc = include_str!("../../docs/snapshots.md")]
struct Snapshots;
