//! Working memory for shading, which the cloths of a fabric share.

use std::sync::{Arc, Mutex, PoisonError};

/// A buffer for each thread that has ever shaded at the same time.
#[derive(Clone, Debug)]
pub(super) struct Scratch {
    idle: Arc<Mutex<Vec<Vec<[f32; 3]>>>>,
    len: usize,
}

impl Scratch {
    pub fn new(len: usize) -> Self {
        Self { idle: Arc::new(Mutex::new(vec![vec![[0.0; 3]; len]])), len }
    }

    pub fn lend<T>(&self, work: impl FnOnce(&mut Vec<[f32; 3]>) -> T) -> T {
        let idle = || self.idle.lock().unwrap_or_else(PoisonError::into_inner);
        let taken = idle().pop();
        let mut buffer = taken.unwrap_or_else(|| vec![[0.0; 3]; self.len]);
        let result = work(&mut buffer);
        idle().push(buffer);
        result
    }
}
