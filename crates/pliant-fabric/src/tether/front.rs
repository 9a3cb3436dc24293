//! Distances along the surface, by a front of [`Window`]s that spreads from the anchors.
//!
//! A tether that is too short holds cloth up, so estimates that may fall below the true distance (fast marching, heat
//! flow) will not do, and paths along edges are up to 41% too long. Exact methods carry windows across triangles,
//! but on a curved mesh every vertex splits a window, and their number per edge grows with the distance.
//!
//! So an edge keeps only its few widest windows. Every window still stands for real paths on the surface, and thus no
//! distance is ever too short. A vertex in the gap left by a dropped window is reached with a slight bend, and, like
//! every curved one, starts windows of its own, which survive wherever nothing nearer does. On a flat or merely bent sheet
//! the two halves of a split window join again, nothing is dropped, and the result is exact.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use pliant_geometry::glam::DVec2;

use super::metric::Metric;
use super::window::Window;

/// The most windows from one anchor on an edge. The cost grows with it, and the excess length falls with its square.
const MAX_PER_ANCHOR: usize = 6;
/// The most windows on an edge. Only a long edge that faces a dense row of pins comes near it.
const MAX_WINDOWS: u8 = 32;
/// How often an edge may send its windows in one sweep. It bounds the work on meshes made to defeat the ordering.
const MAX_SENDS: u8 = 64;
/// Distances and spans that differ by less than this share of their edge are equal: the rounding of `f32` positions.
const TOLERANCE: f64 = 1e-6;
/// A new way to a vertex must be shorter by this share, so that equal ways do not start its windows again.
const IMPROVEMENT: f64 = 1e-9;
/// Edges are sent in the order of their far ends; this share of the near end's distance breaks ties. An edge then
/// has both halves of a split window before its turn comes.
const NEAR_END_WEIGHT: f64 = 0.01;
const NOT_QUEUED: u32 = u32::MAX;

/// A way from a particle to an anchor.
#[derive(Clone, Copy)]
pub(super) struct Reach {
    pub distance: f64,
    pub anchor: u32,
}

impl Reach {
    pub const NONE: Self = Self { distance: f64::INFINITY, anchor: u32::MAX };

    pub fn is_some(&self) -> bool {
        self.anchor != Self::NONE.anchor
    }
}

/// An edge's part of the window pool. Most edges need one place, so room for the rest is made on demand.
#[derive(Clone, Copy, Default)]
struct Slot {
    start: u32,
    count: u8,
    room: u8,
    sends: u8,
}

pub(super) struct Front<'a> {
    metric: &'a Metric<'a>,
    /// The best way to each particle. Until one is found, its distance is the limit beyond which none is wanted.
    reach: Vec<Reach>,
    /// Whether that way lies in a window, which goes on past the particle without its help.
    in_window: Vec<bool>,
    slots: Vec<Slot>,
    pool: Vec<Window>,
    /// A key above a task: a particle's number, or an edge's after all particles.
    queue: BinaryHeap<Reverse<u64>>,
    /// The key at which each task is due. Other entries for it in the queue are stale.
    due: Vec<u32>,
    reached: Vec<u32>,
    used_edges: Vec<u32>,
}

impl<'a> Front<'a> {
    pub fn new(metric: &'a Metric<'a>) -> Self {
        Self {
            metric,
            reach: vec![Reach::NONE; metric.particles],
            in_window: vec![false; metric.particles],
            slots: vec![Slot::default(); metric.lengths.len()],
            pool: Vec::new(),
            queue: BinaryHeap::new(),
            due: vec![NOT_QUEUED; metric.particles + metric.lengths.len()],
            reached: Vec::new(),
            used_edges: Vec::new(),
        }
    }

