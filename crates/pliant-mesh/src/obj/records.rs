//! The lists that an OBJ file's statements build up.

use std::ops::Range;

use crate::draft::WHITE;
use crate::{Error, Fault, limits};

#[derive(Default)]
pub(super) struct Records {
    pub positions: Vec<[f32; 3]>,
    /// Empty, or as long as the last coloured vertex needs.
    pub colors: Vec<[f32; 4]>,
    pub uvs: Vec<[f32; 2]>,
    pub normals: Vec<[f32; 3]>,
    pub corners: Vec<Corner>,
    pub faces: Vec<Face>,
    pub objects: Vec<Section>,
    pub groups: Vec<Section>,
}

/// Indices from 0.
#[derive(Clone, Copy)]
pub(super) struct Corner {
    pub vertex: u32,
    pub uv: Option<u32>,
    pub normal: Option<u32>,
}

pub(super) struct Face {
    pub corners: Range<usize>,
    line: usize,
}

/// An `o` or `g` record. It lasts until the next of its kind.
pub(super) struct Section {
    pub name: String,
    pub first_vertex: usize,
    pub first_face: usize,
}

impl Records {
    pub fn add(&mut self, statement: &str, line: usize) -> Result<(), Fault> {
        let (keyword, rest) = statement.split_once(char::is_whitespace).unwrap_or((statement, ""));
        let fields = rest.split('#').next().unwrap_or_default();
        match keyword {
            "v" => self.add_vertex(fields)?,
            // Exporters write `nan` here for a face with no area, which is no reason to refuse the mesh.
            "vt" => self.uvs.push(numbers(fields, 1, "a UV").map_or([0.0; 2], |(uv, _)| uv)),
            "vn" => self.normals.push(numbers(fields, 3, "a normal").map_or([0.0; 3], |(normal, _)| normal)),
            "f" => self.add_face(fields, line)?,
            "o" => self.objects.push(self.section(rest)),
            "g" => self.groups.push(self.section(rest)),
            _ => {}
        }
        limits::check("vertices", self.positions.len().max(self.uvs.len()).max(self.normals.len()), limits::VERTICES)
    }

    /// Faces may come before their vertices, so indices are checked once everything is read.
    pub fn check_indices(&self) -> Result<(), Error> {
        for face in &self.faces {
            let missing = self.corners[face.corners.clone()].iter().find(|c| c.vertex as usize >= self.positions.len());
            if let Some(corner) = missing {
                let (index, count) = (i64::from(corner.vertex) + 1, self.positions.len());
                return Err(Fault::IndexOutOfRange { what: "vertex", index, count }.at_line(face.line));
            }
        }
        Ok(())
    }

    fn section(&self, name: &str) -> Section {
        Section { name: name.trim().to_owned(), first_vertex: self.positions.len(), first_face: self.faces.len() }
    }

    fn add_vertex(&mut self, fields: &str) -> Result<(), Fault> {
        let ([x, y, z, red, green, blue, alpha], count) = numbers(fields, 3, "a vertex")?;
        if count >= 6 {
            self.colors.resize(self.positions.len(), WHITE);
            self.colors.push([red, green, blue, if count > 6 { alpha } else { 1.0 }]);
        }
        self.positions.push([x, y, z]);
        Ok(())
    }

    fn add_face(&mut self, fields: &str, line: usize) -> Result<(), Fault> {
        let start = self.corners.len();
        for field in fields.split_whitespace() {
            limits::check("polygon corners", self.corners.len() + 1, limits::CORNERS)?;
            let mut parts = field.split('/');
            let vertex = index(parts.next().unwrap_or_default(), "vertex", self.positions.len())?;
            // Some exporters write 0 or -1 for a corner that has no texture coordinate or normal.
            let mut optional = |count| parts.next().and_then(|part| index(part, "", count).ok());
            self.corners.push(Corner { vertex, uv: optional(self.uvs.len()), normal: optional(self.normals.len()) });
        }
        if self.corners.len() - start < 3 {
            // A point or a line in disguise. With n - 2 triangles it shifts no numbering.
            self.corners.truncate(start);
        } else {
            self.faces.push(Face { corners: start..self.corners.len(), line });
        }
        Ok(())
    }
}

/// The first `N` numbers, padded with zeros, and how many there were.
fn numbers<const N: usize>(fields: &str, least: usize, what: &str) -> Result<([f32; N], usize), Fault> {
    let (mut values, mut count) = ([0.0; N], 0);
    for (value, field) in values.iter_mut().zip(fields.split_whitespace()) {
        // A space separates the fields, so a comma inside one is a decimal mark from the exporter's locale.
        let parsed = field.parse().or_else(|_| field.replacen(',', ".", 1).parse());
        *value = parsed
            .ok()
            .filter(|number: &f32| number.is_finite())
            .ok_or_else(|| Fault::Malformed(format!("{what} holds `{field:.40}`, which is not a finite number")))?;
        count += 1;
    }
    if count < least {
        return Err(Fault::Malformed(format!("{what} has {count} numbers, and needs {least}")));
    }
    Ok((values, count))
}

/// Indices count from 1, or back from the last of the `count` entries so far if they are negative.
fn index(field: &str, what: &'static str, count: usize) -> Result<u32, Fault> {
    let index: i64 = field.parse().map_err(|_| Fault::Malformed(format!("`{field:.40}` is not a {what} number")))?;
    if index == 0 {
        return Err(Fault::Malformed(format!("there is no {what} 0; OBJ counts from 1")));
    }
    let from_zero = if index < 0 { count as i64 + index } else { index - 1 };
    u32::try_from(from_zero).map_err(|_| Fault::IndexOutOfRange { what, index, count })
}
