//! The rigid contact kernels, against conservation laws and the one-lane backend.

use glam::{BVec3, Vec3};
use pliant_geometry::{Shape, math};
use pliant_solver::rigid::{Bodies, Body, BodyIndex, Contact, ContactOutcome, Contacts, Footprint, Inertia, Spring};
use pliant_solver::{Cpu, Simd};

const H: f32 = 1.0 / 240.0;

/// Numbers from -1 to 1.
struct Noise(u32);

impl Noise {
    fn next(&mut self) -> f32 {
        self.0 = self.0.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        (self.0 >> 8) as f32 / (1 << 23) as f32 - 1.0
    }

    fn vector(&mut self) -> Vec3 {
        Vec3::new(self.next(), self.next(), self.next())
    }
}

/// Forty bricks with a hundred and one contacts of every sort between them, so that some blocks are part full.
struct Heap {
    bodies: Bodies,
    ids: Vec<BodyIndex>,
    contacts: Vec<([BodyIndex; 2], Footprint)>,
}

impl Heap {
    fn new() -> Self {
        let (mut noise, mut bodies) = (Noise(7), Bodies::default());
        let inertia = Inertia::new(&Shape::cuboid([1.0, 0.7, 0.5]).unwrap().mass_properties(10.0).unwrap());
        let ids = Vec::from_iter((0..40).map(|_| {
            bodies.add(&Body {
                center: noise.vector(),
                velocity: noise.vector() * 3.0,
                angular_velocity: noise.vector(),
                inverse_mass: Vec3::splat(1.0 / 3.5),
                inertia: inertia.rotated(math::from_scaled_axis(noise.vector())),
                locked_rotation: BVec3::FALSE,
                acceleration: Vec3::ZERO,
                torque: Vec3::ZERO,
                damping: [0.0; 2],
            })
        }));
        let contacts = Vec::from_iter((0..101).map(|k| {
            let (ends, normal, place) =
                ([ids[k % 40], ids[(k + 1 + k / 7) % 40]], noise.vector().normalize(), noise.vector());
            let arms = ends.map(|body| place - bodies.center(body));
            let offsets = [(); 4].map(|()| noise.vector().reject_from_normalized(normal) * 0.3);
            let mut footprint = Footprint { normal, arms, offsets, count: 1 + k % 4, ..Footprint::default() };
            footprint.memory.separations = [(); 4].map(|()| noise.next() * 0.01);
            (ends, footprint)
        }));
        Self { bodies, ids, contacts }
    }

    fn solve(&mut self, simd: Simd) -> Vec<ContactOutcome> {
        let (cpu, bodies, mut solver) = (Cpu::serial(simd), &mut self.bodies, Contacts::default());
        bodies.prepare(H);
        solver.prepare(cpu, bodies, self.contacts.iter().map(|contact| contact.0), |k| Contact {
            footprint: &self.contacts[k].1,
            slop: 1e-3,
            friction: 0.3 * (k % 3) as f32,
            restitution: if k % 5 == 1 { 0.7 } else { 0.0 },
            spring: (k % 5 == 0).then_some(Spring { stiffness: 1e4, damping: 20.0, per_mass: k % 2 == 0 }),
            unmoved: [false; 2],
        });
        for _ in 0..4 {
            bodies.predict(cpu);
            solver.warm_start(cpu, bodies);
            solver.solve(cpu, bodies);
            bodies.integrate(cpu);
            solver.relax(cpu, bodies);
        }
        solver.finish(cpu);
        (0..self.contacts.len()).map(|k| *solver.outcome(k)).collect()
    }

    fn velocities(&self) -> Vec<[Vec3; 2]> {
        self.ids.iter().map(|&body| [self.bodies.velocity(body), self.bodies.angular_velocity(body)]).collect()
    }
}

#[test]
fn every_backend_gives_the_bits_of_one_lane() {
    // Debug output tells every two numbers apart, even zeros of opposite signs.
    let bits = |simd| {
        let mut heap = Heap::new();
        format!("{:?} {:?}", heap.solve(simd), heap.velocities())
    };
    let reference = bits(Simd::SCALAR);
    Simd::available().for_each(|simd| assert!(bits(simd) == reference, "{} differs", simd.name()));
}

#[test]
fn reported_impulses_are_the_changes_of_momentum_and_stay_in_the_friction_cone() {
    let mut heap = Heap::new();
    let (before, outcomes) = (heap.velocities(), heap.solve(Simd::detect()));
    assert!(outcomes.iter().filter(|outcome| outcome.impulse != Vec3::ZERO).count() > 50);
    for ((&body, [before, _]), [after, _]) in heap.ids.iter().zip(before).zip(heap.velocities()) {
        let share = |[a, b]: [BodyIndex; 2]| f32::from(b == body) - f32::from(a == body);
        let felt: Vec3 =
            heap.contacts.iter().zip(&outcomes).map(|(contact, outcome)| outcome.impulse * share(contact.0)).sum();
        assert!(felt.distance((after - before) * 3.5) < 1e-3, "{felt} against {}", (after - before) * 3.5);
    }
    for (k, ((_, footprint), outcome)) in heap.contacts.iter().zip(&outcomes).enumerate() {
        let (pressure, sideways) =
            (outcome.impulses.iter().sum::<f32>(), outcome.impulse.reject_from(footprint.normal));
        assert!(outcome.impulses.iter().all(|&impulse| impulse >= 0.0));
        assert!(sideways.length() <= (0.3 * (k % 3) as f32 + 1e-5) * pressure);
    }
}
