//! Things that hang from each other come to rest where they should, and the force is their weight.

use pliant::glam::Quat;
use pliant::{
    ActorId, Anchor, Attachment, Cloth, CookOptions, Fabric, FlatSide, Pose, RigidBody, Shape, ShellMaterial, SoftBody,
    SoftMesh, SurfaceMesh, TargetKind, TetMesh, World,
};

use super::{GHOST, curtain, force, gap, jelly, rail, row, sheet, vacuum};
use crate::support::{G, Outcome, assert_near, assert_small, block, run};

const CORNERS: [[f32; 3]; 4] = [[0.0; 3], [0.0, 0.0, 0.3], [0.3, 0.0, 0.0], [0.1, 0.2, 0.1]];

/// Adds an actor with a point at the origin. Gives that as a side, and the actor's mass.
fn end(world: &mut World, (target, is_cloth): (TargetKind, bool), fixed: bool) -> (FlatSide<ActorId>, f32) {
    let side = |actor, indices, coords| FlatSide { actor, target, indices, coords, pose: Pose::IDENTITY };
    let weights = match target {
        TargetKind::World => return (side(None, vec![], vec![[0.0; 4]]), 0.0),
        TargetKind::Rigid => {
            let shape = Shape::cuboid([0.2, 0.1, 0.2]).unwrap();
            let body = if fixed { RigidBody::fixed(shape) } else { RigidBody::dynamic(shape).mass(2.0).damping(8.0) };
            let body = world.add(body.position([0.02, -0.05, 0.0]).filter(GHOST)).unwrap();
            return (side(Some(body.into()), vec![], vec![[-0.02, 0.05, 0.0, 0.0]]), 2.0);
        }
        TargetKind::Vertex => [0.0, 1.0, 0.0, 0.0],
        TargetKind::Triangle => [0.1, 0.7, 0.2, 0.0],
        TargetKind::Tetrahedron => [0.1, 0.1, 0.2, 0.6],
    };
    let position = [0, 1, 2].map(|axis| -f64::from((0..4).map(|k| weights[k] * CORNERS[k][axis]).sum::<f32>()));
    let pins = |count| 0..if fixed { count } else { 0 };
    let (actor, mass): (ActorId, _) = if is_cloth {
        let mesh = SurfaceMesh::from_triangles(CORNERS[..3].to_vec(), vec![[0, 1, 2]]).unwrap();
        let cloth = Cloth::new(&Fabric::cook(&mesh, &CookOptions::new().pin(pins(3))).unwrap());
        (world.add(cloth.position(position).damping(8.0).filter(GHOST)).unwrap().into(), 0.2 * 0.045)
    } else {
        let body = SoftBody::new(&SoftMesh::new(TetMesh::new(CORNERS, [[0, 1, 2, 3]]).unwrap()).unwrap()).pin(pins(4));
        (world.add(body.position(position).damping(8.0).filter(GHOST)).unwrap().into(), 3.0)
    };
    let (indices, coords) = if target == TargetKind::Vertex { (vec![1], vec![]) } else { (vec![0], vec![weights]) };
    (side(Some(actor), indices, coords), mass)
}

#[test]
fn every_pairing_holds_in_either_order() -> Outcome {
    use TargetKind::{Rigid, Tetrahedron, Triangle, Vertex};
    let hangers = [(Vertex, true), (Triangle, true), (Vertex, false), (Tetrahedron, false), (Rigid, false)];
    for holder in hangers.into_iter().chain([(TargetKind::World, false)]) {
        for hanger in hangers.into_iter().filter(|hanger| hanger.0.is_deformable() || holder.0.is_deformable()) {
            let mut world = vacuum();
            let ties = [1.0, -1.0].map(|sign| {
                let ((held, _), (hung, mass)) = (end(&mut world, holder, true), end(&mut world, hanger, false));
                let attachment = world.attachment_from_flat(if sign > 0.0 { [hung, held] } else { [held, hung] });
                (world.add(attachment.unwrap()).unwrap(), sign * mass * G)
            });
            run(&mut world, 90);
            for (tie, weight) in ties {
                assert_small(gap(&world, tie), 1e-4);
                assert_near(force(&world, tie).y, weight, 0.02);
            }
        }
    }
    Ok(())
}

/// Hangs a box below the hem of a curtain, and requires it to stay there with its weight on the attachment.
#[track_caller]
fn assert_carries(world: &mut World, hem: FlatSide<ActorId>, n: u32, mass: f32) {
    let rings = world.as_cloth(hem.actor.unwrap()).is_some_and(|id| world.cloth(id).unwrap().shell().is_some());
    let load = world.add(block([1.0, 0.2, 0.2], [0.5, -1.1, 0.0]).mass(mass).damping(5.0).filter(GHOST)).unwrap();
    let coords = row(n, [-0.5, 0.1, 0.0]).map(|[x, y, z]| [x, y, z, 0.0]).collect();
    let top =
        FlatSide { actor: Some(load.into()), target: TargetKind::Rigid, indices: vec![], coords, pose: Pose::IDENTITY };
    let tie = world.add(world.attachment_from_flat([top, hem]).unwrap()).unwrap();
    // On elastic cloth the box rings, at first with its whole weight. Its damping leaves e⁻⁶ of that.
    run(world, if rings { 144 } else { 60 });
    assert_small(world.body(load).unwrap().position().y + 1.1, 0.01);
    assert_near(force(world, tie).y, mass * G, 0.01);
}

