//! An asset tool that takes only the mesh and fabric crates: it cooks a garment, reports on it and saves it.
//!
//! `asset_tool MESH FABRIC` pins the top of an OBJ or glTF file. Without arguments it cooks a sample, in memory.

use std::error::Error;
use std::{env, fs};

use pliant_fabric::geometry::Aabb;
use pliant_fabric::{CookOptions, Fabric, PhaseKind, SurfaceMesh};
use pliant_mesh::{Reader, SurfaceFormat};

/// The share of the garment's height that is pinned.
const PINNED_SHARE: f32 = 0.02;

/// A banner of two quads, which the exporter has split along their shared edge.
const SAMPLE: &str = "
v 0 2 0\nv 1 2 0\nv 1 1 0\nv 0 1 0
v 0 1 0\nv 1 1 0\nv 1 0 0\nv 0 0 0
f 1 2 3 4
f 5 6 7 8
";

/// Cooks a mesh to hang from its top, and tells the artist what became of it.
fn cook(mesh: &SurfaceMesh) -> Result<Fabric, Box<dyn Error>> {
    let Aabb { min, max } = Aabb::from_points(mesh.positions().iter().copied());
    let top = min.with_y(max.y - PINNED_SHARE * (max.y - min.y));
    let fabric = Fabric::cook(mesh, &CookOptions::new().pin_region(top, max))?;

    println!("{} particles, {} pinned vertices; {}", fabric.particle_count(), fabric.pins().count(), fabric.report());
    for kind in PhaseKind::ALL {
        println!("{:8} {kind} constraints", count(&fabric, kind));
    }
    for vertex in fabric.unpinned_pieces() {
        println!("warning: the piece with vertex {vertex} has no pin, and will fall");
    }
    Ok(fabric)
}

fn count(fabric: &Fabric, kind: PhaseKind) -> usize {
    fabric.constraints().filter(|constraint| constraint.kind == kind).count()
}

fn cook_sample() -> Result<(), Box<dyn Error>> {
    let fabric = cook(&Reader::new().read_bytes(SAMPLE.as_bytes(), SurfaceFormat::Obj)?)?;

    // The game loads this, and needs neither the mesh file nor its reader.
    let loaded = Fabric::from_bytes(&fabric.to_bytes())?;
    assert_eq!(loaded.report().merged_vertices, [4, 5]);
    assert_eq!(loaded.pins().collect::<Vec<_>>(), [0, 1]);
    assert_eq!(count(&loaded, PhaseKind::Vertical), 4);
    let hem = loaded.particle_of()[7] as usize;
    assert_eq!(loaded.tether_lengths()[hem], 2.0);
    Ok(())
}

fn main() -> Result<(), Box<dyn Error>> {
    match &env::args_os().skip(1).collect::<Vec<_>>()[..] {
        [] => cook_sample(),
        [mesh, out] => Ok(fs::write(out, cook(&pliant_mesh::read(mesh)?)?.to_bytes())?),
        _ => Err("usage: asset_tool MESH FABRIC".into()),
    }
}

#[test]
fn runs() {
    cook_sample().unwrap();
}
