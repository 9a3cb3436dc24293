//! Rays, moving shapes and overlaps.

use pliant::glam::{DVec3, Vec3};
use pliant::{
    BodyId, BodyShape, Cloth, CookOptions, Error, Fabric, FilterData, Hit, PairFilter, PairFlags, Pose, Query,
    RigidBody, Shape, SoftBody, SoftMesh, SurfaceMesh, TetMesh, Verdict, World,
};

use crate::allocation::allocations;
use crate::support::*;

/// Balls of radius 0.5 at x = 2, 4, 6 and 8, in the groups 1, 2, 4 and 8. The first is a trigger.
fn row() -> (World, [BodyId; 4]) {
    let mut world = space();
    let balls = [0, 1, 2, 3].map(|k| {
        let filter = FilterData::new(1 << k, if k == 1 { 2 } else { u32::MAX });
        world.add(ball(0.5, [2.0 + 2.0 * k as f32, 0.0, 0.0]).filter(filter).trigger(k == 0)).unwrap()
    });
    (world, balls)
}

fn along_x(query: Query) -> Option<Hit> {
    query.cast_ray([0.0; 3], [3.0, 0.0, 0.0], f32::INFINITY).unwrap()
}

#[test]
fn a_ray_finds_the_nearest_surface() -> Outcome {
    let (world, balls) = row();
    let hit = world.query().cast_ray([0.0, 0.3, 0.0], Vec3::X, 10.0)?.unwrap();
    assert_eq!((hit.actor, hit.shape, hit.triangle, hit.element), (balls[1].into(), 0, None, None));
    assert_near(hit.distance, 3.6, 1e-6);
    assert_small(hit.point.distance(DVec3::new(3.6, 0.3, 0.0)), 1e-6);
    assert_small(hit.normal.distance(Vec3::new(-0.8, 0.6, 0.0)), 1e-6);
    assert_eq!(world.query().cast_ray([0.0, 0.3, 0.0], Vec3::X, 3.5)?, None);
    assert_eq!(world.query().cast_ray([4.0, 0.0, 0.0], Vec3::X, 0.0)?.map(|hit| hit.distance), Some(0.0));

    let all = world.query().cast_ray_all([10.0, 0.0, 0.0], -Vec3::X, 20.0)?;
    assert_eq!(Vec::from_iter(all.iter().map(|hit| hit.distance)), [1.5, 3.5, 5.5]);
    assert_eq!(allocations(|| assert!(along_x(world.query()).is_some())), 0);
    Ok(())
}

#[test]
fn queries_honour_filters() {
    let (mut world, balls) = row();
    let seen = |query: Query| along_x(query).and_then(|hit| balls.iter().position(|&ball| hit.actor == ball));
    assert_eq!(seen(world.query()), Some(1));
    assert_eq!(seen(world.query().triggers(true)), Some(0));
    assert_eq!(seen(world.query().triggers(true).filter(FilterData::DEFAULT)), Some(0));
    assert_eq!(seen(world.query().filter(FilterData::DEFAULT)), Some(2), "the second ball's mask refuses group 1");
    assert_eq!(seen(world.query().filter(FilterData::new(1, 8))), Some(3));
    assert_eq!(seen(world.query().groups(2 | 8)), Some(1));
    assert_eq!(seen(world.query().groups(16)), None);
    assert_eq!(seen(world.query().excluding(balls[1])), Some(2));
    assert_eq!(seen(world.query().matching(&|actor, _| actor == balls[3])), Some(3));

    let same_group = |a: u32, b: u32| if a == b { Verdict::Keep(PairFlags::CONTACT_DEFAULT) } else { Verdict::Kill };
    world.set_pair_filter(PairFilter::new(move |a, b| same_group(a.data.group(), b.data.group())));
    assert_eq!(seen(world.query().filter([4, 0, 0, 0])), Some(2));
}