fn hem(cloth: impl Into<ActorId>, n: u32) -> FlatSide<ActorId> {
    let indices = (n * n - n..n * n).collect();
    FlatSide { actor: Some(cloth.into()), target: TargetKind::Vertex, indices, coords: vec![], pose: Pose::IDENTITY }
}

#[test]
fn cloth_carries_a_thousand_times_its_weight() -> Outcome {
    for (n, mass, tethers) in [(6, 20.0, true), (16, 200.0, true), (16, 20.0, false)] {
        let mut world = vacuum();
        let cloth = world.add(curtain(n, 0..n).tethers(tethers))?;
        assert_carries(&mut world, hem(cloth, n), n, mass);
    }
    Ok(())
}

#[test]
fn four_substeps_carry_a_heavy_box() -> Outcome {
    let mut world = vacuum();
    world.set_substeps(4)?;
    let cloth = world.add(curtain(16, 0..16))?;
    assert_carries(&mut world, hem(cloth, 16), 16, 20.0);
    Ok(())
}

#[test]
fn a_load_reaches_the_attachment_that_the_cloth_hangs_from() -> Outcome {
    let mut world = vacuum();
    let cloth = world.add(curtain(12, []))?;
    let rail = world.add(rail(cloth, 12))?;
    assert_carries(&mut world, hem(cloth, 12), 12, 20.0);
    assert_near(force(&world, rail).y, 20.2 * G, 0.01);
    Ok(())
}

#[test]
fn finite_element_cloth_carries_a_heavy_box() -> Outcome {
    // The coarse one takes its forces directly, and the others are solved as a whole.
    for (n, modulus) in [(5, 1e8), (12, 1e8), (8, 3e9)] {
        let mut world = vacuum();
        let cloth = world.add(curtain(n, 0..n).shell(ShellMaterial::new(modulus)))?;
        assert_carries(&mut world, hem(cloth, n), n, 20.0);
    }
    Ok(())
}

#[test]
fn a_seam_between_two_cloths_carries_the_lower() -> Outcome {
    let (mut world, n) = (vacuum(), 12);
    let upper = world.add(curtain(n, 0..n).damping(5.0))?;
    let lower = world.add(curtain(n, []).position([0.0, -1.0, 0.0]).damping(5.0))?;
    let seam = world.add(Attachment::new(Anchor::vertices(lower, 0..n), Anchor::vertices(upper, n * n - n..n * n)))?;
    run(&mut world, 60);
    assert_near(world.deformable(lower)?.position(n * n - 1)?.y, -2.0, 0.005);
    assert_near(force(&world, seam).y, 0.2 * G, 0.01);
    Ok(())
}

#[test]
fn cloth_carries_soft_bodies_of_any_stiffness() -> Outcome {
    for modulus in [1e5, 1e9] {
        let (mut world, n) = (vacuum(), 11);
        let cloth = world.add(curtain(n, 0..n).damping(5.0))?;
        let body = world.add(jelly(2).youngs_modulus(modulus).position([0.5, -1.09, 0.0]).damping(5.0))?;
        let glue = world.auto_attach(cloth, body, 0.001)?;
        run(&mut world, 100);
        assert_small(world.deformable(body)?.center_of_mass().y + 1.09, 0.02);
        assert_near(force(&world, glue).y, -8.0 * G, 0.02);
    }
    Ok(())
}

#[test]
fn attached_cloth_swings_like_pinned_cloth() -> Outcome {
    let (mut world, n) = (vacuum(), 16);
    let attached = world.add(Cloth::new(&sheet(n)).filter(GHOST))?;
    let pinned = world.add(Cloth::new(&sheet(n).with_pins(0..n)?).filter(GHOST))?;
    world.add(rail(attached, n))?;
    run(&mut world, 25);
    let [attached, pinned] = [attached, pinned].map(|cloth| world.deformable(cloth).unwrap().center_of_mass());
    assert!(pinned.y < -0.3);
    assert_small(attached.distance(pinned), 0.005);
    Ok(())
}

/// Springs of 10 N/m between 20 rows would stretch this curtain by a tenth, were it not for its tethers.
#[test]
fn tethers_to_an_attachment_keep_the_length_and_count_in_the_force() -> Outcome {
    let (mut world, n) = (vacuum(), 20);
    let cloth = world.add(curtain(n, []).stretch_stiffness(10.0).shear_stiffness(0.0).damping(5.0))?;
    let rail = world.add(rail(cloth, n))?;
    run(&mut world, 60);
    assert_near(world.deformable(cloth)?.position(n * n - n / 2)?.y, -1.0, 0.002);
    assert_near(force(&world, rail).y, 0.2 * G, 0.01);

    world.scale_rest_lengths(&world.cloth(cloth).map(|view| view.fabric().clone())?, 0.5)?;
    run(&mut world, 30);
    // The rail keeps it wide, which takes up some of its length.
    assert!((-0.505..-0.4).contains(&world.deformable(cloth)?.bounds().min.y));
    Ok(())
}

