//! The box tree against trying every item, and nearest points against sampling.

use pliant_geometry::glam::Vec3;
use pliant_geometry::{Aabb, Bvh, Segment, Triangle};
use proptest::prelude::*;

use crate::seeded;
use crate::space::point;

fn soup() -> impl Strategy<Value = Vec<Triangle>> {
    let triangle =
        (point(), prop::array::uniform3(point())).prop_map(|(at, arms)| Triangle(arms.map(|arm| at + arm * 0.4)));
    prop::collection::vec(triangle, 0..60)
}

fn boxes(soup: &[Triangle]) -> Vec<Aabb> {
    soup.iter().map(Triangle::bounds).collect()
}

#[test]
fn equal_and_wildly_spread_boxes_make_a_tree() {
    let spread = (0..120).map(|power| Aabb::around(Vec3::X * 2f32.powi(power), Vec3::ONE));
    let all: Vec<_> = spread.chain([Aabb::around(Vec3::ZERO, Vec3::ONE); 500]).collect();
    assert_eq!(Bvh::new(&all).matching(|_| true).count(), 620);
}

#[test]
fn a_ray_in_the_face_of_a_box_meets_it() {
    let bounds = Aabb::new([1.0, 0.0, 0.0], [2.0, 0.0, 1.0]);
    assert_eq!(bounds.ray_entry(Vec3::ZERO, Vec3::X.recip(), f32::INFINITY), Some(1.0));
    assert_eq!(bounds.ray_entry(-Vec3::Y, Vec3::X.recip(), f32::INFINITY), None);
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn a_refitted_tree_finds_what_a_scan_does(soup in soup(), from in point(), direction in point()) {
        let mut tree = Bvh::new(&boxes(&soup).into_iter().rev().collect::<Vec<_>>());
        tree.refit(|item| soup[item as usize].bounds());

        let (region, mut found) = (Aabb::around(from, direction.abs()), Vec::new());
        tree.overlapping(&region, |item| found.push(item as usize));
        found.sort_unstable();
        prop_assert_eq!(found, Vec::from_iter((0..soup.len()).filter(|&k| soup[k].bounds().overlaps(&region))));

        let hit = |item: u32, limit| soup[item as usize].cast_ray(from, direction, limit).map(|hit| hit.0);
        let first = (0..soup.len() as u32).filter_map(|item| hit(item, 9.0)).reduce(f32::min);
        prop_assert_eq!(tree.cast_ray(from, direction, 9.0, hit).map(|hit| hit.1), first);

        let gap = |item: u32| soup[item as usize].closest_point(from).0.distance_squared(from);
        let least = (0..soup.len() as u32).map(gap).reduce(f32::min);
        prop_assert_eq!(tree.nearest(from, 9.0, gap).map(|nearest| nearest.1), least);
    }

    #[test]
    fn two_trees_give_every_near_pair(left in soup(), right in soup()) {
        let (left, right, mut found) = (boxes(&left), boxes(&right), Vec::new());
        Bvh::new(&left).overlapping_pairs(&Bvh::new(&right), 0.1, |i, j| found.push((i as usize, j as usize)));
        found.sort_unstable();
        let all = (0..left.len()).flat_map(|i| (0..right.len()).map(move |j| (i, j)));
        prop_assert_eq!(found, Vec::from_iter(all.filter(|&(i, j)| left[i].expanded(0.1).overlaps(&right[j]))));
    }

    #[test]
    fn no_corner_lies_beyond_a_nearest_point(corners in prop::array::uniform3(point()), from in point(), snap: bool) {
        let corners = corners.map(|corner| if snap { corner.round() } else { corner });
        let (nearest, [u, v, w]) = Triangle(corners).closest_point(from);
        prop_assert!(nearest.abs_diff_eq(corners[0] * u + corners[1] * v + corners[2] * w, 1e-5) && u.min(v).min(w) >= 0.0);
        prop_assert!(corners.iter().all(|&corner| (corner - nearest).dot(from - nearest) <= 1e-5));
    }

    #[test]
    fn no_end_lies_beyond_the_nearest_points(ends in prop::array::uniform4(point()), snap: bool) {
        let [a, b, c, d] = ends.map(|end| if snap { end.round() } else { end });
        let (s, t) = Segment([a, b]).closest_parameters(&Segment([c, d]));
        let (p, q) = (a.lerp(b, s), c.lerp(d, t));
        prop_assert!([a - p, b - p, q - c, q - d].iter().all(|way| way.dot(q - p) <= 1e-5));
    }

    #[test]
    fn no_ray_slips_through_a_shared_edge(from in point(), t in 0.01f32..0.99) {
        let (a, b, from) = (Vec3::new(-0.7, 0.1, -0.3), Vec3::new(0.9, 0.2, 0.4), from + Vec3::Y * 3.0);
        let halves = [Triangle([a, b, Vec3::Z * 2.0]), Triangle([b, a, Vec3::Z * -2.0])];
        prop_assert!(halves.iter().any(|half| half.cast_ray(from, a.lerp(b, t) - from, 2.0).is_some()));
    }
}
