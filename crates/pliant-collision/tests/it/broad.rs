//! The broad phase against comparing everything with everything.

use std::collections::{BTreeMap, BTreeSet};

use glam::{DVec3, Vec3};
use pliant_collision::{BroadPhase, Extent, Mobility, Placed, ProxyId};
use pliant_geometry::{Pose, Shape, WorldAabb, math};
use proptest::prelude::*;

use crate::seeded;
use crate::solids::{FAR, direction, point};

fn block(center: Vec3, half_extents: Vec3) -> Extent {
    WorldAabb::around(FAR + center.as_dvec3(), half_extents.as_dvec3()).into()
}

fn extent() -> impl Strategy<Value = Extent> {
    prop_oneof![
        12 => (point(), point()).prop_map(|(center, size)| block(center * 3.0, size.abs())),
        1 => point().prop_map(|turn| Extent::of(Placed::new(&Shape::plane(), Pose::new(FAR, math::from_angles(turn))))),
        1 => Just(WorldAabb::new(DVec3::NAN, DVec3::NAN).into()),
    ]
}

#[test]
fn jiggling_changes_no_pair() {
    let mut broad = BroadPhase::default();
    let spot = |k: u64| Vec3::new((k % 100) as f32, 0.0, (k / 100) as f32);
    let ids: Vec<_> =
        (0..10_000).map(|k| broad.insert(block(spot(k), Vec3::splat(0.5)), Mobility::Moving, k)).collect();
    broad.update();
    assert_eq!(broad.begun().len(), 2 * 100 * 99 + 2 * 99 * 99);
    ids.iter().zip(0..).for_each(|(&id, k)| broad.set_extent(id, block(spot(k) + 0.01, Vec3::splat(0.5))));
    broad.update();
    assert!(broad.begun().is_empty() && broad.ended().is_empty());
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn the_reported_changes_add_up_to_the_overlapping_pairs(
        edits in prop::collection::vec((0..30u64, 0..8, extent(), any::<bool>()), 1..200),
        (region, start, way) in (extent(), point(), direction()),
    ) {
        let (mut broad, mut pairs) = (BroadPhase::default(), BTreeSet::new());
        let mut live = BTreeMap::<u64, (ProxyId, Extent, Mobility)>::new();
        for (user, action, extent, update) in edits {
            let mobility = if action % 3 == 0 { Mobility::Fixed } else { Mobility::Moving };
            match (live.get(&user).copied(), action) {
                (None, _) => _ = live.insert(user, (broad.insert(extent, mobility, user), extent, mobility)),
                (Some(_), 0) => broad.remove(live.remove(&user).unwrap().0),
                (Some((id, extent, _)), 2 | 3) => {
                    broad.set_mobility(id, mobility);
                    live.insert(user, (id, extent, mobility));
                }
                (Some((id, _, mobility)), _) => {
                    broad.set_extent(id, extent);
                    live.insert(user, (id, extent, mobility));
                }
            }
            if update {
                broad.update();
                prop_assert!(broad.begun().is_sorted() && broad.ended().is_sorted());
                prop_assert!(broad.ended().iter().all(|pair| pairs.remove(&pair.proxies)));
                prop_assert!(broad.begun().iter().all(|pair| pairs.insert(pair.proxies)));
                prop_assert_eq!(live.values().map(|proxy| broad.partners(proxy.0).count()).sum::<usize>(), 2 * pairs.len());
                for (a, b) in live.values().flat_map(|a| live.values().map(move |b| (a, b))).filter(|(a, b)| a.0 < b.0) {
                    let may_pair = a.2 == Mobility::Moving || b.2 == Mobility::Moving;
                    let (surely, maybe) = (a.1.overlaps(&b.1), a.1.expanded(4.0).overlaps(&b.1.expanded(4.0)));
                    let is_right = if pairs.contains(&[a.0, b.0]) { may_pair && maybe } else { !(may_pair && surely) };
 prop_assert!(is_right);
                }
            }
        }

        let (mut near, mut ahead, start) = (Vec::new(), Vec::new(), FAR + start.as_dvec3());
        broad.overlapping(&region, |user| near.push(user));
        broad.cast(&WorldAabb::new(start, start), way, 3.0, |user, _| { ahead.push(user); None });
        for (user, (_, extent, _)) in &live {
            let on_ray = extent.finite_box().and_then(|bounds| bounds.ray_entry(start, way.as_dvec3().recip(), 3.0));
            prop_assert!((near.contains(user) || !extent.overlaps(&region)) && (ahead.contains(user) || on_ray.is_none()));
        }
    }
}
