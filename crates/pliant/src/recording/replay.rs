//! Running a recording again.

use std::collections::HashMap;

use pliant_state::require;

use super::{Command, Recording};
use crate::error::Result;
use crate::{FileError, PairFilter, World, group_mask_shader};

/// A place in a [`Recording`], and whether the world has followed it so far.
#[derive(Clone, Debug)]
pub struct Replay {
    recording: Recording,
    place: usize,
    shaders: Vec<PairFilter>,
    frame: u64,
    time: f64,
    first_difference: Option<u64>,
}

impl Recording {
    /// Puts `world` in the state in which the recording begins, with all that was added before the first step.
    ///
    /// Its threads stay. It should have no jobs that change actors, since the recording holds what those did.
    ///
    /// # Errors
    ///
    /// If the recording holds what cannot be, here as in [`Replay::step`]. The world may then have changed.
    pub fn replay(&self, world: &mut World) -> Result<Replay> {
        let (mut place, mut shaders, mut set_up, mut has_stepped) = (0, Vec::new(), 0, false);
        while let Some(value) = self.document.next(&mut place)? {
            match Command::name_of(value)? {
                "Run" => has_stepped = true,
                "Restore" | "StartWithShader" | "Wear" if !has_stepped => set_up = place,
                name if name.starts_with("Add") && !has_stepped => set_up = place,
                "Answers" => {
                    let Command::Answers(answers) = value.read()? else { continue };
                    shaders = answers.into_iter().map(|answers| answering(answers.into_iter().collect())).collect();
                }
                _ => {}
            }
        }
        let mut replay =
            Replay { recording: self.clone(), place: 0, shaders, frame: 0, time: 0.0, first_difference: None };
        while replay.place < set_up && replay.follow(world)? {}
        Ok(replay)
    }
}

/// Only a replay that has gone astray can ask what was never answered.
fn answering(answers: HashMap<[crate::FilterObject; 2], crate::Verdict>) -> PairFilter {
    PairFilter::new(move |a, b| answers.get(&[*a, *b]).copied().unwrap_or_else(|| group_mask_shader(a, b)))
}

impl Replay {
    /// Makes the next frame's calls, and steps. After the last frame it makes the calls that are left, and gives `false`.
    ///
    /// # Errors
    ///
    /// If the recording holds what cannot be, or a job of the world's lacks a resource.
    pub fn step(&mut self, world: &mut World) -> Result<bool> {
        let frame = self.frame;
        while self.frame == frame && self.follow(world)? {}
        Ok(self.frame > frame)
    }

    /// The number of steps so far.
    pub fn frame(&self) -> u64 {
        self.frame
    }

    /// Their length together, in seconds.
    pub fn time(&self) -> f64 {
        self.time
    }

    /// The first frame, from 1, after which the world's [hash](World::hash) was not the recorded one.
    pub fn first_difference(&self) -> Option<u64> {
        self.first_difference
    }

    /// Carries out the next command, if there is one.
    fn follow(&mut self, world: &mut World) -> Result<bool> {
        let Some(value) = self.recording.document.next(&mut self.place)? else { return Ok(false) };
        let shader = |number: Option<usize>| match number {
            Some(number) => self.shaders.get(number).cloned().ok_or_else(|| FileError::invalid("a shader is missing")),
            None => Ok(PairFilter::default()),
        };
        match value.read().map_err(|error| error.within(format_args!("frame {}", self.frame + 1)))? {
            Command::Run(frame) => {
                require(frame.is_valid(), "a frame's length is out of range")?;
                world.review();
                world.run(frame)?;
            }
            Command::EndFrame(dt, hash) => {
                world.end_frame(dt);
                (self.frame, self.time) = (self.frame + 1, self.time + f64::from(dt));
                if self.first_difference.is_none() && world.hash() != hash {
                    self.first_difference = Some(self.frame);
                }
            }
            Command::StartWithShader(number) => {
                world.pairs.filter = world.actors.journal.listen_to(shader(number)?, Command::StartWithShader);
            }
            Command::SetShader(number) => world.set_pair_filter(shader(number)?),
            // It was refused in the recording too, or else the hash will tell.
            call => _ = call.apply(world),
        }
        Ok(true)
    }
}
