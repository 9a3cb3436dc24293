//! The same bits however it is run, and no allocation.

use pliant::glam::{DVec3, Quat};
use pliant::{
    BodyId, Cloth, ClothId, Collision, Pose, RigidBody, Shape, Simd, Space, VertexBuffer, VertexLayout, World,
};

use super::{irregular, sheet};
use crate::allocation::allocations;
use crate::support::{DT, Outcome};

/// Woven and irregular cloth in a wind, over every kind of obstacle. At an `n` over 64, each kernel has several tasks.
fn laundry(n: u32) -> (World, BodyId, ClothId) {
    let mut world = World::new();
    world.set_wind([1.0, 0.0, 3.0]).unwrap();
    let mut last = None;
    for (x, fabric) in [(0.0, sheet(n, [0, n - 1])), (1.5, irregular(n))] {
        let cloth = Cloth::new(&fabric).position([x, 0.0, 0.0]).lift(0.5).collision(Collision::Vertices);
        last = world.add(cloth).ok();
    }
    world.add(RigidBody::fixed(Shape::plane()).position([0.0, -0.1, 0.0])).unwrap();
    world.add(RigidBody::fixed(Shape::cuboid([0.2; 3]).unwrap()).position([0.5, -0.11, 0.5])).unwrap();
    world.add(RigidBody::fixed(Shape::sphere(0.1).unwrap()).position([2.0, -0.11, 0.5])).unwrap();
    let arm = world.add(RigidBody::kinematic(Shape::capsule(0.05, 2.0).unwrap()).pose(arm_at(0))).unwrap();
    (world, arm, last.unwrap())
}

fn arm_at(frame: u32) -> Pose {
    let turn = Quat::from_xyzw(0.0, 0.0, 1.0, 1.0).normalize();
    Pose::new(DVec3::new(1.2, -0.06, 0.7 + 0.002 * f64::from(frame % 20)), turn)
}

fn play(world: &mut World, arm: BodyId, frames: u32) {
    for frame in 0..frames {
        world.body_mut(arm).unwrap().set_target(arm_at(frame)).unwrap();
        world.step(DT).unwrap();
    }
}

#[test]
fn every_lane_width_gives_the_bits_of_the_one_lane_reference() {
    let hashes = Simd::available().map(|simd| {
        let (mut world, arm, _) = laundry(19);
        world.set_simd(simd);
        play(&mut world, arm, 20);
        world.hash()
    });
    let hashes: Vec<_> = hashes.collect();
    assert!(hashes.len() > 1 && hashes.iter().all(|&hash| hash == hashes[0]), "{hashes:?}");
}

#[test]
fn every_thread_count_gives_the_same_bits() {
    let hashes = [1, 2, 5].map(|threads| {
        let (mut world, arm, _) = laundry(70);
        world.set_threads(threads);
        world.set_substeps(3).unwrap();
        play(&mut world, arm, 8);
        world.hash()
    });
    assert_eq!(hashes, [hashes[0]; 3]);
}

#[test]
fn a_steady_step_and_its_read_back_allocate_nothing() -> Outcome {
    let (mut world, arm, cloth) = laundry(12);
    play(&mut world, arm, 60);
    assert_eq!(allocations(|| play(&mut world, arm, 40)), 0);

    let (mut numbers, layout) = ([0.0f32; 144 * 10], VertexLayout::new(40).position(0).normal(12).tangent(24));
    let write = || {
        assert!(
            world.cloth(cloth).unwrap().write_vertices(Space::World, VertexBuffer::new(&mut numbers, layout)).is_ok()
        )
    };
    assert_eq!(allocations(write), 0);
    Ok(())
}
