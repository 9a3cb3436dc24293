//! An inverse of `M + h² K` that follows the body: `R (M + h² K₀)⁻¹ Rᵀ`.
//!
//! `K₀` is the stiffness in a reference shape, and `R` turns each vertex as its neighbourhood has turned since
//! (Courtecuisse and others 2010). It is exact for a rigid motion, and close while strains are small. So a volume's
//! reference is always its rest shape. A thin shell takes a new one as it folds: there, a small error in `R` would pass
//! off a stretch as a bend.

use glam::{DMat3, Vec3};
use pliant_geometry::math::min;
use pliant_simd::{self as simd, Block, LANES, Lanes, Row, Rows, Simd, kernel};

use super::factor::Factor;
use crate::Particles;
use crate::elastic::Model;
use crate::elastic::field::{row, xyz};
use crate::elastic::inertia::Inertia;
use crate::elastic::polar::nearest_rotation;
use crate::elastic::stiffness::{Stiffness, scrambled};

/// Steps of inverse iteration that look for the softest vibration.
const SOFTEST_STEPS: usize = 8;

/// What they find falls short of it by less than this factor.
const SOFTEST_MARGIN: f32 = 1.2;

type Rotations = [[Block; 3]; 3];

#[derive(Clone, Debug)]
pub(super) struct Inverse {
    factor: Factor,
    /// The substep that the factor is for, in seconds.
    h: f64,
    /// Whether the factor is that of the rest shape, with today's material and pins.
    at_rest: bool,
    reference: Vec<Vec3>,
    reference_inertia: Inertia,
    /// Where each vertex's neighbours begin in `spokes`, and one more entry.
    firsts: Vec<usize>,
    /// A neighbour and the way to it in the reference, over the sum of the squares of all such ways.
    spokes: Vec<(u32, Vec3)>,
    rotations: Vec<Rotations>,
    softest_share: f32,
    scratch: Vec<Row>,
}

impl Inverse {
    pub fn new(model: &dyn Model) -> Self {
        let (rest, rows) = (model.rest(), Particles::padded(model.rest().len()));
        let neighbours = Stiffness::assemble(rest.len(), |add| model.stiffness(rest, add)).neighbours();
        let (mut firsts, mut spokes) = (vec![0], Vec::new());
        for neighbours in &neighbours {
            spokes.extend(neighbours.iter().map(|&neighbour| (neighbour, Vec3::ZERO)));
            firsts.push(spokes.len());
        }
        Self {
            factor: Factor::new(rest, &neighbours),
            h: 0.0,
            at_rest: false,
            reference: rest.to_vec(),
            reference_inertia: Inertia::new(rows),
            firsts,
            spokes,
            rotations: vec![identity(); rows / LANES],
            softest_share: 1.0,
            scratch: vec![[0.0; 4]; rows],
        }
    }

    pub fn invalidate(&mut self) {
        self.at_rest = false;
    }

    /// Factorises for substeps of about `h`: in `shape`, or else at rest unless that is done.
    pub fn prepare(&mut self, simd: Simd, model: &dyn Model, inertia: &Inertia, h: f32, shape: Option<&[Row]>) {
        let h = nearest_on_ladder(h);
        match shape {
            None if self.at_rest && self.h == h => return,
            None => self.reference.copy_from_slice(model.rest()),
            Some(shape) => self.reference.iter_mut().zip(shape).for_each(|(point, &row)| *point = xyz(row)),
        }
        (self.h, self.at_rest) = (h, shape.is_none());
        let weight = h * (h + f64::from(model.elastic_damping()));
        self.factor.compute(simd, |add| {
            let movable = |vertex: u32| inertia.masses()[vertex as usize] > 0.0;
            for (vertex, &mass) in (0..self.reference.len() as u32).zip(inertia.masses()) {
                add(vertex, vertex, DMat3::IDENTITY * f64::from(mass));
            }
            model.stiffness(&self.reference, &mut |i, j, block| {
                if movable(i) && movable(j) {
                    add(i, j, block * weight);
                }
            });
        });
        self.measure_reference(simd, inertia);
        self.softest_share = self.find_softest_share(simd);
    }

    fn measure_reference(&mut self, simd: Simd, inertia: &Inertia) {
        for (&centre, range) in self.reference.iter().zip(self.firsts.windows(2)) {
            let spokes = &mut self.spokes[range[0]..range[1]];
            spokes.iter_mut().for_each(|(neighbour, way)| *way = self.reference[*neighbour as usize] - centre);
            let spread = spokes.iter().fold(f32::MIN_POSITIVE, |sum, (_, way)| sum + way.length_squared());
            spokes.iter_mut().for_each(|(_, way)| *way /= spread);
        }
        self.rotations.fill(identity());
        self.scratch.iter_mut().zip(&self.reference).for_each(|(point, &reference)| *point = row(reference));
        self.reference_inertia.weigh_like(inertia);
        self.reference_inertia.fit(simd, &self.scratch);
    }

