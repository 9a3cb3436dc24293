//! How many substeps contact needs.
//!
//! Speed alone lets nothing through, but a load can. In each substep the interior pulls the particles under a heavy body
//! back by some distance `s`, and the rows push them out again. For touching particles of mass `m` that makes a force
//!
//! ```text
//! F = m s / h²
//! ```
//!
//! So the rate `1 / h` is chosen to keep `s` small under the load's weight and the force that its speed will bring. It is
//! raised before the cloth is taut and hardly afterwards, since a spring that is stiffened under load throws the load off.

use std::f32::consts::PI;

use glam::{DVec3, Vec3};
use pliant_geometry::{Aabb, Segment, math};

use super::encounter::{Partner, Terms, greatest_difference};
use super::muster::Site;
use crate::attachment::Held;
use crate::deformable::Deformable;
use crate::pair::Pair;

/// How far two sides may pass each other in a substep, as a share of an edge or of the shape, whichever is larger.
const PASSING_DISTANCE: f32 = 1.0;
/// The most substeps a second that speed may ask for. Nothing tunnels beyond it; contacts only come a little early.
const GREATEST_PASSING_RATE: f32 = 960.0;

/// The `s` that is allowed, as a share of an edge or of the load's inner radius, whichever is less.
const PULL_BACK: f32 = 0.5;
/// The distance in which a sheet is expected to stop an impact, as a share of its size.
const STOPPING_DISTANCE: f32 = 0.1;
/// The share of a load's cross-section that is expected to touch.
const TOUCHING_SHARE: f32 = 0.25;
/// The most substeps a second that a load may ask for: 256 a frame at 60 Hz.
const GREATEST_LOAD_RATE: f32 = 15_360.0;
/// The share of a sheet's load rate that is given up in a second.
const RELAXATION: f32 = 2.0;

/// A load's weight counts in full once this many times its force so far would bear it.
const FORESIGHT: f32 = 4.0;
/// The factor by which a fabric that a load has stretched may raise its own rate in a frame.
const GROWTH_UNDER_LOAD: f32 = 1.03;
/// A sheet's rate does not fall while it is within this factor of what its load calls for. Each change sets the load
/// bouncing, which would call for the next.
const STEADY_BAND: f32 = 2.5;

/// Something that presses on a sheet.
struct Load {
    center: DVec3,
    velocity: Vec3,
    /// In 1/kg.
    inverse_mass: f32,
    /// Of the balls within and around it, in metres.
    radii: [f32; 2],
}

impl Site<'_> {
    /// The substeps a second that the speed of an encounter's sides calls for.
    pub fn passing_rate(&self, terms: &Terms) -> f32 {
        let [own, other] = terms.deformables().map(|index| &self.deformables[index]);
        let (speed, size) = match terms.partner {
            Partner::Deformable(_) => {
                (greatest_difference(own.spans.velocities, other.spans.velocities), other.interior.spacing())
            }
            Partner::Shape(placing) => {
                let solid = self.actors.colliders.solid(placing.collider);
                let velocity = solid.travel / self.dt;
                let speed = greatest_difference(own.spans.velocities, Aabb::new(velocity, velocity));
                (speed + solid.turn.length() * placing.swing / self.dt, solid.size)
            }
        };
        math::min(speed / (PASSING_DISTANCE * math::max(size, own.interior.spacing())), GREATEST_PASSING_RATE)
    }

    /// Whether the deformable is held by the body that it meets, and by nothing else. A flag cannot bear its own pole.
    pub fn hangs_from_partner(&self, terms: &Terms, held: &[Held]) -> bool {
        let Partner::Shape(placing) = terms.partner else { return false };
        let mut ties = held.iter().filter(|held| held.deformables.contains(&Some(terms.own))).peekable();
        self.deformables[terms.own as usize].pins.is_empty()
            && ties.peek().is_some()
            && ties.all(|held| held.bodies.contains(&placing.body))
    }

    /// If a body or a solid may load a sheet: the sheet's place in the island, and the substeps a second that it needs.
    pub fn load_rate(&self, terms: &Terms, pair: &Pair) -> Option<(usize, f32)> {
        let [own, other] = terms.deformables();
        let (sheet, load) = match terms.partner {
            _ if terms.yields != [true; 2] => return None,
            Partner::Deformable(_) if self.deformables[own].is_sheet() == self.deformables[other].is_sheet() => {
                return None;
            }
            Partner::Deformable(_) if self.deformables[own].is_sheet() => (own, self.deformables[other].as_load()),
            Partner::Deformable(_) => (other, self.deformables[own].as_load()),
            Partner::Shape(placing) => {
                let solid = self.actors.colliders.solid(placing.collider);
                let load = Load {
                    center: solid.pose.translation,
                    velocity: solid.travel / self.dt,
                    inverse_mass: self.bodies.inverse_mass(placing.body).max_element(),
                    radii: [math::min(solid.size, solid.reach), solid.shape.outer_radius()],
                };
                (own, load)
            }
        };
        let own = &self.deformables[sheet];
        (own.is_sheet() && (pair.touching || own.is_in_the_way(&load, self.dt)))
            .then(|| (sheet, own.rate_under(&load, pair.force.length(), self.gravity)))
    }
}

