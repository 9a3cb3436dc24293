use pliant_attachment::TargetKind::{Rigid, Tetrahedron, Triangle, Vertex, World};
use pliant_attachment::{Attachment, AttachmentError as Error, FlatField, FlatSide, Pose, Side, TargetKind};
use pliant_geometry::glam::Quat;
use proptest::collection::vec;
use proptest::prelude::*;

use crate::oracle::{Id, describe, is_valid, layout};

type Sides = [FlatSide<Id>; 2];

const FORMS: [(TargetKind, Option<Id>); 6] = [
    (Vertex, Some(Id::Cloth)),
    (Vertex, Some(Id::Jelly)),
    (Triangle, Some(Id::Cloth)),
    (Tetrahedron, Some(Id::Jelly)),
    (Rigid, Some(Id::Body)),
    (World, None),
];

fn valid_side(n: usize) -> impl Strategy<Value = FlatSide<Id>> {
    let points = vec((any::<u32>(), prop::array::uniform4(-2.0f32..2.0)), n);
    (prop::sample::select(&FORMS[..]), points, -3.0f32..3.0).prop_map(|((target, actor), points, angle)| {
        let mut side = FlatSide { actor, target, indices: vec![], coords: vec![], pose: Pose::IDENTITY };
        let (bound, width) = layout(&side).unwrap();
        for (index, mut coords) in points {
            side.indices.extend(bound.map(|bound| index % bound));
            if bound.is_some() && width > 0 {
                coords[0] = 1.0 - coords[1..width].iter().sum::<f32>();
            }
            side.coords.extend((width > 0).then_some(coords));
        }
        if bound.is_none() {
            side.pose = Pose::new([1e4, 2.0, 3.0], Quat::from_rotation_y(angle));
        }
        side
    })
}

/// Sides that are each in order; both may be rigid or the world.
fn sides() -> impl Strategy<Value = Sides> {
    (2usize..5).prop_flat_map(|n| [valid_side(n), valid_side(n)])
}

const WAYS_TO_BREAK: usize = 13;

/// Breaks one rule at the last point of `flat`, if that rule applies to it, and returns the error that is due.
fn damage(flat: &mut FlatSide<Id>, side: Side, way: usize) -> Option<Error> {
    let (target, (bound, width)) = (flat.target, layout(flat)?);
    let n = flat.indices.len().max(flat.coords.len());
    let (point, weighted) = (n.checked_sub(1)?, bound.is_some() && flat.coords.len() == n && flat.indices.len() == n);
    let mut change = |edit: &dyn Fn(&mut FlatSide<Id>), error| {
        edit(flat);
        Some(error)
    };
    let surplus = |field| Error::SurplusField { side, target, field };
    let missing = |field| Error::MissingField { side, target, field };
    match way {
        0 => change(&|flat| flat.actor = Some(Id::Removed), Error::StaleActor { side }),
        1 => {
            let wrong = match target {
                Vertex | World => Id::Body,
                Triangle => Id::Jelly,
                Tetrahedron | Rigid => Id::Cloth,
            };
            change(&|flat| flat.actor = Some(wrong), Error::UnsuitableTarget { side, target })
        }
        2 => change(&|flat| (flat.indices, flat.coords) = (vec![], vec![]), Error::NoPoints { side }),
        3 if weighted => change(&|flat| flat.coords.clear(), missing(FlatField::Coords)),
        4 if weighted => change(&|flat| flat.indices.clear(), missing(FlatField::Indices)),
        5 if width == 0 => change(&|flat| flat.coords = vec![[0.0; 4]; n], surplus(FlatField::Coords)),
        5 if bound.is_none() => change(&|flat| flat.indices = vec![0; n], surplus(FlatField::Indices)),
        6 if weighted => change(&|flat| flat.indices.push(0), Error::UnequalArrays { side, indices: n + 1, coords: n }),
        7 => {
            let [a, b] = Side::BOTH.map(|which| if which == side { point } else { n });
            change(&|flat| _ = (flat.indices.pop(), flat.coords.pop()), Error::UnequalSides { a, b })
        }
        8 => {
            let count = bound?;
            let error = Error::IndexOutOfRange { side, point, target, index: count, count };
            change(&|flat| flat.indices.iter_mut().skip(point).for_each(|index| *index = count), error)
        }
        9 if width > 0 => {
            let spoil = |coords: &mut [f32; 4]| coords[width - 1] = f32::NAN;
            change(&|flat| flat.coords.iter_mut().skip(point).for_each(spoil), Error::NotFinite { side, point })
        }
        10 if weighted => {
            change(&|flat| flat.coords[point] = [0.5, 0.5, 0.5, 0.0], Error::WeightSum { side, point, sum: 1.5 })
        }
        11 | 12 => {
            let poses =
                [Pose::from_rotation(Quat::from_xyzw(0.0, 0.0, 0.0, 2.0)), Pose::from_translation([f64::NAN; 3])];
            let error = if bound.is_some() { surplus(FlatField::Pose) } else { Error::PoseNotRigid { side } };
            change(&|flat| flat.pose = poses[way - 11], error)
        }
        _ => None,
    }
}

fn which_side() -> impl Strategy<Value = Side> {
    prop::sample::select(&Side::BOTH[..])
}

proptest! {
    #![proptest_config(crate::seeded(2000))]

    #[test]
    fn every_pairing_with_a_deformable_is_accepted_in_either_order(sides in sides()) {
        let [a, b] = sides.clone();
        let backwards = Attachment::from_flat([b, a], describe).map(Attachment::swapped);
        let attachment = Attachment::from_flat(sides.clone(), describe);
        prop_assert_eq!(&attachment, &backwards);
        let expected = sides.iter().all(|side| side.indices.is_empty()).then_some(Error::NoDeformableSide);
        prop_assert_eq!(attachment.err(), expected);
    }

    #[test]
    fn each_way_of_breaking_it_has_its_own_error(
        valid in sides().prop_filter("one side must be deformable", is_valid),
        side in which_side(),
    ) {
        for way in 0..WAYS_TO_BREAK {
            let mut sides = valid.clone();
            let expected = damage(&mut sides[side.index()], side, way);
            prop_assert_eq!(Attachment::from_flat(sides, describe).err(), expected);
        }
    }

    #[test]
    fn the_verdict_is_the_tables(mut sides in sides(), faults in vec((which_side(), 0..WAYS_TO_BREAK), 0..4)) {
        for (side, way) in faults {
            damage(&mut sides[side.index()], side, way);
        }
        prop_assert_eq!(is_valid(&sides), Attachment::from_flat(sides, describe).is_ok());
    }
}

#[test]
fn fields_are_called_as_in_the_flat_form() {
    use pliant_attachment::FlatField::{Coords, Indices, Pose};
    assert_eq!([Indices, Coords, Pose].map(|field| field.to_string()), ["indices", "coords", "pose"]);
}
