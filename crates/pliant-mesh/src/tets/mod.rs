//! The way in to the tetrahedral readers.
//!
//! Points, lines and faces in a file are passed over. Solid cells other than tetrahedra are refused, since leaving
//! them out would leave holes in the body.

mod cursor;
mod draft;
mod gmsh;
mod medit;
mod tetgen;
mod vtk;

use std::path::{Path, PathBuf};

use pliant_geometry::TetMesh;

use self::cursor::Cursor;
use self::draft::Draft;
use crate::source::extension;
use crate::{Error, Fault, decode_text, read_file};

/// A file format that holds tetrahedra.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum TetFormat {
    /// Gmsh `.msh`, version 2 or 4.1, as text or binary.
    Gmsh,
    /// TetGen: a `.node` file and the `.ele` file of the same name.
    TetGen,
    /// Medit `.mesh`, as text.
    Medit,
    /// Legacy `.vtk` with an unstructured grid, as text or binary.
    Vtk,
}

impl TetFormat {
    /// The format that a path's extension stands for, in upper or lower case.
    pub fn of(path: impl AsRef<Path>) -> Option<Self> {
        match extension(path.as_ref()).as_str() {
            "msh" => Some(Self::Gmsh),
            "node" | "ele" => Some(Self::TetGen),
            "mesh" => Some(Self::Medit),
            "vtk" => Some(Self::Vtk),
            _ => None,
        }
    }
}

/// Reads a tetrahedral mesh, in the format that its extension stands for. Either file of a TetGen pair will do.
///
/// Vertices and tetrahedra are numbered from 0 in file order, whatever labels the file gives them.
pub fn read_tets(path: impl AsRef<Path>) -> Result<TetMesh, Error> {
    let path = path.as_ref();
    let read = || match TetFormat::of(path) {
        Some(TetFormat::TetGen) => read_pair(path),
        Some(format) => read_tets_bytes(&read_file(path)?, format),
        None => Err(Fault::UnknownFormat { known: ".msh, .node, .ele, .mesh, .vtk" }.into()),
    };
    read().map_err(|error| error.in_file(path))
}

/// Reads a file's content. For TetGen, that is the `.node` file followed by the `.ele` file.
///
/// ```
/// use pliant_mesh::{TetFormat, read_tets_bytes};
///
/// let medit = b"MeshVersionFormatted 2 Dimension 3
/// Vertices 4  0 0 0 0  1 0 0 0  0 2 0 0  0 0 3 0
/// Tetrahedra 1  1 2 3 4 0";
/// assert_eq!(read_tets_bytes(medit, TetFormat::Medit)?.volume(), 1.0);
/// # Ok::<(), pliant_mesh::Error>(())
/// ```
pub fn read_tets_bytes(bytes: &[u8], format: TetFormat) -> Result<TetMesh, Error> {
    let parse = match format {
        TetFormat::Gmsh => gmsh::parse,
        TetFormat::TetGen => tetgen::parse,
        TetFormat::Medit => medit::parse,
        TetFormat::Vtk => vtk::parse,
    };
    let mut draft = Draft::default();
    feed(&mut draft, bytes, parse)?;
    Ok(draft.finish()?)
}

type Parse = fn(&mut Cursor, &mut Draft) -> Result<(), Fault>;

fn feed(draft: &mut Draft, bytes: &[u8], parse: Parse) -> Result<(), Error> {
    // Only text has a byte-order mark. Without one, the bytes may hold binary arrays and must stay as they are.
    let text = encoding_rs::Encoding::for_bom(bytes).map(|_| decode_text(bytes));
    let mut cursor = Cursor::new(text.as_deref().map_or(bytes, str::as_bytes));
    parse(&mut cursor, draft).map_err(|fault| cursor.locate(fault))
}

fn read_pair(path: &Path) -> Result<TetMesh, Error> {
    let mut draft = Draft::default();
    for (ending, parse) in [("node", tetgen::nodes as Parse), ("ele", tetgen::elements)] {
        let path = sibling(path, ending);
        feed(&mut draft, &read_file(&path)?, parse).map_err(|error| error.in_file(&path))?;
    }
    Ok(draft.finish()?)
}

fn sibling(path: &Path, ending: &str) -> PathBuf {
    let (lower, upper) = (path.with_extension(ending), path.with_extension(ending.to_uppercase()));
    if !lower.exists() && upper.exists() { upper } else { lower }
}
