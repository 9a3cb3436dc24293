use pliant_attachment::{ActorInfo, Anchor, Attachment, AttachmentError, Rigid, Surface};
use serde_json::{from_value, json, to_value};

fn hook() -> Attachment<u32> {
    Attachment::new(Anchor::triangles(Surface(1), [(0, [0.5, 0.25, 0.25])]), Anchor::rigid(Rigid(2), [[0.0, 1.0, 0.0]]))
}

#[test]
fn an_attachment_comes_back() {
    let hook = hook().with_stiffness(50.0).with_breaking_force(9.0);
    assert_eq!(from_value::<Attachment<u32>>(to_value(&hook).unwrap()).unwrap(), hook);
}

#[test]
fn a_pairing_that_cannot_be_written_is_refused_by_the_check() {
    let mut stored = to_value(hook()).unwrap();
    stored["targets"][0] = stored["targets"][1].clone();
    let check = |stored| from_value::<Attachment<u32>>(stored).unwrap().validate(|_| Some(ActorInfo::Rigid));
    assert_eq!(check(stored.clone()), Err(AttachmentError::NoDeformableSide));

    stored["targets"][0] = json!({ "Vertices": [0] });
    stored["actors"][0] = json!(null);
    assert!(matches!(check(stored), Err(AttachmentError::UnsuitableTarget { .. })));
}