#[test]
fn tethers_to_pins_do_not_fight_an_attachment() -> Outcome {
    let mut world = vacuum();
    world.set_gravity([0.0; 3])?;
    let cloth = world.add(curtain(2, 0..2).stretch_stiffness(10.0).shear_stiffness(0.0))?;
    let tie = world.add(Attachment::new(Anchor::vertices(cloth, [2, 3]), Anchor::world(row(2, [0.0, -1.5, 0.0]))))?;
    run(&mut world, 60);
    assert_small(gap(&world, tie), 1e-5);
    assert_near(force(&world, tie).y, -2.0 * 10.0 * 0.5, 0.01);
    Ok(())
}

#[test]
fn a_spring_gives_by_the_load_over_its_stiffness() -> Outcome {
    let (mut world, n) = (vacuum(), 6);
    let cloth = world.add(curtain(n, 0..n))?;
    let load = world.add(block([1.0, 0.2, 0.2], [0.5, -1.1, 0.0]).mass(20.0).filter(GHOST))?;
    let hooks =
        Attachment::new(Anchor::rigid(load, row(n, [-0.5, 0.1, 0.0])), Anchor::vertices(cloth, n * n - n..n * n));
    let on_cloth = world.add(hooks.with_stiffness(500.0).with_damping(80.0))?;

    let body = world.add(jelly(1).filter(GHOST).damping(10.0))?;
    let corners: Vec<[f32; 3]> = world.deformable(body)?.positions().map(|at| at.as_vec3().into()).collect();
    let springs = Attachment::new(Anchor::vertices(body, 0..8), Anchor::world(corners));
    let on_body = world.add(springs.with_stiffness(100.0))?;

    run(&mut world, 90);
    assert_near(gap(&world, on_cloth), 20.0 * G / (6.0 * 500.0), 0.02);
    assert_near(world.deformable(body)?.center_of_mass().y, -8.0 * G / (8.0 * 100.0), 0.02);
    assert_near(force(&world, on_body).y, 8.0 * G, 0.01);
    Ok(())
}

#[test]
fn a_limited_attachment_holds_less_than_its_limit_and_slips_under_more() -> Outcome {
    for (limit, acceleration) in [(2.0, 0.0), (0.5, 0.5 * G)] {
        let (mut world, n) = (vacuum(), 6);
        let cloth = world.add(curtain(n, []))?;
        world.add(rail(cloth, n).with_max_force(limit * 0.2 * G / n as f32))?;
        let body = world.add(jelly(1).filter(GHOST))?;
        let corners: Vec<[f32; 3]> = world.deformable(body)?.positions().map(|at| at.as_vec3().into()).collect();
        world.add(Attachment::new(Anchor::vertices(body, 0..8), Anchor::world(corners)).with_max_force(limit * G))?;
        run(&mut world, 30);
        for actor in [ActorId::from(cloth), body.into()] {
            assert_small(world.deformable(actor)?.velocity().y + 0.5 * acceleration, 0.1);
        }
    }
    Ok(())
}

#[test]
fn poses_compose_in_the_actors_frame_far_from_the_origin() -> Outcome {
    let (mut world, far) = (vacuum(), 1e5);
    let lopsided = pliant::BodyShape::new(Shape::sphere(0.1)?).position([0.0, 0.0, 5.0]);
    let quarter = std::f32::consts::FRAC_PI_2;
    let post = RigidBody::dynamic(lopsided).position([far + 1.0, 2.0, 3.0]).rotation(Quat::from_rotation_y(quarter));
    let post = world.add(post.locks(pliant::AxisLocks::TRANSLATION | pliant::AxisLocks::ROTATION))?;
    let cloth = world.add(Cloth::new(&sheet(4)).position([far + 1.1, 3.0, 2.5]))?;
    let hook = Anchor::rigid(post, [[1.0, 0.0, 0.0]]).pose(Pose::new([0.5, 0.0, 0.0], Quat::from_rotation_z(quarter)));
    world.add(Attachment::new(Anchor::vertices(cloth, [0]), hook))?;
    run(&mut world, 30);
    assert_small(world.deformable(cloth)?.position(0)?.distance([far + 1.0, 3.0, 2.5].into()), 1e-4);
    Ok(())
}

#[test]
fn a_cloth_can_be_sewn_to_itself() -> Outcome {
    let (mut world, n) = (vacuum(), 12);
    let cloth = world.add(curtain(n, 0..n).rotation(Quat::from_rotation_x(-0.5)).damping(4.0))?;
    let seam =
        world.add(Attachment::new(Anchor::vertices(cloth, n * n - n..n * n), Anchor::vertices(cloth, n..2 * n)))?;
    run(&mut world, 120);
    assert_small(gap(&world, seam), 1e-4);
    // One row hangs straight, and the other ten are doubled below it.
    assert_near(world.deformable(cloth)?.bounds().min.y, -6.0 / 11.0, 0.1);
    Ok(())
}
