use pliant_fabric::{CookOptions, Fabric};
use proptest::prelude::*;

use crate::meshes::{cook, soup, upright};
use crate::{refused, seeded};

#[test]
fn handles_share_one_fabric_and_count_themselves() {
    let fabric = cook(&upright(3), [0]);
    let other = fabric.clone();
    assert!(fabric.same(&other) && !fabric.same(&cook(&upright(3), [0])));
    assert_eq!(fabric.reference_count(), 2);
    assert!(fabric.with_pins([0, 0]).unwrap().same(&fabric));
    let _variant = fabric.with_pins([1]).unwrap();
    drop(other);
    assert_eq!(fabric.reference_count(), 1);
}

#[test]
fn scaled_rest_lengths_outlast_a_change_of_pins() {
    let fabric = cook(&upright(4), 0..4);
    let shrunk = fabric.with_rest_lengths_scaled(0.5).unwrap();
    let small = Fabric::cook(&upright(4), &CookOptions::new().scale([0.5; 3]).pin(0..4)).unwrap();
    assert_eq!(shrunk.arrays(), small.arrays());
    assert_eq!((shrunk.rest_positions(), shrunk.areas()), (fabric.rest_positions(), fabric.areas()));
    assert_eq!(shrunk.with_pins([15]).unwrap().arrays(), small.with_pins([15]).unwrap().arrays());
    for factor in [0.0, -1.0, f32::NAN, f32::INFINITY] {
        refused(fabric.with_rest_lengths_scaled(factor), "scale");
    }
    refused(fabric.with_rest_lengths_scaled(1e30), "limit");
    refused(fabric.with_pins([16]), "pin 16");
}

#[test]
fn resizing_equals_cooking_at_that_size() {
    for scale in [[2.0; 3], [-0.5, 3.0, 1.0]] {
        let resized = cook(&upright(4), [0, 1]).resized(scale).unwrap();
        let cooked = Fabric::cook(&upright(4), &CookOptions::new().scale(scale).pin([0, 1])).unwrap();
        assert_eq!((resized.triangles(), resized.areas()), (cooked.triangles(), cooked.areas()));
        assert_eq!(
            (resized.indices(), resized.triangle_particles(0)),
            (cooked.indices(), cooked.triangle_particles(0))
        );
        let lengths = |fabric: &Fabric| [fabric.rest_values(), fabric.tether_lengths()].concat();
        assert!(lengths(&resized).iter().zip(lengths(&cooked)).all(|(a, b)| (a - b).abs() < 1e-5));
    }
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn changing_pins_equals_cooking_with_them(
        mesh in soup(),
        [before, after] in prop::array::uniform2(prop::collection::vec(0u32..30, 0..20)),
    ) {
        let changed = cook(&mesh, before).with_pins(after.clone()).unwrap();
        prop_assert_eq!(changed.to_bytes(), cook(&mesh, after).to_bytes());
    }
}
