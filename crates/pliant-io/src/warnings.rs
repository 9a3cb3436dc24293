//! The world's warnings, in a scene's words.

use pliant::{ActorId, Subject};

use crate::Scene;
use crate::error::{Place, Warning};
use crate::names::Named;

impl Scene {
    /// What the world has warned of since the scene was read, such as too few substeps.
    pub fn run_warnings(&self) -> Vec<Warning> {
        let is_new = |found: &&pliant::Warning| self.warnings.iter().all(|told| told.source != Some(**found));
        let place = |subject| Place { subject: self.call(subject), ..Place::of_file(self.path.as_deref()) };
        self.world.warnings().iter().filter(is_new).map(|&found| self.word(found, place(found.subject))).collect()
    }

    pub(crate) fn word(&self, warning: pliant::Warning, place: Place) -> Warning {
        let name = |actor| {
            self.name_of(Subject::Actor(actor)).map_or_else(|| format!("{actor:?}"), |name| format!("`{name}`"))
        };
        Warning { place, advice: warning.concern.advice(name), source: Some(warning) }
    }

    pub(crate) fn name_of(&self, subject: Subject) -> Option<&str> {
        let of_actor = |actor: ActorId| Some(self.actors()[self.names.number_of(actor)?].name.as_str());
        match subject {
            Subject::Actor(actor) => of_actor(actor),
            Subject::Joint(id) => self.names.name_of(Named::Joint(id)),
            Subject::Attachment(id) => self.attachment_name(id),
            Subject::ElementFilter(id) => self.element_filter_name(id),
            _ => None,
        }
    }

    fn call(&self, subject: Subject) -> String {
        self.name_of(subject).map_or_else(|| subject.to_string(), |name| format!("`{name}`"))
    }
}
