#![doc = include_str!("../README.md")]

mod camera;
mod error;
mod framing;
mod look;
mod page;
mod picture;
mod scene;
mod stage;

pub use camera::Viewpoint;
pub use error::Error;
pub use page::Page;
pub use picture::Picture;
pub use stage::{Actor, Frame, Placement, Stage};
