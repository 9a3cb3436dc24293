use pliant_fabric::{CookOptions, Fabric, TetherKind};
use pliant_geometry::Attribute;
use proptest::prelude::*;

use crate::meshes::{cook, soup, upright};
use crate::{refused, seeded};

/// A fabric that uses every field of the file.
fn rich() -> Fabric {
    let mesh =
        upright(3).with_uvs(Attribute::PerCorner((0..16).map(|k| [k as f32, (k % 3) as f32]).collect())).unwrap();
    let mesh = mesh.with_normals(Attribute::PerVertex(vec![[0.0, 0.0, 1.0]; 9])).unwrap();
    let options = CookOptions::new().scale([-1.0, 2.0, 1.0]).pin(0..3).inverse_masses([2.0; 9]);
    let fabric = Fabric::cook(&mesh.with_colors(vec![[0.5; 4]; 9]).unwrap(), &options.tethers(TetherKind::Straight));
    fabric.unwrap().with_rest_lengths_scaled(0.9).unwrap()
}

#[test]
fn a_file_holds_all_of_a_fabric() {
    let (saved, loaded) = (rich(), Fabric::from_bytes(&rich().to_bytes()).unwrap());
    assert_eq!((loaded.mesh(), loaded.shading(), loaded.arrays()), (saved.mesh(), saved.shading(), saved.arrays()));
    assert_eq!(loaded.triangle_particles(1), saved.triangle_particles(1));
    assert!(loaded.inverse_masses(1.0).eq(saved.inverse_masses(1.0)));
    assert_eq!(loaded.with_pins([8]).unwrap().arrays(), saved.with_pins([8]).unwrap().arrays());
}

/// Every later release must open the sample, so it may never be changed.
#[test]
fn the_sample_of_version_1_opens_whole() {
    let (sample, cooked) = (Fabric::from_bytes(include_bytes!("../samples/version-1.fabric")).unwrap(), rich());
    assert_eq!((sample.mesh(), sample.pinned(), sample.rest_scale()), (cooked.mesh(), cooked.pinned(), 0.9));
    assert_eq!(sample.tether_kind(), TetherKind::Straight);
    assert!(sample.inverse_masses(1.0).eq(cooked.inverse_masses(1.0)) && !sample.rest_values().is_empty());
    for (pair, rest) in sample.indices().chunks(2).zip(sample.rest_values()) {
        let [a, b] = [0, 1].map(|end| sample.rest_positions()[pair[end] as usize]);
        let distance = (0..3).map(|axis| (a[axis] - b[axis]).powi(2)).sum::<f32>().sqrt();
        assert!((rest - 0.9 * distance).abs() < 1e-5);
    }
}

#[test]
fn any_cut_or_flipped_bit_is_refused() {
    let file = rich().to_bytes();
    for at in 0..file.len() {
        let mut flipped = file.clone();
        flipped[at] ^= 1 << (at % 8);
        assert!(Fabric::from_bytes(&file[..at]).is_err() && Fabric::from_bytes(&flipped).is_err());
    }
    let mut newer = file;
    newer[8] = 2;
    refused(Fabric::from_bytes(&newer), "version is 2");
    refused(Fabric::from_bytes(b"v 0 0 0"), "not a fabric");
}

#[test]
fn a_wrong_word_under_a_right_checksum_is_refused_or_harmless() {
    let file = rich().to_bytes();
    for at in (16..file.len()).step_by(4) {
        for word in [0, 1, 3, 9, u32::MAX, f32::MAX.to_bits()] {
            let mut changed = file.clone();
            changed[at..at + 4].copy_from_slice(&word.to_le_bytes());
            let checksum = crc32fast::hash(&changed[16..]);
            changed[12..16].copy_from_slice(&checksum.to_le_bytes());
            if let Ok(fabric) = Fabric::from_bytes(&changed) {
                assert_eq!(fabric.with_pins([4]).unwrap().pins().count(), 1);
            }
        }
    }
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn any_fabric_survives_its_file(mesh in soup(), pins in prop::collection::vec(0u32..30, 0..12)) {
        let saved = cook(&mesh, pins);
        let loaded = Fabric::from_bytes(&saved.to_bytes()).unwrap();
        prop_assert_eq!((loaded.arrays(), loaded.report()), (saved.arrays(), saved.report()));
        prop_assert_eq!((loaded.triangles(), loaded.pinned()), (saved.triangles(), saved.pinned()));
    }
}
