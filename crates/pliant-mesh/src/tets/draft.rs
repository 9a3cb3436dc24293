//! A tetrahedral mesh while it is being read. It grows with what a file holds, never with what a header claims.

use std::collections::HashMap;

use pliant_geometry::TetMesh;

use crate::{Fault, limits};

#[derive(Default)]
pub(super) struct Draft {
    positions: Vec<[f32; 3]>,
    /// The vertex behind each of the file's own labels.
    by_label: HashMap<i64, u32>,
    tetrahedra: Vec<[u32; 4]>,
}

impl Draft {
    pub fn add_vertex(&mut self, label: i64, position: [f32; 3]) -> Result<(), Fault> {
        limits::check("vertices", self.positions.len() + 1, limits::VERTICES)?;
        if self.by_label.insert(label, self.positions.len() as u32).is_some() {
            return Err(Fault::Malformed(format!("there are two vertices with the number {label}")));
        }
        self.positions.push(position);
        Ok(())
    }

    pub fn add_tetrahedron(&mut self, labels: [i64; 4]) -> Result<(), Fault> {
        limits::check("tetrahedra", self.tetrahedra.len() + 1, limits::TETRAHEDRA)?;
        let mut corners = [0; 4];
        for (corner, index) in corners.iter_mut().zip(labels) {
            let missing = Fault::IndexOutOfRange { what: "vertex", index, count: self.positions.len() };
            *corner = *self.by_label.get(&index).ok_or(missing)?;
        }
        self.tetrahedra.push(corners);
        Ok(())
    }

    pub fn finish(self) -> Result<TetMesh, Fault> {
        if self.tetrahedra.is_empty() {
            return Err(Fault::NoTetrahedra);
        }
        Ok(TetMesh::new(self.positions, self.tetrahedra)?)
    }
}

/// Reads the four corners that every kind of tetrahedron lists first.
pub(super) fn corners(mut next: impl FnMut() -> Result<i64, Fault>) -> Result<[i64; 4], Fault> {
    Ok([next()?, next()?, next()?, next()?])
}

pub(super) fn other_solids(kind: &str) -> Fault {
    Fault::Unsupported(format!("it has {kind}; mesh the volume with tetrahedra only"))
}
