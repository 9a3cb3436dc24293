//! The passes over blocks of contacts: from the bodies to a contact's frame, and back.

use std::cell::Cell;

use pliant_simd::{Block, Lanes, Mat3, Part, Row, Rows, Vec3, kernel};

use super::block::{ContactBlock, Point, Side, Symmetric};
use crate::rigid::bodies::{ANGULAR_VELOCITY, SHIFT, SWEEP, VELOCITY};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Pass {
    Approach,
    WarmStart,
    Solve,
    Relax,
}

kernel!(pub(super) fn run = run_lanes(blocks: &mut [ContactBlock], rows: &[Cell<Row>], pass: Pass, h: f32));

/// A linear and an angular quantity along the world's axes: a motion, or an impulse.
#[derive(Clone, Copy)]
struct Screw<L> {
    linear: Vec3<L>,
    angular: Vec3<L>,
}

/// The same in the contact's frame.
#[derive(Clone, Copy)]
pub(super) struct Halves<L> {
    pub pressing: Vec3<L>,
    pub gripping: Vec3<L>,
}

/// The lanes of a block that one register holds.
pub(super) struct View<'a, L> {
    pub block: &'a mut ContactBlock,
    pub part: Part<L>,
    /// The columns n, t and u.
    frame: Mat3<L>,
}

#[inline(always)]
fn run_lanes<L: Lanes>(blocks: &mut [ContactBlock], rows: &[Cell<Row>], pass: Pass, h: f32) {
    for block in blocks {
        for part in L::parts() {
            if part.first() >= block.header.lanes || (pass == Pass::Approach && !block.bounces()) {
                break;
            }
            let mut view = View::new(block, part);
            let velocities = view.gather(rows, VELOCITY, ANGULAR_VELOCITY);
            let impulse = match pass {
                Pass::Approach => {
                    view.relative(velocities).pressing.store(&mut view.block.approach, part);
                    continue;
                }
                Pass::WarmStart => view.warm_start(),
                Pass::Solve => view.solve::<false>(view.relative(velocities), h),
                Pass::Relax => {
                    view.measure(view.relative(view.gather(rows, SHIFT, SWEEP)));
                    view.solve::<true>(view.relative(velocities), h)
                }
            };
            view.scatter(rows, view.pushed(velocities, impulse));
        }
    }
}

impl<'a, L: Lanes> View<'a, L> {
    #[inline(always)]
    pub fn new(block: &'a mut ContactBlock, part: Part<L>) -> Self {
        let (normal, tangent) = (Vec3::load(&block.normal, part), Vec3::load(&block.tangent, part));
        Self { block, part, frame: Mat3::new(normal, tangent, normal.cross(tangent)) }
    }

    #[inline(always)]
    pub fn get(&self, block: &Block) -> L {
        L::load(block, self.part)
    }

    #[inline(always)]
    fn gather(&self, rows: &[Cell<Row>], linear: usize, angular: usize) -> [Screw<L>; 2] {
        let ([a, b], part) = (&self.block.header.rows, self.part);
        let (linear, angular) = (&rows[linear..], &rows[angular..]);
        [
            Screw { linear: Rows::gather(linear, a, part).xyz(), angular: Rows::gather(angular, a, part).xyz() },
            Screw { linear: Rows::gather(linear, b, part).xyz(), angular: Rows::gather(angular, b, part).xyz() },
        ]
    }

    #[inline(always)]
    fn scatter(&self, rows: &[Cell<Row>], [a, b]: [Screw<L>; 2]) {
        self.scatter_side(rows, 0, a);
        self.scatter_side(rows, 1, b);
    }

    #[inline(always)]
    fn scatter_side(&self, rows: &[Cell<Row>], side: usize, velocity: Screw<L>) {
        let (indices, dynamic) = (&self.block.header.rows[side], self.block.header.dynamic[side]);
        Rows::from_columns(velocity.linear, L::zero()).scatter_some(&rows[VELOCITY..], indices, dynamic, self.part);
        let angular = Rows::from_columns(velocity.angular, L::zero());
        angular.scatter_some(&rows[ANGULAR_VELOCITY..], indices, dynamic, self.part);
    }

