//! Which proxies overlap which: a graph whose edges come and go in constant time, out of one pool.

use super::NONE;

/// Each pair has a link in the list of both its proxies. Link `2k + side` belongs to pair `k`.
#[derive(Clone, Debug, Default)]
pub(super) struct Links {
    pairs: Vec<[Link; 2]>,
    free: Vec<u32>,
    /// Each proxy's first link.
    heads: Vec<u32>,
}

#[derive(Clone, Copy, Debug)]
struct Link {
    owner: u32,
    previous: u32,
    next: u32,
}

impl Links {
    /// Makes room for proxies numbered below `count`.
    pub fn cover(&mut self, count: usize) {
        self.heads.resize(count, NONE);
    }

    pub fn join(&mut self, proxies: [u32; 2]) {
        let links = proxies.map(|owner| Link { owner, previous: NONE, next: self.heads[owner as usize] });
        let pair = super::store(&mut self.pairs, &mut self.free, links);
        for (Link { owner, next, .. }, link) in links.into_iter().zip(2 * pair..) {
            self.heads[owner as usize] = link;
            if next != NONE {
                self.link_mut(next).previous = link;
            }
        }
    }

    pub fn partners(&self, proxy: u32) -> impl Iterator<Item = u32> {
        let present = |link: u32| (link != NONE).then_some(link);
        std::iter::successors(present(self.heads[proxy as usize]), move |&link| present(self.link(link).next))
            .map(|link| self.link(link ^ 1).owner)
    }

    /// Parts `proxy` from each partner that `keep` refuses.
    pub fn retain(&mut self, proxy: u32, mut keep: impl FnMut(u32) -> bool) {
        let mut link = self.heads[proxy as usize];
        while link != NONE {
            let next = self.link(link).next;
            if !keep(self.link(link ^ 1).owner) {
                self.unlink(link);
                self.unlink(link ^ 1);
                self.free.push(link / 2);
            }
            link = next;
        }
    }

    fn unlink(&mut self, link: u32) {
        let Link { owner, previous, next } = self.link(link);
        match previous {
            NONE => self.heads[owner as usize] = next,
            _ => self.link_mut(previous).next = next,
        }
        if next != NONE {
            self.link_mut(next).previous = previous;
        }
    }

    fn link(&self, link: u32) -> Link {
        self.pairs.as_flattened()[link as usize]
    }

    fn link_mut(&mut self, link: u32) -> &mut Link {
        &mut self.pairs.as_flattened_mut()[link as usize]
    }
}
