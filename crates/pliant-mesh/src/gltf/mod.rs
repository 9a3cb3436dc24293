//! glTF 2.0.
//!
//! The `gltf` crate supplies the schema and the `.glb` container. Its validator and accessor readers trust indices
//! and lengths, and panic on damaged files, so every look-up here is checked instead.

mod accessor;
mod clips;
mod document;
mod nodes;
mod primitive;
mod skins;

use std::path::Path;

use crate::draft::Draft;
use crate::{Error, Model};
use document::Document;

/// `folder` is where buffers in other files are looked for.
pub(crate) fn parse(bytes: &[u8], object: Option<&str>, folder: Option<&Path>) -> Result<Draft, Error> {
    let document = Document::parse(bytes, folder)?;
    let mut draft = Draft::default();
    for instance in nodes::instances(&document.json, object)? {
        primitive::append(&mut draft, &document, &instance)?;
    }
    Ok(draft)
}

pub(crate) fn parse_model(bytes: &[u8], folder: Option<&Path>) -> Result<Model, Error> {
    Ok(skins::model(&Document::parse(bytes, folder)?)?)
}
