//! The largest scenes that are read. Each limit is checked before the memory is asked for.

/// Bytes in a scene file: room for half a million bodies.
pub const SCENE_BYTES: usize = 1 << 26;

/// Vertices in all of a scene's cloths and soft bodies together, which is several gigabytes of state.
pub const VERTICES: usize = 1 << 23;

/// Frames in a run: half a year at 60 Hz.
pub const FRAMES: u64 = 1_000_000_000;
