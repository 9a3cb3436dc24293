//! A tree of boxes over a fixed set of items.
//!
//! Nodes are stored parent first, then its left subtree, then its right one, and each knows where its subtree ends.
//! A box query is then one forward scan that jumps over what it misses, and a refit is one backward scan.

use glam::Vec3;

use crate::Aabb;

/// Below this depth the items are halved by count instead of by space, which keeps recursion shallow on any input.
const SPATIAL_DEPTH: u32 = 32;
const BRANCH: u32 = u32::MAX;

/// A bounding volume hierarchy over items numbered from 0. The items may move; the tree's shape stays.
///
/// Only [`new`](Self::new) allocates. Items are visited in an order that depends on the input alone.
///
/// ```
/// use pliant_geometry::{Aabb, Bvh};
///
/// let row: Vec<_> = (0..100).map(|i| Aabb::new([i as f32, 0.0, 0.0], [i as f32 + 0.5, 1.0, 1.0])).collect();
/// let mut found = Vec::new();
/// Bvh::new(&row).overlapping(&Aabb::new([6.7, 0.0, 0.0], [8.2, 1.0, 1.0]), |item| found.push(item));
/// assert_eq!(found, [7, 8]);
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Bvh {
    nodes: Vec<Node>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct Node {
    bounds: Aabb,
    /// The first node after this one's subtree.
    end: u32,
    /// A leaf's item, or `BRANCH`.
    item: u32,
}

impl Bvh {
    /// Builds the tree over one box per item.
    pub fn new(boxes: &[Aabb]) -> Self {
        let mut items: Vec<_> = boxes.iter().map(Aabb::center).zip(0..).collect();
        let mut tree = Self { nodes: Vec::with_capacity(2 * boxes.len()) };
        if !items.is_empty() {
            tree.grow(&mut items, 0);
        }
        tree.refit(|item| boxes[item as usize]);
        tree
    }

    /// Takes each item's new box. Queries stay right however far things move, but slow down if neighbours part.
    pub fn refit(&mut self, mut bounds_of: impl FnMut(u32) -> Aabb) {
        for index in (0..self.nodes.len()).rev() {
            self.nodes[index].bounds = match self.children(index) {
                Some([left, right]) => self.nodes[left].bounds.union(&self.nodes[right].bounds),
                None => bounds_of(self.nodes[index].item),
            };
        }
    }

    /// The box around all items.
    pub fn bounds(&self) -> Aabb {
        self.nodes.first().map_or(Aabb::EMPTY, |root| root.bounds)
    }

    /// Visits each item whose box overlaps `bounds`.
    #[inline]
    pub fn overlapping(&self, bounds: &Aabb, visit: impl FnMut(u32)) {
        self.matching(|node| node.overlaps(bounds)).for_each(visit);
    }

    /// The items whose box passes `test`. A box must pass whenever one inside it does.
    #[inline]
    pub fn matching(&self, mut test: impl FnMut(&Aabb) -> bool) -> impl Iterator<Item = u32> {
        let mut next = 0;
        std::iter::from_fn(move || {
            loop {
                let node = self.nodes.get(next)?;
                let passes = test(&node.bounds);
                next = if passes { next + 1 } else { node.end as usize };
                if passes && node.item != BRANCH {
                    return Some(node.item);
                }
            }
        })
    }

    /// Visits each pair of an item here and one of `other` whose boxes are within `margin` along every axis.
    pub fn overlapping_pairs(&self, other: &Self, margin: f32, mut visit: impl FnMut(u32, u32)) {
        if !self.nodes.is_empty() && !other.nodes.is_empty() {
            self.descend_pair(other, [0, 0], margin, &mut visit);
        }
    }

    /// The first item on the ray `origin + t * direction` with `t` up to `limit`, and that `t`.
    ///
    /// `hit` is given an item and the least `t` so far, and says where the ray meets the item.
    pub fn cast_ray(
        &self,
        origin: Vec3,
        direction: Vec3,
        limit: f32,
        hit: impl FnMut(u32, f32) -> Option<f32>,
    ) -> Option<(u32, f32)> {
        self.cast_box(&Aabb::around(origin, Vec3::ZERO), direction, limit, hit)
    }

    /// Like [`cast_ray`](Self::cast_ray), for anything inside `start` that moves by `t * direction`.
    pub fn cast_box(
        &self,
        start: &Aabb,
        direction: Vec3,
        limit: f32,
        hit: impl FnMut(u32, f32) -> Option<f32>,
    ) -> Option<(u32, f32)> {
        let inverse = direction.recip();
        let entry =
            |node: &Aabb| Aabb::new(node.min - start.max, node.max - start.min).ray_entry(Vec3::ZERO, inverse, limit);
        self.least(limit, entry, hit)
    }

    /// The item nearest to `point` within `max_distance`, and its squared distance, as `distance_squared` measures it.
    pub fn nearest(
        &self,
        point: Vec3,
        max_distance: f32,
        mut distance_squared: impl FnMut(u32) -> f32,
    ) -> Option<(u32, f32)> {
        let to_box = |node: &Aabb| Some(node.distance_squared(point));
        self.least(max_distance * max_distance, to_box, |item, _| Some(distance_squared(item)))
    }

    /// The item of least cost up to `limit`, and that cost, by branch and bound.
    ///
    /// `bound` gives a cost that nothing in a box can beat, or `None` to skip the box. `cost` is given an item and
    /// the least cost so far. An item's cost is accepted when it is no more than that.
    #[doc(hidden)]
    pub fn least(
        &self,
        limit: f32,
        bound: impl Fn(&Aabb) -> Option<f32>,
        cost: impl FnMut(u32, f32) -> Option<f32>,
    ) -> Option<(u32, f32)> {
        bound(&self.nodes.first()?.bounds).filter(|&least| least <= limit)?;
        let mut search = Search { tree: self, bound, cost, best: None, limit };
        search.descend(0);
        Some((search.best?, search.limit))
    }

    #[inline]
    fn children(&self, index: usize) -> Option<[usize; 2]> {
        (self.nodes[index].item == BRANCH).then(|| [index + 1, self.nodes[index + 1].end as usize])
    }

    fn grow(&mut self, items: &mut [(Vec3, u32)], depth: u32) {
        let end = (self.nodes.len() + 2 * items.len() - 1) as u32;
        let item = if let [(_, only)] = items { *only } else { BRANCH };
        self.nodes.push(Node { bounds: Aabb::EMPTY, end, item });
        if item == BRANCH {
            let middle = split(items, depth < SPATIAL_DEPTH);
            let (left, right) = items.split_at_mut(middle);
            self.grow(left, depth + 1);
            self.grow(right, depth + 1);
        }
    }

    fn descend_pair(&self, other: &Self, [i, j]: [usize; 2], margin: f32, visit: &mut impl FnMut(u32, u32)) {
        let (mine, theirs) = (&self.nodes[i], &other.nodes[j]);
        if !mine.bounds.expanded(margin).overlaps(&theirs.bounds) {
            return;
        }
        let mine_is_larger = mine.bounds.size().element_sum() > theirs.bounds.size().element_sum();
        let pairs = match (self.children(i), other.children(j)) {
            (None, None) => return visit(mine.item, theirs.item),
            (Some(children), theirs) if theirs.is_none() || mine_is_larger => children.map(|i| [i, j]),
            (_, children) => children.unwrap_or_default().map(|j| [i, j]),
        };
        pairs.into_iter().for_each(|pair| self.descend_pair(other, pair, margin, visit));
    }
}

/// Orders two or more items by their centres into two non-empty groups, and returns the size of the first.
fn split(items: &mut [(Vec3, u32)], by_space: bool) -> usize {
    let centers = Aabb::from_points(items.iter().map(|item| item.0));
    let axis = centers.size().max_position();
    let (middle, mut below) = (centers.center()[axis], 0);
    for index in 0..items.len() {
        if items[index].0[axis] < middle {
            items.swap(index, below);
            below += 1;
        }
    }
    if !by_space || below == 0 || below == items.len() {
        items.sort_unstable_by(|a, b| a.0[axis].total_cmp(&b.0[axis]).then(a.1.cmp(&b.1)));
        below = items.len() / 2;
    }
    below
}

struct Search<'a, Bound, Cost> {
    tree: &'a Bvh,
    bound: Bound,
    cost: Cost,
    best: Option<u32>,
    limit: f32,
}

impl<Bound: Fn(&Aabb) -> Option<f32>, Cost: FnMut(u32, f32) -> Option<f32>> Search<'_, Bound, Cost> {
    fn descend(&mut self, index: usize) {
        let Some(children) = self.tree.children(index) else {
            let item = self.tree.nodes[index].item;
            if let Some(cost) = (self.cost)(item, self.limit).filter(|&cost| cost <= self.limit) {
                (self.best, self.limit) = (Some(item), cost);
            }
            return;
        };
        let [left, right] = children.map(|child| ((self.bound)(&self.tree.nodes[child].bounds), child));
        for (least, child) in if right.0 < left.0 { [right, left] } else { [left, right] } {
            if least.is_some_and(|least| least <= self.limit) {
                self.descend(child);
            }
        }
    }
}
