use pliant_filter::{ActorKind, Attributes, ElementGroups, FilterData, FilterObject, PairFlags};
use serde_json::{from_str, to_string};

#[test]
fn objects_groups_and_flags_come_back() {
    let object = FilterObject::new(Attributes::new(ActorKind::Volume).with_trigger(true), FilterData::new(2, 5));
    let all = (object, ElementGroups::new([2, 1], [3, 4, 6]), PairFlags::from_bits(1).unwrap());
    assert_eq!(from_str::<(_, _, _)>(&to_string(&all).unwrap()).ok(), Some(all));
}

#[test]
fn unknown_flags_are_refused() {
    assert!(from_str::<PairFlags>("65535").unwrap_err().to_string().contains("known pair flags"));
}
