//! The way in to the surface readers.

use std::path::Path;

use pliant_geometry::SurfaceMesh;

use crate::source::{extension, read_file};
use crate::{Error, Fault, gltf, obj};

/// Reads every object of an OBJ or glTF file as one mesh. [`Reader`] has the options.
pub fn read(path: impl AsRef<Path>) -> Result<SurfaceMesh, Error> {
    Reader::new().read(path)
}

/// A file format that holds polygons.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SurfaceFormat {
    /// Wavefront `.obj`.
    Obj,
    /// glTF 2.0, as `.gltf` text or a `.glb` container.
    Gltf,
}

impl SurfaceFormat {
    /// The format that a path's extension stands for, in upper or lower case.
    pub fn of(path: impl AsRef<Path>) -> Option<Self> {
        match extension(path.as_ref()).as_str() {
            "obj" => Some(Self::Obj),
            "gltf" | "glb" => Some(Self::Gltf),
            _ => None,
        }
    }
}

/// Reads surface meshes from files or from memory.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Reader {
    object: Option<String>,
}

impl Reader {
    /// A reader that merges all of a file's objects.
    pub fn new() -> Self {
        Self::default()
    }

    /// Reads only the OBJ object or group, or the glTF node or mesh, of this name.
    ///
    /// Its vertices are numbered from 0, in file order.
    pub fn object(mut self, name: impl Into<String>) -> Self {
        self.object = Some(name.into());
        self
    }

    /// Reads a file, in the format that its extension stands for.
    pub fn read(&self, path: impl AsRef<Path>) -> Result<SurfaceMesh, Error> {
        let path = path.as_ref();
        let read = || {
            let format = SurfaceFormat::of(path).ok_or(Fault::UnknownFormat { known: ".obj, .gltf, .glb" })?;
            self.parse(&read_file(path)?, format, path.parent())
        };
        read().map_err(|error| error.in_file(path))
    }

    /// Reads a file's content. It opens no file, so a glTF's buffers must be embedded.
    pub fn read_bytes(&self, bytes: &[u8], format: SurfaceFormat) -> Result<SurfaceMesh, Error> {
        self.parse(bytes, format, None)
    }

    fn parse(&self, bytes: &[u8], format: SurfaceFormat, folder: Option<&Path>) -> Result<SurfaceMesh, Error> {
        let draft = match format {
            SurfaceFormat::Obj => obj::parse(bytes, self.object.as_deref())?,
            SurfaceFormat::Gltf => gltf::parse(bytes, self.object.as_deref(), folder)?,
        };
        Ok(draft.finish()?)
    }
}
