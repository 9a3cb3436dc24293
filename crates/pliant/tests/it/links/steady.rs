//! The same bits however the work is done, no allocation, and nothing left dangling.

use pliant::{Anchor, Attachment, Cloth, ElementFilter, ElementGroups, Error, Executor, Joint, Simd, World};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngAlgorithm, TestRng, TestRunner};

use super::{GHOST, curtain, jelly, model, rail, row, sheet, vacuum};
use crate::allocation::allocations;
use crate::support::{Outcome, block, run};

/// Three islands, with every kind of side between them.
fn rigging() -> Result<World, Error> {
    let (mut world, n) = (vacuum(), 9);
    let cloth = world.add(curtain(n, []))?;
    world.add(rail(cloth, n))?;
    let load = world.add(block([1.0, 0.2, 0.2], [0.5, -1.1, 0.0]).velocity([0.0, 0.0, 0.5]).mass(20.0))?;
    world.add(Attachment::new(
        Anchor::vertices(cloth, n * n - n..n * n),
        Anchor::rigid(load, row(n, [-0.5, 0.1, 0.0])),
    ))?;

    let door = world.add(block([0.2; 3], [5.2, 0.0, 0.0]))?;
    world.add(Joint::ball(door, [5.2, 1.0, 0.0]))?;
    for (x, modulus) in [(5.0, 1e5), (5.4, 1e9)] {
        let body = world.add(jelly(1).position([x, 0.0, 0.0]).youngs_modulus(modulus).filter(GHOST))?;
        world.auto_attach(body, door, 0.001)?;
    }

    let table =
        world.add(pliant::RigidBody::fixed(pliant::Shape::cuboid([2.0, 0.1, 2.0])?).position([-5.0, -0.052, 0.5]))?;
    let cover = world.add(Cloth::new(&sheet(n)).position([-5.5, 0.0, 0.0]))?;
    world.add(ElementFilter::new((cover, ElementGroups::single(0..10)), (table, ElementGroups::all())))?;
    Ok(world)
}

#[test]
fn threads_and_instructions_change_no_bit() {
    let hash = |simd, threads| {
        let mut world = rigging().unwrap();
        world.set_simd(simd);
        world.set_executor(Executor::eager(threads));
        run(&mut world, 10);
        world.hash()
    };
    let reference = hash(Simd::SCALAR, 1);
    for (simd, threads) in Simd::available().skip(1).zip([2, 3, 4]) {
        assert_eq!(hash(simd, threads), reference, "{} on {threads} threads", simd.name());
    }
}

#[test]
fn the_hash_covers_attachments_and_filters() -> Outcome {
    let mut world = rigging()?;
    let [cloth, load, ..] = world.actors()[..] else { unreachable!() };
    let tie = world.attachments_of(cloth)?[0];
    let mut hashes = vec![world.hash()];
    world.attachment_mut(tie)?.move_to([0.0, 0.1, 0.0])?;
    hashes.push(world.hash());
    world.attachment_mut(tie)?.set_breaking_force(1e3)?;
    hashes.push(world.hash());
    let filter = world.add(ElementFilter::everything(cloth, load))?;
    hashes.push(world.hash());
    world.remove(filter)?;
    assert_eq!(world.hash(), hashes[2]);
    hashes.dedup();
    assert_eq!(hashes.len(), 4);
    Ok(())
}

#[test]
fn a_steady_step_allocates_nothing() -> Outcome {
    let mut world = rigging()?;
    let tie = world.attachments_of(world.actors()[0])?[0];
    run(&mut world, 40);
    let drag = || {
        for frame in 0..20 {
            world.attachment_mut(tie).unwrap().move_to([0.0, 0.0, 1e-3 * f64::from(frame)]).unwrap();
            run(&mut world, 1);
        }
    };
    assert_eq!(allocations(drag), 0);
    Ok(())
}

#[test]
fn any_history_leaves_nothing_dangling() {
    let config = Config { cases: 48, failure_persistence: None, ..Config::default() };
    let mut runner = TestRunner::new_with_rng(config, TestRng::deterministic_rng(RngAlgorithm::ChaCha));
    let outcome = runner.run(&prop::collection::vec(any::<u8>(), 100..400), |bytes| {
        model::run(&bytes);
        Ok(())
    });
    outcome.unwrap();
}