impl Deformable {
    /// Ends a frame of `dt` seconds in substeps of `h`.
    pub(super) fn relax_load_rate(&mut self, dt: f32, h: f32) {
        let rate = self.boundary.load_rate * (1.0 - RELAXATION * dt);
        let load_sets_the_pace = rate * h > 0.5 && self.interior.is_fabric();
        let steady = math::min(1.0 / h, STEADY_BAND * rate);
        self.boundary.rate_range = [steady, if load_sets_the_pace { GROWTH_UNDER_LOAD / h } else { f32::INFINITY }];
        self.boundary.load_rate = if rate > 1.0 { rate } else { 0.0 };
    }

    fn as_load(&self) -> Load {
        let half = self.spans.positions.half_extents();
        Load {
            center: self.origin + self.spans.positions.center().as_dvec3(),
            velocity: self.spans.velocities.center(),
            inverse_mass: 1.0 / self.mass,
            radii: [math::max(half.min_element(), 0.5 * self.interior.spacing()), half.length()],
        }
    }

    fn is_in_the_way(&self, load: &Load, dt: f32) -> bool {
        let (start, reach) = ((load.center - self.origin).as_vec3(), load.radii[1] + self.interior.spacing());
        self.particles.positions().iter().zip(self.particles.velocities()).any(|(position, velocity)| {
            let (point, way) = (
                Vec3::from_slice(position),
                Segment([start, start + (load.velocity - Vec3::from_slice(velocity)) * dt]),
            );
            way.at(way.closest_parameter(point)).distance_squared(point) < reach * reach
        })
    }

    /// `pressed` is the load's force in the last frame, in newtons.
    fn rate_under(&self, load: &Load, pressed: f32, gravity: f32) -> f32 {
        let own_velocity = self.pins.first().map_or(self.spans.velocities.center(), |pin| self.velocity(pin.particle));
        let stopping_distance = STOPPING_DISTANCE * self.spans.positions.size().length();
        let mass = 1.0 / (load.inverse_mass + self.inverse_mass());
        let impact = mass * load.velocity.distance_squared(own_velocity) / stopping_distance;
        // What only stands next to a sheet does not weigh on it.
        let force = impact + math::min(mass * gravity, FORESIGHT * (impact + pressed));

        let (radius, area) = (load.radii[0], self.boundary.moving.surface().area());
        let share = math::clamp(TOUCHING_SHARE * PI * radius * radius / area, 1.0 / self.masses.len() as f32, 1.0);
        let pull_back = PULL_BACK * math::min(radius, self.interior.spacing());
        math::min((force / (share * self.mass * pull_back)).sqrt(), GREATEST_LOAD_RATE)
    }
}
