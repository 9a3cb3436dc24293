//! What holds for every step: the same bits everywhere, and no allocation.

use pliant::{Executor, Joint, Material, Motor, RigidBody, Shape, Simd, World};

use crate::allocation::allocations;
use crate::support::*;

/// A heap of every dynamic shape, large enough to be shared between threads, beside a driven chain.
fn yard() -> Result<World, pliant::Error> {
    let (mut world, _) = with_floor();
    let rubber = world.add(Material::builder().restitution(0.6).friction(0.9).build()?)?;
    let foam = world.add(Material::builder().restitution(-1e5).damping(500.0).build()?)?;
    let wedge = Shape::convex_hull(&[[-0.25, -0.2, -0.2], [0.25, -0.2, -0.2], [0.0, -0.2, 0.25], [0.0, 0.25, 0.0]])?;
    let shapes = [Shape::cuboid([0.5, 0.4, 0.45])?, Shape::sphere(0.25)?, Shape::capsule(0.15, 0.2)?, wedge];
    for k in 0..245 {
        let (x, z, y) = (f64::from(k % 7), f64::from(k / 7 % 7), f64::from(k / 49));
        let body =
            RigidBody::dynamic(&shapes[k as usize % 4]).material([None, Some(rubber), Some(foam)][k as usize % 3]);
        world.add(body.position([0.5 * x + 0.07 * y, 0.26 + 0.51 * y, 0.5 * z - 0.05 * y]))?;
    }
    let mut last = None;
    for k in 0..5 {
        let link = world.add(block([0.4, 0.1, 0.1], [6.2 + 0.4 * k as f32, 3.0, 0.0]))?;
        let hinge = Joint::hinge(link, [6.0 + 0.4 * f64::from(k), 3.0, 0.0], [0.0, 0.0, 1.0]).to(last);
        world.add(hinge.limits(-1.0, 1.0).motor(Motor::speed(1.0).max_force(5.0)))?;
        last = Some(link);
    }
    Ok(world)
}

fn hash_after_a_fall(configure: impl FnOnce(&mut World)) -> u64 {
    let mut world = yard().unwrap();
    configure(&mut world);
    run(&mut world, 25);
    world.hash()
}

#[test]
fn threads_and_lanes_change_no_bit() {
    let reference = hash_after_a_fall(|world| world.set_simd(Simd::SCALAR));
    for (simd, threads) in Simd::available().skip(1).zip([2, 3]) {
        let hash = hash_after_a_fall(|world| {
            world.set_simd(simd);
            world.set_executor(Executor::eager(threads));
        });
        assert_eq!(hash, reference, "{} on {threads} threads", simd.name());
    }
}

#[test]
fn an_island_does_not_depend_on_the_others() -> Outcome {
    let tumble = |mut world: World| {
        let die = world.add(block([0.3, 0.2, 0.1], [-20.0, 0.5, 0.0]).angular_velocity([3.0, 2.0, 5.0]))?;
        run(&mut world, 30);
        world.body(die).map(|body| body.pose())
    };
    assert_eq!(tumble(with_floor().0)?, tumble(yard()?)?);
    Ok(())
}

#[test]
fn a_steady_step_allocates_nothing() -> Outcome {
    let mut world = space();
    world.set_gravity([0.0, -G, 0.0])?;
    world.set_allows_sleep(false);
    world.add(RigidBody::fixed(Shape::plane()))?;
    for k in 0..5 {
        world.add(block([1.0; 3], [0.0, 0.5 + k as f32, 0.0]))?;
    }
    let lossless = Material::builder().restitution(1.0).restitution_combine(pliant::CombineMode::Max).build()?;
    let lossless = world.add(lossless)?;
    let bouncing = world.add(ball(0.1, [3.0, 1.0, 0.0]).material(lossless))?;
    world.add(RigidBody::fixed(Shape::cuboid([1.0, 0.1, 1.0])?).position([3.0, 0.5, 0.0]).trigger(true))?;
    let bob = world.add(ball(0.1, [-3.0, 3.0, 0.0]))?;
    world.add(Joint::ball(bob, [-4.0, 3.0, 0.0]))?;
    run(&mut world, 240);
    assert_eq!(allocations(|| run(&mut world, 120)), 0);
    assert_near(world.body(bouncing)?.position().x, 3.0, 1e-6);
    assert_small(world.body(bouncing)?.position().y, 1.05);
    Ok(())
}
