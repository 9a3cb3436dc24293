//! Filtered elements pass through, and all others still collide.

use std::collections::BTreeSet;

use pliant::{
    ActorId, Cloth, ClothId, CookOptions, ElementFilter, ElementGroups, Fabric, Reason, RigidBody, Shape, SoftBody,
    SurfaceMesh, World,
};

use super::{sheet, two_meshes, vacuum};
use crate::support::{Outcome, assert_near, ball, run};

/// Loose level triangles of this size, one at each place along x.
fn triangles(places: impl IntoIterator<Item = (f32, f32, f32)>, pins: u32) -> Cloth {
    let corners = |(x, y, size): (f32, f32, f32)| [[x - size, y, -size], [x, y, size], [x + size, y, -size]];
    let points: Vec<_> = places.into_iter().flat_map(corners).collect();
    let faces: Vec<_> = (0..points.len() as u32 / 3).map(|k| [3 * k, 3 * k + 1, 3 * k + 2]).collect();
    let mesh = SurfaceMesh::from_triangles(points, faces).unwrap();
    Cloth::new(&Fabric::cook(&mesh, &CookOptions::new().pin(0..pins)).unwrap())
}

fn scraps(count: u32) -> Cloth {
    triangles((0..count).map(|k| (k as f32, 0.02, 0.05)), 0)
}

fn fallen(world: &World, cloth: ClothId) -> BTreeSet<u32> {
    (0..)
        .zip(world.deformable(cloth).unwrap().positions())
        .filter(|(_, at)| at.y < -0.1)
        .map(|(vertex, _)| vertex / 3)
        .collect()
}

#[test]
fn groups_pair_up_whichever_actor_is_older_or_named_first() -> Outcome {
    for (scraps_are_older, scraps_come_first) in [(true, true), (true, false), (false, true), (false, false)] {
        let mut world = vacuum();
        // Scrap k falls on plate 3 - k.
        let mut both = [scraps(4), triangles((0..4).map(|k| (3.0 - k as f32, 0.0, 0.4)), 12)];
        both.rotate_left(usize::from(!scraps_are_older));
        let mut ids = both.map(|cloth| world.add(cloth).unwrap());
        ids.rotate_left(usize::from(!scraps_are_older));
        let a = (ids[0], ElementGroups::new([2, 1, 1], [0, 1, 2, 3]));
        let b = (ids[1], ElementGroups::new([2, 1, 0], [3, 1, 2]));
        world.add(if scraps_come_first { ElementFilter::new(a, b) } else { ElementFilter::new(b, a) })?;
        run(&mut world, 20);
        assert_eq!(fallen(&world, ids[0]), [0, 3].into());
    }
    Ok(())
}

#[test]
fn filters_add_up_and_cover_one_body_of_any_kind() -> Outcome {
    let size = [100.0, 0.02, 2.0];
    let corners = [0, 1, 2, 3, 4, 5, 6, 7].map(|k| [0, 1, 2].map(|axis| size[axis] * ((k >> axis & 1) as f32 - 0.5)));
    for shape in [Shape::cuboid(size)?, Shape::convex_hull(&corners)?] {
        let mut world = vacuum();
        let slab = world.add(RigidBody::fixed(shape).position([0.0, -0.01, 0.0]))?;
        world.add(RigidBody::fixed(Shape::plane()).position([0.0, -0.2, 0.0]))?;
        let cloth = world.add(scraps(12))?;
        let filter = |elements: [u32; 2]| {
            ElementFilter::new((slab, ElementGroups::all()), (cloth, ElementGroups::single(elements)))
        };
        let (first, _) = (world.add(filter([0, 5]))?, world.add(filter([5, 11]))?);
        world.remove(first)?;
        run(&mut world, 30);
        assert_eq!(fallen(&world, cloth), [5, 11].into());
        assert_near(world.deformable(cloth)?.bounds().min.y, -0.2, 0.02);
    }
    Ok(())
}

#[test]
fn a_new_filter_wakes_what_rests_and_its_removal_restores_collision() -> Outcome {
    let mut world = vacuum();
    world.set_allows_sleep(true);
    let (floor, cloth) = (world.add(RigidBody::fixed(Shape::plane()))?, world.add(scraps(2))?);
    run(&mut world, 60);
    assert!(world.is_sleeping(cloth)?);

    let filter = world.add(ElementFilter::everything(cloth, floor))?;
    let answer = world.explain(floor, cloth)?;
    assert_eq!((answer.collides, answer.reason, answer.element_filters), (false, Reason::ElementFilter, vec![filter]));
    run(&mut world, 12);
    assert_eq!(fallen(&world, cloth), [0, 1].into());

    world.remove(filter)?;
    assert!(world.explain(floor, cloth)?.collides);
    run(&mut world, 30);
    assert_eq!(fallen(&world, cloth), [].into());
    Ok(())
}

#[test]
fn a_filter_within_one_cloth_is_symmetric() -> Outcome {
    for (first, second) in [(0, 2), (2, 0)] {
        let mut world = vacuum();
        let places = [(0.0, 0.0, 0.4), (1.0, 0.0, 0.4), (0.0, 0.02, 0.05), (1.0, 0.02, 0.05)];
        let cloth = world.add(triangles(places, 6).self_collision(true))?;
        world.add(ElementFilter::new(
            (cloth, ElementGroups::single([first])),
            (cloth, ElementGroups::single([second])),
        ))?;
        run(&mut world, 20);
        assert_eq!(fallen(&world, cloth), [2].into());
    }
    Ok(())
}

#[test]
fn a_volumes_filter_goes_by_its_collision_mesh() -> Outcome {
    let (mut world, mesh) = (vacuum(), two_meshes());
    let bar = world.add(SoftBody::new(&mesh).pin_where(|_| true))?;
    let fine = mesh.collision_mesh();
    // A shaft through one end, narrower than a simulated tetrahedron.
    let in_shaft = |corners: &[u32; 4]| corners.iter().all(|&vertex| fine.positions()[vertex as usize][0] > 0.09);
    let shaft: Vec<u32> =
        (0..).zip(fine.tetrahedra()).filter(|(_, corners)| in_shaft(corners)).map(|(k, _)| k).collect();
    assert!(shaft.iter().any(|&element| element >= 10));
    let balls = [0.15, 0.025].map(|x| world.add(ball(0.015, [x, 0.13, 0.03])).unwrap());
    for ball in balls {
        world.add(ElementFilter::new((bar, ElementGroups::single(shaft.clone())), (ball, ElementGroups::all())))?;
    }
    run(&mut world, 25);
    assert!(world.body(balls[0])?.position().y < -0.5);
    assert_near(world.body(balls[1])?.position().y, 0.115, 0.05);
    Ok(())
}

#[test]
fn a_huge_group_against_another_takes_the_memory_of_its_lists() -> Outcome {
    let (mut world, fabric) = (vacuum(), sheet(8));
    let [a, b] = [(); 2].map(|()| ActorId::from(world.add(Cloth::new(&fabric)).unwrap()));
    let many = |first: u32| ElementGroups::single((0..100_000).map(|k| first + k % 40));
    world.add(ElementFilter::new((a, many(0)), (b, many(50))))?;
    assert!(world.are_elements_filtered((b, 89), (a, 39))? && !world.are_elements_filtered((a, 89), (b, 39))?);
    Ok(())
}
