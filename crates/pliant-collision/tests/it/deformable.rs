//! Surfaces against each other and against shapes, checked by brute force and by plain geometry.

use std::collections::BTreeSet;
use std::sync::Arc;

use pliant_collision::deformable::{
    MovingShape, MovingSurface, ShapePair, Surface, SurfaceContact, SurfacePair, Window,
};
use pliant_filter::Feature;
use pliant_geometry::glam::{Quat, Vec3};
use pliant_geometry::{Isometry, Shape, SurfaceMesh, TetMesh, Triangle};
use pliant_simd::Simd;
use proptest::prelude::*;

const THICKNESS: f32 = 0.002;

/// A surface with its points at both ends of a substep.
struct Body {
    moving: MovingSurface,
    triangles: Vec<[u32; 3]>,
    now: Vec<Vec3>,
    next: Vec<Vec3>,
}

impl Body {
    fn new(points: &[[f32; 3]], triangles: &[[u32; 3]], solid: bool) -> Self {
        let elements: Vec<u32> = (100..).take(triangles.len()).collect();
        let surface = if solid { Surface::solid } else { Surface::sheet }(points, triangles, &elements);
        let mut moving = MovingSurface::new(Arc::new(surface));
        moving.configure(if solid { 0.0 } else { THICKNESS }, true);
        let now: Vec<Vec3> = points.iter().map(|&point| point.into()).collect();
        Self { moving, triangles: triangles.to_vec(), next: now.clone(), now }
    }

    /// A square metre from the origin along x and z.
    fn sheet(vertices: u32) -> Self {
        let grid = SurfaceMesh::grid([1.0; 2], [vertices; 2]).unwrap();
        Self::new(grid.positions(), grid.triangles(), false)
    }

    /// A cube of this side around the origin.
    fn cube(side: f32) -> Self {
        let corners =
            [0, 1, 2, 3, 4, 5, 6, 7].map(|corner| [1, 2, 4].map(|bit| side * (f32::from(corner & bit != 0) - 0.5)));
        let shape = Shape::convex_hull(&corners).unwrap();
        let pliant_geometry::ShapeKind::ConvexHull(hull) = shape.kind() else { unreachable!() };
        Self::new(&corners, &hull.triangles().collect::<Vec<_>>(), true)
    }

    fn placed(mut self, place: impl Fn(Vec3) -> Vec3) -> Self {
        self.now = self.now.iter().map(|&point| place(point)).collect();
        self.travelling(Vec3::ZERO)
    }

    fn travelling(mut self, travel: Vec3) -> Self {
        self.next = self.now.iter().map(|&point| point + travel).collect();
        self.moving.begin_frame();
        self.follow(Simd::detect(), Window::of(0, 1));
        self
    }

    fn follow(&mut self, simd: Simd, window: Window) {
        for (rows, points) in self.moving.points_mut().into_iter().zip([&self.now, &self.next]) {
            rows.iter_mut().zip(points).for_each(|(row, point)| *row = point.extend(0.0).into());
        }
        self.moving.follow(simd, window);
    }

    fn against(&self, other: &Self) -> Vec<SurfaceContact> {
        let (mut pair, mut contacts) = (SurfacePair::default(), Vec::new());
        pair.update(Simd::detect(), [&self.moving, &other.moving], None);
        pair.contacts(Simd::detect(), [&self.moving, &other.moving], &mut contacts);
        contacts
    }

    fn against_shape(&self, shape: &Shape, from: Vec3, to: Vec3) -> Vec<SurfaceContact> {
        let [now, next] = [from, to].map(|position| Isometry::new(position, Quat::IDENTITY));
        let (mut pair, mut contacts) = (ShapePair::default(), Vec::new());
        pair.vertex_contacts(&self.moving, MovingShape { shape, now, next }, None, &mut contacts);
        pair.face_contacts(&self.moving, MovingShape { shape, now, next }, None, &mut contacts);
        contacts
    }
}

/// The contacts that would push.
fn pushing(mut contacts: Vec<SurfaceContact>) -> Vec<SurfaceContact> {
    contacts.retain(|contact| contact.next_gap < -1e-6);
    contacts
}

#[track_caller]
fn all_push_along(contacts: &[SurfaceContact], normal: Vec3) {
    assert!(!contacts.is_empty());
    assert!(contacts.iter().all(|contact| contact.normal.distance(normal) < 1e-3), "{contacts:#?}");
}

#[test]
fn a_sheet_thicker_than_its_edges_does_not_touch_itself() {
    let mut sheet = Body::sheet(20);
    sheet.moving.configure(0.2, true);
    let rolled = sheet.placed(|point| Vec3::new((4.0 * point.x).sin() / 4.0, (4.0 * point.x).cos() / 4.0, point.z));
    assert_eq!(pushing(rolled.against(&rolled)), []);
}

