//! The primitives that the team is built from: the real ones, or loom's models of them.

#[cfg(all(test, loom))]
pub(super) use modelled::*;
#[cfg(not(all(test, loom)))]
pub(super) use real::*;

#[cfg(not(all(test, loom)))]
mod real {
    pub use std::cell::Cell;
    pub use std::sync::atomic::{AtomicBool, AtomicU32, AtomicU64, AtomicUsize, fence};
    use std::sync::{Mutex, PoisonError};

    use crossbeam::sync::{Parker, Unparker};

    /// Where one thread at a time parks. A wake that comes first is remembered.
    pub struct Bed {
        /// Never contended: the lock only lets the parker pass from one sleeper to the next.
        parker: Mutex<Parker>,
        unparker: Unparker,
    }

    impl Default for Bed {
        fn default() -> Self {
            let parker = Parker::new();
            Self { unparker: parker.unparker().clone(), parker: Mutex::new(parker) }
        }
    }

    impl Bed {
        pub fn park(&self) {
            self.parker.lock().unwrap_or_else(PoisonError::into_inner).park();
        }

        pub fn wake(&self) {
            self.unparker.unpark();
        }
    }
}

#[cfg(all(test, loom))]
mod modelled {
    use std::ops::Deref;
    use std::sync::atomic::Ordering;

    pub use loom::cell::Cell;
    pub use loom::sync::atomic::{AtomicBool, AtomicU32, AtomicUsize, fence};
    use loom::sync::{Condvar, Mutex, atomic};

    #[derive(Default)]
    pub struct AtomicU64(atomic::AtomicU64);

    impl AtomicU64 {
        pub fn new(value: u64) -> Self {
            Self(atomic::AtomicU64::new(value))
        }

        /// Starts from the newest value. A stale start only costs a retry or a chance to help, and modelling every one
        /// of them multiplies the runs by thousands.
        pub fn fetch_update(&self, set: Ordering, get: Ordering, f: impl Fn(u64) -> Option<u64>) -> Result<u64, u64> {
            let newest = self.0.compare_exchange(u64::MAX, u64::MAX, get, get);
            let mut current = newest.unwrap_or_else(|value| value);
            loop {
                match self.0.compare_exchange(current, f(current).ok_or(current)?, set, get) {
                    Ok(previous) => return Ok(previous),
                    Err(changed) => current = changed,
                }
            }
        }
    }

    impl Deref for AtomicU64 {
        type Target = atomic::AtomicU64;

        fn deref(&self) -> &Self::Target {
            &self.0
        }
    }

    #[derive(Default)]
    pub struct Bed {
        woken: Mutex<bool>,
        alarm: Condvar,
    }

    impl Bed {
        pub fn park(&self) {
            let mut woken = self.woken.lock().unwrap();
            while !*woken {
                woken = self.alarm.wait(woken).unwrap();
            }
            *woken = false;
        }

        pub fn wake(&self) {
            *self.woken.lock().unwrap() = true;
            self.alarm.notify_one();
        }
    }
}
