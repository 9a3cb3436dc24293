//! Drag and lift.
//!
//! A triangle with area vector `N` (unit normal `n`) moves at `u` through air of density `ρ`. Drag is `-c u`, and lift is
//! at right angles to `u`, so it can be written as a turn, `Ω × u`:
//!
//! ```text
//! c = ½ ρ drag |N·u|        Ω = ½ ρ lift (N·u) (n × u) / |u|
//! ```
//!
//! Each corner takes a third of both. They change slowly, so they are measured now and then, and applied in every
//! substep as `(1 + h w c) u' - h w Ω × u' = u`. That is implicit: no gale can make a particle outrun the wind.

use pliant_simd::{Indices, LANES, Lanes, Row, Rows, Vec3, kernel};

use super::ClothLayout;
use super::link::TINY_SQUARE;
use crate::particles::PARTICLES_PER_TASK;
use crate::{Cpu, ParticlesMut, ParticlesRef, Substep};

/// Seconds for which a measurement of the air serves at most.
const AIR_LIFETIME: f32 = 1.0 / 60.0;

/// The air around one cloth.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Air {
    wind: glam::Vec3,
    /// A third of `½ ρ drag`, halved again since a cross product is twice the area.
    drag: f32,
    lift: f32,
    kick: glam::Vec3,
}

impl Air {
    /// Air of `density` kg/m³ that blows at `wind` m/s, on cloth with these coefficients.
    pub fn new(density: f32, wind: impl Into<[f32; 3]>, drag: f32, lift: f32) -> Self {
        Self {
            wind: wind.into().into(),
            drag: density * drag / 12.0,
            lift: density * lift / 12.0,
            kick: glam::Vec3::ZERO,
        }
    }

    /// Leaves the substep's `kick`, in m/s, out of the cloth's speed. Light cloth would otherwise fall too slowly.
    pub fn after_kick(self, kick: impl Into<[f32; 3]>) -> Self {
        Self { kick: kick.into().into(), ..self }
    }

    fn is_felt(&self) -> bool {
        self.drag > 0.0 || self.lift > 0.0
    }

    /// Whether forces depend so sharply on the cloth's shape that they must be measured as it ripples.
    fn ripple_speed(&self) -> f32 {
        if self.lift > 0.0 { self.wind.length() } else { 0.0 }
    }
}

/// Drag and lift on one cloth, whatever its model. Nothing in it outlasts a frame.
#[derive(Clone, Debug, Default)]
pub struct Airflow {
    response: Vec<Row>,
}

impl Airflow {
    /// Lets the air act for one substep.
    pub fn blow(&mut self, cpu: Cpu, layout: &ClothLayout, particles: &mut ParticlesMut, air: &Air, substep: Substep) {
        if !air.is_felt() {
            return;
        }
        let Substep { index, h } = substep;
        let lifetime = AIR_LIFETIME.min(layout.spacing() / air.ripple_speed());
        if index.is_multiple_of(((lifetime / h).round() as u32).max(1)) {
            layout.sails.measure(cpu, particles.as_ref(), air, &mut self.response);
        }
        let (positions, response) = (&*particles.positions, &self.response);
        cpu.for_each_chunk(particles.velocities, PARTICLES_PER_TASK, |first, velocities| {
            apply(cpu.simd, [&positions[first..], &response[first..]], velocities, air.wind, h);
        });
    }
}

/// A cloth's triangles, sixteen at a time.
#[derive(Debug)]
pub(super) struct Sails(Vec<[Indices; 3]>);

impl Sails {
    /// Idle lanes have all their corners on the padding row, and so no area.
    pub fn new(triangles: &[[u32; 3]], padding: u32) -> Self {
        let corners = |batch: &[[u32; 3]], corner: usize| {
            Indices::new(std::array::from_fn(|lane| batch.get(lane).map_or(padding, |triangle| triangle[corner])))
        };
        Self(triangles.chunks(LANES).map(|batch| [0, 1, 2].map(|corner| corners(batch, corner))).collect())
    }

    /// Sets `response` to `Ω` and `c` for each particle.
    fn measure(&self, cpu: Cpu, particles: ParticlesRef, air: &Air, response: &mut Vec<Row>) {
        response.clear();
        response.resize(particles.positions.len(), [0.0; 4]);
        measure(cpu.simd, &self.0, particles, air, response);
    }
}

kernel!(fn measure = measure_lanes(batches: &[[Indices; 3]], particles: ParticlesRef<'_>, air: &Air, response: &mut [Row]));

#[inline(always)]
fn measure_lanes<L: Lanes>(batches: &[[Indices; 3]], particles: ParticlesRef, air: &Air, response: &mut [Row]) {
    let ParticlesRef { positions, velocities } = particles;
    let mut shares = [[0.0; 4]; LANES];
    for corners @ [a, b, c] in batches {
        for part in L::parts() {
            let origin = Rows::gather(positions, a, part);
            let side = (Rows::gather(positions, b, part) - origin).xyz();
            let area = side.cross((Rows::gather(positions, c, part) - origin).xyz());
            let sum = Rows::gather(velocities, a, part) + Rows::gather(velocities, b, part);
            let motion =
                (sum + Rows::gather(velocities, c, part)).xyz() * (1.0 / 3.0) - Vec3::splat(air.wind + air.kick);

            let flow = area.dot(motion);
            let mut turn = Vec3::zero();
            if air.lift > 0.0 {
                let lengths = (area.length_squared() * motion.length_squared() + TINY_SQUARE).sqrt();
                turn = area.cross(motion) * (flow * air.lift / lengths);
            }
            Rows::from_columns(turn, flow.abs() * air.drag).store(&mut shares, part);
        }
        for (lane, share) in shares.iter().enumerate() {
            for corner in corners {
                let total = &mut response[corner.lanes()[lane] as usize];
                *total = [total[0] + share[0], total[1] + share[1], total[2] + share[2], total[3] + share[3]];
            }
        }
    }
}

kernel!(fn apply = apply_lanes(inputs: [&[Row]; 2], velocities: &mut [Row], wind: glam::Vec3, h: f32));

#[inline(always)]
fn apply_lanes<L: Lanes>([positions, response]: [&[Row]; 2], velocities: &mut [Row], wind: glam::Vec3, h: f32) {
    let inputs = positions.as_chunks().0.iter().zip(response.as_chunks().0);
    for ((positions, response), velocities) in inputs.zip(velocities.as_chunks_mut().0) {
        for part in L::parts() {
            let (turn, drag) = (Rows::load(response, part) * Rows::load(positions, part).spread_fourth() * h).columns();
            let velocity = Rows::load(velocities, part);
            let (motion, keep) = (velocity.xyz() - Vec3::splat(wind), L::splat(1.0) / (drag + 1.0));
            let turn = turn * keep;
            let turned = motion + turn.cross(motion) + turn * turn.dot(motion);
            let change = turned * (keep / (turn.length_squared() + 1.0)) - motion;
            (velocity + Rows::from_columns(change, L::zero())).store(velocities, part);
        }
    }
}
