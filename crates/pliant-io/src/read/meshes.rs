//! Mesh files, each read once however many entries name it.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::path::PathBuf;
use std::rc::Rc;

use pliant_geometry::SurfaceMesh;
use pliant_mesh::Reader;

use crate::document::{Table, Value};
use crate::error::Result;

/// A file, and perhaps one object in it.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct MeshSource {
    pub path: PathBuf,
    object: Option<String>,
}

impl MeshSource {
    /// `mesh` is the value of the table's key of that name.
    pub fn read(table: &Table, mesh: &Value) -> Result<Self> {
        Ok(Self { path: mesh.read()?, object: table.get::<&str>("object")?.map(str::to_owned) })
    }

    /// All of the file that `path` names.
    pub fn whole(path: &Value) -> Result<Self> {
        Ok(Self { path: path.read()?, object: None })
    }
}

#[derive(Default)]
pub(super) struct Meshes(HashMap<MeshSource, Rc<SurfaceMesh>>);

impl Meshes {
    pub fn get(&mut self, source: &MeshSource) -> Result<Rc<SurfaceMesh>, pliant_mesh::Error> {
        Ok(match self.0.entry(source.clone()) {
            Entry::Occupied(known) => known.get().clone(),
            Entry::Vacant(new) => {
                let mesh = source.object.iter().fold(Reader::new(), Reader::object).read(&source.path)?;
                new.insert(mesh.into()).clone()
            }
        })
    }
}
