mod landing;
mod laws;
mod rig;
mod shells;
mod volumes;
