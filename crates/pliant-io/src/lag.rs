//! Keeps count of the frames in which an actor's solve fell short.

use std::collections::BTreeMap;

use crate::error::{Place, Warning};
use crate::{Actor, Scene};

/// The mean strain at which inextensible cloth is plainly stretched.
const SAG: f32 = 0.03;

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

    /// What has gone amiss in the steps so far: a warning for each actor whose solve did not always converge, and for
    /// each cloth that too few substeps have left stretched.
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
        self.lags.0.iter().map(warning).chain(self.actors().iter().filter_map(|actor| self.sag(actor))).collect()
    }

    /// A warning if a set number of substeps has not been enough to keep inextensible cloth at its length.
    fn sag(&self, actor: &Actor) -> Option<Warning> {
        let (substeps, cloth) =
            (self.world.substeps()?, self.world.cloth(self.world.as_cloth(actor.handle.into())?).ok()?);
        let is_inextensible =
            cloth.shell().is_none() && cloth.stiffness().vertical.min(cloth.stiffness().horizontal).is_infinite();
        let strain = cloth.vertex_strains().iter().sum::<f32>() / cloth.vertex_count() as f32;
        (is_inextensible && strain > SAG).then(|| Warning {
            place: Place { subject: format!("actor `{}`", actor.name), ..Place::of_file(self.path.as_deref()) },
            advice: format!(
                "it is inextensible, but has stretched by {:.0}% with `substeps = {substeps}`; raise that, or leave it out",
                100.0 * strain
            ),
        })
    }
}
