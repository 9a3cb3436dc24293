//! Finds the pairs of things that are near each other, at a cost that follows what moved.
//!
//! Each thing has a *proxy*: a box somewhat fatter than itself, kept in a tree. While the thing stays inside that
//! box nothing happens at all. When it leaves, it gets a new one, and the next update checks only its own pairs and
//! searches only around it. Fixed and moving proxies have a tree each, so that a large level is never reshuffled.
//! Half spaces would make every box above them endless, so they stay in a list beside the trees.

mod extent;
mod links;
mod tree;

use glam::{DVec3, Vec3};
use pliant_geometry::WorldAabb;

pub use self::extent::Extent;
use self::links::Links;
use self::tree::Tree;

const NONE: u32 = u32::MAX;
/// A proxy is fatter than its extent by this share of the shortest side. More means fewer moves but more idle pairs.
const FAT: f64 = 0.1;
/// It also reaches ahead, the way it was going, by up to this share of its size.
const LEAD: f64 = 0.25;
/// A proxy this many times the size of its extent, as after a fast move, is made anew.
const BAGGY: f64 = 2.0;

/// Names a proxy in a [`BroadPhase`]. After its removal and the next update, the id may name a new one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ProxyId(u32);

impl ProxyId {
    /// A small number that no other live proxy has, for tables beside the broad phase.
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// Which proxies a proxy pairs with. Either kind may be given a new extent.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mobility {
    /// Only with moving ones.
    Fixed,
    /// With all others.
    Moving,
}

/// Two proxies, the lower id first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub struct ProxyPair {
    /// Their ids.
    pub proxies: [ProxyId; 2],
    /// The values that they were inserted with.
    pub users: [u64; 2],
}

/// The set of pairs whose bounds overlap, or nearly do, kept up as things move.
///
/// Which near pairs it holds depends on how things have moved, so it is part of a simulation's state. Its methods
/// expect ids of proxies that it still has, and may panic on others.
#[derive(Clone, Debug, Default)]
pub struct BroadPhase {
    proxies: Vec<Proxy>,
    free: Vec<u32>,
    /// By mobility.
    trees: [Tree; 2],
    /// The proxies that are in no tree.
    unbounded: Vec<u32>,
    links: Links,
    changed: Vec<u32>,
    /// Counts the searches, so that each can mark proxies without clearing the last one's marks.
    search: u64,
    marks: Vec<u64>,
    begun: Vec<ProxyPair>,
    ended: Vec<ProxyPair>,
}

#[derive(Clone, Copy, Debug)]
struct Proxy {
    fat: Extent,
    user: u64,
    leaf: u32,
    mobility: Mobility,
    changed: bool,
    removed: bool,
}

impl BroadPhase {
    /// Adds a proxy that carries the caller's `user` value. Queries see it at once, and pairs at the next update.
    pub fn insert(&mut self, extent: Extent, mobility: Mobility, user: u64) -> ProxyId {
        let fat = extent.finite_box().map_or(extent, |bounds| fatten(&bounds).into());
        self.insert_exactly(fat, mobility, user)
    }

    /// Adds a proxy again with the [`room`](Self::room) that it had, as when a saved world is loaded.
    pub fn insert_exactly(&mut self, fat: Extent, mobility: Mobility, user: u64) -> ProxyId {
        let proxy = Proxy { fat, user, leaf: NONE, mobility, changed: false, removed: false };
        let id = ProxyId(store(&mut self.proxies, &mut self.free, proxy));
        self.links.cover(self.proxies.len());
        self.marks.resize(self.proxies.len(), 0);
        self.attach(id);
        id
    }

    /// Makes two proxies partners again, without telling of it in [`begun`](Self::begun). They must not be already.
    pub fn join(&mut self, a: ProxyId, b: ProxyId) {
        self.links.join([a.0, b.0]);
    }

    /// All that a proxy covers, which is more than its thing does.
    pub fn room(&self, id: ProxyId) -> Extent {
        self.proxies[id.index()].fat
    }

