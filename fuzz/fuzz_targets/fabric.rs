//! A damaged `.fabric` file, as it is and with its checksum mended.

#![no_main]

use pliant_fabric::Fabric;
use pliant_fuzz::fabric::{Damage, WHOLE, assert_sound, damaged};

/// The magic number, the version and, last, the checksum.
const HEADER: usize = 16;

libfuzzer_sys::fuzz_target!(|changes: Vec<Damage>| {
    let whole = WHOLE.to_bytes();
    let mut file = damaged(whole.clone(), &changes);
    assert_eq!(Fabric::from_bytes(&file).is_ok(), file == whole);

    let Some((header, body)) = file.split_at_mut_checked(HEADER) else { return };
    header[HEADER - 4..].copy_from_slice(&crc32fast::hash(body).to_le_bytes());
    match Fabric::from_bytes(&file) {
        Ok(fabric) => assert_sound(&fabric),
        Err(error) => assert!(file != whole, "{error}"),
    }
});
