//! From an OBJ file's lists to the mesh that was asked for: all of it, or one object or group.

use std::ops::Range;

use super::records::{Records, Section};
use crate::Fault;
use crate::draft::{Draft, unknown};

pub(super) fn draft(records: &Records, object: Option<&str>) -> Result<Draft, Fault> {
    let (faces, vertices) = match object {
        Some(name) => choose(records, name)?,
        None => (vec![true; records.faces.len()], vec![true; records.positions.len()]),
    };
    let mut draft = Draft::default();
    let mut numbers = vec![0; vertices.len()];
    for vertex in marked(&vertices) {
        numbers[vertex] = draft.add_vertex(records.positions[vertex], records.colors.get(vertex).copied());
    }
    for face in marked(&faces) {
        for corner in &records.corners[records.faces[face].corners.clone()] {
            let uv = corner.uv.and_then(|index| records.uvs.get(index as usize));
            let normal = corner.normal.and_then(|index| records.normals.get(index as usize));
            draft.add_corner(numbers[corner.vertex as usize], uv.copied(), normal.copied());
        }
        draft.end_polygon();
    }
    Ok(draft)
}

fn marked(marks: &[bool]) -> impl Iterator<Item = usize> {
    (0..marks.len()).filter(|&index| marks[index])
}

/// Marks the faces and vertices that go by `name`.
fn choose(records: &Records, name: &str) -> Result<(Vec<bool>, Vec<bool>), Fault> {
    let is_object = records.objects.iter().any(|object| object.name == name);
    let sections = if is_object { &records.objects } else { &records.groups };
    // One `g` record can put faces in several groups.
    let matches = |s: &Section| s.name == name || (!is_object && s.name.split_whitespace().any(|word| word == name));
    if !sections.iter().any(matches) {
        return Err(unknown("object", name, records.objects.iter().chain(&records.groups).map(|s| s.name.as_str())));
    }

    let mut faces = vec![false; records.faces.len()];
    let mut vertices = vec![false; records.positions.len()];
    for index in (0..sections.len()).filter(|&index| matches(&sections[index])) {
        faces[span(sections, index, |s| s.first_face, records.faces.len())].fill(true);
        // An object's loose vertices stay, so that its numbering is the one that the modelling tool shows.
        vertices[span(sections, index, |s| s.first_vertex, records.positions.len())].fill(is_object);
    }
    for wanted in [false, true] {
        for (face, _) in records.faces.iter().zip(&faces).filter(|&(_, &chosen)| chosen == wanted) {
            for corner in &records.corners[face.corners.clone()] {
                vertices[corner.vertex as usize] = wanted;
            }
        }
    }
    Ok((faces, vertices))
}

fn span(sections: &[Section], index: usize, start: fn(&Section) -> usize, end: usize) -> Range<usize> {
    start(&sections[index])..sections.get(index + 1).map_or(end, start)
}
