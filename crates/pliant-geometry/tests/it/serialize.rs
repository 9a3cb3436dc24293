use pliant_geometry::glam::Quat;
use pliant_geometry::{Pose, Shape, SurfaceMesh, TetMesh};
use serde_json::{from_str, to_string};

const CORNERS: [[f32; 3]; 4] = [[0.0; 3], [1.0, 0.0, 0.0], [0.0, 2.0, 0.0], [0.0, 0.0, 3.0]];

#[test]
fn poses_meshes_and_shapes_come_back() {
    let surface = SurfaceMesh::grid([1.0, 2.0], [3, 2]).unwrap().with_colors(vec![[0.5; 4]; 6]).unwrap();
    let shapes = [
        Shape::sphere(0.3),
        Shape::cuboid([1.0, 2.0, 3.0]),
        Shape::capsule(0.1, 0.7),
        Ok(Shape::plane()),
        Shape::triangle_mesh(&CORNERS, &[[0, 1, 2], [1, 1, 2], [0, 3, 1]]),
    ];
    let pose = Pose::new([1e7, 0.1, -3.0], Quat::from_xyzw(0.6, 0.0, 0.0, 0.8));
    let all = (pose, surface, TetMesh::cuboid([1.0; 3], [2, 1, 1]).unwrap(), shapes.map(Result::unwrap));
    assert_eq!(from_str::<(_, _, _, _)>(&to_string(&all).unwrap()).ok(), Some(all));

    let hull: Shape = from_str(&to_string(&Shape::convex_hull(&CORNERS).unwrap()).unwrap()).unwrap();
    assert!((hull.mass_properties(1.0).unwrap().mass - 1.0).abs() < 1e-6);
}

#[test]
fn what_a_constructor_refuses_is_not_read() {
    assert!(from_str::<Shape>(r#"{"Sphere": {"radius": -1}}"#).unwrap_err().to_string().contains("radius"));
    let surface = from_str::<SurfaceMesh>(r#"{"positions": [[0, 0, 0]], "polygons": [[0, 0, 77]]}"#);
    assert!(surface.unwrap_err().to_string().contains("77"));
    let volume = from_str::<TetMesh>(r#"{"positions": [[0, 0, 0]], "tetrahedra": [[0, 0, 0, 77]]}"#);
    assert!(volume.unwrap_err().to_string().contains("77"));
}
