use pliant_filter::ActorKind::{Dynamic, Kinematic, Static, Surface, Volume};
use pliant_filter::Relation::{JointDisablesCollision, SameActor, Unrelated};
use pliant_filter::{ActorKind, Attributes, FilterData, FilterObject, PairFilter, PairFlags, Reason, Side, Verdict};
use proptest::prelude::*;

fn plain(kind: ActorKind) -> FilterObject {
    FilterObject::new(Attributes::new(kind), FilterData::default())
}

fn trigger(kind: ActorKind) -> FilterObject {
    FilterObject::new(Attributes::new(kind).with_trigger(true), FilterData::default())
}

#[test]
fn some_pairs_never_reach_the_shader() {
    let filter = PairFilter::new(|_, _| panic!("the shader was asked"));
    for (a, b, relation, reason) in [
        (plain(Surface), plain(Surface), SameActor, Reason::SameActor),
        (plain(Static), plain(Kinematic), Unrelated, Reason::NeitherSimulated),
        (trigger(Dynamic), trigger(Static), Unrelated, Reason::TwoTriggers),
        (plain(Dynamic), plain(Dynamic), JointDisablesCollision, Reason::Joint),
    ] {
        let decision = filter.decide(&a, &b, relation);
        assert_eq!((decision.verdict, decision.reason), (Verdict::Suppress, reason));
    }
}

#[test]
fn static_bodies_go_through_the_shader() {
    let floor = FilterObject::new(Attributes::new(Static), [1, 2, 7, 8].into());
    let filter = PairFilter::new(|a, _| if a.data.0[2] == 7 { Verdict::Kill } else { Verdict::Suppress });
    assert_eq!(filter.decide(&floor, &plain(Dynamic), Unrelated).reason, Reason::Shader(Verdict::Kill));
    let masked = PairFilter::default().decide(&floor, &plain(Dynamic), Unrelated).reason;
    assert_eq!(masked, Reason::Masked { side: Side::B, group: 1, mask: 2 });
    assert_eq!(masked.to_string(), "the second's group 0x1 shares no bit with the first's mask 0x2");
}

#[test]
fn a_trigger_pushes_nothing_whatever_the_shader_says() {
    let expected = Verdict::Keep(PairFlags::TRIGGER | PairFlags::TOUCH_FOUND);
    let solving = PairFlags::SOLVE_CONTACTS | PairFlags::TOUCH_FOUND;
    let careless = PairFilter::new(move |_, _| Verdict::Keep(solving));
    assert_eq!(careless.decide(&trigger(Static), &plain(Kinematic), Unrelated).verdict, expected);
    let sensing = PairFilter::new(move |_, _| Verdict::Keep(solving | PairFlags::TRIGGER));
    assert_eq!(sensing.decide(&plain(Dynamic), &plain(Volume), Unrelated).verdict, expected);
}

#[test]
fn only_a_killed_pair_ignores_changes() {
    let verdicts = [Verdict::Keep(PairFlags::NONE), Verdict::Suppress, Verdict::Kill];
    assert_eq!(verdicts.map(Verdict::is_asked_again_on_change), [true, true, false]);
}

#[test]
fn one_way_flags_follow_their_side() {
    let flags = PairFlags::CONTACT_DEFAULT;
    assert_eq!((flags | PairFlags::A_UNMOVED).swapped(), flags | PairFlags::B_UNMOVED);
    assert_eq!((flags | PairFlags::B_UNMOVED).swapped(), flags | PairFlags::A_UNMOVED);
    assert_eq!(flags.swapped(), flags);
}

#[test]
fn flags_survive_being_numbers() {
    let flags = PairFlags::TRIGGER_DEFAULT | PairFlags::B_UNMOVED;
    assert_eq!(PairFlags::from_bits(flags.bits()), Some(flags));
    assert_eq!(PairFlags::from_bits(PairFlags::B_UNMOVED.bits() << 1), None);
}

prop_compose! {
    fn object()(
        kind in prop::sample::select(&[Static, Kinematic, Dynamic, Surface, Volume][..]),
        trigger in prop::bool::weighted(0.2),
        group in 0u32..8,
        mask in 0u32..8,
    ) -> FilterObject {
        FilterObject::new(Attributes::new(kind).with_trigger(trigger), FilterData::new(group, mask))
    }
}

proptest! {
    #![proptest_config(crate::seeded(2000))]

    #[test]
    fn the_default_filter_is_the_group_and_mask_test(a in object(), b in object()) {
        let meet = a.data.0[0] & b.data.0[1] != 0 && b.data.0[0] & a.data.0[1] != 0;
        let fixed = [a, b].iter().all(|side| [Static, Kinematic].contains(&side.attributes.kind));
        let expected = match [a, b].iter().filter(|side| side.attributes.trigger).count() {
            0 if meet && !fixed => Verdict::Keep(PairFlags::CONTACT_DEFAULT),
            1 if meet => Verdict::Keep(PairFlags::TRIGGER_DEFAULT),
            _ => Verdict::Suppress,
        };
        let decision = PairFilter::default().decide(&a, &b, Unrelated);
        prop_assert_eq!(decision.verdict, expected);
        prop_assert_eq!(decision.collides(), expected == Verdict::Keep(PairFlags::CONTACT_DEFAULT));
        prop_assert_eq!(PairFilter::default().decide(&b, &a, Unrelated).verdict, expected);
    }
}

/// Recordings and snapshots hold these numbers.
#[test]
fn each_flag_has_a_bit_of_its_own() {
    use PairFlags as F;
    let reports = [F::TOUCH_FOUND, F::TOUCH_PERSISTS, F::TOUCH_LOST, F::CONTACT_POINTS, F::CONTACT_FORCES];
    let flags = [F::SOLVE_CONTACTS].into_iter().chain(reports).chain([F::TRIGGER, F::A_UNMOVED, F::B_UNMOVED]);
    let mut all = F::NONE;
    for (bit, flag) in flags.enumerate() {
        all |= flag;
        assert_eq!((flag.bits(), all.bits()), (1 << bit, (2 << bit) - 1));
    }
}

#[test]
fn a_shader_says_that_it_is_one_and_whether_it_solves_a_pair() {
    assert!(!PairFilter::default().has_own_shader());
    for (flags, is_solved) in [(PairFlags::CONTACT_DEFAULT, true), (PairFlags::TOUCH_FOUND, false)] {
        let filter = PairFilter::new(move |_, _| Verdict::Keep(flags));
        let reason = filter.decide(&plain(Dynamic), &plain(Static), Unrelated).reason.to_string();
        assert!(filter.has_own_shader() && reason.contains("does not ask") != is_solved, "{reason}");
    }
}
