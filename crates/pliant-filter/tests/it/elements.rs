use pliant_filter::Elements::{Deformable, Rigid};
use pliant_filter::{
    ElementFilter, ElementFilterError as Error, ElementFilterSet, ElementGroups, Elements, Feature, Side,
};
use proptest::collection::vec;
use proptest::prelude::*;

use crate::oracle::{Oracle, corners, is_valid};

const TEN_EACH: [Elements; 2] = [Deformable(10); 2];

fn groups(counts: &[u32], indices: &[u32]) -> ElementGroups {
    ElementGroups::new(counts, indices)
}

fn compiled(sides: [ElementGroups; 2], actors: [Elements; 2]) -> ElementFilterSet {
    let mut set = ElementFilterSet::between_actors();
    set.insert(&ElementFilter::new(sides, actors).unwrap(), |_, element| corners(element));
    set
}

fn covered(a: ElementGroups, b: ElementGroups) -> Vec<(u32, u32)> {
    let set = compiled([a, b], TEN_EACH);
    (0..100).map(|pair| (pair / 10, pair % 10)).filter(|&(a, b)| set.filters_elements(a, b)).collect()
}

#[test]
fn groups_pair_up_in_order() {
    let expected = [(3, 7), (3, 9), (4, 7), (4, 9), (6, 2), (6, 5), (6, 6)];
    assert_eq!(covered(groups(&[2, 1], &[3, 4, 6]), groups(&[2, 3], &[9, 7, 2, 5, 6])), expected);
    assert_eq!(covered(groups(&[1, 1], &[3, 4]), groups(&[1, 1], &[9, 7])), [(3, 9), (4, 7)]);
}

#[test]
fn both_wildcards_stand_for_every_element() {
    let all_against = |listed: &'static [u32]| (0..10).flat_map(move |a| listed.iter().map(move |&b| (a, b)));
    assert!(all_against(&[7, 9]).eq(covered(groups(&[0], &[]), groups(&[2], &[9, 7]))));
    assert!(all_against(&[2, 7, 9]).eq(covered(ElementGroups::all(), groups(&[2, 1], &[9, 7, 2]))));
    assert_eq!(covered(groups(&[0], &[]), groups(&[0], &[])).len(), 100);
    assert_eq!(covered(ElementGroups::all(), ElementGroups::all()), []);
}

#[test]
fn a_filter_reaches_one_ring_further_than_it_lists() {
    let set = compiled([groups(&[2], &[2, 4]), ElementGroups::all()], [Deformable(10), Rigid]);
    let exempt = |&element: &u32| set.exempts(Feature::Face { points: corners(element), element }, Feature::Body);
    assert_eq!((0..10).filter(exempt).collect::<Vec<_>>(), [2, 3, 4]);
}

#[test]
fn huge_groups_are_never_multiplied_out() {
    let even = || ElementGroups::from_groups([(0..100_000).map(|element| 2 * element)]);
    let set = compiled([even(), even()], [Deformable(u32::MAX); 2]);
    assert!(set.filters_elements(0, 199_998) && !set.filters_elements(0, 199_999));
}

#[test]
fn each_broken_rule_has_its_own_error() {
    let (good, all) = (groups(&[1], &[0]), ElementGroups::all());
    for side in Side::BOTH {
        let refusal = |bad: ElementGroups, actor| {
            let (mut sides, mut actors) = ([good.clone(), good.clone()], TEN_EACH);
            (sides[side.index()], actors[side.index()]) = (bad, actor);
            ElementFilter::new(sides, actors).unwrap_err()
        };
        let (ten, sum) = (Deformable(10), 1 << 32);
        assert_eq!(refusal(groups(&[], &[1]), ten), Error::CountsDoNotMatchIndices { side, sum: 0, indices: 1 });
        assert_eq!(refusal(groups(&[u32::MAX, 1], &[]), ten), Error::CountsDoNotMatchIndices { side, sum, indices: 0 });
        assert_eq!(
            refusal(groups(&[2], &[9, 10]), ten),
            Error::IndexOutOfRange { side, position: 1, index: 10, elements: 10 }
        );
        assert_eq!(refusal(groups(&[1], &[]), Rigid), Error::ElementsOfRigidBody { side });
        assert_eq!(refusal(groups(&[], &[0]), Rigid), Error::ElementsOfRigidBody { side });
    }
    assert_eq!(
        ElementFilter::new([good, groups(&[0, 0], &[])], TEN_EACH),
        Err(Error::GroupCountsDiffer { a: 1, b: 2 })
    );
    assert_eq!(ElementFilter::new([all.clone(), all], [Rigid; 2]), Err(Error::TwoRigidBodies));
    let message = Error::IndexOutOfRange { side: Side::B, position: 1, index: 77, elements: 8 }.to_string();
    assert_eq!(message, "side b: indices[1] is 77, but the actor has 8 elements");
}

