//! The life of a helper: on a thread of our own, or as a task on the host's.

use std::fmt;
use std::sync::Weak;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};

use super::sleep::{Bed, ones, spin_until};
use super::{Team, WAKE_FAN_OUT};

/// Where a team's helpers come from.
pub(crate) enum Source {
    /// Threads that call [`Team::serve`], and park in these beds.
    Own(Box<[Bed]>),
    /// Tasks on the host's threads. They leave instead of parking, so a job may itself wait for the host's pool.
    Host { team: Weak<Team>, spawn: Box<dyn Fn(Helper) + Send + Sync> },
}

impl Source {
    pub fn own(threads: usize) -> Self {
        Self::Own((0..threads).map(|_| Bed::default()).collect())
    }

    pub(super) fn absent_at_first(&self, threads: usize) -> u64 {
        match self {
            Self::Own(_) => 0,
            Self::Host { .. } => (1..threads).map(|seat| 1 << seat).sum(),
        }
    }
}

impl Team {
    /// Runs `work`, and lets the host's helpers know for how long they are wanted.
    pub fn attend<R>(&self, work: impl FnOnce() -> R) -> R {
        struct Attendance<'a>(&'a Team);
        impl Drop for Attendance<'_> {
            fn drop(&mut self) {
                self.0.callers.fetch_sub(1, Relaxed);
            }
        }
        self.callers.fetch_add(1, Relaxed);
        let _attendance = Attendance(self);
        work()
    }

    /// The body of one of our own threads. Returns after [`Self::dismiss`].
    pub fn serve(&self, seat: usize) {
        let Source::Own(beds) = &self.source else { return };
        let dismissed = || self.dismissed.load(Acquire);
        while !dismissed() {
            let seen = self.help_while_busy(seat, dismissed);
            self.absent_helpers.sleep(seat, &beds[seat], || dismissed() || self.epoch.load(Relaxed) != seen);
        }
    }

    pub fn dismiss(&self) {
        self.dismissed.store(true, Release);
        if let Source::Own(beds) = &self.source {
            beds.iter().for_each(Bed::wake);
        }
    }

    pub(super) fn call_helpers(&self, count: usize) {
        for seat in self.absent_helpers.iter().filter(|&seat| self.absent_helpers.remove(seat)).take(count) {
            match &self.source {
                Source::Own(beds) => beds[seat].wake(),
                Source::Host { team, spawn } => spawn(Helper { team: team.clone(), seat }),
            }
        }
    }

    /// Helps until no loop has been posted for a while, or until `stop`. Returns the last epoch that it dealt with.
    fn help_while_busy(&self, seat: usize, stop: impl Fn() -> bool) -> usize {
        if self.threads > 2 && ones(self.taken.load(Relaxed)).any(|index| self.posts[index].has_unclaimed()) {
            self.call_helpers(WAKE_FAN_OUT);
        }
        loop {
            let seen = self.epoch.load(Acquire);
            self.help(seat, 0);
            if !spin_until(|| self.epoch.load(Relaxed) != seen || stop()) || stop() {
                return seen;
            }
        }
    }
}

/// A request for one of the host's threads; see [`Executor::on_host`](crate::Executor::on_host).
pub struct Helper {
    team: Weak<Team>,
    seat: usize,
}

impl Helper {
    /// Helps for as long as there is work, and returns at once if it has come too late. It never waits for new work for
    /// more than about a tenth of a millisecond.
    pub fn run(self) {
        if let Some(team) = self.team.upgrade() {
            team.help_while_busy(self.seat, || team.callers.load(Relaxed) == 0);
        }
    }
}

impl Drop for Helper {
    fn drop(&mut self) {
        if let Some(team) = self.team.upgrade() {
            team.absent_helpers.insert(self.seat);
        }
    }
}

impl fmt::Debug for Helper {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Helper").field("seat", &self.seat).finish_non_exhaustive()
    }
}
