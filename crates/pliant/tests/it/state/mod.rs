//! Snapshots and recordings.

mod damage;
mod fair;
mod frozen;
mod recordings;
mod samples;
mod snapshots;

/// Rewrites a number in a file's header, and then its checksum.
fn with_header(mut file: Vec<u8>, at: usize, number: u32) -> Vec<u8> {
    file[at..at + 4].copy_from_slice(&number.to_le_bytes());
    let checksum = crc32fast::hash(&file[12..]);
    file[8..12].copy_from_slice(&checksum.to_le_bytes());
    file
}

const FORMAT_VERSION_AT: usize = 12;
const SOLVER_VERSION_AT: usize = 16;
