//! Prints the size of each mesh file named on the command line.

fn main() -> Result<(), pliant_mesh::Error> {
    for path in std::env::args().skip(1) {
        let mesh = pliant_mesh::read(&path)?;
        let (vertices, triangles) = (mesh.positions().len(), mesh.triangles().len());
        println!("{path}: {vertices} vertices, {triangles} triangles, area {:.5}", mesh.area());
    }
    Ok(())
}