    /// Spreads from the anchors, and reports each particle that it reaches within that particle's limit.
    /// `found` returns the limit for later sweeps; at first there is none.
    pub fn sweep(&mut self, anchors: &[u32], mut found: impl FnMut(u32, Reach) -> f64) {
        for &anchor in anchors {
            self.arrive(anchor, Reach { distance: 0.0, anchor }, false);
        }
        while let Some(Reverse(entry)) = self.queue.pop() {
            let (key, task) = ((entry >> 32) as u32, entry as u32);
            if self.due[task as usize] == key {
                self.due[task as usize] = NOT_QUEUED;
                match task.checked_sub(self.metric.particles as u32) {
                    Some(edge) => self.send_edge(edge),
                    None => self.send_particle(task),
                }
            }
        }
        for particle in self.reached.drain(..) {
            let reach = &mut self.reach[particle as usize];
            *reach = Reach { distance: found(particle, *reach), ..Reach::NONE };
        }
        self.used_edges.drain(..).for_each(|edge| self.slots[edge as usize] = Slot::default());
        self.pool.clear();
    }

    fn schedule(&mut self, task: usize, distance: f64) {
        // Floats that are not negative sort as their bits do.
        let key = (distance as f32).to_bits();
        if key < self.due[task] {
            self.due[task] = key;
            self.queue.push(Reverse(u64::from(key) << 32 | task as u64));
        }
    }

    fn arrive(&mut self, particle: u32, way: Reach, in_window: bool) {
        let best = &mut self.reach[particle as usize];
        if way.distance < best.distance * (1.0 - IMPROVEMENT) {
            if !best.is_some() {
                self.reached.push(particle);
            }
            *best = way;
            self.in_window[particle as usize] = in_window;
            self.schedule(particle as usize, way.distance);
        } else if way.anchor == best.anchor && way.distance <= best.distance * (1.0 + IMPROVEMENT) {
            self.in_window[particle as usize] |= in_window;
        }
    }

    /// Starts paths that bend at a particle, along its edges and across its triangles.
    fn send_particle(&mut self, particle: u32) {
        let metric = self.metric;
        let Reach { distance: offset, anchor } = self.reach[particle as usize];
        let passed = metric.flat[particle as usize] && self.in_window[particle as usize];
        for &(behind, edge) in metric.across.of(particle) {
            let flat = metric.unfold(behind, edge);
            for (end, side) in metric.edges.ends()[edge as usize].into_iter().zip(flat.sides) {
                self.arrive(end, Reach { distance: offset + metric.lengths[side as usize], anchor }, false);
            }
            if !passed {
                let span = [0.0, metric.lengths[edge as usize]];
                self.offer(edge, Window { span, source: flat.at, offset, anchor, behind, sent: false });
            }
        }
    }

    fn send_edge(&mut self, edge: u32) {
        let slot = &mut self.slots[edge as usize];
        slot.sends += 1;
        for place in slot.start..slot.start + u32::from(slot.count) {
            let window = self.pool[place as usize];
            self.pool[place as usize].sent = true;
            if !window.sent && self.is_useful(edge, &window) {
                for &triangle in self.metric.edges.triangles_on(edge as usize) {
                    if triangle != window.behind {
                        self.cross(edge, &window, triangle);
                    }
                }
            }
        }
    }

    /// Carries a window across a triangle, to its tip and onto its other two sides.
    fn cross(&mut self, edge: u32, window: &Window, triangle: u32) {
        let metric = self.metric;
        let flat = metric.unfold(triangle, edge);
        if flat.at.y == 0.0 {
            return;
        }
        let (source, [from, to]) = (DVec2::new(window.source.x, -window.source.y), window.span);
        let towards_tip = source.x + (flat.at.x - source.x) * source.y / (source.y - flat.at.y);
        let split = towards_tip.max(from).min(to);
        let distance = window.at(split) + flat.at.distance(DVec2::new(split, 0.0));
        let feet = [0.0, metric.lengths[edge as usize]];
        let in_window = (towards_tip - split).abs() <= TOLERANCE * feet[1];
        self.arrive(flat.tip, Reach { distance, anchor: window.anchor }, in_window);

        for (k, part) in [[from, split], [split, to]].into_iter().enumerate().filter(|(_, part)| part[0] < part[1]) {
            let (foot, length) = (DVec2::new(feet[k], 0.0), metric.lengths[flat.sides[k] as usize]);
            let (along, from_foot) = ((flat.at - foot) / length, source - foot);
            let measure = |x: f64| if metric.edges.ends()[edge as usize][k] < flat.tip { x } else { length - x };
            let [a, b] = part.map(|x| {
                let ray = DVec2::new(x, 0.0) - source;
                measure((from_foot.perp_dot(ray) / along.perp_dot(ray)).max(0.0).min(length))
            });
            let source = DVec2::new(measure(from_foot.dot(along)), from_foot.perp_dot(along).abs());
            let span = [a.min(b), a.max(b)];
            self.offer(flat.sides[k], Window { span, source, behind: triangle, sent: false, ..*window });
        }
    }

