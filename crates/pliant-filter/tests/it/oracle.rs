//! Element filters the slow way: the explicit set of pairs. The fuzz target uses this file too.

use std::collections::BTreeSet;

use pliant_filter::{ElementFilterSet, ElementGroups, Elements, Feature};

/// A strip of this many triangles, or a rigid body, which the oracle takes as one element.
pub type Actor = Elements;

pub fn corners(triangle: u32) -> [u32; 3] {
    [triangle, triangle + 1, triangle + 2]
}

fn size(actor: Actor) -> u32 {
    match actor {
        Elements::Rigid => 1,
        Elements::Deformable(count) => count,
    }
}

pub fn is_valid(sides: &[ElementGroups; 2], actors: [Actor; 2]) -> bool {
    let suits = |side: &ElementGroups, actor| {
        side.counts().iter().map(|&count| count as usize).sum::<usize>() == side.indices().len()
            && side.indices().iter().all(|&index| actor != Elements::Rigid && index < size(actor))
    };
    let [a, b] = sides.each_ref().map(|side| side.counts().len());
    actors != [Elements::Rigid; 2]
        && (a == b || a * b == 0)
        && suits(&sides[0], actors[0])
        && suits(&sides[1], actors[1])
}

pub struct Oracle {
    actors: [Actor; 2],
    pub pairs: BTreeSet<(u32, u32)>,
}

impl Oracle {
    pub fn new<'a>(filters: impl IntoIterator<Item = &'a [ElementGroups; 2]>, actors: [Actor; 2], same: bool) -> Self {
        let mut pairs = BTreeSet::new();
        for sides in filters {
            for group in 0..sides[0].counts().len().max(sides[1].counts().len()) {
                let [first, second] = [0, 1].map(|side| match sides[side].counts().get(group) {
                    None | Some(0) => (0..size(actors[side])).collect(),
                    Some(&count) => {
                        let start: u32 = sides[side].counts()[..group].iter().sum();
                        sides[side].indices()[start as usize..][..count as usize].to_vec()
                    }
                });
                for (&a, &b) in first.iter().flat_map(|a| second.iter().map(move |b| (a, b))) {
                    pairs.extend([(a, b), if same { (b, a) } else { (a, b) }]);
                }
            }
        }
        Self { actors, pairs }
    }

    fn features(&self, side: usize) -> Vec<Feature> {
        let Elements::Deformable(count) = self.actors[side] else { return vec![Feature::Body] };
        let of_triangle = |element| {
            let points @ [a, b, c] = corners(element);
            [Feature::Vertex(a), Feature::Vertex(c), Feature::Edge([a, b]), Feature::Face { points, element }]
        };
        (0..count).flat_map(of_triangle).collect()
    }

    fn elements(&self, side: usize, feature: Feature) -> Vec<u32> {
        match feature {
            Feature::Vertex(vertex) => (0..size(self.actors[side])).filter(|&t| corners(t).contains(&vertex)).collect(),
            Feature::Face { element, .. } => vec![element],
            _ => vec![0],
        }
    }

    fn exempts(&self, a: Feature, b: Feature) -> bool {
        use Feature::{Body, Edge, Face, Vertex};
        match (a, b) {
            (Edge(ends), _) => ends.iter().all(|&end| self.exempts(Vertex(end), b)),
            (_, Edge(ends)) => ends.iter().all(|&end| self.exempts(a, Vertex(end))),
            (Face { points, .. }, Body) => points.iter().all(|&corner| self.exempts(Vertex(corner), b)),
            (Body, Face { points, .. }) => points.iter().all(|&corner| self.exempts(a, Vertex(corner))),
            _ => self.elements(0, a).iter().any(|&a| self.elements(1, b).iter().any(|&b| self.pairs.contains(&(a, b)))),
        }
    }

    /// Asks `set` about every pair of elements and of features; in the opposite order, if `swapped`.
    pub fn assert_agrees(&self, set: &ElementFilterSet, swapped: bool) {
        for (a, b) in (0..size(self.actors[0])).flat_map(|a| (0..size(self.actors[1])).map(move |b| (a, b))) {
            let answer = if swapped { set.filters_elements(b, a) } else { set.filters_elements(a, b) };
            assert_eq!(answer, self.pairs.contains(&(a, b)), "elements {a} and {b}");
        }
        let others = self.features(1);
        for (a, &b) in self.features(0).into_iter().flat_map(|a| others.iter().map(move |b| (a, b))) {
            let answer = if swapped { set.exempts(b, a) } else { set.exempts(a, b) };
            assert_eq!(answer, self.exempts(a, b), "{a:?} and {b:?}");
        }
    }
}
