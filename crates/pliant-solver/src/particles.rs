//! The state of any deformable, and the two kernels that begin and end its substep.
//!
//! Solvers change velocities so that `x + h v` satisfies their constraints, and positions move only in [`integrate`].
//! So no velocity is ever a difference of positions, which would lose it to rounding in a tiny substep.
//!
//! [`integrate`]: ParticlesMut::integrate

use glam::Vec3;
use pliant_geometry::Aabb;
use pliant_simd::{Block, LANES, Lanes, Row, Rows, Simd, kernel};
use pliant_state::{State, Value, Writer, record, require};

use crate::Cpu;

/// Particles in one task: about ten microseconds of streaming work, well above the cost of starting one.
pub(crate) const PARTICLES_PER_TASK: usize = 4096;

/// Speeds below this, in m/s, become zero, so that damping never reaches the denormals.
pub(crate) const LEAST_SPEED: f32 = 1e-12;

/// One of a frame's equal substeps.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Substep {
    /// How many came before it in the frame.
    pub index: u32,
    /// How long each lasts, in seconds.
    pub h: f32,
}

/// Positions, inverse masses and velocities, padded to whole blocks.
///
/// Padding rows start at the last particle's position with no mass and no velocity. They do not follow it and are not
/// stored, so no result may depend on where they are. There is always at least one, so that the idle lanes of a batch have
/// somewhere to point.
#[derive(Clone, Debug, PartialEq)]
pub struct Particles {
    positions: Vec<Row>,
    velocities: Vec<Row>,
    count: usize,
}

/// The inverse masses are copied, but not stored.
impl State for Particles {
    fn save(&self, out: &mut Writer) {
        out.record(|record| {
            for (name, rows) in [("positions", self.positions()), ("velocities", self.velocities())] {
                record.begin(name).list(rows.iter(), |&[x, y, z, _], out| out.value(&[x, y, z]));
            }
        });
    }

    fn read(value: Value) -> pliant_state::Result<Self> {
        value.record(|fields| {
            let [positions, velocities]: [Vec<[f32; 3]>; 2] = [fields.read("positions")?, fields.read("velocities")?];
            require(positions.len() == velocities.len(), "there must be a velocity for each position")?;
            let mut particles = Self::new(positions.into_iter().map(|position| (position, 0.0)));
            particles.velocities.iter_mut().zip(velocities).for_each(|(row, [x, y, z])| *row = [x, y, z, 0.0]);
            Ok(particles)
        })
    }

    fn copy_from(&mut self, source: &Self) {
        self.positions.clone_from(&source.positions);
        self.velocities.clone_from(&source.velocities);
        self.count = source.count;
    }
}

impl Particles {
    /// Particles at rest, from positions in metres and inverse masses in 1/kg; 0 pins a particle.
    pub fn new(particles: impl IntoIterator<Item = ([f32; 3], f32)>) -> Self {
        let mut positions: Vec<Row> = particles.into_iter().map(|([x, y, z], inverse)| [x, y, z, inverse]).collect();
        let (count, [x, y, z, _]) = (positions.len(), positions.last().copied().unwrap_or_default());
        positions.reserve_exact(Self::padded(count) - count);
        positions.resize(Self::padded(count), [x, y, z, 0.0]);
        Self { velocities: vec![[0.0; 4]; positions.len()], positions, count }
    }

    /// How many rows hold `count` particles.
    pub fn padded(count: usize) -> usize {
        (count + 1).next_multiple_of(LANES)
    }

    /// The number of particles, without padding.
    pub fn count(&self) -> usize {
        self.count
    }

    /// Each particle's position and inverse mass, without padding.
    pub fn positions(&self) -> &[Row] {
        &self.positions[..self.count]
    }

    /// Each particle's velocity and a zero, without padding.
    pub fn velocities(&self) -> &[Row] {
        &self.velocities[..self.count]
    }

    /// Moves every particle by `offset`, in metres.
    pub fn translate(&mut self, offset: Vec3) {
        self.positions.iter_mut().for_each(|row| (Vec3::from_slice(row) + offset).write_to_slice(row));
    }

    /// The ranges of the positions and of the velocities.
    pub fn spans(&self, simd: Simd) -> Spans {
        let [positions, velocities] = [self.positions(), self.velocities()].map(|rows| span(simd, rows));
        Spans { positions: positions.0, velocities: velocities.0, finite: positions.1 && velocities.1 }
    }

    /// The range of some rows' first three numbers.
    pub fn range(simd: Simd, rows: &[Row]) -> Aabb {
        span(simd, rows).0
    }

    /// All rows, padding included.
    pub fn rows(&self) -> ParticlesRef<'_> {
        ParticlesRef { positions: &self.positions, velocities: &self.velocities }
    }

    /// All rows, padding included, for a kernel to work on.
    pub fn rows_mut(&mut self) -> ParticlesMut<'_> {
        ParticlesMut { positions: &mut self.positions, velocities: &mut self.velocities }
    }
}

/// The ranges that a deformable's particles keep to.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Spans {
    /// In metres from its origin.
    pub positions: Aabb,
    /// In m/s.
    pub velocities: Aabb,
    /// Whether every number is finite. If not, the ranges mean nothing.
    pub finite: bool,
}

record!(Spans { positions, velocities, finite });

