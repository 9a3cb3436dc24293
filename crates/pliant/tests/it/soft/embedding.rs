//! Collision meshes, surfaces and stray vertices ride on the simulated tetrahedra.

use pliant::glam::{DMat3, DVec3, Mat3, Quat, Vec3};
use pliant::{Error, SoftBody, SoftMesh, Space, Spot, SurfaceMesh, TetMesh, VertexBuffer, VertexLayout, World};

use super::{cube, positions};
use crate::support::{Outcome, assert_near, assert_small, run, space};

fn detailed() -> Result<SoftMesh, Error> {
    let band = SurfaceMesh::tube(&[[0.55, 0.3], [0.55, -0.3]], [12, 3])?;
    cube(1.0, 2).with_collision_mesh(TetMesh::cuboid([1.1, 0.9, 1.0], [5; 3])?)?.with_surface(band)
}

fn assert_mapped(now: impl Iterator<Item = DVec3>, rest: &[[f32; 3]], map: impl Fn(DVec3) -> DVec3, tolerance: f64) {
    let errors: Vec<f64> = now.zip(rest).map(|(now, &rest)| now.distance(map(Vec3::from(rest).as_dvec3()))).collect();
    assert_eq!(errors.len(), rest.len());
    assert_small(errors.into_iter().fold(0.0, f64::max), tolerance);
}

#[test]
fn whatever_rides_follows_an_affine_map_exactly() -> Outcome {
    let (mut world, mesh) = (space(), detailed()?);
    let id = world.add(SoftBody::new(&mesh))?;
    let matrix = DMat3::from_cols_array(&[1.2, 0.1, 0.0, -0.3, 0.8, 0.2, 0.0, 0.4, 1.0]);
    let map = |point: DVec3| matrix * point + DVec3::new(1e5, 2.0, 3.0);
    let mapped: Vec<DVec3> = positions(&world, id).into_iter().map(map).collect();
    world.soft_body_mut(id)?.set_positions(&mapped)?;

    let body = world.soft_body(id)?;
    assert_mapped(body.surface_positions(), mesh.surface().positions(), map, 1e-6);
    assert_mapped(body.collision_positions(), mesh.collision_mesh().positions(), map, 1e-6);
    assert_eq!((body.vertex_count(), body.stresses().len()), (27, 40));
    assert_near(body.mass(), 1000.0, 1e-6);
    assert_near(mesh.overhang(), 0.05, 1e-4);
    Ok(())
}

#[test]
fn the_bounds_go_with_the_collision_mesh() -> Outcome {
    for modulus in [1e5, 1e10] {
        let mut world = space();
        let id =
            world.add(SoftBody::new(&detailed()?).youngs_modulus(modulus).margin(0.01).velocity([3.0, 0.0, 0.0]))?;
        run(&mut world, 60);
        let bounds = world.soft_body(id)?.bounds();
        assert_near(bounds.min.x, 3.0 - 0.56, 1e-4);
        assert_near(bounds.max.x, 3.0 + 0.56, 1e-4);
    }
    Ok(())
}

#[test]
fn an_impulse_on_the_collision_mesh_keeps_its_line_of_action() -> Outcome {
    let (mut world, mesh) = (space(), detailed()?);
    let id = world.add(SoftBody::new(&mesh))?;
    let (weights, impulse, fine) = ([0.4, 0.3, 0.2, 0.1], Vec3::new(1.0, 2.0, -3.0), mesh.collision_mesh());
    let corners = fine.tetrahedra()[611].map(|vertex| Vec3::from(fine.positions()[vertex as usize]));
    let point: Vec3 = corners.into_iter().zip(weights).map(|(corner, weight)| corner * weight).sum();
    world.soft_body_mut(id)?.apply_impulse(Spot::Element { element: 611, weights }, impulse)?;

    let body = world.soft_body(id)?;
    let moments =
        body.positions().zip(body.velocities()).zip(body.masses()).map(|((x, v), mass)| x.as_vec3().cross(v * mass));
    assert_small(moments.sum::<Vec3>().distance(point.cross(impulse)), 1e-5);
    assert_small((body.velocity() * body.mass()).distance(impulse), 1e-5);
    Ok(())
}

#[test]
fn a_surface_is_read_back_in_any_space_with_its_normals() -> Outcome {
    let (mut world, mesh, turn) = (World::new(), detailed()?, Quat::from_rotation_z(1.0));
    let id = world.add(SoftBody::new(&mesh).rotation(turn).position([0.0, 7.0, 0.0]))?;
    for (space, turn, lift) in [(Space::Local, Quat::IDENTITY, 0.0), (Space::World, turn, 7.0)] {
        let mut numbers = [0.0f32; 36 * 6];
        let buffer = VertexBuffer::new(&mut numbers, VertexLayout::new(24).position(0).normal(12));
        world.soft_body(id)?.write_vertices(space, buffer)?;
        // The middle ring, whose normals point straight out.
        for (vertex, &rest) in numbers.chunks(6).zip(mesh.surface().positions()).skip(12).take(12) {
            assert_small(Vec3::from_slice(vertex).distance(turn * Vec3::from(rest) + Vec3::Y * lift), 1e-5);
            assert_small(Vec3::from_slice(&vertex[3..]).distance(turn * Vec3::from(rest).normalize()), 1e-4);
        }
    }
    Ok(())
}

#[test]
fn stray_vertices_and_flat_tetrahedra_come_along_and_hold_nothing() -> Outcome {
    let whole = TetMesh::cuboid([1.0; 3], [1; 3])?;
    let points = [&[[0.0, 0.9, 0.0]], whole.positions(), &[[0.0, -0.5, 0.0]]].concat();
    let mut tetrahedra: Vec<[u32; 4]> =
        whole.tetrahedra().iter().map(|corners| corners.map(|vertex| vertex + 1)).collect();
    tetrahedra.extend([[1, 2, 5, 9], [3, 3, 4, 4]]);
    let mesh = SoftMesh::new(TetMesh::new(points, tetrahedra)?)?;
    for modulus in [1e5, 1e10] {
        let mut world = space();
        let id = world.add(SoftBody::new(&mesh).youngs_modulus(modulus).pin([0]).velocity([0.0, 0.0, 5.0]))?;
        run(&mut world, 60);
        let body = world.soft_body(id)?;
        assert_mapped(body.positions(), mesh.simulation_mesh().positions(), |point| point + DVec3::Z * 5.0, 1e-3);
        assert_eq!((body.pins().count(), body.stresses()[5].von_mises()), (0, 0.0));
    }
    Ok(())
}

#[test]
fn a_mesh_from_another_frame_is_refused() -> Outcome {
    let far = TetMesh::cuboid([1.0; 3], [1; 3])?.transformed(Mat3::IDENTITY, [3.0, 0.0, 0.0])?;
    let refusal = cube(1.0, 1).with_collision_mesh(far).unwrap_err();
    assert_eq!(refusal, Error::NotEmbedded { what: "collision mesh", distance: 3.0 });
    let refusal = cube(1.0, 1).with_surface(SurfaceMesh::grid([100.0; 2], [2; 2])?).unwrap_err();
    assert!(matches!(refusal, Error::NotEmbedded { what: "surface", .. }));
    Ok(())
}
