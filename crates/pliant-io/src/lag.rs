//! Keeps count of the frames in which an actor's solve fell short.

use std::collections::BTreeMap;

use crate::Scene;
use crate::error::{Place, Warning};

/// By an actor's place in the scene.
#[derive(Debug, Default)]
pub(crate) struct Lags(BTreeMap<usize, Lag>);

#[derive(Debug)]
struct Lag {
    first: u64,
    last: u64,
    frames: u64,
}

impl Scene {
    pub(crate) fn note_lags(&mut self) {
        let frame = self.frame();
        for actor in self.world.unconverged().filter_map(|actor| self.names.number_of(actor)) {
            let lag = self.lags.0.entry(actor).or_insert(Lag { first: frame, last: frame, frames: 0 });
            (lag.last, lag.frames) = (frame, lag.frames + 1);
        }
    }

    /// What has gone amiss in the steps so far: a warning for each actor whose solve did not always converge.
    pub fn run_warnings(&self) -> Vec<Warning> {
        let remedy = if self.world.substeps().is_some() {
            "raise `substeps`, or leave it out"
        } else {
            "if that shows, set more `substeps` or lower its modulus"
        };
        let warning = |(&actor, Lag { first, last, frames }): (&usize, &Lag)| {
            let when =
                if first == last { format!("frame {first}") } else { format!("{frames} of frames {first} to {last}") };
            let place = Place {
                subject: format!("actor `{}`", self.actors()[actor].name),
                ..Place::of_file(self.path.as_deref())
            };
            Warning {
                place,
                advice: format!("its solve did not converge in {when}, so it lagged behind its forces; {remedy}"),
            }
        };
        self.lags.0.iter().map(warning).collect()
    }
}
