//! Tethers: for each particle, the nearest pin of each of the nearest groups of pins, and how far away it is.

mod front;
mod metric;
mod window;

use pliant_geometry::{DisjointSets, Groups};

use self::front::{Front, Reach};
use self::metric::Metric;
use crate::fabric::Cooked;

/// The most tethers that a particle gets.
const MAX_PER_PARTICLE: usize = 4;

/// How the cooker measures tethers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum TetherKind {
    /// Along the surface, so that curved and folded cloth can hang to its full length.
    #[default]
    Geodesic,
    /// In a straight line to the same anchors, so that curved cloth cannot unfold away from its pins.
    Straight,
    /// No tethers.
    None,
}

/// Up to four layers of N tethers, the nearest first. Tether i keeps particle `i % N` within its length of its anchor.
///
/// A particle that is an anchor, or that reaches fewer groups of anchors than there are layers, is its own anchor
/// there, at length 0.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Tethers {
    /// The particle that each tether leads to.
    pub anchors: Vec<u32>,
    /// The length of each tether, in metres.
    pub lengths: Vec<f32>,
}

impl Cooked {
    /// Replaces the tethers with ones to the present pins.
    pub fn retether(&mut self) {
        let Tethers { anchors, lengths } = Tethers::measure(self, &self.pinned, self.tether_kind);
        (self.arrays.tether_anchors, self.arrays.tether_lengths) = (anchors, lengths);
    }
}

impl Tethers {
    pub(crate) fn measure(cooked: &Cooked, anchored: &[bool], kind: TetherKind) -> Self {
        if kind == TetherKind::None || !anchored.contains(&true) {
            return Self::default();
        }
        let metric = Metric::new(cooked);
        let nearest = nearest_groups(&metric, anchored);
        let reached =
            |layer: usize| nearest.iter().zip(anchored).any(|(all, anchored)| !anchored && all[layer].is_some());
        let layers = (1..MAX_PER_PARTICLE).take_while(|&layer| reached(layer)).count() + 1;

        let tether = |layer: usize, particle: u32| {
            let reach = nearest[particle as usize][layer];
            if anchored[particle as usize] || !reach.is_some() {
                return (particle, 0.0);
            }
            let straight = metric.least_stretch * cooked.sheet.distance([particle, reach.anchor]);
            let length = if kind == TetherKind::Straight { straight } else { reach.distance.max(straight) };
            (reach.anchor, length as f32)
        };
        let all = (0..layers).flat_map(|layer| (0..anchored.len() as u32).map(move |particle| (layer, particle)));
        let (anchors, lengths) = all.map(|(layer, particle)| tether(layer, particle)).unzip();
        Self { anchors, lengths }
    }
}

/// For each particle, its ways to the nearest groups, the shortest first.
fn nearest_groups(metric: &Metric, anchored: &[bool]) -> Vec<[Reach; MAX_PER_PARTICLE]> {
    let mut joined = DisjointSets::new(anchored.len());
    for &[a, b] in metric.edges.ends().iter().filter(|ends| ends.iter().all(|&end| anchored[end as usize])) {
        joined.join(a, b);
    }
    let anchors = (0..anchored.len() as u32).filter(|&particle| anchored[particle as usize]);
    let members: Vec<_> = anchors.map(|anchor| (joined.root(anchor), anchor)).collect();
    let groups = Groups::new(anchored.len(), members.iter().copied());

    // A group's front stops where four others are nearer. In scattered order that happens early, and G groups cost
    // about 4 log G sweeps of the mesh; along a row of pins, each would sweep all that lies ahead.
    let mut roots: Vec<_> = members.iter().filter(|(root, anchor)| root == anchor).map(|member| member.0).collect();
    roots.sort_unstable_by_key(|root| root.wrapping_mul(0x9e37_79b9));

    let mut nearest = vec![[Reach::NONE; MAX_PER_PARTICLE]; anchored.len()];
    let mut front = Front::new(metric);
    for root in roots {
        front.sweep(groups.of(root), |particle, reach| {
            let ways = &mut nearest[particle as usize];
            ways[MAX_PER_PARTICLE - 1] = reach;
            ways.sort_by(|a, b| a.distance.total_cmp(&b.distance).then(a.anchor.cmp(&b.anchor)));
            ways[MAX_PER_PARTICLE - 1].distance
        });
    }
    nearest
}