#[test]
fn queries_see_changes_before_the_next_step() -> Outcome {
    let (mut world, balls) = row();
    run(&mut world, 60);
    world.remove(balls[1])?;
    world.body_mut(balls[2])?.set_position([0.0, 50.0, 0.0])?;
    assert_eq!(along_x(world.query()).unwrap().actor, balls[3]);
    assert_eq!(world.query().cast_ray([0.0; 3], Vec3::Y, 99.0)?.unwrap().distance, 49.5);
    assert!(world.is_sleeping(balls[3])?);
    Ok(())
}

#[test]
fn a_hit_names_the_shape_and_the_meshs_triangle() -> Outcome {
    let corners = [[0.0, 0.0, 0.0], [0.0, 0.0, 1.0], [1.0, 0.0, 1.0], [1.0, 0.0, 0.0]];
    let mesh = Shape::triangle_mesh(&corners, &[[0, 0, 1], [0, 1, 2], [0, 2, 3]])?;
    let mut world = World::new();
    let lamp = BodyShape::new(Shape::sphere(0.1)?).position([0.0, 5.0, 0.0]);
    world.add(RigidBody::fixed(lamp).shape(mesh).position([1e6, 0.0, 0.0]))?;
    let hit = world.query().cast_ray([1e6 + 0.75, -2.0, 0.25], Vec3::Y, 9.0)?.unwrap();
    assert_eq!((hit.shape, hit.triangle, hit.distance, hit.normal), (1, Some(2), 2.0, -Vec3::Y));
    Ok(())
}

#[test]
fn a_moving_shape_stops_where_it_touches() -> Outcome {
    let (mut world, balls) = row();
    let floor = world.add(RigidBody::fixed(Shape::plane()).position([0.0, -3.0, 0.0]))?;
    let (probe, start) = (Shape::sphere(0.5)?, Pose::from_translation([0.0, 0.6, 0.0]));
    let hit = world.query().cast_shape(&probe, start, Vec3::X, f32::INFINITY)?.unwrap();
    assert_eq!(hit.actor, balls[1]);
    assert_near(hit.distance, 3.2, 1e-4);
    assert_small(hit.point.distance(DVec3::new(3.6, 0.3, 0.0)), 1e-3);
    assert_eq!(world.query().cast_shape_all(&probe, start, Vec3::X, 6.0)?.len(), 2);

    let hit = world.query().cast_shape(&Shape::cuboid([1.0; 3])?, Pose::IDENTITY, -Vec3::Y, 9.0)?.unwrap();
    assert_eq!((hit.actor, hit.normal), (floor.into(), Vec3::Y));
    assert_near(hit.distance, 2.5, 1e-4);

    let rising = world.query().excluding(floor).cast_shape(
        &Shape::plane(),
        Pose::from_translation([0.0, -2.0, 0.0]),
        Vec3::Y,
        9.0,
    )?;
    assert_near(rising.unwrap().distance, 1.5, 1e-4);
    Ok(())
}

#[test]
fn overlaps_are_exact_and_come_oldest_first() -> Outcome {
    let (world, balls) = row();
    let found = |shape: &Shape, at: [f64; 3]| -> Result<Vec<_>, Error> {
        Ok(world.query().overlaps(shape, Pose::from_translation(at))?.iter().map(|overlap| overlap.actor).collect())
    };
    assert_eq!(found(&Shape::cuboid([5.2, 1.0, 1.0])?, [5.0, 0.0, 0.0])?, balls[1..]);
    // Their boxes overlap, but the balls do not.
    assert!(found(&Shape::sphere(0.5)?, [4.0, 0.8, 0.8])?.is_empty());
    Ok(())
}

