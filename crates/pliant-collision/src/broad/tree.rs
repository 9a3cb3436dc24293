//! A tree of boxes that takes insertions and removals.
//!
//! A new leaf goes down the side whose surface area grows least. On the way back up, each node may swap a child
//! with a grandchild if that shrinks it, which keeps the tree good even when boxes arrive in sorted order (Catto,
//! "Dynamic Bounding Volume Hierarchies", 2019). Walks follow parent links, so no depth can overflow a stack.

use glam::DVec3;
use pliant_geometry::WorldAabb;

use super::NONE;

#[derive(Clone, Debug)]
pub(super) struct Tree {
    nodes: Vec<Node>,
    root: u32,
    free: Vec<u32>,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Node {
    bounds: WorldAabb,
    parent: u32,
    children: [u32; 2],
    /// What a leaf stands for; `NONE` in a branch.
    item: u32,
}

impl Default for Tree {
    fn default() -> Self {
        Self { nodes: Vec::new(), root: NONE, free: Vec::new() }
    }
}

impl Tree {
    /// Adds an item, and returns its leaf.
    pub fn insert(&mut self, bounds: WorldAabb, item: u32) -> u32 {
        let leaf = self.allocate(Node { bounds, parent: NONE, children: [NONE; 2], item });
        if self.root == NONE {
            self.root = leaf;
            return leaf;
        }
        let sibling = self.best_sibling(&bounds);
        let branch = self.allocate(Node { bounds, parent: NONE, children: [sibling, leaf], item: NONE });
        self.replace(self[sibling].parent, sibling, branch);
        self[sibling].parent = branch;
        self[leaf].parent = branch;
        self.repair_from(branch);
        leaf
    }

    pub fn remove(&mut self, leaf: u32) {
        let branch = self[leaf].parent;
        self.free.push(leaf);
        if branch == NONE {
            self.root = NONE;
            return;
        }
        let ([left, right], above) = (self[branch].children, self[branch].parent);
        self.replace(above, branch, if left == leaf { right } else { left });
        self.free.push(branch);
        self.repair_from(above);
    }

    /// Offers `enter` each box whose parent it accepted, with the item if it is a leaf's.
    /// With a `direction`, of two siblings the one that comes first along it is offered first.
    #[inline]
    pub fn walk(&self, direction: Option<DVec3>, mut enter: impl FnMut(&WorldAabb, Option<u32>) -> bool) {
        let children = |branch: u32| {
            let [left, right] = self[branch].children;
            let ahead = |way: DVec3| (self[left].bounds.center() - self[right].bounds.center()).dot(way) > 0.0;
            if direction.is_some_and(ahead) { [right, left] } else { [left, right] }
        };
        let mut at = self.root;
        while at != NONE {
            let node = &self[at];
            if enter(&node.bounds, (node.item != NONE).then_some(node.item)) && node.item == NONE {
                at = children(at)[0];
                continue;
            }
            at = loop {
                let parent = self[at].parent;
                if parent == NONE {
                    break NONE;
                }
                match children(parent) {
                    [first, second] if first == at => break second,
                    _ => at = parent,
                }
            };
        }
    }

    fn best_sibling(&self, bounds: &WorldAabb) -> u32 {
        let joined = |node: u32| self[node].bounds.union(bounds).surface_area();
        let (mut at, mut best) = (self.root, (joined(self.root), self.root));
        // The area that the nodes above gain, wherever below them the leaf goes.
        let mut inherited = 0.0;
        while self[at].item == NONE {
            inherited += joined(at) - self[at].bounds.surface_area();
            let [left, right] = self[at].children.map(|child| {
                let cost = inherited + joined(child);
                if cost < best.0 {
                    best = (cost, child);
                }
                let least_below = cost - self[child].bounds.surface_area() + bounds.surface_area();
                let offset = self[child].bounds.center() - bounds.center();
                (if self[child].item == NONE { least_below } else { f64::INFINITY }, offset.length_squared(), child)
            });
            let (least_below, _, child) = if right < left { right } else { left };
            if least_below >= best.0 {
                break;
            }
            at = child;
        }
        best.1
    }

    fn repair_from(&mut self, mut branch: u32) {
        while branch != NONE {
            self.rotate(branch);
            self.fit(branch);
            branch = self[branch].parent;
        }
    }

    /// Swaps one child of `branch` with a child of the other, if that makes the other smaller.
    fn rotate(&mut self, branch: u32) {
        let [left, right] = self[branch].children;
        let mut best = (0.0, None);
        for (uncle, parent) in [(left, right), (right, left)].into_iter().filter(|pair| self[pair.1].item == NONE) {
            let [first, second] = self[parent].children;
            for (rising, staying) in [(first, second), (second, first)] {
                let after = self[uncle].bounds.union(&self[staying].bounds);
                let saved = self[parent].bounds.surface_area() - after.surface_area();
                if saved > best.0 {
                    best = (saved, Some((uncle, parent, rising)));
                }
            }
        }
        if let Some((uncle, parent, rising)) = best.1 {
            self.replace(branch, uncle, rising);
            self.replace(parent, rising, uncle);
            self.fit(parent);
        }
    }

    fn fit(&mut self, branch: u32) {
        let [left, right] = self[branch].children;
        self[branch].bounds = self[left].bounds.union(&self[right].bounds);
    }

    /// Hangs `new` where `old` hung from `parent`.
    fn replace(&mut self, parent: u32, old: u32, new: u32) {
        self[new].parent = parent;
        if parent == NONE {
            self.root = new;
        } else {
            let side = usize::from(self[parent].children[1] == old);
            self[parent].children[side] = new;
        }
    }

    fn allocate(&mut self, node: Node) -> u32 {
        super::store(&mut self.nodes, &mut self.free, node)
    }
}

impl std::ops::Index<u32> for Tree {
    type Output = Node;

    #[inline]
    fn index(&self, node: u32) -> &Node {
        &self.nodes[node as usize]
    }
}

impl std::ops::IndexMut<u32> for Tree {
    #[inline]
    fn index_mut(&mut self, node: u32) -> &mut Node {
        &mut self.nodes[node as usize]
    }
}
