//! Turning collision off between chosen elements of two actors.

mod error;
mod filter;
mod groups;
mod index;
mod set;

pub use error::ElementFilterError;
pub use filter::{ElementFilter, Elements};
pub use groups::ElementGroups;
pub use set::{ElementFilterSet, Feature, FilterKey};
