use pliant_attachment::{
    ActorInfo, AttachmentError as Error, ElementPoint, Geometry, Pose, Side, Target, Tetrahedra, auto_attach,
};
use pliant_filter::ElementGroups;
use pliant_geometry::glam::{Quat, Vec3};
use proptest::prelude::*;

/// The unit cube; bits 0, 1 and 2 of a vertex's number are its x, y and z.
const CUBE_POSITIONS: [[f32; 3]; 8] =
    [[0., 0., 0.], [1., 0., 0.], [0., 1., 0.], [1., 1., 0.], [0., 0., 1.], [1., 0., 1.], [0., 1., 1.], [1., 1., 1.]];
/// Four corners and a core, wound both ways, and a flat one that nothing must be held to.
const CUBE_CORNERS: [[u32; 4]; 6] =
    [[0, 1, 2, 4], [3, 1, 2, 7], [5, 1, 4, 7], [6, 2, 4, 7], [1, 2, 4, 7], [0, 1, 2, 3]];
const CUBE: Tetrahedra = Tetrahedra { positions: &CUBE_POSITIONS, corners: &CUBE_CORNERS };

fn cube_at(x: f64) -> Geometry<'static> {
    Geometry::volume(Pose::from_translation([x, 0.0, 0.0]), CUBE, None)
}

fn distance_to_cube(point: Vec3) -> f32 {
    point.distance(point.clamp(Vec3::ZERO, Vec3::ONE))
}

fn position<const N: usize>(point: &ElementPoint<N>, elements: &[[u32; N]]) -> Vec3 {
    let corners = elements[point.element as usize].map(|corner| Vec3::from(CUBE_POSITIONS[corner as usize]));
    corners.into_iter().zip(point.weights).map(|(corner, weight)| corner * weight).sum()
}

#[test]
fn a_rigid_body_holds_vertices_in_its_own_frame_from_either_side() {
    // A wall that fills x < 10,000.1: its local -y is the world's -x.
    let pose = Pose::new([10_000.1, 0.0, 0.0], Quat::from_rotation_z(-std::f32::consts::FRAC_PI_2));
    let wall = Geometry::rigid(pose, &|point| point.y);
    let found = auto_attach((0, cube_at(1e4)), (1, wall), 0.0).unwrap();
    assert_eq!(found.attachment.target(Side::A), &Target::Vertices(vec![0, 2, 4, 6]));
    let Target::Rigid { points, .. } = found.attachment.target(Side::B) else { panic!("{found:?}") };
    assert!(Vec3::from(points[3]).abs_diff_eq(Vec3::new(-1.0, -0.1, 1.0), 1e-6), "{points:?}");
    assert_eq!(found.filter.side(Side::B), &ElementGroups::all());

    let backwards = auto_attach((1, wall), (0, cube_at(1e4)), 0.0).unwrap();
    assert_eq!((backwards.attachment.swapped(), backwards.filter.swapped()), (found.attachment, found.filter));
}

#[test]
fn faces_that_touch_are_glued_at_no_distance() {
    let found = auto_attach((0, cube_at(0.1)), (1, cube_at(1.1)), 0.0).unwrap();
    assert_eq!(found.attachment.target(Side::A), &Target::Vertices(vec![1, 3, 5, 7]));
}

#[test]
fn cloth_holds_a_vertex_to_its_nearest_point() {
    let triangles = [[0, 0, 1], [0, 1, 2]];
    let cloth = Geometry::surface(Pose::from_translation([-0.25, -0.5, -0.05]), &CUBE_POSITIONS, &triangles);
    let found = auto_attach((0, cube_at(0.0)), (1, cloth), 0.06).unwrap();
    assert_eq!(found.attachment.target(Side::A), &Target::Vertices(vec![0]));
    assert_eq!(found.attachment.target(Side::B), &Target::Triangles(vec![(1, [0.25, 0.25, 0.5]).into()]));
    assert_eq!(found.filter.side(Side::A), &ElementGroups::from_groups([[0, 5]]));
}

#[test]
fn points_index_the_simulation_mesh_and_the_filter_the_collision_mesh() {
    let cage = [[-1.0, -1.0, -1.0], [9.0, -1.0, -1.0], [-1.0, 9.0, -1.0], [1.0, 1.0, 1.0]];
    let body = Geometry::volume(Pose::IDENTITY, Tetrahedra { positions: &cage, corners: &[[0, 1, 2, 3]] }, Some(CUBE));
    let attach = |signed_distance: &dyn Fn(Vec3) -> f32| {
        let found = auto_attach((0, body), (1, Geometry::rigid(Pose::IDENTITY, signed_distance)), 0.0).unwrap();
        (found.attachment.target(Side::A).clone(), found.filter)
    };
    let (vertices, filter) = attach(&|point| point.element_sum() - 0.5);
    assert_eq!((vertices, filter.side(Side::A).indices()), (Target::Vertices(vec![0]), &[0, 5][..]));
    let (vertices, filter) = attach(&|point| 8.0 - point.x);
    assert_eq!((vertices, filter.group_count()), (Target::Vertices(vec![1]), 0));
}

