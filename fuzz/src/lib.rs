//! What several fuzz targets share.

pub mod fabric;
pub mod surface;
