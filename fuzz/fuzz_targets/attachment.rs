//! Attachments in the flat form, against the table of rules.

#![no_main]

#[path = "../../crates/pliant-attachment/tests/it/oracle.rs"]
mod oracle;

use arbitrary::Arbitrary;
use oracle::{Id, describe, is_valid, layout};
use pliant_attachment::TargetKind::{Rigid, Tetrahedron, Triangle, Vertex, World};
use pliant_attachment::{Attachment, FlatSide, Pose};
use pliant_geometry::glam::Quat;

/// A side whose arrays suit its target, before its faults are applied.
#[derive(Arbitrary, Debug)]
struct Side {
    target: u8,
    actor: u8,
    faults: Vec<Fault>,
}

#[derive(Arbitrary, Debug)]
enum Fault {
    PushIndex(u32),
    PopIndex,
    PushCoords([f32; 4]),
    PopCoords,
    Translation([f64; 3]),
    Rotation([f32; 4]),
}

/// An index and four numbers, in sixteenths.
type Point = (u8, [i8; 4]);

fn flat(side: &Side, points: impl Iterator<Item = Point>) -> FlatSide<Id> {
    let target = [Vertex, Triangle, Tetrahedron, Rigid, World][usize::from(side.target % 5)];
    let actor = [Id::Cloth, Id::Jelly, Id::Body, Id::Removed].get(usize::from(side.actor % 5)).copied();
    let mut flat = FlatSide { actor, target, indices: vec![], coords: vec![], pose: Pose::IDENTITY };
    let (bound, width) = layout(&flat).unwrap_or((Some(1), 3));
    for (index, coords) in points {
        let mut coords = coords.map(|sixteenths| f32::from(sixteenths) / 16.0);
        if bound.is_some() && width > 0 {
            coords[0] = 1.0 - coords[1..width].iter().sum::<f32>();
        }
        flat.indices.extend(bound.map(|bound| u32::from(index) % bound));
        flat.coords.extend((width > 0).then_some(coords));
    }
    for fault in &side.faults {
        match *fault {
            Fault::PushIndex(index) => flat.indices.push(index),
            Fault::PopIndex => _ = flat.indices.pop(),
            Fault::PushCoords(coords) => flat.coords.push(coords),
            Fault::PopCoords => _ = flat.coords.pop(),
            Fault::Translation(translation) => flat.pose = Pose::from_translation(translation),
            Fault::Rotation(rotation) => flat.pose = Pose::from_rotation(Quat::from_array(rotation)),
        }
    }
    flat
}

libfuzzer_sys::fuzz_target!(|input: ([Side; 2], Vec<[Point; 2]>)| {
    let (sides, pairs) = input;
    let [a, b] = [0, 1].map(|side| flat(&sides[side], pairs.iter().map(|pair| pair[side])));
    let valid = is_valid(&[a.clone(), b.clone()]);
    let forwards = Attachment::from_flat([a.clone(), b.clone()], describe);
    assert_eq!(forwards.is_ok(), valid, "{forwards:?}");
    assert_eq!(forwards.ok(), Attachment::from_flat([b, a], describe).map(Attachment::swapped).ok());
});
