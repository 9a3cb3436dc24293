use pliant_attachment::{
    Anchor, Attachment, AttachmentError as Error, FlatSide, Pose, Rigid, Side, Surface, TargetKind, Volume,
};

use crate::oracle::{Id, describe};

fn pinned() -> Attachment<Id> {
    Attachment::new(Anchor::vertices(Surface(Id::Cloth), [8]), Anchor::world([[1.0, 2.0, 3.0]]))
}

#[test]
fn the_typed_and_flat_forms_say_the_same() {
    let flat = |actor, target, indices: &[u32], coords: &[[f32; 4]], pose| FlatSide {
        actor: Some(actor),
        target,
        indices: indices.into(),
        coords: coords.into(),
        pose,
    };
    let (raised, still, weights) = (Pose::from_translation([0.0, 1.0, 0.0]), Pose::IDENTITY, [0.5, 0.25, -0.25, 0.5]);
    let typed = Attachment::new(
        Anchor::rigid(Rigid(Id::Body), [[1.0, 2.0, 3.0]]).pose(raised),
        Anchor::triangles(Surface(Id::Cloth), [(7, [0.5, 0.75, -0.25])]),
    );
    let sides = [
        flat(Id::Body, TargetKind::Rigid, &[], &[[1.0, 2.0, 3.0, 9.0]], raised),
        flat(Id::Cloth, TargetKind::Triangle, &[7], &[[0.5, 0.75, -0.25, 9.0]], still),
    ];
    assert_eq!(Attachment::from_flat(sides, describe), Ok(typed));

    let jelly = Volume(Id::Jelly);
    let typed = Attachment::new(Anchor::tetrahedra(jelly, [(4, weights)]), Anchor::vertices(jelly, [6]));
    let sides = [
        flat(Id::Jelly, TargetKind::Tetrahedron, &[4], &[weights], still),
        flat(Id::Jelly, TargetKind::Vertex, &[6], &[], still),
    ];
    assert_eq!(Attachment::from_flat(sides, describe), Ok(typed));
}

#[test]
fn weights_may_be_off_by_a_ten_thousandth() {
    let accepted = |error: f32| {
        let point = Anchor::triangles(Surface(Id::Cloth), [(0, [0.5, 0.5, error])]);
        Attachment::new(point, Anchor::world([[0.0; 3]])).validate(describe).is_ok()
    };
    assert_eq!([-1.1e-4, -0.9e-4, 0.9e-4, 1.1e-4].map(accepted), [false, true, true, false]);
}

#[test]
fn an_attachment_needs_points() {
    let empty = Attachment::new(Anchor::vertices(Surface(Id::Cloth), []), Anchor::world([[0.0; 3]; 0]));
    assert_eq!(empty.validate(describe), Err(Error::NoPoints { side: Side::A }));
}

#[test]
fn settings_are_kept_and_checked() {
    let soft = pinned().with_stiffness(50.0).with_damping(2.0).with_max_force(3.0).with_breaking_force(9.0);
    assert_eq!(soft.validate(describe), Ok(()));
    assert_eq!((soft.stiffness(), soft.damping()), (50.0, 2.0));
    assert_eq!((soft.max_force(), soft.breaking_force()), (3.0, 9.0));
    assert_eq!(pinned().with_stiffness(f32::INFINITY).with_breaking_force(f32::INFINITY), pinned());
    for bad in [0.0, -1.0, f32::NEG_INFINITY, f32::NAN] {
        assert!(matches!(pinned().with_stiffness(bad).validate(describe), Err(Error::Stiffness(_))));
        assert!(matches!(pinned().with_max_force(bad).validate(describe), Err(Error::MaxForce(_))));
        assert!(matches!(pinned().with_breaking_force(bad).validate(describe), Err(Error::BreakingForce(_))));
    }
    for bad in [-1.0, f32::INFINITY, f32::NAN] {
        assert!(matches!(pinned().with_damping(bad).validate(describe), Err(Error::Damping(_))));
    }
}

#[test]
fn only_a_good_pose_on_a_frame_is_taken() {
    let (mut attachment, moved) = (pinned(), Pose::from_translation([5.0, 0.0, 0.0]));
    let lost = Pose::from_translation([f64::INFINITY; 3]);
    assert_eq!(attachment.set_pose(Side::A, moved), Err(Error::DeformableHasNoPose { side: Side::A }));
    assert_eq!(attachment.set_pose(Side::B, lost), Err(Error::PoseNotRigid { side: Side::B }));
    assert_eq!(attachment, pinned());
    attachment.set_pose(Side::B, moved).unwrap();
    assert_eq!(Side::BOTH.map(|side| attachment.target(side).pose()), [None, Some(moved)]);
}

#[test]
fn messages_say_what_a_target_needs() {
    let wrong = Attachment::new(Anchor::world([[0.0; 3]]), Anchor::tetrahedra(Volume(Id::Cloth), [(0, [0.25; 4])]));
    assert_eq!(wrong.validate(describe).unwrap_err().to_string(), "side b: a tetrahedron target needs a soft body");
}
