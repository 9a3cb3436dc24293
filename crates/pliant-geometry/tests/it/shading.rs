use pliant_geometry::glam::{Mat3, Quat, Vec3};
use pliant_geometry::{Attribute, Shading, ShadingInput, SurfaceMesh, VertexBuffer, VertexLayout, Weld};

const FULL: VertexLayout = VertexLayout::new(40).position(0).normal(12).tangent(24);

fn rows(weld: &Weld) -> Vec<[f32; 4]> {
    weld.positions().iter().map(|&[x, y, z]| [x, y, z, f32::NAN]).collect()
}

/// Each vertex's normal, tangent and handedness at rest.
fn shade(mesh: &SurfaceMesh) -> Vec<(Vec3, Vec3, f32)> {
    let weld = Weld::new(mesh);
    let shading = Shading::new(mesh, &weld).unwrap();
    let (mut floats, mut scratch) = (vec![0.0; 10 * shading.vertex_count()], vec![[9.0; 3]; shading.scratch_len()]);
    shading.write(ShadingInput::new(&rows(&weld)), VertexBuffer::new(&mut floats, FULL), &mut scratch).unwrap();
    floats.chunks(10).map(|v| (Vec3::from_slice(&v[3..]), Vec3::from_slice(&v[6..]), v[9])).collect()
}

/// Two faces with their own vertices, which meet along z at the origin and slope down to either side.
fn roof(degrees: f32) -> SurfaceMesh {
    let (drop, reach) = degrees.to_radians().sin_cos();
    let right = [[0.0, 0.0, 0.0], [0.0, 0.0, 1.0], [reach, -drop, 0.0]];
    let right = SurfaceMesh::from_triangles(right, [[0, 1, 2]]).unwrap();
    SurfaceMesh::merge(&[right.clone(), right.scaled([-1.0, 1.0, 1.0]).unwrap()]).unwrap()
}

#[track_caller]
fn assert_near(found: Vec3, expected: Vec3) {
    assert!(found.abs_diff_eq(expected.normalize(), 1e-5), "{found} is not along {expected}");
}

#[test]
fn tangents_follow_u_and_handedness_follows_v() {
    let grid = SurfaceMesh::grid([2.0, 3.0], [3, 3]).unwrap();
    for (scale, u) in [([1.0; 3], Vec3::X), ([-1.0, 1.0, 1.0], Vec3::NEG_X)] {
        for (normal, tangent, sign) in shade(&grid.scaled(scale).unwrap()) {
            assert_near(normal, Vec3::Y);
            assert_near(tangent, u);
            assert_near(normal.cross(tangent) * sign, Vec3::Z);
        }
    }
}

#[test]
fn without_normals_a_gentle_seam_is_smooth_and_a_sharp_one_hard() {
    let (gentle, sharp) = (shade(&roof(20.0)), shade(&roof(45.0)));
    assert_near(gentle[0].0, Vec3::Y);
    assert_eq!(gentle[0].0, gentle[3].0);
    assert_near(sharp[0].0, Vec3::new(1.0, 1.0, 0.0));
    assert_near(sharp[3].0, Vec3::new(-1.0, 1.0, 0.0));
    assert!(sharp.iter().all(|(normal, tangent, _)| normal.dot(*tangent).abs() < 1e-6 && tangent.is_normalized()));
}

#[test]
fn the_authors_normals_overrule_the_angle() {
    let smooth = roof(60.0).with_normals(Attribute::PerVertex(vec![[0.0, 1.0, 0.0]; 6])).unwrap();
    assert_near(shade(&smooth)[3].0, Vec3::Y);
    let (sin, cos) = 10f32.to_radians().sin_cos();
    let hard = roof(10.0).with_normals(Attribute::PerCorner([[[sin, cos, 0.0]; 3], [[-sin, cos, 0.0]; 3]].concat()));
    assert_near(shade(&hard.unwrap())[3].0, Vec3::new(-sin, cos, 0.0));
}