/// One deformable's padded rows, wherever they are stored.
#[derive(Clone, Copy, Debug)]
pub struct ParticlesRef<'a> {
    /// Offsets from the deformable's origin in metres, then the inverse mass in 1/kg.
    pub positions: &'a [Row],
    /// Velocities in m/s, then a zero.
    pub velocities: &'a [Row],
}

/// One deformable's padded rows, wherever they are stored, for a kernel to change.
#[derive(Debug)]
pub struct ParticlesMut<'a> {
    /// Offsets from the deformable's origin in metres, then the inverse mass in 1/kg.
    pub positions: &'a mut [Row],
    /// Velocities in m/s, then a zero.
    pub velocities: &'a mut [Row],
}

impl ParticlesRef<'_> {
    /// The first `rows` rows.
    pub(crate) fn first(self, rows: usize) -> Self {
        Self { positions: &self.positions[..rows], velocities: &self.velocities[..rows] }
    }
}

impl ParticlesMut<'_> {
    /// The first `rows` rows.
    pub(crate) fn first(&mut self, rows: usize) -> ParticlesMut<'_> {
        ParticlesMut { positions: &mut self.positions[..rows], velocities: &mut self.velocities[..rows] }
    }

    /// The same rows, to read.
    pub fn as_ref(&self) -> ParticlesRef<'_> {
        ParticlesRef { positions: self.positions, velocities: self.velocities }
    }

    /// Changes one particle's velocity by an impulse in N·s, unless it is pinned.
    #[inline]
    pub fn apply_impulse(&mut self, particle: u32, impulse: Vec3) {
        let (row, inverse_mass) = (&mut self.velocities[particle as usize], self.positions[particle as usize][3]);
        (Vec3::from_slice(row) + impulse * inverse_mass).write_to_slice(row);
    }

    /// Begins a substep: `v = decay v + kick` for every particle that is not pinned.
    ///
    /// For damping `c` and acceleration `a`, `decay` is `exp(-c h)` and `kick` is `a h`.
    pub fn predict(&mut self, cpu: Cpu, decay: f32, kick: Vec3) {
        let positions = &*self.positions;
        cpu.for_each_chunk(self.velocities, PARTICLES_PER_TASK, |first, velocities| {
            predict(cpu.simd, &positions[first..], velocities, decay, kick);
        });
    }

    /// Ends a substep of `h` seconds: `x += h v`.
    pub fn integrate(&mut self, cpu: Cpu, h: f32) {
        let velocities = &*self.velocities;
        cpu.for_each_chunk(self.positions, PARTICLES_PER_TASK, |first, positions| {
            integrate(cpu.simd, positions, &velocities[first..], h);
        });
    }
}

kernel!(fn predict = predict_lanes(positions: &[Row], velocities: &mut [Row], decay: f32, kick: Vec3));

#[inline(always)]
fn predict_lanes<L: Lanes>(positions: &[Row], velocities: &mut [Row], decay: f32, kick: Vec3) {
    let kick = Rows::<L>::splat(kick.extend(0.0).into());
    for (positions, velocities) in positions.as_chunks().0.iter().zip(velocities.as_chunks_mut().0) {
        for part in L::parts() {
            let inverse_mass = Rows::load(positions, part).spread_fourth();
            let before = Rows::load(velocities, part);
            let after = (before * decay + kick).flush(LEAST_SPEED);
            inverse_mass.select_positive(after, before).store(velocities, part);
        }
    }
}

kernel!(fn integrate = integrate_lanes(positions: &mut [Row], velocities: &[Row], h: f32));

#[inline(always)]
fn integrate_lanes<L: Lanes>(positions: &mut [Row], velocities: &[Row], h: f32) {
    let positions = positions.as_flattened_mut().as_chunks_mut().0;
    for (positions, velocities) in positions.iter_mut().zip(velocities.as_flattened().as_chunks().0) {
        for part in L::parts() {
            (L::load(positions, part) + L::load(velocities, part) * h).store(positions, part);
        }
    }
}

kernel!(fn span = span_lanes(rows: &[Row]) -> (Aabb, bool));

/// The box around the rows, and whether they are all finite.
#[inline(always)]
fn span_lanes<L: Lanes>(rows: &[Row]) -> (Aabb, bool) {
    let (whole, rest) = rows.as_chunks::<{ LANES / 4 }>();
    let mut last = [rows.last().copied().unwrap_or_default(); LANES / 4];
    last[..rest.len()].copy_from_slice(rest);
    let (mut least, mut greatest, mut poison) = (Block::ZERO, Block::ZERO, Block::ZERO);
    for part in L::parts() {
        let first = L::load(bytemuck::cast_ref(&last), part);
        // Zero times a number is zero, unless the number is not finite.
        let (mut low, mut high, mut zero) = (first, first, first * 0.0);
        for four in whole {
            let numbers = L::load(bytemuck::cast_ref(four), part);
            (low, high, zero) = (low.min(numbers), high.max(numbers), zero + numbers * 0.0);
        }
        low.store(&mut least, part);
        high.store(&mut greatest, part);
        zero.store(&mut poison, part);
    }
    let corners = least.chunks(4).chain(greatest.chunks(4)).map(Vec3::from_slice);
    (Aabb::from_points(corners), poison.sum() == 0.0)
}
