use pliant_geometry::glam::Vec3;
use pliant_geometry::{Bone, JointMatrix, Riders, Skin, SurfaceMesh, Weights, math, vertex_normals};

fn bones(count: u32) -> Vec<Bone> {
    (0..count).map(|bone| Bone::new("", bone.checked_sub(1), JointMatrix::IDENTITY)).collect()
}

#[test]
fn weights_add_up_and_keep_the_heaviest() {
    let weights = Weights::new([(3, 1.0), (5, 4.0), (3, 3.0), (7, f32::NAN), (9, -1.0), (1, 8.0)]);
    assert_eq!(weights.iter().collect::<Vec<_>>(), [(1, 0.5), (3, 0.25), (5, 0.25)]);
    let many = Weights::new((0..20).map(|bone| (bone, bone as f32)));
    assert!(many.iter().map(|(bone, _)| bone).eq((12..20).rev()));
}

#[test]
fn a_point_takes_the_weights_of_the_nearest_surface() {
    let mesh = SurfaceMesh::grid([1.0; 2], [2, 2]).unwrap();
    let skin = Skin::new(mesh.clone(), [0, 1, 0, 1].map(Weights::bone).into(), bones(2)).unwrap();
    assert_eq!(skin.weights_near([0.25, 3.0, 0.5]), Weights::new([(0, 0.75), (1, 0.25)]));
    assert_eq!(skin.weights_near([7.0, 0.0, 0.5]), Weights::bone(1));
    assert!(Skin::new(mesh, vec![Weights::bone(2); 4], bones(2)).is_err());
}

#[test]
fn a_limb_gets_a_capsule_that_tapers_as_it_does() {
    let limb = SurfaceMesh::tube(&[[0.1, 1.0], [0.05, 0.0]], [32, 2]).unwrap();
    let skin = Skin::new(limb, vec![Weights::bone(0); 64], bones(1)).unwrap();
    let [capsule] = skin.fit_capsules()[..] else { panic!("one limb, one capsule") };
    assert!(capsule.ends[0].distance(capsule.ends[1]) > 0.85);
    for (end, radius) in capsule.ends.into_iter().zip(capsule.radii) {
        assert!(end.with_y(0.0).length() < 0.005 && (radius - 0.05 - 0.05 * end.y).abs() < 0.012, "{capsule:?}");
    }
}

#[test]
fn riders_move_rigidly_with_their_surface() {
    let tube = SurfaceMesh::tube(&[[1.0, 1.0], [1.5, 0.0]], [8, 3]).unwrap();
    let points = [[0.3, 0.5, 1.4], [0.0, 1.2, -0.8], [1.0, 0.1, 0.1]];
    let riders = Riders::new(tube.positions(), tube.triangles(), &points).unwrap();
    let moved = |point: [f32; 3]| math::rotate(math::from_angles([1.0, 2.0, 0.5]), point.into()) + Vec3::X;
    let (position, mut normals) = (|vertex: u32| moved(tube.positions()[vertex as usize]), [Vec3::ZERO; 24]);
    vertex_normals(tube.triangles(), position, &mut normals);
    assert!(
        riders.positions(position, &normals).zip(points).all(|(found, point)| found.abs_diff_eq(moved(point), 1e-5))
    );
}
