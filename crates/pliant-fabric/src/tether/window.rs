//! A window: a stretch of an edge that straight paths from one point reach.
//!
//! With the triangles between laid flat, the distance at x along the edge is
//!
//! ```text
//! d(x) = offset + sqrt((x - source.x)² + source.y²)
//! ```
//!
//! where `source` is the paths' last bend, or their anchor, and `offset` is the distance up to there.
//! The idea is that of Mitchell, Mount and Papadimitriou's "The discrete geodesic problem" (1987).

use pliant_geometry::glam::DVec2;

/// Steps to find where two windows are level. A miss costs only accuracy, in the second order.
const MAX_ROOT_STEPS: usize = 4;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Window {
    /// The stretch's ends, measured from the edge's lower particle.
    pub span: [f64; 2],
    /// Along the edge, and how far behind it.
    pub source: DVec2,
    pub offset: f64,
    pub anchor: u32,
    /// The triangle that the paths have just crossed.
    pub behind: u32,
    /// Whether it has been carried across the triangles ahead.
    pub sent: bool,
}

impl Window {
    pub fn at(&self, x: f64) -> f64 {
        self.offset + DVec2::new(x, 0.0).distance(self.source)
    }

    pub fn width(&self) -> f64 {
        self.span[1] - self.span[0]
    }

    /// Whether the two touch and hold the same paths, as the two halves do that have passed a flat vertex.
    pub fn continues(&self, other: &Self, tolerance: f64) -> bool {
        let [from, to] = self.union(other);
        (self.anchor, self.behind) == (other.anchor, other.behind)
            && to - from <= self.width() + other.width() + tolerance
            && (self.offset - other.offset).abs() <= tolerance
            && [from, to, 0.5 * (from + to)].into_iter().all(|x| (self.at(x) - other.at(x)).abs() <= tolerance)
    }

    pub fn union(&self, other: &Self) -> [f64; 2] {
        [self.span[0].min(other.span[0]), self.span[1].max(other.span[1])]
    }

    /// Trims from each window the ends at which the other is nearer. On a tie, the one that bent earlier stays.
    pub fn compete(&mut self, other: &mut Self, tolerance: f64) {
        let (from, to) = (self.span[0].max(other.span[0]), self.span[1].min(other.span[1]));
        if to - from <= tolerance {
            return;
        }
        // The difference has one turning point, in line with both sources, so it is monotonic on either side.
        let (a, b) = (self.source, other.source);
        let turning = (a.x * b.y - b.x * a.y) / (b.y - a.y);
        let sample = |x: f64| (x, self.at(x) - other.at(x));
        let (first, last) = (sample(from), sample(to));
        let middle = if from < turning && turning < to { sample(turning) } else { first };

        let wins = first.1.min(middle.1).min(last.1) < -tolerance;
        let loses = first.1.max(middle.1).max(last.1) > tolerance;
        if !(wins && loses) {
            let stays = wins || !loses && self.offset < other.offset;
            return if stays { other.cede(from, to) } else { self.cede(from, to) };
        }
        let level = |left: (f64, f64), right: (f64, f64)| {
            ((left.1 < 0.0) != (right.1 < 0.0)).then(|| self.level_with(other, [left.0, right.0], tolerance))
        };
        let (early, late) = (level(first, middle), level(middle, last));
        let (Some(early), Some(late)) = (early.or(late), late.or(early)) else { return };
        if first.1 < 0.0 {
            other.cede(from, early)
        } else {
            self.cede(from, early)
        }
        if last.1 < 0.0 { other.cede(late, to) } else { self.cede(late, to) }
    }

    /// Where the two are equally far, between two places at which each is the nearer, by false position.
    fn level_with(&self, other: &Self, between: [f64; 2], tolerance: f64) -> f64 {
        // Weighted by the sum of the two roots, the difference is linear if the offsets are equal.
        let sample = |x: f64| {
            let (mine, theirs) = (self.at(x), other.at(x));
            (x, (mine - theirs) * (mine - self.offset + theirs - other.offset))
        };
        let [mut left, mut right] = between.map(sample);
        let mut x = left.0;
        for _ in 0..MAX_ROOT_STEPS {
            let before = std::mem::replace(&mut x, left.0 + (right.0 - left.0) * left.1 / (left.1 - right.1));
            if (x - before).abs() <= tolerance || self.offset == other.offset {
                break;
            }
            let next = sample(x);
            *(if (next.1 < 0.0) == (left.1 < 0.0) { &mut left } else { &mut right }) = next;
        }
        x
    }

    /// Gives up a part that reaches one of its ends. A part in the middle is kept, which does no harm.
    fn cede(&mut self, from: f64, to: f64) {
        if from <= self.span[0] {
            self.span[0] = to;
        } else if to >= self.span[1] {
            self.span[1] = from;
        }
    }
}
