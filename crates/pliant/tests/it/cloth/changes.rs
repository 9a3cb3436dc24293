//! What a game does to a cloth between steps.

use pliant::glam::{DVec3, Quat, Vec3};
use pliant::{Cloth, ClothMut, Error, Space, Spot, Stiffness, VertexBuffer, VertexLayout, World};

use super::{curtain, hem, loose, positions, sheet, top_speed, vacuum};
use crate::support::{DT, G, Outcome, assert_near, assert_small, run};

type Change = fn(&mut ClothMut) -> Outcome;

#[test]
fn a_change_makes_no_jump_and_leaves_other_cloths_alone() -> Outcome {
    let changes: [Change; 9] = [
        |cloth| cloth.set_pins([0, 7]),
        |cloth| cloth.set_pins((0..8).chain([63])),
        |cloth| cloth.set_pin_target(0, [0.005, 0.0, 0.0]),
        |cloth| {
            let mut stiffness = Stiffness::COTTON;
            stiffness.bend = 5.0;
            cloth.set_stiffness(stiffness)
        },
        |cloth| cloth.set_area_density(2.0),
        |cloth| cloth.set_damping(1.0),
        |cloth| cloth.set_drag(0.0),
        |cloth| cloth.set_wind([1.0, 0.0, 0.0]),
        |cloth| cloth.set_gravity_scale(0.0),
    ];
    let fabric = sheet(8, 0..8);
    let play = |change: Change| -> Result<_, Error> {
        let mut world = World::new();
        let cloths = [world.add(Cloth::new(&fabric))?, world.add(Cloth::new(&fabric).position([5.0, 0.0, 0.0]))?];
        run(&mut world, 6);
        let before = positions(&world, cloths[0]);
        change(&mut world.cloth_mut(cloths[0])?)?;
        assert_eq!(positions(&world, cloths[0]), before);
        run(&mut world, 1);
        // Nothing is faster than it would be in free fall, twice over.
        assert_small(top_speed(&world, cloths[0]), 2.0 * G * 7.0 * DT);
        run(&mut world, 20);
        Ok(cloths.map(|cloth| positions(&world, cloth)))
    };
    let [unchanged, other] = play(|_| Ok(()))?;
    for (index, change) in changes.into_iter().enumerate() {
        let [changed, neighbour] = play(change)?;
        assert_ne!(changed, unchanged, "change {index} did nothing");
        assert_eq!(neighbour, other);
    }
    Ok(())
}

#[test]
fn pins_reach_their_targets_and_carry_the_cloth() -> Outcome {
    let mut world = vacuum();
    let cloth = world.add(Cloth::new(&curtain(4)).damping(4.0))?;
    let start = positions(&world, cloth);
    for frame in 1..=60 {
        let lift = DVec3::Y * f64::from(frame) / 30.0;
        (0..4).try_for_each(|pin| world.cloth_mut(cloth)?.set_pin_target(pin, start[pin as usize] + lift))?;
        world.step(DT)?;
        assert_small(world.cloth(cloth)?.position(3)?.distance(start[3] + lift), 1e-6);
    }
    run(&mut world, 180);
    assert_near(hem(&world, cloth, 4).y, 1.0, 0.01);
    Ok(())
}

#[test]
fn released_cloth_falls() -> Outcome {
    let mut world = vacuum();
    let cloth = world.add(Cloth::new(&curtain(4)))?;
    run(&mut world, 60);
    world.cloth_mut(cloth)?.set_pins([])?;
    run(&mut world, 30);
    assert_near(world.cloth(cloth)?.velocity().y, -0.5 * G, 0.01);
    Ok(())
}

#[test]
fn positions_and_velocities_can_be_set() -> Outcome {
    let mut world = vacuum();
    let cloth = world.add(loose(4, 0.0).gravity_scale(0.0))?;
    let moved: Vec<_> = positions(&world, cloth).into_iter().map(|point| point + DVec3::X * 5e4).collect();
    world.cloth_mut(cloth)?.set_positions(&moved)?;
    world.cloth_mut(cloth)?.set_velocities(&[Vec3::Z; 16])?;
    run(&mut world, 60);
    for (now, then) in positions(&world, cloth).into_iter().zip(moved) {
        assert_small(now.distance(then + DVec3::Z), 1e-4);
    }
    Ok(())
}