#[test]
fn a_folded_sheet_touches_itself() {
    let folded =
        Body::sheet(21).placed(|point| Vec3::new((point.x - 0.5).abs(), 0.001 * f32::from(point.x > 0.5), point.z));
    let contacts = pushing(folded.against(&folded));
    let is_upper = |point: u32| folded.now[point as usize].y > 0.0;
    assert!(contacts.len() >= 2 * 8 * 21);
    for contact in contacts.iter().filter(|contact| contact.point.x > 0.11) {
        assert!((contact.gap + 0.001).abs() < 0.001);
        assert_eq!(contact.normal.y > 0.0, is_upper(contact.a.points[0]));
    }
}

#[test]
fn sliding_sheets_find_no_bumps() {
    let lower = Body::sheet(12).placed(|point| 3.0 * point - Vec3::new(1.0, 0.0, 1.0));
    let upper = Body::sheet(9).placed(|point| point + Vec3::Y * THICKNESS).travelling(Vec3::new(0.21, -1e-5, 0.13));
    all_push_along(&pushing(upper.against(&lower)), Vec3::Y);
}

#[test]
fn crossed_ribbons_meet_by_their_edges() {
    let along_x = Body::sheet(2).placed(|point| Vec3::new(point.x - 0.5, 0.0, 0.01 * point.z));
    let along_z =
        Body::sheet(2).placed(|point| Vec3::new(0.01 * point.x, 1.0, point.z - 0.5)).travelling(Vec3::NEG_Y * 3.0);
    let contacts = along_z.against(&along_x);
    all_push_along(&contacts, Vec3::Y);
    assert!(contacts.iter().all(|contact| (contact.next_gap + 2.0 + THICKNESS).abs() < 1e-4));

    let (mut pair, mut crossings) = (SurfacePair::default(), 0);
    pair.update(Simd::detect(), [&along_z.moving, &along_x.moving], None);
    pair.crossings(Simd::detect(), [&along_z.moving, &along_x.moving], |_| crossings += 1);
    assert_eq!(crossings, 3 * 3, "each ribbon has two long sides and a diagonal");
}

#[test]
fn every_shape_meets_a_face_between_its_vertices() {
    let sheet = Body::sheet(2).travelling(Vec3::ZERO);
    let spike = [[0.0, -0.02, 0.0], [0.01, 0.02, 0.0], [-0.01, 0.02, 0.01], [-0.01, 0.02, -0.01]];
    let shapes = [
        Shape::sphere(0.02),
        Shape::capsule(0.01, 0.02),
        Shape::cuboid([0.04; 3]),
        Shape::convex_hull(&spike),
        Shape::triangle_mesh(&spike, &[[0, 1, 2], [0, 2, 3], [0, 3, 1]]),
    ];
    for shape in shapes.map(Result::unwrap) {
        let contacts = sheet.against_shape(&shape, Vec3::new(0.7, 1.0, 0.2), Vec3::new(0.7, -1.0, 0.2));
        all_push_along(&contacts, Vec3::NEG_Y);
        let least = contacts.iter().map(|contact| contact.gap).fold(f32::MAX, f32::min);
        assert!((least - (0.98 - THICKNESS / 2.0)).abs() < 1e-5, "{}: {least}", shape.name());
        assert!(contacts.iter().all(|contact| contact.a.element == 101));
    }
}

#[test]
fn a_corner_near_a_ridge_is_pushed_up_and_not_out() {
    let table = Body::cube(1.0).travelling(Vec3::ZERO);
    let sunk = Body::cube(0.4).placed(|point| point + Vec3::new(0.29, 0.7 - 0.001, 0.0));
    let contacts = pushing(sunk.against(&table));
    all_push_along(&contacts, Vec3::Y);
    assert!(contacts.iter().all(|contact| (contact.gap + 0.001).abs() < 1e-5));
}

#[test]
fn a_solid_comes_back_through_a_thin_mesh() {
    let level = Shape::triangle_mesh(&[[-9.0, 0.0, -9.0], [9.0, 0.0, -9.0], [0.0, 0.0, 9.0]], &[[0, 1, 2]]).unwrap();
    let sunk = Body::cube(0.4).placed(|point| point + Vec3::Y * 0.19);
    let contacts = sunk.against_shape(&level, Vec3::ZERO, Vec3::ZERO);
    all_push_along(&contacts, Vec3::Y);
    assert_eq!(contacts.len(), 4);
}

