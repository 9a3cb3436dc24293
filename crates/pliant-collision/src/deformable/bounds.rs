//! Boxes that move, 16 at a time.
//!
//! A thing has one box now and one at the end of the window. Two things are apart if one axis parts them at both
//! moments, so things that move together cost no more than things at rest.

use pliant_geometry::Aabb;
use pliant_geometry::glam::Vec4;
use pliant_simd::{Block, LANES, Lanes, Mask, Row, Rows, Vec3};

use super::surface::Batch;

/// The boxes of up to 16 things at both ends of the window.
#[derive(Clone, Debug)]
pub(super) struct Boxes {
    low: [[Block; 3]; 2],
    high: [[Block; 3]; 2],
}

impl Boxes {
    /// Meets nothing.
    const EMPTY: Self = Self { low: [[Block::splat(f32::MAX); 3]; 2], high: [[Block::splat(f32::MIN); 3]; 2] };

    /// Around the tubes of a batch's features.
    #[inline(always)]
    pub fn of<L: Lanes, const N: usize>(batch: &Batch<N>, paths: &[Vec<Row>; 2]) -> Self {
        let mut boxes = Self::EMPTY;
        for (moment, rows) in paths.iter().enumerate() {
            for part in L::parts() {
                let (mut low, mut radius) = Rows::<L>::gather(rows, &batch.points[0], part).columns();
                let mut high = low;
                for points in &batch.points[1..] {
                    let (point, margin) = Rows::<L>::gather(rows, points, part).columns();
                    (low, high, radius) = (low.min(point), high.max(point), radius.max(margin));
                }
                let radius = Vec3::new(radius, radius, radius);
                (low - radius).store(&mut boxes.low[moment], part);
                (high + radius).store(&mut boxes.high[moment], part);
            }
        }
        boxes
    }

    /// A bit for each of a batch's points that may meet a box on its way.
    #[inline(always)]
    pub fn points_within<L: Lanes>(batch: &Batch<1>, [now, next]: &[Vec<Row>; 2], [start, end]: &[Aabb; 2]) -> u32 {
        let mut bits = 0;
        for part in L::parts().take_while(|part| part.first() < batch.numbers().len()) {
            let now = Rows::<L>::gather(now, &batch.points[0], part).xyz();
            let next = Rows::<L>::gather(next, &batch.points[0], part).xyz();
            let above = (now - Vec3::splat(start.max)).min(next - Vec3::splat(end.max));
            let apart = above.max((Vec3::splat(start.min) - now).min(Vec3::splat(end.min) - next));
            bits |= apart.x.max(apart.y).max(apart.z).le(L::zero()).bits() << part.first();
        }
        bits & batch.used()
    }

    /// One lane's boxes, grown by `reach`.
    #[inline(always)]
    pub fn lane(&self, lane: usize, reach: f32) -> [Aabb; 2] {
        let corner = |[x, y, z]: &[Block; 3], grow: f32| [x[lane] + grow, y[lane] + grow, z[lane] + grow].into();
        let at =
            |moment: usize| Aabb { min: corner(&self.low[moment], -reach), max: corner(&self.high[moment], reach) };
        [at(0), at(1)]
    }

    #[inline]
    fn set(&mut self, lane: usize, boxes: [Aabb; 2]) {
        for (moment, bounds) in boxes.into_iter().enumerate() {
            for axis in 0..3 {
                (self.low[moment][axis][lane], self.high[moment][axis][lane]) = (bounds.min[axis], bounds.max[axis]);
            }
        }
    }

    /// The boxes around all lanes.
    #[inline]
    fn union(&self) -> [Aabb; 2] {
        let (least, greatest) = (
            |blocks: &[Block; 3]| blocks.each_ref().map(Block::least),
            |blocks: &[Block; 3]| blocks.each_ref().map(Block::greatest),
        );
        [0, 1].map(|moment| Aabb::new(least(&self.low[moment]), greatest(&self.high[moment])))
    }

