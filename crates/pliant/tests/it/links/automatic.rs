//! Automatic attachment and its filter.

use pliant::{
    ActorId, AttachmentError, Cloth, CookOptions, Error, Fabric, RigidBody, Shape, Side, SoftBody, SoftMesh,
    SurfaceMesh, Target,
};

use super::{force, gap, jelly, two_meshes, vacuum};
use crate::support::{G, Outcome, assert_near, assert_small, run};

fn wall(face: f64) -> RigidBody {
    RigidBody::fixed(Shape::cuboid([1.0; 3]).unwrap()).position([face - 0.5, 0.0, 0.0])
}

#[test]
fn a_glued_beam_bends_like_a_pinned_one() -> Outcome {
    let mesh = SoftMesh::cuboid([0.4, 0.1, 0.1], [4, 1, 1])?;
    for modulus in [1e6, 1e7, 1e8] {
        let mut world = vacuum();
        let beam = || SoftBody::new(&mesh).youngs_modulus(modulus).damping(20.0);
        let wall = world.add(wall(-0.1))?;
        let glued = world.add(beam())?;
        let pinned = world.add(beam().pin_where(|[x, ..]| x < -0.099).filter(super::GHOST))?;
        let glue = world.auto_attach(wall, glued, 0.001)?;
        run(&mut world, 60);
        let [glued, pinned] = [glued, pinned].map(|beam| world.deformable(beam).unwrap().center_of_mass().y);
        assert_near(glued, pinned, 0.05);
        assert_near(force(&world, glue).y, -4.0 * G, 0.01);
    }
    Ok(())
}

#[test]
fn it_ties_the_simulation_mesh_and_filters_the_collision_mesh() -> Outcome {
    let (mut world, mesh) = (vacuum(), two_meshes());
    let (wall, bar) = (world.add(wall(-0.13))?, world.add(SoftBody::new(&mesh).damping(10.0))?);
    let glue = world.auto_attach(bar, wall, 0.0)?;

    let inside =
        (0..).zip(mesh.simulation_mesh().positions()).filter(|(_, at)| at[0] < -0.13).map(|(vertex, _)| vertex);
    assert_eq!(world.attachment(glue)?.target(Side::A), &Target::Vertices(inside.collect()));
    let fine = mesh.collision_mesh();
    for (element, corners) in (0..).zip(fine.tetrahedra()) {
        let reaches_in = corners.iter().any(|&vertex| fine.positions()[vertex as usize][0] < -0.13);
        assert_eq!(world.are_elements_filtered((bar, element), (wall, 0))?, reaches_in);
    }
    run(&mut world, 45);
    assert_small(gap(&world, glue), 1e-4);
    assert_near(force(&world, glue).y, 16.0 * G, 0.02);
    assert_small(force(&world, glue).x, 2.0);
    Ok(())
}

#[test]
fn its_filter_goes_with_it_and_explain_names_both() -> Outcome {
    let mut world = vacuum();
    let (wall, body) = (world.add(wall(-0.09))?, world.add(jelly(2))?);
    for breaks in [false, true] {
        let mut found = world.find_attachment(body, wall, 0.0)?;
        found.attachment = found.attachment.with_breaking_force(1.0);
        let glue = world.add(found)?;
        let filter = world.attachment(glue)?.element_filter().unwrap();
        let answer = world.explain(wall, body)?;
        assert_eq!((answer.collides, answer.attachments, answer.element_filters), (true, vec![glue], vec![filter]));

        if breaks {
            run(&mut world, 2)
        } else {
            world.remove(glue)?
        }
        assert_eq!(world.element_filter(filter).err(), Some(Error::StaleElementFilter(filter)));
        let answer = world.explain(wall, body)?;
        assert_eq!((answer.attachments, answer.element_filters), (vec![], vec![]));
    }
    Ok(())
}

#[test]
fn a_welded_seam_is_attached_once() -> Outcome {
    let points = vec![[0.0; 3], [1.0, 0.0, 0.0], [1.0, 0.0, 1.0], [0.0; 3], [1.0, 0.0, -1.0], [1.0, 0.0, 0.0]];
    let mesh = SurfaceMesh::from_triangles(points, vec![[0, 1, 2], [3, 4, 5]]).unwrap();
    let mut world = vacuum();
    let (wall, cloth) = (world.add(wall(0.0))?, world.add(Cloth::new(&Fabric::cook(&mesh, &CookOptions::new())?))?);
    let found = world.find_attachment(cloth, wall, 0.01)?;
    assert_eq!(found.attachment.target(Side::A), &Target::Vertices(vec![0]));
    assert_eq!(found.filter.groups(Side::A).indices(), [0, 1]);
    Ok(())
}

#[test]
fn it_says_why_it_found_nothing() -> Outcome {
    let mut world = vacuum();
    let [wall, gone] = [-5.0, 0.0].map(|face| ActorId::from(world.add(wall(face)).unwrap()));
    let body = world.add(jelly(1))?.into();
    world.remove(gone)?;
    let before = world.hash();
    for (a, b, distance, error) in [
        (body, wall, 0.5, AttachmentError::NothingInReach { side: Side::A, distance: 0.5 }),
        (body, body, 0.5, AttachmentError::SameActor),
        (wall, wall, 0.5, AttachmentError::NoDeformableSide),
        (body, gone, 0.5, AttachmentError::StaleActor { side: Side::B }),
        (body, wall, -1.0, AttachmentError::Distance(-1.0)),
    ] {
        assert_eq!(world.auto_attach(a, b, distance), Err(error.into()));
    }
    assert_eq!(world.hash(), before);
    Ok(())
}
