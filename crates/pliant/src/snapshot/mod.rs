//! Snapshots: all of a world's state, copied for a rollback or stored in a file.
//!
//! Each type says in a `state!` or `record!` list which of its fields are state. In memory they are copied as they are. A
//! file leaves out all that follows from the rest, such as indices and trees, and reading it works that out and checks it.

mod actors;

use std::fmt;

use pliant_state::{Document, Fields, Format, State, Value, Writer, require};

use crate::pair::Pairs;
use crate::recording::Command;
use crate::{Actors, FileError, World};

/// It grows with every release in which the same calls give other bits. Snapshots and recordings carry it.
pub const SOLVER_VERSION: u32 = 1;

const FORMAT: Format = Format { name: "snapshot", magic: *b"PLIANTSN", version: 1, solver: SOLVER_VERSION };

/// All of a world's state at one moment. A world that is [restored](World::restore) from it goes on with the same bits.
///
/// It does not hold your pair filter, jobs, resources or threads.
///
/// ```
/// use pliant::{RigidBody, Shape, Snapshot, World};
///
/// let mut world = World::new();
/// let ball = world.add(RigidBody::dynamic(Shape::sphere(0.1)?))?;
/// let file = world.snapshot().to_bytes();
/// world.step(1.0 / 60.0)?;
///
/// let mut other = World::new();
/// other.restore(&Snapshot::from_bytes(&file)?);
/// other.step(1.0 / 60.0)?;
/// assert_eq!(other.body(ball)?.position(), world.body(ball)?.position());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Snapshot {
    /// It is never stepped.
    world: Box<World>,
    notes: Vec<u8>,
    solver_version: u32,
}

impl Snapshot {
    /// A `.snapshot` file, which holds its meshes too.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut out = Writer::new();
        out.value(self);
        out.to_file(FORMAT, &self.notes)
    }

    /// Reads a file of this release or of an earlier one.
    ///
    /// # Errors
    ///
    /// If it is no snapshot, is damaged, or is from a later release.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, FileError> {
        let document = Document::open(bytes, FORMAT)?;
        let world = document.root()?.read::<Self>()?.world;
        Ok(Self { world, notes: document.notes().to_vec(), solver_version: document.format().solver })
    }

    /// The [`SOLVER_VERSION`] of the release that took it. From an earlier one, a run goes on with other bits.
    pub fn solver_version(&self) -> u32 {
        self.solver_version
    }

    /// Bytes of your own that go with it; none at first.
    pub fn notes(&self) -> &[u8] {
        &self.notes
    }

    /// Keeps bytes of your own with it, such as a frame number.
    #[must_use]
    pub fn with_notes(self, notes: impl Into<Vec<u8>>) -> Self {
        Self { notes: notes.into(), ..self }
    }
}

/// That of an empty world.
impl Default for Snapshot {
    fn default() -> Self {
        Self { world: Box::default(), notes: Vec::new(), solver_version: SOLVER_VERSION }
    }
}

impl Clone for Snapshot {
    fn clone(&self) -> Self {
        Self { notes: self.notes.clone(), solver_version: self.solver_version, ..self.world.snapshot() }
    }
}

impl fmt::Debug for Snapshot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Snapshot").field("actors", &self.world.actors.ecs.len()).finish_non_exhaustive()
    }
}

impl State for Snapshot {
    fn save(&self, out: &mut Writer) {
        let World { settings, materials, actors, pairs, joints, attachments, events, .. } = &*self.world;
        out.record(|record| {
            record.field("settings", settings).field("materials", &materials.0);
            actors.save(record);
            record.field("joints", joints).field("attachments", attachments).field("events", &events.0);
            pairs.save(record);
        });
    }

    fn read(value: Value) -> Result<Self, FileError> {
        let mut snapshot = Self::default();
        value.record(|fields| snapshot.world.load(fields))?;
        if !value.has_memory() {
            // Sleepers have lost their contacts.
            snapshot.world.actors.wake_everyone();
        }
        Ok(snapshot)
    }
}

impl World {
    /// A copy of all its state. To take one in every frame, use [`save_into`](Self::save_into).
    pub fn snapshot(&self) -> Snapshot {
        let mut snapshot = Snapshot::default();
        self.save_into(&mut snapshot);
        snapshot
    }

    /// Copies all its state over an older snapshot, whose memory it uses again. The notes stay.
    pub fn save_into(&self, snapshot: &mut Snapshot) {
        snapshot.world.copy_from(self);
        snapshot.solver_version = SOLVER_VERSION;
    }

    /// Takes on a snapshot's state in place of its own. Its pair filter, jobs, resources and threads stay.
    ///
    /// Handles mean what they did when the snapshot was taken. Drop those that you got later: the world gives them out again.
    pub fn restore(&mut self, snapshot: &Snapshot) {
        self.actors.journal.note(|| Command::Restore(snapshot.clone()));
        self.copy_from(&snapshot.world);
        self.watch.pass_over(self.actors.activity.added());
    }

    fn copy_from(&mut self, source: &Self) {
        let Self { settings, materials, actors, pairs, joints, attachments, events, islands: _, schedule: _, watch: _ } =
            source;
        self.settings.copy_from(settings);
        self.materials.0.copy_from(&materials.0);
        self.actors.copy_from(actors);
        self.pairs.copy_from(pairs);
        self.joints.copy_from(joints);
        self.attachments.copy_from(attachments);
        self.events.0.clone_from(&events.0);
    }

    /// For a new world.
    fn load(&mut self, fields: &mut Fields) -> Result<(), FileError> {
        let Self { settings, materials, actors, pairs, joints, attachments, events, .. } = self;
        fields.load("settings", settings)?;
        fields.load("materials", &mut materials.0)?;
        *actors = Actors::read(fields)?;
        let has_material = actors.colliders.iter().all(|(_, collider)| materials.check(collider.material).is_ok());
        require(has_material, "a material is missing")?;
        fields.load("joints", joints)?;
        joints.reattach(actors)?;
        fields.load("attachments", attachments)?;
        attachments.reattach(actors)?;
        *pairs = Pairs::read(fields, actors, materials)?;
        fields.load("events", &mut events.0)
    }
}
