//! The response of a joint's rows to their own impulses, K = J M⁻¹ Jᵀ, factored as L D Lᵀ.
//!
//! It is kept in `f64`: a small body on a long arm makes K's entries differ by more digits than `f32` has.

use super::rows::{Row, Rows};
use crate::rigid::{Bodies, BodyIndex};

/// The most rows that a joint locks.
pub(super) const MAX_ROWS: usize = 6;
/// A row left with less than this share of its response is already held, by an axis lock or by earlier rows.
const REDUNDANT: f64 = 1e-7;

type Column = [f64; MAX_ROWS];

#[derive(Clone, Debug, Default)]
pub(super) struct Factors {
    count: usize,
    /// L below the diagonal, and K on and above it.
    matrix: [Column; MAX_ROWS],
    /// 1/D, or zero for a redundant row.
    inverse_diagonal: Column,
    /// The effective mass of the coordinate while the locked rows hold; zero if it cannot move.
    pub free_mass: f32,
    /// The impulses with which the locked rows answer a unit impulse on the coordinate.
    pub following: [f32; MAX_ROWS],
}

impl Factors {
    pub fn new(rows: &Rows, ends: [BodyIndex; 2], bodies: &Bodies) -> Self {
        let inverse_mass = (bodies.inverse_mass(ends[0]) + bodies.inverse_mass(ends[1])).as_dvec3();
        let inverse_inertia = ends.map(|body| bodies.inverse_inertia(body).as_dmat3());
        // How any row's velocity answers a unit impulse on `pushed`.
        let response_to = |pushed: &Row| {
            let linear = inverse_mass * pushed.linear.as_dvec3();
            let [a, b] = [0, 1].map(|side| inverse_inertia[side] * pushed.angular[side].as_dvec3());
            move |row: &Row| {
                row.linear.as_dvec3().dot(linear) + row.angular[0].as_dvec3().dot(a) + row.angular[1].as_dvec3().dot(b)
            }
        };
        // What rounding leaves of a response that axis locks have taken away scales with these.
        let sliding = inverse_mass.element_sum();
        let turning = inverse_inertia.map(|tensor| tensor.x_axis.x + tensor.y_axis.y + tensor.z_axis.z);
        let least = |row: &Row, own: f64| {
            REDUNDANT * (own + REDUNDANT * if row.is_linear() { sliding } else { turning[0] + turning[1] })
        };

        let locked = rows.locked();
        let mut factors = Self { count: locked.len(), ..Self::default() };
        for (i, row) in locked.iter().enumerate() {
            let response = response_to(row);
            // Row i of L D.
            let mut scaled = Column::default();
            for j in 0..=i {
                factors.matrix[j][i] = response(&locked[j]);
                scaled[j] = (0..j).fold(factors.matrix[j][i], |rest, k| rest - scaled[k] * factors.matrix[j][k]);
                if j < i {
                    factors.matrix[i][j] = scaled[j] * factors.inverse_diagonal[j];
                }
            }
            factors.inverse_diagonal[i] =
                if scaled[i] > least(row, factors.matrix[i][i]) { 1.0 / scaled[i] } else { 0.0 };
        }

        let response = response_to(&rows.free);
        let own = response(&rows.free);
        if own > 0.0 {
            let mut coupling = Column::default();
            coupling.iter_mut().zip(locked).for_each(|(entry, row)| *entry = response(row));
            let answer = factors.solved(coupling);
            let rest = coupling.iter().zip(answer).fold(own, |rest, (coupling, answer)| rest - coupling * answer);
            factors.free_mass = if rest > least(&rows.free, own) { (1.0 / rest) as f32 } else { 0.0 };
            factors.following = answer.map(|answer| -answer as f32);
        }
        factors
    }

    /// Turns changes of velocity into the impulses that make them.
    pub fn solve(&self, values: &mut [f32; MAX_ROWS]) {
        *values = self.solved(values.map(f64::from)).map(|value| value as f32);
    }

    /// The greatest linear acceleration that these forces on the locked rows and the limits give, in m/s².
    pub fn load(&self, rows: &Rows, locked: &[f32; MAX_ROWS], limits: f32) -> f32 {
        let on_limits = if rows.free.is_linear() && self.free_mass > 0.0 { limits.abs() / self.free_mass } else { 0.0 };
        let linear = (0..self.count).filter(|&i| rows.locked()[i].is_linear());
        linear
            .map(|i| {
                (0..self.count).map(|j| self.matrix[i.min(j)][i.max(j)] * f64::from(locked[j])).sum::<f64>().abs()
                    as f32
            })
            .fold(on_limits, pliant_geometry::math::max)
    }

    fn solved(&self, mut values: Column) -> Column {
        for i in 0..self.count {
            values[i] = (0..i).fold(values[i], |rest, k| rest - self.matrix[i][k] * values[k]);
        }
        for i in (0..self.count).rev() {
            let start = values[i] * self.inverse_diagonal[i];
            values[i] = (i + 1..self.count).fold(start, |rest, k| rest - self.matrix[k][i] * values[k]);
        }
        values
    }
}
