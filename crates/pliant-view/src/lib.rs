#![doc = include_str!("../README.md")]

mod camera;
mod debugger;
mod error;
mod film;
mod framing;
mod glb;
mod live;
mod look;
mod page;
mod picture;
mod scene;
mod stage;

pub use camera::Viewpoint;
pub use debugger::{Cast, Debugger};
pub use error::Error;
pub use film::Film;
pub use glb::Animation;
pub use live::Live;
pub use page::Page;
pub use picture::Picture;
pub use stage::{Actor, Frame, Placement, Stage};