    /// Whether any of the window is nearer than the way through either end of its edge.
    fn is_useful(&self, edge: u32, window: &Window) -> bool {
        let (length, [from, to]) = (self.metric.lengths[edge as usize], window.span);
        let [low, high] = self.metric.edges.ends()[edge as usize].map(|end| self.reach[end as usize].distance);
        window.width() > TOLERANCE * length
            && window.source.y > 0.0
            && window.at(to) < low + to
            && window.at(from) < high + (length - from)
    }

    /// Adds a window to an edge, where it joins, trims or gives way to those that are there.
    fn offer(&mut self, edge: u32, mut new: Window) {
        let slot = self.slots[edge as usize];
        if slot.sends >= MAX_SENDS || !self.is_useful(edge, &new) {
            return;
        }
        let length = self.metric.lengths[edge as usize];
        let tolerance = TOLERANCE * length;
        let windows = &mut self.pool[slot.start as usize..][..usize::from(slot.count)];
        for old in windows.iter_mut() {
            if old.continues(&new, tolerance) {
                let span = old.union(&new);
                if span[1] - span[0] <= old.width() + tolerance {
                    return;
                }
                new.span = span;
                old.span[1] = old.span[0];
            }
        }
        windows.iter_mut().for_each(|old| new.compete(old, tolerance));
        let mut count = 0;
        for place in 0..windows.len() {
            if windows[place].width() > tolerance {
                windows[count] = windows[place];
                count += 1;
            }
        }
        self.slots[edge as usize].count = count as u8;
        if new.width() > tolerance && self.store(edge, new) {
            let ends = [new.at(0.0), new.at(length)];
            let key = ends[0].max(ends[1]) - NEAR_END_WEIGHT * (ends[0] - ends[1]).abs();
            self.schedule(self.metric.particles + edge as usize, key);
        }
    }

    /// Keeps a window, unless the edge is full of wider ones.
    fn store(&mut self, edge: u32, new: Window) -> bool {
        let slot = &mut self.slots[edge as usize];
        let held = slot.start as usize..slot.start as usize + usize::from(slot.count);
        let crowded = self.pool[held.clone()].iter().filter(|old| old.anchor == new.anchor).count() >= MAX_PER_ANCHOR;
        if crowded || slot.count == MAX_WINDOWS {
            let rivals = self.pool[held].iter_mut().filter(|old| !crowded || old.anchor == new.anchor);
            let narrowest = rivals.min_by(|a, b| a.width().total_cmp(&b.width()));
            return narrowest.filter(|old| old.width() < new.width()).map(|old| *old = new).is_some();
        }
        if slot.count == slot.room {
            if slot.room == 0 {
                self.used_edges.push(edge);
            }
            (slot.start, slot.room) = (self.pool.len() as u32, (2 * slot.room).clamp(1, MAX_WINDOWS));
            self.pool.extend_from_within(held);
            self.pool.resize(slot.start as usize + usize::from(slot.room), Window::default());
        }
        self.pool[slot.start as usize + usize::from(slot.count)] = new;
        slot.count += 1;
        true
    }
}
