//! The forces of an explicit substep, fan by fan.
//!
//! A law needs only three invariants of `F`, and those follow from the edges' dot products `Γ = Dᵀ D` with no `F` at all.
//! With `B = D₀⁻¹ D₀⁻ᵀ`, and `X` the derivative of `tr(cof B cof Γ)` by `Γ`:
//!
//! ```text
//! |F|² = tr(B Γ)      |cof F|² = tr(X Γ) / 2      J = det D det D₀⁻¹
//! P D₀⁻ᵀ = D (a B + b X) + c cof D det D₀⁻¹
//! ```
//!
//! where `a`, `b` and `c` are the law's [`Slopes`]. Squares lose the digits that the tiny strain of a stiff body needs,
//! so those keep to `forces`. So does a crushed element, for which a law has no slopes.

use pliant_geometry::math::max;
use pliant_simd::{Block, Indices, LANES, Lanes, Mask, Mat3, Part, Row, Rows, Vec3, kernel};

use super::fans::{Blade, FanBatch, Fans, LONGEST, Symmetric};
use super::law::{Law, Slopes, Stress};
use crate::Cpu;
use crate::elastic::polar::{Invariants, ROOT_STEPS, Root, select};
use crate::elastic::scatter::edge;

/// Batches in one task: about ten microseconds of work.
const BATCHES_PER_TASK: usize = 16;

/// A mesh of fewer batches than this stays on one thread, where its terms never leave the first cache.
const LEAST_TO_SPREAD: usize = 4 * BATCHES_PER_TASK;

/// The forces on the vertices of one batch of fans.
#[derive(Clone, Debug)]
struct Terms {
    forces: [[Row; LANES]; LONGEST + 3],
    /// The greatest stiffening of its task so far.
    stiffening: f32,
}

impl Terms {
    const ZERO: Self = Self { forces: [[[0.0; 4]; LANES]; LONGEST + 3], stiffening: 1.0 };

    #[inline(always)]
    fn add_to(&self, batch: &FanBatch, forces: &mut [Row]) {
        for (vertices, terms) in batch.vertices.iter().zip(&self.forces) {
            vertices.add_to(forces, &terms[..batch.count]);
        }
    }
}

/// Room for the terms of a mesh that is spread over threads. It holds no state.
#[derive(Clone, Debug)]
pub(super) struct Supple(Vec<Terms>);

impl Supple {
    pub fn new(fans: &Fans) -> Self {
        Self(vec![Terms::ZERO; if fans.batches.len() < LEAST_TO_SPREAD { 0 } else { fans.batches.len() }])
    }

    /// Adds the forces at `points`, in an order that no lane width or thread count changes. Returns the greatest stiffening.
    pub fn add(&mut self, cpu: Cpu, fans: &Fans, points: &[Row], stress: Stress, forces: &mut [Row]) -> f32 {
        let input = Input { fans, points, stress };
        if self.0.is_empty() {
            return add_all(cpu.simd, &input, forces);
        }
        cpu.for_each_chunk(&mut self.0, BATCHES_PER_TASK, |first, terms| fill(cpu.simd, &input, first, terms));
        fans.batches.iter().zip(&self.0).for_each(|(batch, terms)| terms.add_to(batch, forces));
        self.0.iter().map(|terms| terms.stiffening).fold(1.0, max)
    }
}

struct Input<'a> {
    fans: &'a Fans,
    points: &'a [Row],
    stress: Stress,
}

