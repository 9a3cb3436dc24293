use pliant_material::{CombineMode, CombinedMaterial, Material};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::oracle::{Typed, assert_agrees, outranking};

/// Ordinary values, and every corner of the range.
fn magnitude() -> impl Strategy<Value = f32> {
    use proptest::num::f32::{NORMAL, POSITIVE, SUBNORMAL};
    prop_oneof![4 => 0.0f32..2.0, 2 => POSITIVE | NORMAL | SUBNORMAL, 1 => Just(0.0), 1 => Just(-0.0), 1 => Just(f32::MAX)]
}

fn mode() -> impl Strategy<Value = CombineMode> {
    prop::sample::select(&CombineMode::ALL[..])
}

prop_compose! {
    fn valid()(
        [sticking, sliding, damping] in [magnitude(), magnitude(), magnitude()],
        restitution in prop_oneof![0.0f32..=1.0, magnitude().prop_map(|stiffness| -stiffness)],
        modes in [mode(), mode(), mode()],
        disable_friction in prop::bool::weighted(0.1),
        acceleration_spring in any::<bool>(),
    ) -> Typed {
        Typed { values: [sticking, sliding, restitution, damping], modes, disable_friction, acceleration_spring }
    }
}

fn material() -> impl Strategy<Value = Material> {
    valid().prop_map(|typed| typed.build().unwrap())
}

fn bits(contact: CombinedMaterial) -> ([u32; 4], bool) {
    let values = [contact.static_friction, contact.dynamic_friction, contact.restitution, contact.damping];
    (values.map(f32::to_bits), contact.acceleration_spring)
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 4000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn every_pair_follows_the_table(a in valid(), b in valid()) {
        assert_agrees(&a, &b);
    }

    #[test]
    fn exactly_the_values_in_range_are_accepted(mut a in valid(), field in 0..4usize, value in prop::num::f32::ANY) {
        a.values[field] = value;
        assert_agrees(&a, &a);
    }

    #[test]
    fn order_changes_no_bit(a in material(), b in material()) {
        prop_assert_eq!(bits(a.combine(&b)), bits(b.combine(&a)));
    }

    #[test]
    fn results_are_in_range(a in material(), b in material()) {
        let contact = a.combine(&b);
        prop_assert!((0.0..=contact.static_friction).contains(&contact.dynamic_friction));
        prop_assert!(contact.static_friction.is_finite());
        prop_assert!((f32::MIN..=1.0).contains(&contact.restitution));
        prop_assert!((0.0..=f32::MAX).contains(&contact.damping));
        prop_assert_eq!(contact.stiffness().is_some(), a.is_compliant() || b.is_compliant());
    }

    #[test]
    fn only_the_higher_mode_of_each_property_counts(a in material(), b in material()) {
        let agreed = |side: Material| {
            side.to_builder()
                .friction_combine(outranking(a.friction_combine(), b.friction_combine()))
                .restitution_combine(outranking(a.restitution_combine(), b.restitution_combine()))
                .damping_combine(outranking(a.damping_combine(), b.damping_combine()))
                .build()
                .unwrap()
        };
        prop_assert_eq!(a.combine(&b), agreed(a).combine(&agreed(b)));
    }

    #[test]
    fn compliance_leaves_friction_alone(a in material(), b in material()) {
        let rigid = a.to_builder().restitution(0.0).damping(0.0).build().unwrap();
        let friction = |contact: CombinedMaterial| (contact.static_friction, contact.dynamic_friction);
        prop_assert_eq!(friction(a.combine(&b)), friction(rigid.combine(&b)));
    }

    #[test]
    fn the_spring_flag_means_nothing_on_a_rigid_material(a in material(), b in material()) {
        let rigid = |flag| a.to_builder().restitution(0.5).acceleration_spring(flag).build().unwrap();
        prop_assert_eq!(rigid(true).combine(&b), rigid(false).combine(&b));
    }
}
