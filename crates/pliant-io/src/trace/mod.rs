//! `.jsonl` traces: one JSON object a line, each a frame.

mod actor;

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::time::Duration;

use pliant::glam::DVec3;
use pliant::{ActorId, AttachmentId, EventKind};
use serde::{Serialize, Serializer};

use crate::Scene;

/// Writes a run as it goes, so a long one takes no more memory than a short one.
///
/// Call [`note_step`](Self::note_step) after every step, and [`write_line`](Self::write_line) at the start and for
/// each frame that is to be kept. Every number is widened to `f64`, so that any JSON reader gets it back exactly.
#[derive(Debug, Default)]
pub struct Trace {
    has_begun: bool,
    stepping: Duration,
    /// Each one's type and actors, and the attachment that it is about.
    events: Vec<(&'static str, Pair, Option<AttachmentId>)>,
    /// The world tells of shapes and a trace of actors, so this counts the shapes that touch, or are in a trigger.
    meetings: BTreeMap<(Pair, bool), usize>,
}

/// Two places in the scene's list of actors, the lesser first.
type Pair = [usize; 2];

#[derive(Serialize)]
struct Line<'a> {
    frame: u64,
    time: f64,
    step_ms: f64,
    hash: String,
    actors: ByName<'a, actor::State>,
    events: Vec<Event<'a>>,
    contacts: Vec<Contact<'a>>,
    attachments: ByName<'a, Force>,
}

#[derive(Serialize)]
struct Event<'a> {
    r#type: &'static str,
    actors: [&'a str; 2],
    #[serde(skip_serializing_if = "Option::is_none")]
    attachment: Option<&'a str>,
}

#[derive(Serialize)]
struct Contact<'a> {
    actors: [&'a str; 2],
    force: [f64; 3],
}

#[derive(Serialize)]
struct Force {
    force: [f64; 3],
}

/// An object whose keys keep the scene's order.
struct ByName<'a, T>(Vec<(&'a str, T)>);

impl<T: Serialize> Serialize for ByName<'_, T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(name, value)| (name, value)))
    }
}

impl Trace {
    /// A trace with no lines yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Keeps the last step's events and wall time for the next line.
    pub fn note_step(&mut self, scene: &Scene) {
        self.stepping += scene.step_time();
        for event in scene.world().events() {
            let (name, is_trigger, begins) = match event.kind {
                EventKind::TouchFound => ("touch_found", false, true),
                EventKind::TouchLost => ("touch_lost", false, false),
                EventKind::TriggerEnter => ("trigger_enter", true, true),
                EventKind::TriggerExit => ("trigger_exit", true, false),
                EventKind::AttachmentBroken(id) => {
                    self.events
                        .extend(pair(scene, event.actors).map(|(pair, _)| ("attachment_broken", pair, Some(id))));
                    continue;
                }
                _ => continue,
            };
            let Some((pair, _)) = pair(scene, event.actors) else { continue };
            let before = self.meetings.remove(&(pair, is_trigger)).unwrap_or(0);
            let now = if begins { before + 1 } else { before.saturating_sub(1) };
            if now > 0 {
                self.meetings.insert((pair, is_trigger), now);
            }
            if before == 0 || now == 0 {
                self.events.push((name, pair, None));
            }
        }
    }

    /// Writes the scene's present frame. The first line also says what never changes, such as masses and triangles.
    pub fn write_line(&mut self, scene: &Scene, mut out: impl Write) -> io::Result<()> {
        let is_first = !std::mem::replace(&mut self.has_begun, true);
        let names = |pair: Pair| pair.map(|number| scene.actors()[number].name.as_str());
        let state = |actor: &crate::Actor| actor::State::of(scene, actor.handle, is_first).ok();
        let event = |(r#type, pair, id): (_, _, Option<_>)| Event {
            r#type,
            actors: names(pair),
            attachment: id.and_then(|id| scene.attachment_name(id)),
        };
        let force = |id| scene.world().attachment(id).ok().map(|view| Force { force: view.force().as_dvec3().into() });
        let line = Line {
            frame: scene.frame(),
            time: scene.time(),
            step_ms: 1e3 * std::mem::take(&mut self.stepping).as_secs_f64(),
            hash: format!("{:016x}", scene.world().hash()),
            actors: ByName(scene.actors().iter().filter_map(|actor| Some((&*actor.name, state(actor)?))).collect()),
            events: self.events.drain(..).map(event).collect(),
            contacts: forces(scene).map(|(pair, force)| Contact { actors: names(pair), force: force.into() }).collect(),
            attachments: ByName(scene.attachments().filter_map(|(name, id)| Some((name, force(id)?))).collect()),
        };
        serde_json::to_writer(&mut out, &line)?;
        out.write_all(b"\n")
    }
}

/// The pair, and whether its sides had to be swapped; nothing if an actor has no name.
fn pair(scene: &Scene, [a, b]: [ActorId; 2]) -> Option<(Pair, bool)> {
    let (a, b) = (scene.names.number_of(a)?, scene.names.number_of(b)?);
    Some(([a.min(b), a.max(b)], a > b))
}

/// The force on the first of each pair that touches, summed over their shapes.
fn forces(scene: &Scene) -> impl Iterator<Item = (Pair, DVec3)> {
    let mut forces = BTreeMap::<Pair, DVec3>::new();
    for contact in scene.world().contacts() {
        if let Some((pair, swapped)) = pair(scene, contact.actors()) {
            *forces.entry(pair).or_default() += if swapped { -contact.force() } else { contact.force() }.as_dvec3();
        }
    }
    forces.into_iter()
}
