//! The step, from top to bottom.
//!
//! Jobs that conflict over a resource run in the order in which they are written here; others may run side by side.

use pliant_schedule::{Context, Graph, Job, Repeat};

use crate::attachment::{self, Attachments};
use crate::island::{self, Island, Islands, stage};
use crate::joint::{self, Joints};
use crate::material::Materials;
use crate::pair::{self, Pairs};
use crate::settings::Settings;
use crate::{Actors, Events, Frame, body, character, contact, deformable, wear};

pub(crate) fn graph() -> Graph {
    let substeps = Repeat::new("solve islands", Islands::as_mut_slice, Island::substeps)
        .reads::<Frame>()
        .reads::<Settings>()
        .reads::<Actors>()
        .reads::<Pairs>()
        .reads::<Joints>()
        .reads::<Attachments>()
        .first("prepare", stage(Island::prepare))
        .each("predict", stage(Island::predict))
        .each("warm start", stage(Island::warm_start))
        .each("interiors", stage(Island::interiors))
        .each("couple", stage(Island::couple))
        .each("integrate", stage(Island::integrate))
        .each("relax", stage(Island::relax))
        .last("finish", stage(Island::finish));

    Graph::builder()
        // Who is awake, and what may each of them touch?
        .then(tied_job("wake", island::wake).writes::<Actors>().writes::<Pairs>())
        .then(job("body bounds", body::predict_bounds).writes::<Actors>())
        .then(job("characters", character::pose_all).writes::<Actors>())
        .then(job("follow parents", wear::follow_parents).writes::<Actors>())
        .then(job("deformable bounds", deformable::predict_bounds).writes::<Actors>())
        .then(
            job("bone colliders", character::find_obstacles)
                .reads::<Materials>()
                .reads::<Joints>()
                .reads::<Pairs>()
                .writes::<Actors>(),
        )
        .then(
            job("broad phase", pair::find).reads::<Materials>().reads::<Joints>().writes::<Actors>().writes::<Pairs>(),
        )
        .then(
            job("struck bounds", contact::widen_bounds)
                .reads::<Materials>()
                .reads::<Joints>()
                .writes::<Actors>()
                .writes::<Pairs>(),
        )
        .then(job("narrow phase", pair::narrow).reads::<Actors>().writes::<Pairs>())
        .then(tied_job("wake touched", island::wake_touched).writes::<Actors>().writes::<Pairs>())
        // Each group of linked actors is copied out and solved on its own, with its own number of substeps.
        .then(tied_job("islands", island::build).writes::<Actors>().writes::<Pairs>().writes::<Islands>())
        .then(
            job("encounters", contact::muster)
                .reads::<Actors>()
                .reads::<Materials>()
                .writes::<Pairs>()
                .writes::<Islands>(),
        )
        .then(substeps)
        // The results go back.
        .then(job("joint forces", joint::write_back).reads::<Islands>().writes::<Joints>())
        .then(job("contact forces", pair::write_back).reads::<Islands>().writes::<Pairs>())
        .then(job("obstacle forces", deformable::report_touches).reads::<Islands>().reads::<Actors>().writes::<Pairs>())
        .then(job("encounter forces", contact::write_back).writes::<Islands>().writes::<Pairs>())
        .then(
            job("move bodies", body::write_back)
                .reads::<Islands>()
                .reads::<Pairs>()
                .reads::<Materials>()
                .reads::<Joints>()
                .writes::<Actors>(),
        )
        .then(job("move deformables", deformable::write_back).writes::<Islands>().writes::<Actors>())
        .then(
            job("attachment forces", attachment::write_back)
                .reads::<Islands>()
                .writes::<Attachments>()
                .writes::<Actors>()
                .writes::<Pairs>(),
        )
        .then(job("deformable triggers", deformable::test_triggers).reads::<Actors>().writes::<Pairs>())
        .then(job("events", pair::report).reads::<Actors>().writes::<Pairs>().writes::<Events>())
        .then(job("settle on parents", wear::settle).writes::<Actors>())
        .then(job("sleep", island::sleep).reads::<Islands>().writes::<Actors>().writes::<Pairs>())
        .build()
        .expect("the built-in jobs are ordered")
}

/// A job that may also read what ties actors together.
fn tied_job(name: &str, body: fn(&Context)) -> Job {
    job(name, body).reads::<Joints>().reads::<Attachments>()
}

/// A job that may read the frame and the settings.
fn job(name: &str, body: fn(&Context)) -> Job {
    Job::new(name, body).reads::<Frame>().reads::<Settings>()
}