fn actor() -> impl Strategy<Value = Elements> {
    prop_oneof![1 => Just(Rigid), 4 => (1u32..10).prop_map(Deformable)]
}

fn valid_side(actor: Elements, group_count: usize) -> BoxedStrategy<ElementGroups> {
    let group = match actor {
        Rigid => Just(vec![]).boxed(),
        Deformable(count) => prop_oneof![1 => Just(vec![]), 9 => vec(0..count, 1..4)].boxed(),
    };
    prop_oneof![1 => Just(ElementGroups::all()), 9 => vec(group, group_count).prop_map(ElementGroups::from_groups)]
        .boxed()
}

/// Two actors, whether they are one and the same, and valid filters on them.
fn scenario() -> impl Strategy<Value = ([Elements; 2], bool, Vec<[ElementGroups; 2]>)> {
    let actors =
        (actor(), actor(), prop::bool::weighted(0.3)).prop_map(|(a, b, same)| ([a, if same { a } else { b }], same));
    actors.prop_filter("one must be deformable", |(actors, _)| *actors != [Rigid; 2]).prop_flat_map(|(actors, same)| {
        let filter = (0usize..3).prop_flat_map(move |count| actors.map(|actor| valid_side(actor, count)));
        (Just(actors), Just(same), vec(filter, 1..5))
    })
}

fn any_side() -> impl Strategy<Value = ElementGroups> {
    (vec(0u32..2, 0..3), vec(0u32..6, 0..2)).prop_map(|(counts, indices)| ElementGroups::new(counts, indices))
}

proptest! {
    #![proptest_config(crate::seeded(400))]

    #[test]
    fn a_set_matches_the_explicit_pairs_as_filters_come_and_go(
        (actors, same, filters) in scenario(),
        picks in any::<[prop::sample::Index; 4]>(),
    ) {
        let mut set = if same { ElementFilterSet::within_actor() } else { ElementFilterSet::between_actors() };
        let mut present = Vec::new();
        for sides in &filters {
            let filter = ElementFilter::new(sides.clone(), actors).unwrap();
            prop_assert_eq!(filter.side(Side::B), &sides[1]);
            present.push((set.insert(&filter, |_, element| corners(element)), sides));
            Oracle::new(present.iter().map(|entry| entry.1), actors, same).assert_agrees(&set, false);
        }
        for pick in &picks[..filters.len()] {
            prop_assert!(!set.is_empty());
            let (key, _) = present.remove(pick.index(present.len()));
            prop_assert!(set.remove(key) && !set.remove(key));
            Oracle::new(present.iter().map(|entry| entry.1), actors, same).assert_agrees(&set, false);
        }
        prop_assert!(set.is_empty());
    }

    #[test]
    fn swapping_the_sides_swaps_the_answers((actors, _, filters) in scenario()) {
        let mut set = ElementFilterSet::between_actors();
        for sides in &filters {
            set.insert(&ElementFilter::new(sides.clone(), actors).unwrap().swapped(), |_, element| corners(element));
        }
        Oracle::new(&filters, actors, false).assert_agrees(&set, true);
    }

    #[test]
    fn exactly_the_valid_lists_are_accepted(sides in [any_side(), any_side()], actors in [actor(), actor()]) {
        prop_assert_eq!(is_valid(&sides, actors), ElementFilter::new(sides, actors).is_ok());
    }
}