    /// Moves the first moment by `share` of the way to the second. Paths are straight, so they stay inside.
    #[inline]
    fn advance(&mut self, share: f32) {
        for [now, end] in [&mut self.low, &mut self.high] {
            for (now, end) in now.iter_mut().zip(end) {
                now.iter_mut().zip(end.iter()).for_each(|(now, end)| *now += (end - *now) * share);
            }
        }
    }

    /// A bit for each lane whose box may meet `other` during the window.
    #[inline(always)]
    pub fn meeting<L: Lanes>(&self, [start, end]: &[Aabb; 2]) -> u32 {
        let mut bits = 0;
        for part in L::parts() {
            let mut apart = L::zero().lt(L::zero());
            for axis in 0..3 {
                let above = L::load(&self.low[0][axis], part).gt(L::splat(start.max[axis]))
                    & L::load(&self.low[1][axis], part).gt(L::splat(end.max[axis]));
                let below = L::load(&self.high[0][axis], part).lt(L::splat(start.min[axis]))
                    & L::load(&self.high[1][axis], part).lt(L::splat(end.min[axis]));
                apart = apart | above | below;
            }
            bits |= (!apart).bits() << part.first();
        }
        bits
    }
}

/// The boxes of a surface's patches. Each 16 in a row lie close together, and form a *group* with a box of its own.
#[derive(Clone, Debug)]
pub(super) struct PatchBoxes {
    /// One for each group.
    pub patches: Vec<Boxes>,
    /// One for each 16 groups.
    pub groups: Vec<Boxes>,
    /// Whether one of a group's patches has been fitted since the group was.
    stale: Vec<bool>,
}

impl PatchBoxes {
    pub fn new(patches: usize) -> Self {
        let groups = patches.div_ceil(LANES);
        Self {
            patches: vec![Boxes::EMPTY; groups],
            groups: vec![Boxes::EMPTY; groups.div_ceil(LANES)],
            stale: vec![false; groups],
        }
    }

    /// A patch's boxes, grown by `reach`.
    #[inline(always)]
    pub fn of(&self, patch: u32, reach: f32) -> [Aabb; 2] {
        self.patches[patch as usize / LANES].lane(patch as usize % LANES, reach)
    }

    /// The box around a patch for the rest of the window.
    pub fn swept(&self, patch: u32) -> Aabb {
        let [now, end] = self.of(patch, 0.0);
        now.union(&end)
    }

    /// Lets `share` of the rest of the window pass.
    pub fn advance(&mut self, share: f32) {
        self.patches.iter_mut().chain(&mut self.groups).for_each(|boxes| boxes.advance(share));
    }

    /// Fits a patch's boxes to the tubes of its points. [`regroup`](Self::regroup) must follow.
    #[inline]
    pub fn fit(&mut self, patch: usize, points: &[u32], [now, end]: &[Vec<Row>; 2]) {
        let (mut low, mut high) = ([Vec4::MAX; 2], [Vec4::MIN; 2]);
        for &point in points {
            let (now, end) = (Vec4::from(now[point as usize]), Vec4::from(end[point as usize]));
            (low, high) = ([low[0].min(now), low[1].min(end)], [high[0].max(now), high[1].max(end)]);
        }
        let around =
            |moment: usize| Aabb::new(low[moment].truncate(), high[moment].truncate()).expanded(high[moment].w);
        self.patches[patch / LANES].set(patch % LANES, [around(0), around(1)]);
        self.stale[patch / LANES] = true;
    }

    pub fn regroup(&mut self) {
        for (group, stale) in self.stale.iter_mut().enumerate() {
            if std::mem::take(stale) {
                self.groups[group / LANES].set(group % LANES, self.patches[group].union());
            }
        }
    }
}

/// The places of the bits that are set.
#[inline(always)]
pub(super) fn lanes(mut bits: u32) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lane = (bits != 0).then(|| bits.trailing_zeros() as usize % LANES);
        bits &= bits.wrapping_sub(1);
        lane
    })
}