#[test]
fn exempt_features_make_no_contact() {
    let (lower, upper) =
        (Body::sheet(5).travelling(Vec3::ZERO), Body::sheet(4).placed(|point| point + Vec3::Y * 0.001));
    let edges_alone = |a: Feature, _: Feature| !matches!(a, Feature::Edge(_));
    let (mut pair, mut contacts) = (SurfacePair::default(), Vec::new());
    pair.update(Simd::detect(), [&upper.moving, &lower.moving], Some(&edges_alone));
    pair.contacts(Simd::detect(), [&upper.moving, &lower.moving], &mut contacts);
    let mut edges = upper.against(&lower);
    edges.retain(|contact| contact.a.points[0] != contact.a.points[1] && contact.b.points[0] != contact.b.points[1]);
    assert!(!edges.is_empty());
    assert_eq!(contacts, edges);
}

/// Whether a vertex of `a` starts on one side of a face of `b`, and ends within the thickness of it.
fn ends_near(a: &Body, vertex: usize, b: &Body, face: [u32; 3]) -> bool {
    let distance = |point: Vec3, corners: &[Vec3]| {
        Triangle(face.map(|corner| corners[corner as usize])).closest_point(point).0.distance(point)
    };
    distance(a.next[vertex], &b.next) < 0.99 * THICKNESS && distance(a.now[vertex], &b.now) > 0.01 * THICKNESS
}

proptest! {
    #![proptest_config(crate::seeded(24))]

    #[test]
    fn a_brief_search_of_solids_finds_what_a_lasting_one_does(
        turn in prop::array::uniform3(-1.0..1.0f32),
        shift in prop::array::uniform2(-0.4..0.4f32),
    ) {
        let mesh = TetMesh::cuboid([1.0; 3], [4; 3]).unwrap();
        let (turn, solid) = (Quat::from_scaled_axis(Vec3::from(turn) * Vec3::from(turn).abs()), || Body::new(mesh.positions(), &mesh.boundary().triangles, true));
        let lowest = mesh.positions().iter().map(|&point| (turn * Vec3::from(point)).y).fold(0.0, f32::min);
        let place = |point: Vec3| turn * point + Vec3::new(shift[0], 0.49 - lowest, shift[1]);
        let mut bodies = [solid().placed(place).travelling(Vec3::new(0.01, -0.03, 0.0)), solid().placed(|point| point)];
        let keys = |[a, b]: &[Body; 2]| pushing(a.against(b)).iter().map(|contact| contact.key).collect::<BTreeSet<_>>();
        let lasting = keys(&bodies);
        bodies.iter_mut().for_each(|body| body.follow(Simd::detect(), Window::of(0, 1).brief()));
        prop_assert_eq!(keys(&bodies), lasting);
    }

    /// Points change course at random, so some keep their paths and some do not.
    #[test]
    fn kept_candidates_miss_nothing_at_any_lane_width(
        kicks in prop::collection::vec((0..2usize, 0..64usize, prop::array::uniform3(-0.02..0.02f32)), 120),
    ) {
        let mut results = Vec::new();
        for simd in Simd::available() {
            let wavy = |point: Vec3| point + Vec3::new(0.03, 0.01 * (9.0 * point.x + 5.0 * point.z + 0.3).sin(), 0.02);
            let mut bodies = [Body::sheet(8).placed(wavy), Body::sheet(9)];
            bodies.iter_mut().for_each(|body| body.moving.begin_frame());
            let mut strides = [vec![Vec3::new(0.02, 0.0, 0.01); 64], vec![Vec3::ZERO; 81]];
            let (mut pair, mut all) = (SurfacePair::default(), Vec::new());
            for (substep, kicks) in kicks.chunks(10).enumerate() {
                kicks.iter().for_each(|&(body, point, kick)| strides[body][point] += Vec3::from(kick) * Vec3::new(1.0, 0.1, 1.0));
                for (body, strides) in bodies.iter_mut().zip(&strides) {
                    body.now = body.next.clone();
                    body.next.iter_mut().zip(strides).for_each(|(point, stride)| *point += *stride);
                    body.follow(simd, Window::of(substep as u32, 12));
                }
                let ([a, b], mut contacts) = (&bodies, Vec::new());
                pair.update(simd, [&a.moving, &b.moving], None);
                pair.contacts(simd, [&a.moving, &b.moving], &mut contacts);
                for (vertex, &face) in (0..64).flat_map(|vertex| b.triangles.iter().map(move |face| (vertex, face))) {
                    let found = contacts.iter().any(|contact| contact.a.points == [vertex as u32; 3] && contact.b.points == face);
                    prop_assert!(found || !ends_near(a, vertex, b, face), "vertex {vertex} in substep {substep}");
                }
                all.extend(contacts);
            }
            prop_assert!(all.len() > 50);
            results.push(all);
        }
        prop_assert!(results.windows(2).all(|pair| pair[0] == pair[1]));
    }
}
