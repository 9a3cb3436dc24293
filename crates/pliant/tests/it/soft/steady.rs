//! The same bits however a step is run, and no allocation in it.

use pliant::{
    Cloth, CookOptions, Fabric, Law, ShellMaterial, Simd, SoftBody, SoftBodyId, Space, SurfaceMesh, TetMesh,
    VertexBuffer, VertexLayout, World,
};

use super::{bar, cube};
use crate::allocation::allocations;
use crate::support::{Outcome, run, with_floor};

/// Soft and stiff bodies and shells, which swing, spin and land. The first has `cells` along each side.
fn shelf(cells: u32) -> (World, SoftBodyId) {
    let mut world = with_floor().0;
    let fine = cube(0.2, 2).with_collision_mesh(TetMesh::cuboid([0.2; 3], [3; 3]).unwrap()).unwrap();
    let bodies = [
        SoftBody::new(&cube(0.5, cells)).youngs_modulus(2e4).position([0.0, 0.26, 0.0]),
        SoftBody::new(&fine).law(Law::NeoHookean).position([1.0, 0.12, 0.0]),
        SoftBody::new(&cube(0.2, 3)).youngs_modulus(1e9).position([2.0, 0.12, 0.0]),
        bar(1e8).position([3.0, 2.0, 0.0]),
    ];
    let ids =
        bodies.map(|body| world.add(body.angular_velocity([1.0, 2.0, 0.5]).damping(3.0).can_sleep(false)).unwrap());
    let fabric = Fabric::cook(&SurfaceMesh::grid([0.5; 2], [6; 2]).unwrap(), &CookOptions::new().pin(0..6)).unwrap();
    for (modulus, x) in [(1e5, 4.0), (1e9, 5.0)] {
        let cloth = Cloth::new(&fabric).shell(ShellMaterial::new(modulus)).position([x, 1.0, 0.0]);
        world.add(cloth.damping(3.0).can_sleep(false)).unwrap();
    }
    (world, ids[0])
}

#[test]
fn every_lane_width_gives_the_bits_of_the_one_lane_reference() {
    let hashes = Simd::available().map(|simd| {
        let mut world = shelf(3).0;
        world.set_simd(simd);
        run(&mut world, 12);
        world.hash()
    });
    let hashes: Vec<_> = hashes.collect();
    assert!(hashes.len() > 1 && hashes.iter().all(|&hash| hash == hashes[0]), "{hashes:?}");
}

#[test]
fn every_thread_count_gives_the_same_bits() {
    let hashes = [1, 2, 5].map(|threads| {
        let mut world = shelf(10).0;
        world.set_threads(threads);
        run(&mut world, 5);
        world.hash()
    });
    assert_eq!(hashes, [hashes[0]; 3]);
}

#[test]
fn a_steady_step_and_its_read_back_allocate_nothing() -> Outcome {
    let (mut world, id) = shelf(3);
    run(&mut world, 120);
    assert_eq!(allocations(|| run(&mut world, 20)), 0);

    let (mut numbers, layout) = ([0.0f32; 64 * 6], VertexLayout::new(24).position(0).normal(12));
    let (body, mut stresses) = (world.soft_body(id)?, Vec::with_capacity(135));
    let read = || {
        body.write_stresses(&mut stresses);
        assert!(body.write_vertices(Space::World, VertexBuffer::new(&mut numbers, layout)).is_ok());
        assert_eq!(world.unconverged().count(), 0);
    };
    assert_eq!(allocations(read), 0);
    Ok(())
}