    /// The second body's motion against the first's, at the centre.
    #[inline(always)]
    fn relative(&self, [a, b]: [Screw<L>; 2]) -> Halves<L> {
        let [first, second] = &self.block.sides;
        let linear = (b.linear + b.angular.cross(Vec3::load(&second.arm, self.part)))
            - (a.linear + a.angular.cross(Vec3::load(&first.arm, self.part)));
        let (angular, Mat3 { x: n, y: t, z: u }) = (b.angular - a.angular, self.frame);
        Halves {
            pressing: Vec3::new(linear.dot(n), angular.dot(t), angular.dot(u)),
            gripping: Vec3::new(linear.dot(t), linear.dot(u), angular.dot(n)),
        }
    }

    /// The bodies' velocities after the second gets `impulse`, and the first its opposite.
    #[inline(always)]
    fn pushed(&self, [a, b]: [Screw<L>; 2], Halves { pressing, gripping }: Halves<L>) -> [Screw<L>; 2] {
        let impulse = Screw {
            linear: self.frame * Vec3::new(pressing.x, gripping.x, gripping.y),
            angular: self.frame * Vec3::new(gripping.z, pressing.y, pressing.z),
        };
        let [first, second] = &self.block.sides;
        let (first, second) = (answer(first, impulse, self.part), answer(second, impulse, self.part));
        [
            Screw { linear: a.linear - first.linear, angular: a.angular - first.angular },
            Screw { linear: b.linear + second.linear, angular: b.angular + second.angular },
        ]
    }

    /// The relative velocity that `impulse` gives to bodies at rest.
    #[inline(always)]
    pub fn response(&self, pressing: [f32; 3], gripping: [f32; 3]) -> Halves<L> {
        let rest = Screw { linear: Vec3::zero(), angular: Vec3::zero() };
        let impulse = Halves { pressing: Vec3::splat(pressing), gripping: Vec3::splat(gripping) };
        self.relative(self.pushed([rest; 2], impulse))
    }

    #[inline(always)]
    fn warm_start(&self) -> Halves<L> {
        let mut pressing = Vec3::zero();
        for point in &self.block.points[..self.block.header.points] {
            pressing += lever(point, self.part) * self.get(&point.impulse);
        }
        Halves { pressing, gripping: Vec3::load(&self.block.grip, self.part) }
    }

    /// Notes how far the bodies have moved since the frame began, for this pass and the next substep's.
    #[inline(always)]
    fn measure(&mut self, moved: Halves<L>) {
        moved.pressing.store(&mut self.block.pressed, self.part);
        (Vec3::load(&self.block.creep_offset, self.part) + moved.gripping).store(&mut self.block.creep, self.part);
    }
}

/// The change in one body's motion from `impulse` at the contact's centre.
#[inline(always)]
fn answer<L: Lanes>(side: &Side, impulse: Screw<L>, part: Part<L>) -> Screw<L> {
    let (Vec3 { x, y, z }, inverse_mass) = (impulse.linear, Vec3::<L>::load(&side.inverse_mass, part));
    let torque = impulse.angular + Vec3::load(&side.arm, part).cross(impulse.linear);
    Screw {
        linear: Vec3::new(x * inverse_mass.x, y * inverse_mass.y, z * inverse_mass.z),
        angular: symmetric(&side.inverse_inertia, part) * torque,
    }
}

#[inline(always)]
pub(super) fn symmetric<L: Lanes>([diagonal, rest]: &Symmetric, part: Part<L>) -> Mat3<L> {
    let (Vec3 { x: xx, y: yy, z: zz }, Vec3 { x: xy, y: xz, z: yz }) =
        (Vec3::load(diagonal, part), Vec3::load(rest, part));
    Mat3::new(Vec3::new(xx, xy, xz), Vec3::new(xy, yy, yz), Vec3::new(xz, yz, zz))
}

#[inline(always)]
pub(super) fn lever<L: Lanes>(point: &Point, part: Part<L>) -> Vec3<L> {
    Vec3::new(L::splat(1.0), L::load(&point.lever[0], part), L::load(&point.lever[1], part))
}
