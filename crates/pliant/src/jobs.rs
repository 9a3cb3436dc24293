//! Running the step: its threads, its timings, and jobs of the user's own.

use std::any::{Any, TypeId, type_name};

use pliant_schedule::{Graph, LendError, Resource};

use crate::error::Result;
use crate::recording::Command;
use crate::{Actors, Error, Events, Executor, Frame, Job, Timing, World, step};

pub(crate) struct Schedule {
    graph: Graph,
    executor: Executor,
    user_jobs: Vec<String>,
    resources: Vec<Box<Resource>>,
}

impl Default for Schedule {
    fn default() -> Self {
        Self { graph: step::graph(), executor: Executor::serial(), user_jobs: Vec::new(), resources: Vec::new() }
    }
}

impl World {
    /// Advances the world by a frame of `dt` seconds. Keep `dt` the same from frame to frame if you can.
    ///
    /// # Errors
    ///
    /// Unless `dt` is above 0 and at most 60, or if a job of yours lacks a resource.
    ///
    /// # Panics
    ///
    /// If a job or a shader of yours does.
    pub fn step(&mut self, dt: f32) -> Result<()> {
        let frames = Frame::split(dt)?;
        self.review();
        frames.into_iter().try_for_each(|frame| self.run(frame))?;
        self.end_frame(dt);
        Ok(())
    }

    /// Runs the step's jobs once.
    pub(crate) fn run(&mut self, mut frame: Frame) -> Result<()> {
        let Self { settings, materials, actors, pairs, joints, attachments, islands, events, schedule, .. } = self;
        let own: [&mut Resource; _] =
            [&mut frame, settings, materials, actors, pairs, joints, attachments, islands, events];
        let resources = own.into_iter().chain(schedule.resources.iter_mut().map(|resource| &mut **resource));
        schedule.graph.run_from(&schedule.executor, resources).map_err(|error| match error {
            LendError::Missing { job, resource } => Error::MissingResource { job, resource },
            other => unreachable!("resources are one to a type: {other}"),
        })?;
        self.freeze_overflowed();
        Ok(())
    }

    pub(crate) fn end_frame(&mut self, dt: f32) {
        self.watch_solves(dt);
        if self.is_recording() {
            let hash = self.hash();
            self.actors.journal.note(|| Command::EndFrame(dt, hash));
        }
    }

    /// Steps on up to this many threads, the caller's included. This changes the speed, and no bit of any result.
    pub fn set_threads(&mut self, threads: usize) {
        self.set_executor(Executor::with_threads(threads));
    }

    /// Steps on these threads, which can be shared between worlds or borrowed from your own pool.
    pub fn set_executor(&mut self, executor: Executor) {
        self.schedule.executor = executor;
    }

    /// The most threads that a step may use.
    pub fn threads(&self) -> usize {
        self.schedule.executor.threads()
    }

    /// Adds a job to the step. It names the jobs that it comes after or before; [`jobs`](Self::jobs) lists them.
    ///
    /// It may read [`Frame`] and [`Events`], and read or write [`Actors`] and any resource that you
    /// [insert](Self::insert_resource). Change actors before `"wake"` or after `"sleep"`: in between, the step is working
    /// from copies.
    ///
    /// ```
    /// use pliant::{Actors, Job, RigidBody, Shape, World};
    ///
    /// let mut world = World::new();
    /// let drone = world.add(RigidBody::dynamic(Shape::sphere(0.1)?).mass(2.0))?;
    /// let hover = Job::new("hover", move |context| {
    ///     if let Ok(mut body) = context.write::<Actors>().body_mut(drone) {
    ///         body.add_force([0.0, 2.0 * 9.81, 0.0]).expect("the force is finite");
    ///     }
    /// });
    /// world.add_job(hover.writes::<Actors>().before("wake"))?;
    ///
    /// world.step(1.0 / 60.0)?;
    /// assert!(world.body(drone)?.velocity().length() < 1e-6);
    /// # Ok::<(), pliant::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If its name is taken, it names an unknown job, or it closes a cycle or is left unordered with a job that it
    /// conflicts with.
    pub fn add_job(&mut self, job: Job) -> Result<()> {
        let name = job.name().to_owned();
        self.schedule.graph.insert(job)?;
        self.schedule.user_jobs.push(name);
        Ok(())
    }

    /// Takes a job of yours out of the step.
    ///
    /// # Errors
    ///
    /// If there is no such job, it is built in, or another job's place depends on it.
    pub fn remove_job(&mut self, name: &str) -> Result<Job> {
        if self.jobs().any(|job| job == name) && !self.schedule.user_jobs.iter().any(|job| job == name) {
            return Err(Error::BuiltInJob(name.to_owned()));
        }
        let job = self.schedule.graph.remove(name)?;
        self.schedule.user_jobs.retain(|job| job != name);
        Ok(job)
    }

    /// The names of the step's jobs, in the order in which one thread runs them.
    pub fn jobs(&self) -> impl Iterator<Item = &str> {
        self.schedule.graph.jobs()
    }

    /// The step's dependencies, as the names of a job and of one that waits for it.
    pub fn job_edges(&self) -> impl Iterator<Item = (&str, &str)> {
        self.schedule.graph.edges()
    }

    /// Keeps a value for jobs of yours, in place of any other of its type.
    ///
    /// # Errors
    ///
    /// If the type is one of the world's own resources.
    pub fn insert_resource<T: Any + Send + Sync>(&mut self, resource: T) -> Result<()> {
        if [TypeId::of::<Frame>(), TypeId::of::<Actors>(), TypeId::of::<Events>()].contains(&TypeId::of::<T>()) {
            return Err(Error::ReservedResource(type_name::<T>()));
        }
        match self.resource_mut() {
            Some(old) => *old = resource,
            None => self.schedule.resources.push(Box::new(resource)),
        }
        Ok(())
    }

    /// A resource that you inserted.
    pub fn resource<T: Any>(&self) -> Option<&T> {
        self.schedule.resources.iter().find_map(|resource| resource.downcast_ref())
    }

    /// A resource that you inserted, to change.
    pub fn resource_mut<T: Any>(&mut self) -> Option<&mut T> {
        self.schedule.resources.iter_mut().find_map(|resource| resource.downcast_mut())
    }

    /// Turns the timing of jobs on or off. It starts off, because reading the clock takes time too.
    pub fn set_timed(&mut self, timed: bool) {
        self.schedule.graph.set_timed(timed);
    }

    /// How long each job took in the last timed run of the step.
    pub fn timings(&self) -> impl Iterator<Item = Timing<'_>> {
        self.schedule.graph.timings()
    }

    /// The step's job graph, in Graphviz's DOT language.
    pub fn step_dot(&self) -> String {
        self.schedule.graph.to_dot()
    }
}