    fn find_softest_share(&mut self, simd: Simd) -> f32 {
        let (shape, inertia) = (&mut self.scratch, &self.reference_inertia);
        shape.iter_mut().enumerate().for_each(|(vertex, vector)| *vector = row(scrambled(vertex).as_vec3()));
        let mut share = inertia.typical_speed(shape);
        for _ in 0..SOFTEST_STEPS {
            if share == 0.0 {
                break;
            }
            shape
                .iter_mut()
                .zip(inertia.masses())
                .for_each(|(vector, mass)| *vector = row(xyz(*vector) * (mass / share)));
            deform(simd, &mut self.factor, inertia, shape);
            share = inertia.typical_speed(shape);
        }
        min(SOFTEST_MARGIN * share, 1.0)
    }

    /// `1 / (1 + h² ω²)` for the slowest vibration: no impulses deform the body by more than this share of what they
    /// would do to loose particles.
    pub fn softest_share(&self) -> f32 {
        self.softest_share
    }

    /// A particle's inverse mass in 1/kg while its neighbours are held still; zero for a pin.
    pub fn own_compliance(&self, particle: usize) -> f32 {
        self.factor.inverse_diagonal(particle)
    }

    /// Finds how the neighbourhood of each vertex has turned from the reference to `points`.
    pub fn follow(&mut self, simd: Simd, points: &[Row]) {
        for (vertex, range) in self.firsts.windows(2).enumerate() {
            let centre = points[vertex];
            let mut columns = [[0.0; 4]; 3];
            for &(neighbour, spoke) in &self.spokes[range[0]..range[1]] {
                let way: Row = std::array::from_fn(|k| points[neighbour as usize][k] - centre[k]);
                for (column, weight) in columns.iter_mut().zip(spoke.to_array()) {
                    *column = std::array::from_fn(|k| column[k] + way[k] * weight);
                }
            }
            for (blocks, column) in self.rotations[vertex / LANES].iter_mut().zip(columns) {
                blocks.iter_mut().zip(column).for_each(|(block, entry)| block[vertex % LANES] = entry);
            }
        }
        make_rotations(simd, &mut self.rotations);
    }

    /// Turns balanced impulses into the change of velocity that they cause.
    pub fn apply(&mut self, simd: Simd, inertia: &Inertia, field: &mut [Row]) {
        turn(simd, &self.rotations, true, field);
        deform(simd, &mut self.factor, &self.reference_inertia, field);
        turn(simd, &self.rotations, false, field);
        inertia.halt(simd, field);
    }
}

/// Solves in the reference shape. Rigid motion is left out, or the least imbalance would swamp a stiff body's deformation.
fn deform(simd: Simd, factor: &mut Factor, inertia: &Inertia, field: &mut [Row]) {
    inertia.balance(simd, field);
    factor.solve(simd, field);
    inertia.halt(simd, field);
}

/// The nearest of the substeps `2^(k/4) / 240` s, so that a wavering frame time seldom needs a new factorisation.
fn nearest_on_ladder(h: f32) -> f64 {
    libm::exp2(libm::round(4.0 * libm::log2(240.0 * f64::from(h))) / 4.0) / 240.0
}

fn identity() -> Rotations {
    std::array::from_fn(|column| std::array::from_fn(|row| Block::splat(f32::from(row == column))))
}

kernel!(fn make_rotations = make_rotations_lanes(matrices: &mut [Rotations]));

#[inline(always)]
fn make_rotations_lanes<L: Lanes>(matrices: &mut [Rotations]) {
    for matrices in matrices {
        for part in L::parts() {
            nearest_rotation(simd::Mat3::<L>::load(matrices, part)).store(matrices, part);
        }
    }
}

kernel!(fn turn = turn_lanes(rotations: &[Rotations], back: bool, field: &mut [Row]));

#[inline(always)]
fn turn_lanes<L: Lanes>(rotations: &[Rotations], back: bool, field: &mut [Row]) {
    for (rotations, field) in rotations.iter().zip(field.as_chunks_mut().0) {
        for part in L::parts() {
            let rotation = simd::Mat3::<L>::load(rotations, part);
            let rotation = if back { rotation.transpose() } else { rotation };
            Rows::from_columns(rotation * Rows::load(field, part).xyz(), L::zero()).store(field, part);
        }
    }
}
