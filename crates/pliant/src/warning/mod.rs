//! Warnings: what is legal, but probably not meant.
//!
//! Whatever is added to a world is looked over once, before its first step. Solves are watched as they run. Nothing here
//! is state: it changes no result, and is in no hash or snapshot.

mod concern;
mod links;
mod matter;
mod overlap;
mod sag;

use std::fmt;
use std::mem::discriminant;

pub use self::concern::{Concern, Quantity};
use crate::{ActorId, AttachmentId, ElementFilterId, JointId, World};

/// A world keeps this many warnings of one kind. More would say nothing new, and a game may add bodies for ever.
const MOST_OF_A_KIND: usize = 8;

/// Cloth is measured once in so many seconds.
const MEASURING_INTERVAL: f32 = 0.25;

/// Something that is legal, but probably not meant. It displays as its subject and what to do.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Warning {
    /// What it is about. The handle goes stale if that is removed.
    pub subject: Subject,
    /// What is amiss.
    pub concern: Concern,
}

/// What a [`Warning`] is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Subject {
    /// The world's settings.
    World,
    /// An actor.
    Actor(ActorId),
    /// A joint.
    Joint(JointId),
    /// An attachment.
    Attachment(AttachmentId),
    /// An element filter.
    ElementFilter(ElementFilterId),
}

/// A world's warnings, and what it has yet to look over.
#[derive(Debug, Default)]
pub(crate) struct Watch {
    warnings: Vec<Warning>,
    /// The joints, attachments and element filters that are new.
    links: Vec<Subject>,
    /// Actors from this serial number on are new.
    first_new: u64,
    /// The strength of gravity when it was last looked at, in m/s².
    gravity: f32,
    steps: u64,
    /// Seconds since cloth was last measured.
    unmeasured: f32,
}

impl Watch {
    /// Takes all that is in a restored world for old.
    pub fn pass_over(&mut self, actors_added: u64) {
        self.first_new = actors_added;
        self.links.clear();
    }

    /// Has a new link looked over with the next review.
    pub fn note(&mut self, link: Subject) {
        self.links.push(link);
    }

    /// A mistake that a crowd of like actors share is reported for the first.
    pub fn raise(&mut self, warning: Warning) {
        let kin = || self.warnings.iter().filter(|old| discriminant(&old.concern) == discriminant(&warning.concern));
        let repeats = |old: &Warning| old.subject == warning.subject && !warning.concern.may_recur();
        let is_echo = |old: &Warning| old.concern == warning.concern && old.concern != Concern::Frozen;
        if kin().count() < MOST_OF_A_KIND && !kin().any(|old| is_echo(old) || repeats(old)) {
            tracing::warn!(target: "pliant", subject = %warning.subject, kind = warning.concern.name(), "{}", warning.concern);
            self.warnings.push(warning);
        }
    }
}

impl World {
    /// Looks over what has been added since the last step, and gives all [`warnings`](Self::warnings) so far.
    ///
    /// Every step begins with this. Call it yourself to hear of mistakes while a level loads.
    ///
    /// ```
    /// use pliant::{Concern, RigidBody, Shape, World};
    ///
    /// let mut world = World::new();
    /// world.add(RigidBody::fixed(Shape::plane()))?;
    /// world.add(RigidBody::dynamic(Shape::sphere(0.5)?))?;
    /// assert!(matches!(world.review()[0].concern, Concern::DeepStart { .. }));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn review(&mut self) -> &[Warning] {
        // Set aside, so that it can be written to while the rest of the world is read.
        let mut watch = std::mem::take(&mut self.watch);
        let (activity, gravity) = (&self.actors.activity, self.gravity().length());
        if std::mem::replace(&mut watch.gravity, gravity) != gravity {
            matter::gravity(gravity).into_iter().for_each(|concern| watch.raise(concern.about(Subject::World)));
        }
        let first_new = std::mem::replace(&mut watch.first_new, activity.added());
        if first_new < activity.added() {
            // An actor is awake until its first step at least.
            let new = || activity.awake().iter().copied().filter(|&actor| activity.serial(actor) >= first_new);
            for actor in new() {
                matter::inspect(self, actor, &mut |concern| watch.raise(concern.about(actor)));
            }
            // One is enough to send the user looking, and a heap of bodies at one spot has millions.
            new()
                .find_map(|actor| overlap::find(self, actor, first_new))
                .into_iter()
                .for_each(|deep| watch.raise(deep));
        }
        let mut new = std::mem::take(&mut watch.links);
        links::inspect(self, &new, &mut |warning| watch.raise(warning));
        new.clear();
        self.watch = Watch { links: new, ..watch };
        self.warnings()
    }

    /// What has been found to be legal but probably not meant, oldest first. Each was also sent to `tracing` as an event of
    /// the level `WARN` and the target `pliant`.
    ///
    /// A mistake is reported once, and at most eight of a kind are kept.
    pub fn warnings(&self) -> &[Warning] {
        &self.watch.warnings
    }

    /// Gives the [`warnings`](Self::warnings) and forgets them, which makes room for more.
    pub fn take_warnings(&mut self) -> Vec<Warning> {
        std::mem::take(&mut self.watch.warnings)
    }

    /// After a step of `dt` seconds. Unless it finds something, it allocates nothing.
    pub(crate) fn watch_solves(&mut self, dt: f32) {
        let mut watch = std::mem::take(&mut self.watch);
        (watch.steps, watch.unmeasured) = (watch.steps + 1, watch.unmeasured + dt);
        self.unconverged().for_each(|actor| watch.raise(Concern::Unconverged { step: watch.steps }.about(actor)));
        if watch.unmeasured >= MEASURING_INTERVAL {
            watch.unmeasured = 0.0;
            sag::find(self).into_iter().for_each(|sag| watch.raise(sag));
        }
        self.watch = watch;
    }
}

impl<T: Into<ActorId>> From<T> for Subject {
    fn from(actor: T) -> Self {
        Self::Actor(actor.into())
    }
}

impl fmt::Display for Subject {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::World => f.write_str("the world"),
            Self::Actor(id) => write!(f, "{id:?}"),
            Self::Joint(id) => write!(f, "{id:?}"),
            Self::Attachment(id) => write!(f, "{id:?}"),
            Self::ElementFilter(id) => write!(f, "{id:?}"),
        }
    }
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.subject, self.concern)
    }
}
