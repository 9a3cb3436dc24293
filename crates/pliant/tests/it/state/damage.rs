//! Files that are not as they were written.

use pliant::{FileError, Recording, SOLVER_VERSION, Snapshot, World};

use super::fair::Fair;
use super::recordings::whole_fair;
use super::{FORMAT_VERSION_AT, SOLVER_VERSION_AT, with_header};
use crate::support::DT;

type Reader = fn(&[u8]) -> Option<FileError>;

fn snapshot() -> Vec<u8> {
    let (mut world, fair) = Fair::new();
    (0..44).for_each(|frame| fair.play(&mut world, frame));
    world.snapshot().to_bytes()
}

#[test]
fn are_refused_with_the_cause() {
    let files = [snapshot(), whole_fair().unwrap().1.to_bytes()];
    let readers: [Reader; 2] = [|file| Snapshot::from_bytes(file).err(), |file| Recording::from_bytes(file).err()];
    assert_eq!(readers[0](&files[1]), Some(FileError::WrongKind("snapshot")));
    for (file, read) in files.into_iter().zip(readers) {
        for at in (8..40).chain((40..file.len()).step_by(file.len() / 50)) {
            let mut flipped = file.clone();
            flipped[at] ^= 4;
            assert!([&flipped, &file[..at]].map(read).iter().all(|error| matches!(error, Some(FileError::Damaged(_)))));
        }
        for (at, what, known) in [(FORMAT_VERSION_AT, "format", 1), (SOLVER_VERSION_AT, "solver", SOLVER_VERSION)] {
            let error = read(&with_header(file.clone(), at, known + 1));
            assert_eq!(error, Some(FileError::Newer { what, found: known + 1, known }));
        }
    }
}

/// Each is given a good checksum. Most changes to a number leave a world that can be, and that must step.
#[test]
fn changed_on_purpose_are_refused_or_run() {
    let (file, mut opened) = (snapshot(), 0);
    let tries = std::env::var("PROPTEST_CASES").map_or(300, |cases| cases.parse().unwrap());
    for attempt in 0..tries {
        let (mut changed, at) = (file.clone(), 28 + attempt * 104_729 % (file.len() - 28));
        changed[at] = [changed[at] ^ 1, changed[at] ^ 0x40, 0x17, 0x7f, 0][attempt % 5];
        if let Ok(snapshot) = Snapshot::from_bytes(&with_header(changed, FORMAT_VERSION_AT, 1)) {
            let mut world = World::new();
            world.restore(&snapshot);
            world.set_substeps(2).unwrap();
            (0..2).for_each(|_| world.step(DT).unwrap());
            opened += 1;
        }
    }
    assert!((tries / 10..tries * 9 / 10).contains(&opened), "{opened} opened");
}
