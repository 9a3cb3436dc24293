//! From declarations to an order.
//!
//! Edges come from conflicts within the graph's own sequence, and from `after` and `before`. A plan exists only if they
//! form no cycle and put a path between every two jobs that conflict. Jobs get their resources without locks on the
//! strength of that.

use std::collections::BTreeSet;
use std::sync::Mutex;
use std::sync::atomic::AtomicUsize;

use super::BuildError;
use crate::Job;

/// Planning is cubic in this at worst, and a parallel run may nest as deep. Real graphs have a few dozen jobs.
const MAX_JOBS: usize = 1024;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Placement {
    InSequence,
    ByName,
}

type Jobs = [(Job, Placement)];

pub(super) struct Plan {
    /// The order of a serial run.
    pub order: Vec<usize>,
    /// The jobs that wait for none.
    pub roots: Vec<usize>,
    pub nodes: Vec<Node>,
}

#[derive(Default)]
pub(super) struct Node {
    pub successors: Vec<usize>,
    pub predecessors: usize,
    /// During a parallel run, the predecessors that have not ended.
    pub waiting_for: AtomicUsize,
    /// During a parallel run, the successors that this job was the last to hold back.
    pub released: Mutex<Vec<usize>>,
}

impl Plan {
    pub fn new(jobs: &Jobs) -> Result<Self, BuildError> {
        if jobs.len() > MAX_JOBS {
            return Err(BuildError::TooManyJobs { limit: MAX_JOBS });
        }
        check_distinct(jobs.iter().map(|(job, _)| &job.name))?;
        jobs.iter().try_for_each(|(job, _)| check_distinct(job.stages.iter().map(|stage| &stage.name)))?;
        let predecessors = predecessors(jobs)?;
        let order = sort(&predecessors)
            .map_err(|cycle| BuildError::Cycle(cycle.into_iter().map(|job| jobs[job].0.name.clone()).collect()))?;
        let (nodes, ancestors) = reduce(&predecessors, &order);
        check_conflicts(jobs, &ancestors)?;
        let roots = order.iter().copied().filter(|&job| nodes[job].predecessors == 0).collect();
        Ok(Self { order, roots, nodes })
    }

    pub fn edges(&self) -> impl Iterator<Item = (usize, usize)> {
        self.order.iter().flat_map(|&from| self.nodes[from].successors.iter().map(move |&to| (from, to)))
    }
}

pub(super) fn find(jobs: &Jobs, name: &str) -> Result<usize, BuildError> {
    jobs.iter().position(|(job, _)| job.name == name).ok_or_else(|| BuildError::UnknownJob {
        name: name.to_owned(),
        known: jobs.iter().map(|(job, _)| job.name.clone()).collect(),
    })
}

fn check_distinct<'a>(mut names: impl Iterator<Item = &'a String>) -> Result<(), BuildError> {
    let mut seen = BTreeSet::new();
    names.find(|&name| !seen.insert(name)).map_or(Ok(()), |name| Err(BuildError::DuplicateName(name.clone())))
}

fn predecessors(jobs: &Jobs) -> Result<Vec<BTreeSet<usize>>, BuildError> {
    let mut predecessors = vec![BTreeSet::new(); jobs.len()];
    for (index, (job, placement)) in jobs.iter().enumerate() {
        if *placement == Placement::InSequence {
            let precedes =
                |&earlier: &usize| jobs[earlier].1 == *placement && job.conflict_with(&jobs[earlier].0).is_some();
            predecessors[index].extend((0..index).filter(precedes));
        }
        for name in &job.after {
            predecessors[index].insert(find(jobs, name)?);
        }
        for name in &job.before {
            predecessors[find(jobs, name)?].insert(index);
        }
    }
    Ok(predecessors)
}

/// Puts each job after its predecessors, and otherwise as declared; or finds a cycle.
fn sort(predecessors: &[BTreeSet<usize>]) -> Result<Vec<usize>, Vec<usize>> {
    let mut placed = vec![false; predecessors.len()];
    let mut order = Vec::with_capacity(predecessors.len());
    for job in 0..predecessors.len() {
        // Each job on this path waits for the next.
        let mut path = vec![job];
        while let Some(&last) = path.last().filter(|_| !placed[job]) {
            let Some(&blocker) = predecessors[last].iter().find(|&&earlier| !placed[earlier]) else {
                placed[last] = true;
                order.extend(path.pop());
                continue;
            };
            if let Some(start) = path.iter().position(|&waiting| waiting == blocker) {
                return Err(path.drain(start..).rev().collect());
            }
            path.push(blocker);
        }
    }
    Ok(order)
}

/// Keeps the edges that no others imply. Also says, for each job, which jobs end before it starts.
fn reduce(predecessors: &[BTreeSet<usize>], order: &[usize]) -> (Vec<Node>, Vec<Vec<bool>>) {
    let mut nodes: Vec<Node> = order.iter().map(|_| Node::default()).collect();
    let mut ancestors = vec![Vec::new(); order.len()];
    for (position, &job) in order.iter().enumerate() {
        let mut known = vec![false; order.len()];
        // Latest first, so that a predecessor is met after any other that it leads to.
        for &earlier in order[..position].iter().rev().filter(|earlier| predecessors[job].contains(earlier)) {
            if !std::mem::replace(&mut known[earlier], true) {
                known.iter_mut().zip(&ancestors[earlier]).for_each(|(known, &inherited)| *known |= inherited);
                nodes[earlier].successors.push(job);
                nodes[job].predecessors += 1;
            }
        }
        ancestors[job] = known;
    }
    for node in &mut nodes {
        node.released = Mutex::new(Vec::with_capacity(node.successors.len()));
    }
    (nodes, ancestors)
}

fn check_conflicts(jobs: &Jobs, ancestors: &[Vec<bool>]) -> Result<(), BuildError> {
    for (later, (second, _)) in jobs.iter().enumerate() {
        for (earlier, (first, _)) in jobs[..later].iter().enumerate() {
            let ordered = ancestors[later][earlier] || ancestors[earlier][later];
            if let Some(access) = first.conflict_with(second).filter(|_| !ordered) {
                let (first, second) = (first.name.clone(), second.name.clone());
                return Err(BuildError::UnorderedConflict { first, second, resource: access.resource_name() });
            }
        }
    }
    Ok(())
}
