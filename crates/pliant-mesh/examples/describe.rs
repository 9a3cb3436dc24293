//! Prints the size of each mesh file named on the command line.

fn main() -> Result<(), pliant_mesh::Error> {
    for path in std::env::args().skip(1) {
        if pliant_mesh::TetFormat::of(&path).is_some() {
            let mesh = pliant_mesh::read_tets(&path)?;
            let (vertices, tetrahedra) = (mesh.positions().len(), mesh.tetrahedra().len());
            println!("{vertices} vertices, {tetrahedra} tetrahedra, volume {:.5e}", mesh.volume());
        } else {
            let mesh = pliant_mesh::read(&path)?;
            let (vertices, triangles) = (mesh.positions().len(), mesh.triangles().len());
            println!("{vertices} vertices, {triangles} triangles, area {:.5}", mesh.area());
        }
    }
    Ok(())
}