#[test]
fn a_double_sided_sheet_has_two_sides() {
    let front = SurfaceMesh::grid([1.0, 1.0], [3, 3]).unwrap();
    let reversed: Vec<Vec<u32>> = front.polygons().map(|quad| quad.iter().rev().copied().collect()).collect();
    let wound_back = SurfaceMesh::from_polygons(front.positions(), &reversed).unwrap();
    let lit_back = front.clone().with_normals(Attribute::PerVertex(vec![[0.0, -1.0, 0.0]; 9])).unwrap();
    for back in [wound_back, lit_back] {
        let normals: Vec<_> = shade(&SurfaceMesh::merge(&[front.clone(), back]).unwrap()).iter().map(|v| v.0).collect();
        assert_eq!(normals, [[Vec3::Y; 9], [Vec3::NEG_Y; 9]].concat());
    }
    // Where both faces use the same vertices, the first one wins.
    let shared = SurfaceMesh::from_polygons(front.positions(), front.polygons().chain(reversed.iter().map(|q| &q[..])));
    assert!(shade(&shared.unwrap()).iter().all(|vertex| vertex.0 == Vec3::Y));
}

#[test]
fn splitting_gives_each_side_of_a_hard_edge_its_own_vertices() {
    let weld = Weld::new(&roof(45.0));
    let normals = Attribute::PerCorner([[[1.0, 1.0, 0.0]; 3], [[-1.0, 1.0, 0.0]; 3]].concat());
    let shared =
        SurfaceMesh::from_triangles(weld.positions(), weld.triangles()).unwrap().with_normals(normals).unwrap();
    assert_near(shade(&shared)[0].0, Vec3::Y);
    let split = shared.split_at_seams().unwrap();
    assert_eq!(split.triangles(), [[0, 1, 2], [4, 3, 5]]);
    assert_near(shade(&split)[0].0, Vec3::new(1.0, 1.0, 0.0));
    assert_near(shade(&split)[4].0, Vec3::new(-1.0, 1.0, 0.0));
}

#[test]
fn bytes_are_written_in_the_callers_frame_and_only_where_asked() {
    let stray = [[0.0, 0.0, 0.0], [0.0, 0.0, 1.0], [1.0, 0.0, 0.0], [50.0, 0.0, 0.0]];
    let mesh = SurfaceMesh::from_triangles(stray, [[0, 1, 2]]).unwrap();
    let (weld, turn) = (Weld::new(&mesh), Quat::from_mat3(&Mat3::from_cols(Vec3::Y, Vec3::Z, Vec3::X)));
    let (shading, rows) = (Shading::new(&mesh, &weld).unwrap(), rows(&weld));
    let (mut bytes, layout) = ([0xaa; 4 * 27], VertexLayout::new(27).normal(1).position(14));
    let input = ShadingInput::new(&rows).rotation(turn).offset([10.0, 0.0, 0.0]);
    let bounds = shading.write(input, VertexBuffer::new(&mut bytes, layout), &mut [[0.0; 3]; 16]).unwrap();

    let read = |at: usize| Vec3::from([0, 4, 8].map(|k| f32::from_ne_bytes(bytes[at + k..][..4].try_into().unwrap())));
    assert_eq!((read(2 * 27 + 1), read(2 * 27 + 14)), (Vec3::Z, Vec3::new(10.0, 1.0, 0.0)));
    assert!(bytes.chunks(27).all(|vertex| [vertex[0], vertex[13], vertex[26]] == [0xaa; 3]));
    assert_eq!((bounds.min, bounds.max), (Vec3::new(10.0, 0.0, 0.0), Vec3::new(11.0, 1.0, 0.0)));
}

#[test]
fn a_bad_layout_is_refused_before_anything_is_written() {
    let mesh = SurfaceMesh::grid([1.0, 1.0], [2, 2]).unwrap();
    let weld = Weld::new(&mesh);
    let (shading, rows) = (Shading::new(&mesh, &weld).unwrap(), rows(&weld));
    for (layout, particles, scratch, words) in [
        (VertexLayout::new(8).position(0), 4, 99, "stride"),
        (VertexLayout::new(24).position(0).normal(8), 4, 99, "overlap"),
        (VertexLayout::new(18).position(0), 4, 99, "multiples of 4"),
        (VertexLayout::new(usize::MAX - 3).position(0), 4, 99, "vertex buffer"),
        (FULL, 3, 99, "particles"),
        (FULL, 4, 1, "scratch"),
    ] {
        let mut floats = [7.0; 40];
        let (input, buffer) = (ShadingInput::new(&rows[..particles]), VertexBuffer::new(&mut floats, layout));
        let message = shading.write(input, buffer, &mut vec![[0.0; 3]; scratch]).unwrap_err().to_string();
        assert!(message.contains(words) && floats == [7.0; 40], "{message}");
    }
}