#[test]
fn bad_requests_are_refused() {
    let (cube, rock) = (cube_at(0.0), Geometry::rigid(Pose::IDENTITY, &|_| -1.0));
    let refusal = |a, b, distance| auto_attach((0, a), (1, b), distance).unwrap_err();
    assert_eq!(refusal(rock, rock, 1.0), Error::NoDeformableSide);
    assert_eq!(refusal(cube, rock, -1.0), Error::Distance(-1.0));
    assert_eq!(refusal(cube, cube_at(2.0), 0.9), Error::NothingInReach { side: Side::A, distance: 0.9 });
    assert_eq!(refusal(cube, cube_at(f64::NAN), 0.9), Error::PoseNotRigid { side: Side::B });
    let empty = Geometry::surface(Pose::IDENTITY, &[], &[]);
    assert_eq!(refusal(cube, empty, 1.0), Error::NothingInReach { side: Side::A, distance: 1.0 });
    let torn = Geometry::surface(Pose::IDENTITY, &CUBE_POSITIONS, &[[0, 1, 2], [0, 1, 8]]);
    assert_eq!(refusal(cube, torn, 1.0), Error::BrokenElement { side: Side::B, element: 1 });
    assert_eq!(auto_attach((0, cube), (0, cube), 0.0), Err(Error::SameActor));
}

proptest! {
    #![proptest_config(crate::seeded(300))]

    #[test]
    fn a_volume_holds_exactly_the_vertices_in_reach_where_they_are(
        mut positions in prop::array::uniform12(prop::array::uniform3(-0.6f32..1.6)),
        distance in 0.0f32..0.4,
    ) {
        // Vertex 0 is always in reach, and vertex 11 is in no triangle.
        (positions[0], positions[11]) = ([0.5; 3], [0.5; 3]);
        let triangles: Vec<_> = (0..9).map(|first| [first, first + 1, first + 2]).collect();
        let cloth = Geometry::surface(Pose::IDENTITY, &positions, &triangles);
        let found = auto_attach((0, cloth), (1, cube_at(0.0)), distance).unwrap();

        let in_reach = |&vertex: &u32| distance_to_cube(positions[vertex as usize].into()) <= distance;
        let expected: Vec<u32> = (0..11).filter(in_reach).collect();
        prop_assert_eq!(found.attachment.target(Side::A), &Target::Vertices(expected.clone()));
        let Target::Tetrahedra(points) = found.attachment.target(Side::B) else { panic!("{found:?}") };
        for (point, vertex) in points.iter().zip(expected) {
            prop_assert!(position(point, &CUBE_CORNERS).abs_diff_eq(positions[vertex as usize].into(), 1e-5));
        }
        let holding = (0..9).filter(|&triangle| triangles[triangle as usize].iter().any(in_reach));
        prop_assert_eq!(found.filter.side(Side::A), &ElementGroups::from_groups([holding]));
        let actors = [ActorInfo::Surface { vertices: 12, triangles: 9 }, ActorInfo::Volume { vertices: 8, tetrahedra: 6 }];
        prop_assert_eq!(found.attachment.validate(|id: usize| Some(actors[id])), Ok(()));
    }
}

#[test]
fn a_vertex_at_exactly_the_distance_is_in_reach() {
    let found = auto_attach((0, cube_at(0.0)), (1, cube_at(1.25)), 0.25).unwrap();
    assert_eq!(found.attachment.target(Side::A), &Target::Vertices(vec![1, 3, 5, 7]));
}

#[test]
fn whether_a_tetrahedron_is_flat_does_not_depend_on_its_size() {
    for size in [1e-4, 1.0, 1e4] {
        for (height, is_solid) in [(1.0, true), (1e-9, false)] {
            let positions = [[0.0; 3], [size, 0.0, 0.0], [0.0, size, 0.0], [size, size, height * size]];
            let body =
                Geometry::volume(Pose::IDENTITY, Tetrahedra { positions: &positions, corners: &[[0, 1, 2, 3]] }, None);
            assert_eq!(auto_attach((0, cube_at(0.0)), (1, body), 0.0).is_ok(), is_solid, "{size}, {height}");
        }
    }
}
