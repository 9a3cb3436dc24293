//! Writing a recording.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use pliant_filter::Relation;
use pliant_state::Writer;

use super::{Command, FORMAT, Recording};
use crate::error::Result;
use crate::{Error, FilterObject, PairFilter, Verdict, World};

/// What a shader has answered, and in what order it was first asked.
type Answers = HashMap<[FilterObject; 2], (usize, Verdict)>;

/// The recording that a world is making, if it is making one.
#[derive(Debug, Default)]
pub(crate) struct Journal(Option<Box<Tape>>);

#[derive(Debug, Default)]
struct Tape {
    commands: Writer,
    /// The user's filter, which the world has in a wrapper meanwhile.
    filter: PairFilter,
    /// Those of each shader that has been in use.
    answers: Vec<Arc<Mutex<Answers>>>,
}

impl Journal {
    /// Notes a call before it is carried out. One that is refused changes nothing, and is refused again in the replay.
    #[inline]
    pub fn note(&mut self, command: impl FnOnce() -> Command) {
        if let Some(tape) = self.0.as_mut().filter(|tape| tape.commands.size() <= Recording::MAX_BYTES) {
            tape.commands.value(&command());
        }
    }

    /// Gives a filter that answers as this one does, and notes what it answers.
    pub fn listen_to(&mut self, filter: PairFilter, command: fn(Option<usize>) -> Command) -> PairFilter {
        let Some(tape) = &mut self.0 else { return filter };
        tape.filter = filter.clone();
        tape.commands.value(&command(filter.has_own_shader().then_some(tape.answers.len())));
        if !filter.has_own_shader() {
            return filter;
        }
        let answers = Arc::<Mutex<Answers>>::default();
        tape.answers.push(answers.clone());
        PairFilter::new(move |a, b| {
            let (verdict, mut answers) = (filter.decide(a, b, Relation::Unrelated).verdict, lock(&answers));
            let order = answers.len();
            answers.entry([*a, *b]).or_insert((order, verdict));
            verdict
        })
    }
}

fn lock(answers: &Mutex<Answers>) -> MutexGuard<'_, Answers> {
    answers.lock().unwrap_or_else(PoisonError::into_inner)
}

impl World {
    /// Begins a [`Recording`] with the world as it is, in place of any that has been begun.
    ///
    /// It holds what your shader answers, and what your jobs do to actors. Steps allocate while it runs.
    pub fn start_recording(&mut self) {
        self.end_journal();
        let start = Command::Restore(self.snapshot());
        self.actors.journal = Journal(Some(Box::default()));
        self.actors.journal.note(|| start);
        if self.pairs.filter.has_own_shader() {
            self.pairs.filter = self.actors.journal.listen_to(self.pairs.filter.clone(), Command::StartWithShader);
        }
    }

    /// Whether a recording has been begun and not stopped.
    pub fn is_recording(&self) -> bool {
        self.actors.journal.0.is_some()
    }

    /// The recording so far, which goes on.
    ///
    /// # Errors
    ///
    /// If none has been begun, or it has outgrown [`Recording::MAX_BYTES`].
    pub fn recording(&self) -> Result<Recording> {
        let tape = self.actors.journal.0.as_ref().ok_or(Error::NotRecording)?;
        crate::check::within("size of the recording", tape.commands.size() as f64, Recording::MAX_BYTES as f64)?;
        let in_order = |answers: &Arc<Mutex<Answers>>| {
            let mut answers: Vec<_> = lock(answers).iter().map(|(&sides, &answer)| (sides, answer)).collect();
            answers.sort_unstable_by_key(|&(_, (order, _))| order);
            answers.into_iter().map(|(sides, (_, verdict))| (sides, verdict)).collect()
        };
        let mut last = Writer::new();
        last.value(&Command::Answers(tape.answers.iter().map(in_order).collect()));
        Ok(Recording::from_bytes(&tape.commands.to_file_with(&last, FORMAT, &[]))?)
    }

    /// Ends the recording, and gives it.
    ///
    /// # Errors
    ///
    /// As for [`recording`](Self::recording). It ends all the same.
    pub fn stop_recording(&mut self) -> Result<Recording> {
        let recording = self.recording();
        self.end_journal();
        recording
    }

    fn end_journal(&mut self) {
        if let Some(tape) = self.actors.journal.0.take() {
            self.pairs.filter = tape.filter;
        }
    }

    /// Notes a call that is made of others, which are not noted.
    pub(crate) fn as_one_command<T>(
        &mut self,
        command: impl FnOnce() -> Command,
        call: impl FnOnce(&mut Self) -> T,
    ) -> T {
        self.actors.journal.note(command);
        self.unrecorded(call)
    }

    pub(crate) fn unrecorded<T>(&mut self, call: impl FnOnce(&mut Self) -> T) -> T {
        let journal = std::mem::take(&mut self.actors.journal);
        let result = call(self);
        self.actors.journal = journal;
        result
    }
}
