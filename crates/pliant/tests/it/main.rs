//! The world as its users see it. Expected values come from theory.

mod allocation;
mod characters;
mod cloth;
mod contact;
mod debug;
mod jobs;
mod links;
mod queries;
mod reactions;
mod rigid;
mod soft;
mod state;
mod support;
mod warnings;