#[test]
fn a_hit_on_cloth_gives_the_users_triangle_and_weights() -> Result<(), Box<dyn std::error::Error>> {
    let mesh = SurfaceMesh::grid([1.0, 1.0], [5, 5])?;
    for scale in [[1.0, 1.0, 1.0], [-1.0, 1.0, 1.0]] {
        let mut world = World::new();
        let fabric = Fabric::cook(&mesh, &CookOptions::new().scale(scale).pin([0, 4, 20, 24]))?;
        let cloth = world.add(Cloth::new(&fabric).position([0.0, 2.0, 0.0]).thickness(0.02))?;
        run(&mut world, 10);
        let above = [0.3 * f64::from(scale[0]), 1000.0, 0.66];
        let hit = world.query().cast_ray(above, -Vec3::Y, f32::INFINITY)?.unwrap();
        let (element, view) = (hit.element.unwrap(), world.cloth(cloth)?);
        assert_eq!((hit.actor, element.element), (cloth.into(), 18));
        let corners = mesh.triangles()[18].map(|vertex| view.position(vertex).unwrap());
        let point: DVec3 = corners.iter().zip(element.weights).map(|(corner, weight)| corner * f64::from(weight)).sum();
        assert_small(point.distance(hit.point), 1e-5);
        assert_near(hit.distance, 1000.0 - point.y, 1e-6);
        assert!(hit.normal.y > 0.9);
        drop(view);

        let before = world.deformable(cloth)?.velocity().x;
        world.deformable_mut(cloth)?.apply_impulse(element.into(), [0.2, 0.0, 0.0])?;
        assert_near(world.deformable(cloth)?.velocity().x - before, 1.0, 1e-4);
    }
    Ok(())
}

#[test]
fn shapes_meet_cloth_between_its_vertices_at_its_thickness() -> Result<(), Box<dyn std::error::Error>> {
    let mut world = World::new();
    let fabric = Fabric::cook(&SurfaceMesh::grid([1.0, 1.0], [2, 2])?, &CookOptions::new())?;
    world.add(Cloth::new(&fabric).thickness(0.02))?;
    let (pea, at) = (Shape::sphere(0.05)?, |y| Pose::from_translation([0.3, y, 0.6]));
    assert_near(world.query().cast_shape(&pea, at(-1.0), Vec3::Y, 5.0)?.unwrap().distance, 0.94, 1e-4);
    assert_eq!([0.055, 0.065].map(|y| world.query().overlaps(&pea, at(y)).unwrap().len()), [1, 0]);
    assert_eq!(world.query().groups(2).cast_shape(&pea, at(-1.0), Vec3::Y, 5.0)?, None);
    Ok(())
}

#[test]
fn a_soft_body_is_solid_and_a_hit_gives_its_tetrahedron() -> Result<(), Box<dyn std::error::Error>> {
    let (mut world, mesh) = (World::new(), TetMesh::cuboid([1.0; 3], [2; 3])?);
    let jelly = world.add(SoftBody::new(&SoftMesh::new(mesh.clone())?).position([0.0, 5.0, 0.0]))?;
    let hit = world.query().cast_ray([3.0, 5.1, 0.3], -Vec3::X, 9.0)?.unwrap();
    assert_eq!((hit.actor, hit.normal), (jelly.into(), Vec3::X));
    assert_near(hit.distance, 2.5, 1e-6);
    let (element, view) = (hit.element.unwrap(), world.deformable(jelly)?);
    let corners = mesh.tetrahedra()[element.element as usize].map(|vertex| view.position(vertex).unwrap());
    let point: DVec3 = corners.iter().zip(element.weights).map(|(corner, weight)| corner * f64::from(weight)).sum();
    assert_small(point.distance(DVec3::new(0.5, 5.1, 0.3)), 1e-6);

    let pea = Shape::sphere(0.01)?;
    let found = |y| world.query().overlaps(&pea, Pose::from_translation([-0.1, y, -0.2])).unwrap().len();
    assert_eq!([5.0, 4.495, 4.47].map(found), [1, 1, 0]);
    Ok(())
}

#[test]
fn a_query_refuses_bad_numbers() {
    let (world, _) = row();
    let rays = [
        ([f64::NAN, 0.0, 0.0], Vec3::X, 1.0, "origin"),
        ([0.0; 3], Vec3::ZERO, 1.0, "direction"),
        ([0.0; 3], Vec3::INFINITY, 1.0, "direction"),
        ([0.0; 3], Vec3::X, -1.0, "distance"),
        ([0.0; 3], Vec3::X, f32::NAN, "distance"),
    ];
    for (origin, direction, distance, word) in rays {
        assert!(world.query().cast_ray(origin, direction, distance).unwrap_err().to_string().contains(word));
    }
}
