//! Lets loose cloth come to rest.
//!
//! The folds that stand up from lying cloth are under compression, where a solve of few substeps adds a little energy, so
//! they could flutter for ever. Real folds lose theirs to the friction between threads. That is modelled only here, where
//! it shows: once cloth has lain nearly still for a while, its motion about its centre of mass is damped.

use glam::Vec3;

use super::Deformable;
use crate::settings::Settings;

/// Cloth is nearly still while its particles' velocities differ by less than this along any axis, in m/s...
const FLUTTER_SPEED: f32 = 0.4;
/// ...and after this many seconds of that...
const PATIENCE: f32 = 1.0;
/// ...it is damped at this rate, in 1/s.
const SETTLING_DAMPING: f32 = 10.0;

impl Deformable {
    /// After `dt` seconds in which it `lies` on something, and nothing is attached to it.
    pub(super) fn settle(&mut self, lies: bool, settings: &Settings, dt: f32) {
        let is_loose = self.pins.is_empty() && self.wear.is_none() && self.interior.is_fabric();
        let is_calm =
            self.interior.drift(settings) == Vec3::ZERO && self.spans.velocities.size().max_element() < FLUTTER_SPEED;
        self.lingered = if lies && is_loose && is_calm { (self.lingered + dt).min(PATIENCE) } else { 0.0 };
        if self.lingered < PATIENCE {
            return;
        }
        let momenta =
            self.particles.velocities().iter().zip(&self.masses).map(|(row, &mass)| Vec3::from_slice(row) * mass);
        let (mean, lost) = (momenta.sum::<Vec3>() / self.mass, 1.0 - libm::expf(-SETTLING_DAMPING * dt));
        for (row, _) in
            self.particles.rows_mut().velocities.iter_mut().zip(&self.masses).filter(|(_, mass)| **mass > 0.0)
        {
            let velocity = Vec3::from_slice(row);
            (velocity + (mean - velocity) * lost).write_to_slice(row);
        }
    }
}
