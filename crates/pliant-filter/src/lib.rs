#![doc = include_str!("../README.md")]
#![no_std]

extern crate alloc;

mod element;
mod pair;
#[cfg(feature = "serde")]
mod serialize;
mod side;

pub use element::{ElementFilter, ElementFilterError, ElementFilterSet, ElementGroups, Elements, Feature, FilterKey};
pub use pair::{
    ActorKind, Attributes, Decision, FilterData, FilterObject, PairFilter, PairFlags, Reason, Relation, Verdict,
    group_mask_shader,
};
pub use side::Side;
