#![doc = include_str!("../README.md")]

mod camera;
mod error;
mod film;
mod framing;
mod glb;
mod look;
mod page;
mod picture;
mod scene;
mod stage;

pub use camera::Viewpoint;
pub use error::Error;
pub use film::Film;
pub use glb::Animation;
pub use page::Page;
pub use picture::Picture;
pub use stage::{Actor, Frame, Placement, Stage};