    /// Says where the thing is now. It costs a few comparisons unless the thing has left its proxy.
    #[inline]
    pub fn set_extent(&mut self, id: ProxyId, extent: Extent) {
        if self.fits(id, extent) {
            return;
        }
        let fat = match (self.proxies[id.index()].fat.finite_box(), extent.finite_box()) {
            (Some(old), Some(new)) => {
                let lead = new.size() * LEAD;
                fatten(&new).swept((new.center() - old.center()).max(-lead).min(lead)).into()
            }
            _ => extent,
        };
        self.change(id, |proxy| proxy.fat = fat);
    }

    /// Whether [`set_extent`](Self::set_extent) would leave the proxy as it is. Many threads can ask at once.
    #[inline]
    pub fn fits(&self, id: ProxyId, extent: Extent) -> bool {
        let old = self.proxies[id.index()].fat;
        match (old.finite_box(), extent.finite_box()) {
            (Some(old), Some(new)) => {
                old.contains(&new) && old.size().element_sum() <= BAGGY * new.size().element_sum()
            }
            _ => old == extent,
        }
    }

    /// Changes which proxies this one pairs with.
    pub fn set_mobility(&mut self, id: ProxyId, mobility: Mobility) {
        self.change(id, |proxy| proxy.mobility = mobility);
    }

    /// Takes a proxy out. Its pairs end at the next update, and its id is not reused before that.
    pub fn remove(&mut self, id: ProxyId) {
        self.change(id, |proxy| proxy.removed = true);
    }

    /// The value that a proxy was inserted with.
    pub fn user(&self, id: ProxyId) -> u64 {
        self.proxies[id.index()].user
    }

    /// Whether two proxies overlap as they are now, whatever their mobility.
    pub fn overlap(&self, a: ProxyId, b: ProxyId) -> bool {
        self.proxies[a.index()].fat.overlaps(&self.proxies[b.index()].fat)
    }

    /// Brings the pairs up to date, and lists the changes in [`begun`](Self::begun) and [`ended`](Self::ended).
    pub fn update(&mut self) {
        self.begun.clear();
        self.ended.clear();
        for index in 0..self.changed.len() {
            let id = self.changed[index];
            self.proxies[id as usize].changed = false;
            self.end_pairs(id);
            if self.proxies[id as usize].removed {
                self.free.push(id);
            } else {
                self.begin_pairs(id);
            }
        }
        self.changed.clear();
        self.begun.sort_unstable();
        self.ended.sort_unstable();
    }

    /// The pairs that the last update found, in order of their ids.
    pub fn begun(&self) -> &[ProxyPair] {
        &self.begun
    }

    /// The pairs that the last update dropped, in order of their ids.
    pub fn ended(&self) -> &[ProxyPair] {
        &self.ended
    }

    /// The proxies that one was paired with at the last update.
    pub fn partners(&self, id: ProxyId) -> impl Iterator<Item = ProxyId> {
        self.links.partners(id.0).map(ProxyId)
    }

    /// Visits the user value of every proxy that overlaps `extent`.
    pub fn overlapping(&self, extent: &Extent, mut visit: impl FnMut(u64)) {
        self.search_trees(&self.trees, extent, |id| visit(self.proxies[id as usize].user));
    }

    /// Visits the proxies that `start` meets as it moves by up to `limit * direction`, roughly the nearest first.
    ///
    /// `hit` is given a user value and the limit so far. It may return a lower limit, to skip what lies beyond.
    pub fn cast(
        &self,
        start: &WorldAabb,
        direction: Vec3,
        mut limit: f32,
        mut hit: impl FnMut(u64, f32) -> Option<f32>,
    ) {
        let mut offer = |id: u32, limit: &mut f32| {
            *limit = hit(self.proxies[id as usize].user, *limit).filter(|lower| lower < limit).unwrap_or(*limit);
        };
        self.unbounded.iter().for_each(|&id| offer(id, &mut limit));
        let (direction, inverse) = (direction.as_dvec3(), direction.as_dvec3().recip());
        for tree in &self.trees {
            tree.walk(Some(direction), |node, item| {
                let reachable = WorldAabb::new(node.min - start.max, node.max - start.min);
                let met = reachable.ray_entry(DVec3::ZERO, inverse, limit.into()).is_some();
                item.filter(|_| met).into_iter().for_each(|id| offer(id, &mut limit));
                met
            });
        }
    }

