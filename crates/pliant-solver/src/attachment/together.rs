//! Solves all rows of one attachment at once, by conjugate gradients.
//!
//! Between stiff bodies, many rows hold what six could. Taken one by one, the first gets the whole load and the others
//! fight it, and only the bodies' slight give tells them so: it would take thousands of passes. The response is that
//! give plus six rigid motions, which conjugate gradients finish in about as many steps, with the load shared out.

use glam::Vec3;
use pliant_geometry::math;

use super::row::Row;
use crate::coupling::Sides;

/// One for each rigid motion, and as many for the differences in give.
const MOST_STEPS: u32 = 12;

/// The response is measured by a push of about this speed, in m/s, which stands clear of the velocities' rounding.
const TRIAL_SPEED: f32 = 1.0;

/// A response below this share of the single rows' is rounding.
const LEAST_RESPONSE: f32 = 1e-5;

/// Goes on until no pair parts faster than `tolerance`, in m/s. The rows must have no limit.
pub(super) fn solve(rows: &mut [Row], sides: &mut Sides, tolerance: f32) {
    let mut last_fall = f32::INFINITY;
    rows.iter_mut().for_each(|row| row.direction = Vec3::ZERO);
    for _ in 0..MOST_STEPS {
        let (mut fall, mut worst) = (0.0, 0.0);
        for row in &mut *rows {
            row.shortfall = row.lacking(sides);
            fall += row.shortfall.dot(row.mass * row.shortfall);
            worst = math::max(if row.mass == glam::Mat3::ZERO { 0.0 } else { row.shortfall.length() }, worst);
        }
        if !(worst > tolerance && fall > 0.0) {
            return;
        }
        let (trial, mut slope) = (TRIAL_SPEED / worst, 0.0);
        for row in &mut *rows {
            row.direction = row.mass * row.shortfall + row.direction * (fall / last_fall);
            slope += row.direction.dot(row.shortfall);
            row.push(sides, row.direction * trial);
        }
        let response: f32 = rows.iter().map(|row| row.direction.dot(row.shortfall - row.lacking(sides))).sum();
        let length = slope / math::max(response / trial, LEAST_RESPONSE * fall);
        rows.iter_mut().for_each(|row| row.push(sides, row.direction * (length - trial)));
        last_fall = fall;
    }
}