kernel!(fn add_all = add_all_lanes(input: &Input<'_>, forces: &mut [Row]) -> f32);

#[inline(always)]
fn add_all_lanes<L: Lanes>(input: &Input, forces: &mut [Row]) -> f32 {
    let (mut fan, mut terms) = (Fan::<L>::new(), Terms::ZERO);
    for batch in &input.fans.batches {
        fan.run(input, batch, &mut terms);
        terms.add_to(batch, forces);
    }
    fan.greatest_stiffening()
}

kernel!(fn fill = fill_lanes(input: &Input<'_>, first: usize, terms: &mut [Terms]));

#[inline(always)]
fn fill_lanes<L: Lanes>(input: &Input, first: usize, terms: &mut [Terms]) {
    let mut fan = Fan::<L>::new();
    for (batch, terms) in input.fans.batches[first..].iter().zip(terms) {
        fan.run(input, batch, terms);
        terms.stiffening = fan.greatest_stiffening();
    }
}

/// An edge from the first end of the axis, and what the two tetrahedra on it share.
#[derive(Clone, Copy)]
struct Spoke<L> {
    edge: Vec3<L>,
    /// The axis crossed with it.
    across: Vec3<L>,
}

/// A tetrahedron between two stages.
#[derive(Clone, Copy)]
struct Element<L: Lanes> {
    /// `X`
    mixed: Symmetric<L>,
    invariants: Invariants<L>,
    root: Root<L>,
    slopes: Slopes<L>,
}

/// A fan in each lane. A law is one long chain of dependent operations, so each link is taken for the whole fan.
struct Fan<L: Lanes> {
    axis: Vec3<L>,
    spokes: [Spoke<L>; LONGEST + 1],
    elements: [Element<L>; LONGEST],
    /// The most times stiffer than at rest that an element has been so far.
    stiffening: L,
}

impl<L: Lanes> Fan<L> {
    #[inline(always)]
    fn new() -> Self {
        let (zero, axis) = (L::zero(), Vec3::zero());
        let invariants = Invariants { size: zero, cofactor_size: zero, volume: zero };
        let element = Element { mixed: [zero; 6], invariants, root: Root::new(invariants), slopes: Slopes::none() };
        Self {
            axis,
            spokes: [Spoke { edge: axis, across: axis }; LONGEST + 1],
            elements: [element; LONGEST],
            stiffening: L::splat(1.0),
        }
    }

    #[inline(always)]
    fn greatest_stiffening(&self) -> f32 {
        let mut block = Block::ZERO;
        L::parts().for_each(
            #[inline(always)]
            |part| self.stiffening.store(&mut block, part),
        );
        block.greatest()
    }

    #[inline(always)]
    fn run(&mut self, input: &Input, batch: &FanBatch, terms: &mut Terms) {
        let blades = &input.fans.blades[batch.blades.clone()];
        for part in L::parts().take_while(|part| part.first() < batch.count) {
            self.measure(input.points, &batch.vertices, blades, part);
            let elements = &mut self.elements[..blades.len()];
            if input.stress.law == Law::Corotational {
                for element in &mut *elements {
                    element.root = Root::new(element.invariants);
                }
                for _ in 0..ROOT_STEPS {
                    for element in &mut *elements {
                        element.root.improve(element.invariants);
                    }
                }
            }
            for (element, blade) in elements.iter_mut().zip(blades) {
                element.slopes = input.stress.slopes(element.invariants, element.root, -L::load(&blade.volume, part));
            }
            self.share_out(input, batch, terms, part);
        }
    }

    #[inline(always)]
    fn measure(&mut self, points: &[Row], vertices: &[Indices], blades: &[Blade], part: Part<L>) {
        let [base, tip, first, rim @ ..] = vertices else { return };
        let origin = Rows::<L>::gather(points, base, part);
        let (axis, spoke) = (edge(points, origin, tip, part), edge(points, origin, first, part));
        (self.axis, self.spokes[0]) = (axis, Spoke { edge: spoke, across: axis.cross(spoke) });
        let (axis_size, mut last_size, mut last_lean) = (axis.dot(axis), spoke.dot(spoke), axis.dot(spoke));
        for (index, ((vertex, blade), element)) in rim.iter().zip(blades).zip(&mut self.elements).enumerate() {
            let (last, next) = (self.spokes[index], edge(points, origin, vertex, part));
            self.spokes[index + 1] = Spoke { edge: next, across: axis.cross(next) };
            let (size, lean) = (next.dot(next), axis.dot(next));
            let gram = [axis_size, last_size, size, last.edge.dot(next), lean, last_lean];
            element.measure(gram, last.across.dot(next), blade, part);
            (last_size, last_lean) = (size, lean);
        }
    }

    #[inline(always)]
    fn share_out(&mut self, Input { fans, stress, .. }: &Input, batch: &FanBatch, terms: &mut Terms, part: Part<L>) {
        let (blades, zero) = (&fans.blades[batch.blades.clone()], L::zero());
        let (mut on_tip, mut on_rim, mut on_last) = (Vec3::zero(), Vec3::zero(), Vec3::zero());
        for (index, (element, blade)) in self.elements.iter().zip(blades).enumerate() {
            let (last, next, volume) = (&self.spokes[index], &self.spokes[index + 1], L::load(&blade.volume, part));
            let (mut forces, mut stiffer) =
                (element.forces(self.axis, [last, next], blade, part), element.slopes.stiffening);
            let crushed = volume.gt(zero) & !element.slopes.valid;
            if crushed.any() {
                seldom();
                let inverse_rest = Mat3::load(&fans.inverse_rests[batch.blades.start + index], part);
                let deformation = Mat3::new(self.axis, last.edge, next.edge) * inverse_rest;
                let (weighted, true_stiffening) =
                    stress.at(select(crushed, deformation, Mat3::splat(IDENTITY)), -volume);
                forces = select(crushed, weighted * inverse_rest.transpose(), forces);
                stiffer = L::select(crushed, true_stiffening, stiffer);
            }
            let done = on_last + forces.y;
            Rows::from_columns(done, zero).store(&mut terms.forces[index + 2], part);
            (on_tip, on_rim, on_last) = (on_tip + forces.x, on_rim + done, forces.z);
            self.stiffening = stiffer.keep(volume.gt(zero)).max(self.stiffening);
        }
        Rows::from_columns(on_last, zero).store(&mut terms.forces[blades.len() + 2], part);
        Rows::from_columns(on_tip, zero).store(&mut terms.forces[1], part);
        Rows::from_columns(-(on_tip + on_rim + on_last), zero).store(&mut terms.forces[0], part);
    }
}

const IDENTITY: [[f32; 3]; 3] = [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]];

/// Tells the compiler to give its registers to the other branch.
#[cold]
fn seldom() {}

impl<L: Lanes> Element<L> {
    /// Takes `Γ` and `det D`.
    #[inline(always)]
    fn measure(&mut self, gram: Symmetric<L>, determinant: L, blade: &Blade, part: Part<L>) {
        let ([xx, yy, zz, yz, zx, xy], [a, b, c, bc, ca, ab]) = (gram, load(&blade.cofactors, part));
        let (p, q, r) = (yz * bc, zx * ca, xy * ab);
        self.mixed = [
            yy * c + zz * b - (p + p),
            zz * a + xx * c - (q + q),
            xx * b + yy * a - (r + r),
            zx * ab + xy * ca - (yz * a + xx * bc),
            xy * bc + yz * ab - (zx * b + yy * ca),
            yz * ca + zx * bc - (xy * c + zz * ab),
        ];
        self.invariants = Invariants {
            size: trace(load(&blade.metric, part), gram),
            cofactor_size: trace(self.mixed, gram) * 0.5,
            volume: determinant * L::load(&blade.inverse_determinant, part),
        };
    }

    /// On the ends of the axis and of the two spokes.
    #[inline(always)]
    fn forces(&self, axis: Vec3<L>, [last, next]: [&Spoke<L>; 2], blade: &Blade, part: Part<L>) -> Mat3<L> {
        let (Slopes { size, cofactor_size, volume, .. }, mut sums) = (self.slopes, load(&blade.metric, part));
        for (sum, mixed) in sums.iter_mut().zip(self.mixed) {
            *sum = *sum * size + mixed * cofactor_size;
        }
        let ([xx, yy, zz, yz, zx, xy], pressure) = (sums, volume * L::load(&blade.inverse_determinant, part));
        Mat3::new(
            axis * xx + last.edge * xy + next.edge * zx + last.edge.cross(next.edge) * pressure,
            axis * xy + last.edge * yy + next.edge * yz - next.across * pressure,
            axis * zx + last.edge * yz + next.edge * zz + last.across * pressure,
        )
    }
}

#[inline(always)]
fn load<L: Lanes>([a, b, c, d, e, f]: &Symmetric<Block>, part: Part<L>) -> Symmetric<L> {
    [L::load(a, part), L::load(b, part), L::load(c, part), L::load(d, part), L::load(e, part), L::load(f, part)]
}

/// Of the product of two matrices.
#[inline(always)]
fn trace<L: Lanes>(a: Symmetric<L>, b: Symmetric<L>) -> L {
    let off_diagonal = a[3] * b[3] + a[4] * b[4] + a[5] * b[5];
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2] + (off_diagonal + off_diagonal)
}

#[cfg(test)]
mod tests {
    use glam::Vec3;

    use super::super::{Law, Solid, Volume};
    use crate::elastic::{Model, Purpose};
    use crate::{Cpu, Row, Simd};

    fn noise(seed: usize) -> Vec3 {
        Vec3::from([12.9, 78.2, 37.7].map(|factor| libm::sinf(factor * seed as f32)))
    }

    /// A crooked block of `n³` cells, with some tetrahedra missing so that fans have every length.
    fn block(n: u32) -> (Vec<[f32; 3]>, Vec<[u32; 4]>) {
        let (side, mut tetrahedra) = (n + 1, Vec::new());
        let place = |at: u32| [at % side, at / side % side, at / (side * side)];
        let [x, y, z] = [1, side, side * side];
        for at in (0..side.pow(3)).filter(|&at| !place(at).contains(&n)) {
            let ways = [[x, y], [x, z], [y, x], [y, z], [z, x], [z, y]];
            tetrahedra.extend(ways.map(|[a, b]| [at, at + a, at + a + b, at + x + y + z]));
        }
        let point = |at: u32| (Vec3::from(place(at).map(|own| own as f32)) + 0.15 * noise(at as usize)).to_array();
        let kept = tetrahedra.into_iter().enumerate().filter(|&(number, _)| noise(number).x < 0.8);
        ((0..side.pow(3)).map(point).collect(), kept.map(|(_, corners)| corners).collect())
    }

    #[test]
    fn fans_give_the_forces_of_single_tetrahedra_at_any_strain_and_lane_width() {
        for (law, cells, shake) in [Law::Corotational, Law::NeoHookean]
            .into_iter()
            .flat_map(|law| [(law, 1, 0.1), (law, 3, 0.01), (law, 3, 1.5), (law, 11, 0.2)])
        {
            let (rest, tetrahedra) = block(cells);
            let solid = Solid { law, density: 1.0, youngs_modulus: 1.0, poisson_ratio: 0.4, elastic_damping: 0.0 };
            let mut volume = Volume::new(&rest, &tetrahedra, solid);
            let turned =
                |(at, &[x, y, z]): (usize, &[f32; 3])| (Vec3::new(y, z, x) + shake * noise(7 * at)).extend(0.0).into();
            let points: Vec<Row> = rest.iter().enumerate().map(turned).collect();
            let mut forces = |simd: Simd, purpose: Purpose| {
                let mut forces = vec![[0.0; 4]; points.len()];
                volume.add_forces(Cpu::serial(simd), &points, purpose, &mut forces);
                forces.concat()
            };
            let local = Purpose::Local { headroom: f32::MAX };
            let (single, fanned) = (forces(Simd::detect(), Purpose::Global), forces(Simd::detect(), local));
            let greatest = single.iter().fold(0.0, |greatest, force| force.abs().max(greatest));
            assert!(single.iter().zip(&fanned).all(|(a, b)| (a - b).abs() < 1e-3 * greatest), "{law:?}, {shake}");
            Simd::available().for_each(|simd| assert_eq!(forces(simd, local), fanned));
        }
    }
}
