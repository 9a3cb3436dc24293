//! A deformable's particles against the static and kinematic primitives that it is paired with.

use glam::Vec3;
use pliant_collision::signed_distance;
use pliant_geometry::math;
use pliant_schedule::Context;
use pliant_solver::obstacle::{Course, Exempt, Obstacle};

use super::Deformable;
use crate::collider::{Colliders, Solid};
use crate::island::Islands;
use crate::pair::{Pair, Pairs};
use crate::{Actors, ContactPoint, Frame, PairFlags};

/// How far a particle may move past an obstacle in a substep, as a share of the obstacle's size. Any farther, and it is
/// also pushed aside by what it would have missed.
const PASSING_DISTANCE: f32 = 1.0;
/// The most substeps a second that speed may ask for. Nothing tunnels beyond it; contacts only come a little early.
const GREATEST_PASSING_RATE: f32 = 960.0;

impl Deformable {
    pub fn clear_obstacles(&mut self) {
        self.obstacles.near.clear();
        self.obstacle_pairs.clear();
    }

    /// Takes `solid`, the other side of the `index`-th active pair, as an obstacle for this frame if it can be one.
    /// Gives the substeps a second that this calls for.
    pub fn add_obstacle(&mut self, index: usize, pair: &Pair, solid: &Solid, exempt: Exempt, dt: f32) -> Option<f32> {
        let course = Course {
            position: (solid.pose.translation - self.origin).as_vec3(),
            rotation: solid.pose.rotation,
            pivot: (solid.pivot - self.origin).as_vec3(),
            velocity: solid.travel / dt,
            angular_velocity: solid.turn / dt,
        };
        let obstacle = Obstacle::new(&solid.shape, course, pair.material, self.skin)
            .filter(|_| self.interior.takes_obstacles())?;
        self.obstacles.near.push(obstacle.touched_by(pair.touching_mass).ignoring(exempt));
        self.obstacle_pairs.push(index);

        let relative = self.spans.velocities.translated(-course.velocity);
        let speed = relative.min.abs().max(relative.max.abs()).length() + solid.swing(solid.turn, f32::INFINITY) / dt;
        let size = math::max(solid.size, self.interior.spacing());
        Some(math::min(speed / (PASSING_DISTANCE * size), GREATEST_PASSING_RATE))
    }

    /// Takes the characters' colliders as obstacles, after those of its pairs. Gives the substeps a second that they call for.
    pub fn add_nearby(&mut self) -> f32 {
        if !self.interior.takes_obstacles() {
            return 0.0;
        }
        self.obstacles.near.extend_from_slice(&self.nearby.obstacles);
        self.nearby.rate
    }

    /// Lists the particles that lie on `solid`. `side` is this deformable's in the pair.
    fn list_points(&self, solid: &Solid, side: usize, h: f32, points: &mut Vec<ContactPoint>) {
        for (particle, push) in self.obstacles.pushes() {
            let position = self.position(particle);
            let local = solid.pose.inverse_transform_point(position);
            let Some(surface) = signed_distance(&solid.shape, local, 2.0 * self.skin) else { continue };
            let normal = solid.pose.transform_vector(surface.normal);
            let mut elements = [None; 2];
            elements[side] = self.interior.element_at(particle);
            points.push(ContactPoint {
                position: position - (normal * (0.5 * (surface.distance + self.skin))).as_dvec3(),
                normal: if side == 0 { normal } else { -normal },
                separation: surface.distance - self.skin,
                normal_force: math::max(push.dot(normal), 0.0) * self.masses[particle as usize] / h,
                elements,
            });
        }
    }

    fn report(&self, pairs: &mut [Pair], colliders: &Colliders, frame: &Frame, h: f32) {
        for (obstacle, &index) in self.obstacles.near.iter().zip(&self.obstacle_pairs) {
            let (pair, touch) = (&mut pairs[index], obstacle.touch());
            let side = usize::from(pair.actors[1] == self.actor);
            let impulse = if side == 0 { touch.impulse } else { -touch.impulse };
            pair.force = frame.mean(pair.force, impulse / frame.dt);
            let solid = colliders.solid(pair.colliders[1 - side]);
            let pivot = (solid.pivot - self.origin).as_vec3() + 0.5 * solid.travel;
            pair.torque = frame.mean(pair.torque, (pivot.cross(touch.impulse) - touch.angular_impulse) / frame.dt);
            pair.touching = touch.mass > 0.0 || impulse != Vec3::ZERO;
            pair.touching_mass = touch.mass;
            pair.points.clear();
            if pair.has(PairFlags::CONTACT_POINTS) {
                self.list_points(solid, side, h, &mut pair.points);
            }
        }
    }
}

/// Tells the pairs what the obstacles did.
pub(crate) fn report_touches(context: &Context) {
    let (colliders, pairs) = (&context.read::<Actors>().colliders, &mut context.write::<Pairs>().active);
    for island in context.read::<Islands>().as_slice() {
        island.deformables.iter().for_each(|deformable| deformable.report(pairs, colliders, context.read(), island.h));
    }
}
