//! The same bits however it is run, and no allocation.

use pliant::Simd;

use super::*;
use crate::allocation::allocations;
use crate::support::*;

/// One island with every pairing, and one of solids alone.
fn heap() -> World {
    let mut world = vacuum();
    world.add(RigidBody::fixed(level(20.0))).unwrap();
    world.add(RigidBody::fixed(Shape::cuboid([0.3, 0.1, 0.3]).unwrap()).position([0.0, 0.05, 0.0])).unwrap();
    for (n, height) in [(9, 0.11), (7, 0.12)] {
        world.add(sheet(n, height).self_collision(true).damping(3.0)).unwrap();
    }
    world.add(cube([0.0, 0.23, 0.0]).density(20.0).youngs_modulus(1e4).damping(3.0)).unwrap();
    world.add(block([0.1; 3], [0.0, 0.39, 0.0]).mass(0.05).damping(3.0)).unwrap();
    for (height, modulus) in [(0.102, 1e9), (0.31, 1e5)] {
        world.add(cube([3.0, height, 0.0]).youngs_modulus(modulus).damping(3.0)).unwrap();
    }
    world
}

fn hash_after(set_up: impl FnOnce(&mut World)) -> u64 {
    let mut world = heap();
    set_up(&mut world);
    run(&mut world, 20);
    world.hash()
}

#[test]
fn every_lane_width_and_thread_count_gives_the_same_bits() {
    let by_lanes = Simd::available().map(|simd| hash_after(|world| world.set_simd(simd)));
    let hashes: Vec<_> = by_lanes.chain([2, 5].map(|threads| hash_after(|world| world.set_threads(threads)))).collect();
    assert!(hashes.iter().all(|&hash| hash == hashes[0]), "{hashes:?}");
}

#[test]
fn a_steady_step_allocates_nothing() {
    let mut world = heap();
    run(&mut world, 150);
    assert_eq!(allocations(|| run(&mut world, 20)), 0);
}
