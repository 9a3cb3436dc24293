//! The world as its users see it. Expected values come from theory.

mod allocation;
mod rigid;
mod support;