    fn change(&mut self, id: ProxyId, edit: impl FnOnce(&mut Proxy)) {
        let proxy = &mut self.proxies[id.index()];
        if proxy.removed {
            return;
        }
        match proxy.leaf {
            NONE => self.unbounded.retain(|&other| other != id.0),
            leaf => self.trees[proxy.mobility as usize].remove(leaf),
        }
        edit(proxy);
        self.attach(id);
    }

    /// Files a proxy where searches find it, and queues it for the next update.
    fn attach(&mut self, id: ProxyId) {
        let proxy = &mut self.proxies[id.index()];
        proxy.leaf = NONE;
        match proxy.fat.finite_box() {
            _ if proxy.removed => {}
            Some(bounds) => proxy.leaf = self.trees[proxy.mobility as usize].insert(bounds, id.0),
            None => self.unbounded.push(id.0),
        }
        if !std::mem::replace(&mut proxy.changed, true) {
            self.changed.push(id.0);
        }
    }

    /// Drops a proxy's pairs that no longer hold, and marks its other partners and itself.
    fn end_pairs(&mut self, id: u32) {
        self.search += 1;
        self.marks[id as usize] = self.search;
        let proxy = &self.proxies[id as usize];
        self.links.retain(id, |other| {
            let partner = &self.proxies[other as usize];
            let holds = proxy.may_pair(partner) && proxy.fat.overlaps(&partner.fat);
            self.marks[other as usize] = self.search;
            self.ended.extend((!holds).then(|| pair(&self.proxies, id, other)));
            holds
        });
    }

    fn begin_pairs(&mut self, id: u32) {
        let (proxy, mut begun) = (&self.proxies[id as usize], std::mem::take(&mut self.begun));
        let known = begun.len();
        let trees = &self.trees[usize::from(proxy.mobility == Mobility::Fixed)..];
        self.search_trees(trees, &proxy.fat, |other| {
            if self.marks[other as usize] != self.search && proxy.may_pair(&self.proxies[other as usize]) {
                begun.push(pair(&self.proxies, id, other));
            }
        });
        begun[known..].iter().for_each(|pair| self.links.join(pair.proxies.map(|id| id.0)));
        self.begun = begun;
    }

    fn search_trees(&self, trees: &[Tree], extent: &Extent, mut visit: impl FnMut(u32)) {
        self.unbounded.iter().filter(|&&id| self.proxies[id as usize].fat.overlaps(extent)).for_each(|&id| visit(id));
        for tree in trees {
            tree.walk(None, |node, item| {
                let met = extent.overlaps_box(node);
                item.filter(|_| met).into_iter().for_each(&mut visit);
                met
            });
        }
    }
}

impl Proxy {
    fn may_pair(&self, other: &Self) -> bool {
        !self.removed && !other.removed && (self.mobility == Mobility::Moving || other.mobility == Mobility::Moving)
    }
}

fn fatten(bounds: &WorldAabb) -> WorldAabb {
    bounds.expanded(FAT * bounds.size().min_element())
}

fn pair(proxies: &[Proxy], a: u32, b: u32) -> ProxyPair {
    let ids = [a.min(b), a.max(b)];
    ProxyPair { proxies: ids.map(ProxyId), users: ids.map(|id| proxies[id as usize].user) }
}

/// Puts `value` in a free slot of a pool, or in a new one, and returns its number.
fn store<T>(slots: &mut Vec<T>, free: &mut Vec<u32>, value: T) -> u32 {
    if let Some(slot) = free.pop() {
        slots[slot as usize] = value;
        return slot;
    }
    slots.push(value);
    // Growing the free list now means that giving a slot back never allocates.
    free.reserve(slots.capacity());
    slots.len() as u32 - 1
}
