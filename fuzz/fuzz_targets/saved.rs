//! Any bytes as a snapshot or a recording, with a good length and checksum so that the reader gets past the header.

#![no_main]

use pliant::{Recording, Snapshot, World};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut file = bytes.to_vec();
    if file.len() >= 28 {
        file[20..28].copy_from_slice(&(bytes.len() as u64).to_le_bytes());
        let checksum = crc32fast::hash(&file[12..]);
        file[8..12].copy_from_slice(&checksum.to_le_bytes());
    }
    let mut world = World::new();
    if let Ok(snapshot) = Snapshot::from_bytes(&file) {
        world.restore(&snapshot);
        let mut again = World::new();
        again.restore(&Snapshot::from_bytes(&world.snapshot().to_bytes()).expect("what opens can be saved"));
        assert_eq!(again.actors(), world.actors());
    }
    if let Ok(mut replay) = Recording::from_bytes(&file).map_err(Into::into).and_then(|it| it.replay(&mut world)) {
        // A few bytes can ask for a long computation.
        world.set_substeps(1).unwrap();
        _ = replay.step(&mut world);
    }
});