#[test]
fn impulses_and_forces_change_momentum_wherever_they_act() -> Outcome {
    let element = Spot::Element { element: 3, weights: [0.2, 0.3, 0.5, 0.0] };
    for spot in [Spot::Whole, Spot::Vertex(5), element, Spot::Within { center: DVec3::ZERO, radius: 0.5 }] {
        let mut world = vacuum();
        let cloth = world.add(loose(4, 0.0).gravity_scale(0.0))?;
        world.cloth_mut(cloth)?.apply_impulse(spot, [0.0, 0.02, 0.0])?;
        world.cloth_mut(cloth)?.add_force(spot, [0.0, 0.01 / DT, 0.0])?;
        run(&mut world, 5);
        assert_near(world.cloth(cloth)?.velocity().y, 0.03 / 0.2, 1e-3);
    }
    Ok(())
}

#[test]
fn vertices_come_out_in_local_or_world_space() -> Outcome {
    let mut world = vacuum();
    let (fabric, turn) = (sheet(3, []), Quat::from_rotation_x(std::f32::consts::FRAC_PI_2));
    let cloth = world.add(Cloth::new(&fabric).position([1.0, 2.0, 3.0]).rotation(turn))?;
    for (space, corner, normal) in
        [(Space::Local, Vec3::new(1.0, 0.0, 1.0), Vec3::Y), (Space::World, Vec3::new(2.0, 1.0, 3.0), Vec3::Z)]
    {
        let mut numbers = [7.0f32; 9 * 7];
        let buffer = VertexBuffer::new(&mut numbers, VertexLayout::new(28).position(0).normal(16));
        let bounds = world.cloth(cloth)?.write_vertices(space, buffer)?;
        let last = &numbers[8 * 7..];
        assert!(
            Vec3::from_slice(last).abs_diff_eq(corner, 1e-5) && Vec3::from_slice(&last[4..]).abs_diff_eq(normal, 1e-5)
        );
        assert_eq!(last[3], 7.0);
        assert_near(bounds.size().length(), 2f32.sqrt(), 1e-5);
    }
    Ok(())
}

#[test]
fn a_refused_change_changes_nothing() -> Outcome {
    let mut world = vacuum();
    let cloth = world.add(Cloth::new(&curtain(4)))?;
    run(&mut world, 60);
    let before = world.hash();
    let mut view = world.cloth_mut(cloth)?;
    assert_eq!(view.set_pin_target(5, [0.0; 3]), Err(Error::NotPinned(5)));
    assert_eq!(view.set_pin_target(16, [0.0; 3]), Err(Error::NoSuchVertex { vertex: 16, count: 16 }));
    assert!(matches!(view.set_positions(&[[0.0; 3]; 15]), Err(Error::NotOnePerVertex { given: 15, vertices: 16, .. })));
    assert!(matches!(view.set_pins([99]), Err(Error::Fabric(_))));
    for refused in [
        view.set_velocities(&[[f32::NAN; 3]; 16]),
        view.set_area_density(0.0),
        view.set_vertex_masses([(1, 1.0), (2, -1.0)]),
        view.set_damping(-1.0),
        view.set_lift(f32::INFINITY),
        view.add_force(Spot::Whole, [f32::NAN; 3]),
        view.apply_blast([0.0; 3], 0.0, 1.0),
    ] {
        assert!(matches!(refused, Err(Error::InvalidValue { .. })), "{refused:?}");
    }
    assert!(world.add(Cloth::new(&curtain(2)).thickness(0.0)).is_err());
    assert_eq!(world.hash(), before);

    world.remove(cloth)?;
    assert_eq!(world.cloth(cloth).err(), Some(Error::StaleActor(cloth.into())));
    Ok(())
}
