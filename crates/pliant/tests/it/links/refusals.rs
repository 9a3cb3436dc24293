//! Each broken rule has its own error, which names the side and the index, and changes nothing.

use pliant::glam::Quat;
use pliant::{
    ActorId, Anchor, Attachment, AttachmentError, Cloth, ElementFilter, ElementFilterError, ElementGroups, Error,
    FlatField, FlatSide, Pose, Side, SoftBody, TargetKind,
};

use super::{sheet, two_meshes, vacuum};
use crate::support::{Outcome, ball};

#[test]
fn of_attachments() -> Outcome {
    use AttachmentError as E;
    use TargetKind::{Rigid, Tetrahedron, Triangle, Vertex, World};
    let mut world = vacuum();
    let (cloth, bar) = (world.add(Cloth::new(&sheet(3)))?, world.add(SoftBody::new(&two_meshes()))?);
    let (body, gone) = (world.add(ball(0.1, [0.0; 3]))?, world.add(ball(0.1, [0.0; 3]))?);
    world.remove(gone)?;
    let (before, side) = (world.hash(), Side::B);

    let flat = |actor: Option<ActorId>, target, indices: &[u32], coords: &[[f32; 4]]| FlatSide {
        actor,
        target,
        indices: indices.to_vec(),
        coords: coords.to_vec(),
        pose: Pose::IDENTITY,
    };
    let [on_cloth, on_bar, on_body, on_gone] = [cloth.into(), bar.into(), body.into(), gone.into()].map(Some);
    let corner = [1.0, 0.0, 0.0, 0.0];
    let point = flat(None, World, &[], &[corner]);
    let skewed = Pose::new([0.0; 3], Quat::from_xyzw(0.0, 0.0, 0.0, 2.0));
    let out_of_range = |target, index, count| E::IndexOutOfRange { side, point: 0, target, index, count };
    for (wrong, error) in [
        (flat(on_gone, Rigid, &[], &[corner]), E::StaleActor { side }),
        (flat(on_cloth, Tetrahedron, &[0], &[corner]), E::UnsuitableTarget { side, target: Tetrahedron }),
        (flat(on_bar, Triangle, &[0], &[corner]), E::UnsuitableTarget { side, target: Triangle }),
        (flat(on_body, Vertex, &[0], &[]), E::UnsuitableTarget { side, target: Vertex }),
        (flat(on_cloth, Triangle, &[0], &[]), E::MissingField { side, target: Triangle, field: FlatField::Coords }),
        (flat(on_cloth, Vertex, &[0], &[corner]), E::SurplusField { side, target: Vertex, field: FlatField::Coords }),
        (flat(on_cloth, Triangle, &[0, 1], &[corner]), E::UnequalArrays { side, indices: 2, coords: 1 }),
        (flat(on_cloth, Vertex, &[0, 1], &[]), E::UnequalSides { a: 1, b: 2 }),
        (flat(on_cloth, Vertex, &[], &[]), E::NoPoints { side }),
        (flat(on_cloth, Vertex, &[9], &[]), out_of_range(Vertex, 9, 9)),
        (flat(on_cloth, Triangle, &[8], &[corner]), out_of_range(Triangle, 8, 8)),
        // The collision mesh has these, but the simulation mesh does not.
        (flat(on_bar, Vertex, &[12], &[]), out_of_range(Vertex, 12, 12)),
        (flat(on_bar, Tetrahedron, &[10], &[corner]), out_of_range(Tetrahedron, 10, 10)),
        (flat(None, World, &[], &[[f32::NAN; 4]]), E::NotFinite { side, point: 0 }),
        (flat(on_cloth, Triangle, &[0], &[[0.5; 4]]), E::WeightSum { side, point: 0, sum: 1.5 }),
        (FlatSide { pose: skewed, ..point.clone() }, E::PoseNotRigid { side }),
    ] {
        assert_eq!(world.attachment_from_flat([flat(on_cloth, Vertex, &[0], &[]), wrong]), Err(error.into()));
    }
    assert_eq!(
        world.attachment_from_flat([flat(on_body, Rigid, &[], &[corner]), point]),
        Err(E::NoDeformableSide.into())
    );

    let tie = |point: [f32; 3]| Attachment::new(Anchor::vertices(cloth, [0]), Anchor::world([point]));
    let stale = Attachment::new(Anchor::vertices(cloth, [0]), Anchor::rigid(gone, [[0.0; 3]]));
    assert_eq!(world.add(stale), Err(E::StaleActor { side }.into()));
    assert_eq!(world.add(tie([0.0; 3]).with_stiffness(0.0)), Err(E::Stiffness(0.0).into()));
    assert!(matches!(world.add(tie([1e30; 3])), Err(Error::OverLimit { .. })));
    assert_eq!(world.hash(), before);

    let id = world.add(tie([0.0; 3]))?;
    let before = world.hash();
    let mut view = world.attachment_mut(id)?;
    assert_eq!(view.set_pose(Side::A, Pose::IDENTITY), Err(E::DeformableHasNoPose { side: Side::A }.into()));
    assert_eq!(view.set_pose(side, skewed), Err(E::PoseNotRigid { side }.into()));
    assert_eq!(view.set_spring(1.0, -1.0), Err(E::Damping(-1.0).into()));
    assert_eq!(view.set_max_force(0.0), Err(E::MaxForce(0.0).into()));
    assert_eq!(view.set_breaking_force(-2.0), Err(E::BreakingForce(-2.0).into()));
    assert_eq!(world.hash(), before);
    Ok(())
}

#[test]
fn of_element_filters() -> Outcome {
    use ElementFilterError as E;
    let mut world = vacuum();
    let (cloth, bar) = (world.add(Cloth::new(&sheet(3)))?, world.add(SoftBody::new(&two_meshes()))?);
    let (body, gone) = (world.add(ball(0.1, [0.0; 3]))?, world.add(ball(0.1, [0.0; 3]))?);
    world.remove(gone)?;
    let (before, side) = (world.hash(), Side::B);
    let out_of_range = |index| E::IndexOutOfRange { side, position: 1, index, elements: index };
    let cases: [(ActorId, &[u32], &[u32], _); 6] = [
        (gone.into(), &[], &[], E::StaleActor { side }),
        (body.into(), &[1], &[0], E::ElementsOfRigidBody { side }),
        (cloth.into(), &[1, 1], &[0, 1], E::GroupCountsDiffer { a: 1, b: 2 }),
        (cloth.into(), &[2], &[0], E::CountsDoNotMatchIndices { side, sum: 2, indices: 1 }),
        (cloth.into(), &[2], &[7, 8], out_of_range(8)),
        (bar.into(), &[2], &[159, 160], out_of_range(160)),
    ];
    for (actor, counts, indices, error) in cases {
        let filter =
            ElementFilter::new((cloth, ElementGroups::new([1], [0])), (actor, ElementGroups::new(counts, indices)));
        assert_eq!(world.add(filter), Err(error.into()));
    }
    assert_eq!(world.add(ElementFilter::everything(body, body)), Err(E::TwoRigidBodies.into()));
    assert_eq!(world.are_elements_filtered((cloth, 8), (body, 0)), Err(Error::NoSuchElement(8)));
    assert_eq!(world.hash(), before);
    Ok(())
}
