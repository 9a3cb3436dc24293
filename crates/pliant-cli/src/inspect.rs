//! `pliant inspect`

use std::path::Path;

use pliant_fabric::{Fabric, FabricArrays, PhaseKind};
use pliant_geometry::{Aabb, SurfaceMesh, TetMesh, Weld};
use pliant_mesh::{Reader, SurfaceFormat, TetFormat, read_file, read_tets};
use serde_json::json;

use crate::extension;
use crate::failure::{Failure, Outcome};
use crate::terminal::{count, print, print_facts, rounded};

const EXTENSIONS: &str =
    ".obj, .gltf, .glb, .msh, .node, .ele, .mesh, .vtk, .fabric, .physx-fabric, .snapshot, .recording";

pub fn inspect(path: &Path, object: Option<&str>, json: bool) -> Outcome {
    if SurfaceFormat::of(path).is_some() {
        return surface(path, &read_surface(path, object)?, json);
    }
    if object.is_some() {
        return Err(Failure::bad_file(path, "only an OBJ or glTF file has objects to pick from"));
    }
    if TetFormat::of(path).is_some() {
        return tetrahedra(path, &read_tets(path)?, json);
    }
    let refuse = |error| Failure::bad_file(path, error);
    match extension(path).as_str() {
        "fabric" => {
            let cooked = Fabric::from_bytes(&read_file(path)?).map_err(refuse)?;
            fabric(path, cooked.arrays(), Some(&cooked), json)
        }
        "physx-fabric" => fabric(path, &FabricArrays::from_physx(&read_file(path)?).map_err(refuse)?, None, json),
        "snapshot" | "recording" => crate::saved::describe(path, json),
        _ => Err(Failure::bad_file(path, format!("the extension is not one of {EXTENSIONS}"))),
    }
}

pub fn read_surface(path: &Path, object: Option<&str>) -> Outcome<SurfaceMesh> {
    Ok(object.into_iter().fold(Reader::new(), Reader::object).read(path)?)
}

fn surface(path: &Path, mesh: &SurfaceMesh, json: bool) -> Outcome {
    let weld = Weld::new(mesh);
    let (vertices, particles, triangles) = (mesh.positions().len(), weld.positions().len(), weld.triangles().len());
    if json {
        return print(json!({
            "vertices": vertices,
            "particles": particles,
            "triangles": triangles,
            "pieces": weld.pieces(),
            "area": weld.area(),
        }));
    }
    let facts = [
        ("vertices", vertices.to_string()),
        ("particles", particles.to_string()),
        ("triangles", triangles.to_string()),
        ("pieces", weld.pieces().to_string()),
        ("area", rounded(weld.area())),
        ("bounds", bounds(mesh.positions())),
        ("welding", weld.report().to_string()),
    ];
    print_facts(format!("{}: a surface mesh", path.display()), &facts)
}

fn tetrahedra(path: &Path, mesh: &TetMesh, json: bool) -> Outcome {
    let (vertices, tetrahedra) = (mesh.positions().len(), mesh.tetrahedra().len());
    if json {
        return print(json!({ "vertices": vertices, "tetrahedra": tetrahedra, "volume": mesh.volume() }));
    }
    let facts = [
        ("vertices", vertices.to_string()),
        ("tetrahedra", tetrahedra.to_string()),
        ("flat ones", mesh.flat_tetrahedra().count().to_string()),
        ("outer faces", mesh.boundary().triangles.len().to_string()),
        ("volume", rounded(mesh.volume())),
        ("bounds", bounds(mesh.positions())),
    ];
    print_facts(format!("{}: a tetrahedral mesh", path.display()), &facts)
}

fn fabric(path: &Path, arrays: &FabricArrays, cooked: Option<&Fabric>, json: bool) -> Outcome {
    if !json {
        return describe_fabric(format!("{}: a fabric", path.display()), arrays, cooked);
    }
    let phases = arrays.phases.iter().map(|phase| json!({ "type": phase.kind.name(), "set": phase.set }));
    print(json!({
        "particles": arrays.particles,
        "phases": phases.collect::<Vec<_>>(),
        "sets": arrays.sets,
        "indices": arrays.indices,
        "rest_values": arrays.rest_values,
        "tether_anchors": arrays.tether_anchors,
        "tether_lengths": arrays.tether_lengths,
    }))
}

/// A PhysX stream has only the arrays.
pub fn describe_fabric(heading: String, arrays: &FabricArrays, cooked: Option<&Fabric>) -> Outcome {
    let mut facts = vec![("particles", arrays.particles.to_string())];
    for kind in PhaseKind::ALL {
        let sets = arrays.phases.iter().filter(|phase| phase.kind == kind).map(|phase| phase.set as usize);
        let size =
            |set: usize| u64::from(arrays.sets[set] - set.checked_sub(1).map_or(0, |before| arrays.sets[before]));
        let constraints: u64 = sets.clone().map(size).sum();
        facts.push((kind.name(), format!("{} in {}", count(constraints, "constraint"), count(sets.count(), "set"))));
    }
    facts.push(("tethers", format!("{} a particle", arrays.tether_anchors.len() / arrays.particles.max(1))));
    if let Some(fabric) = cooked {
        facts.extend([
            ("pins", fabric.pins().count().to_string()),
            ("triangles", fabric.triangles().len().to_string()),
            ("bounds", bounds(fabric.rest_positions())),
            ("welding", fabric.report().to_string()),
        ]);
    }
    print_facts(heading, &facts)
}

fn bounds(points: &[[f32; 3]]) -> String {
    let bounds = Aabb::from_points(points.iter().copied());
    let [min, max] = [bounds.min, bounds.max].map(|corner| corner.to_array().map(rounded).join(", "));
    format!("[{min}] to [{max}]")
}
