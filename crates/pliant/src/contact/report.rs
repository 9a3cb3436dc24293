//! Gives the rows back, and tells the pairs what happened.

use glam::Vec3;
use pliant_geometry::math;
use pliant_schedule::Context;

use super::encounter::{Encounter, Partner, Placing};
use crate::island::{Island, Islands};
use crate::pair::{Pair, Pairs};
use crate::{ContactPoint, Frame, PairFlags};

/// Sides that do not push still touch within this share of the slack, so that a resting touch does not flicker.
const TOUCH_MARGIN: f32 = 0.1;

/// It comes after the obstacles' report, and adds to that.
pub(crate) fn write_back(context: &Context) {
    let (pairs, frame) = (&mut context.write::<Pairs>().active, context.read::<Frame>());
    for Island { encounters, deformables, origin, h, .. } in context.write::<Islands>().as_mut_slice() {
        deformables.iter_mut().for_each(|own| own.relax_load_rate(frame.dt, *h));
        for encounter in encounters.in_use() {
            let Some((index, side)) = encounter.terms.pair else {
                std::mem::swap(&mut encounter.rows, &mut deformables[encounter.terms.own as usize].boundary.rows);
                continue;
            };
            let pair = &mut pairs[index];
            encounter.report(pair, side, frame);
            if pair.has(PairFlags::CONTACT_POINTS) {
                pair.points.extend(encounter.points(side, *origin, *h));
            }
            std::mem::swap(&mut encounter.rows, pair.rows.get_or_insert_default());
        }
    }
}

impl Encounter {
    fn touch_margin(&self) -> f32 {
        TOUCH_MARGIN * self.terms.slack
    }

    /// Adds up what the rows did in a substep.
    pub(super) fn tally(&mut self) {
        let is_on_shape = matches!(self.terms.partner, Partner::Shape(_));
        for row in self.rows.rows().iter().filter(|row| row.is_loaded()) {
            self.impulse += row.impulse();
            if is_on_shape {
                self.angular_impulse -= row.anchors()[1].arm().cross(row.impulse());
            }
        }
    }

    fn report(&self, pair: &mut Pair, side: usize, frame: &Frame) {
        let force = if side == 0 { self.impulse } else { -self.impulse } / frame.dt;
        let torque = self.angular_impulse / frame.dt;
        if matches!(self.terms.partner, Partner::Shape(Placing { vertices: false, .. })) {
            pair.torque += frame.mean(Vec3::ZERO, torque);
            pair.force += frame.mean(Vec3::ZERO, force);
        } else {
            (pair.force, pair.touching, pair.touching_mass) = (frame.mean(pair.force, force), false, 0.0);
            pair.torque = frame.mean(pair.torque, torque);
            pair.points.clear();
        }
        let is_close = self.contacts.iter().any(|contact| contact.gap <= self.touch_margin());
        pair.touching |= is_close || force != Vec3::ZERO;
    }

    /// The places that push or lie close, as of the last look, with the forces of the last substep of `h` seconds.
    fn points(&self, side: usize, origin: glam::DVec3, h: f32) -> impl Iterator<Item = ContactPoint> {
        let mut rows = self.rows.rows().iter().peekable();
        self.contacts.iter().enumerate().filter_map(move |(index, contact)| {
            let own_rows = std::iter::from_fn(|| rows.next_if(|row| row.meeting() == index));
            let push: f32 = own_rows.map(|row| row.impulse().dot(row.normal())).sum();
            let other = matches!(self.terms.partner, Partner::Deformable(_)).then_some(contact.b.element);
            (push > 0.0 || contact.gap <= self.touch_margin()).then(|| ContactPoint {
                position: origin + (contact.point + contact.normal * (0.5 * contact.gap)).as_dvec3(),
                normal: if side == 0 { contact.normal } else { -contact.normal },
                separation: contact.gap,
                normal_force: math::max(push, 0.0) / h,
                elements: if side == 0 { [Some(contact.a.element), other] } else { [other, Some(contact.a.element)] },
            })
        })
    }
}
