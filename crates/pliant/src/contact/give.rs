//! Damps the give of inextensible cloth under a heavy load.
//!
//! A solve leaves such cloth a little stretched, and pulls it back in every substep: it is a spring with no damper, and
//! would throw its load as high as it fell from. Real fabric returns little of that work. So while the pull is weaker
//! than it has lately been, only a share of it is applied. That scales inner forces alone, and so keeps momentum.

use glam::Vec4;
use pliant_geometry::math;
use pliant_solver::{Cpu, ParticlesMut, Row};
use pliant_state::state;

use crate::deformable::Deformable;

/// How long, in seconds, a pull is remembered: about a quarter of a bounce.
const MEMORY: f32 = 0.03;

/// The share of a pull that is lost, over the share by which it has weakened. A ball then rebounds a third of its fall.
const LOSS: f32 = 8.0;

/// The most of that for each substep a second. More would overshoot, and long substeps damp by themselves.
const LOSS_PER_RATE: f32 = 0.005;

/// A pull has weakened below this share of what it was. Smaller changes are the solve's own noise.
const WEAKENED: f32 = 0.98;

/// The least share of a pull that is applied, so that the cloth still follows a load that leaves.
const LEAST_SHARE: f32 = 0.2;

/// What a cloth remembers of its pull.
#[derive(Clone, Debug, Default)]
pub(crate) struct Give {
    /// How far solves have lately moved the particles, as the root of the sum of squares, in metres.
    pub(super) pull: f32,
    /// The velocities before the solve.
    before: Vec<Row>,
}

state!(Give { memory: [pull], cache: [before] });

impl Deformable {
    /// What holds it together, in a substep of `h` seconds.
    pub fn solve_interior(&mut self, cpu: Cpu, h: f32) {
        let Self { boundary, interior, particles, .. } = self;
        if boundary.anchored && boundary.load_rate > 0.0 && interior.is_inextensible() {
            boundary.give.damp(&mut particles.rows_mut(), h, |particles| interior.solve(cpu, particles));
        } else {
            boundary.give.pull = 0.0;
            interior.solve(cpu, &mut particles.rows_mut());
        }
    }
}

impl Give {
    /// Runs the `solve` of a substep of `h` seconds, and takes back the share of it that is lost.
    pub fn damp(&mut self, particles: &mut ParticlesMut, h: f32, solve: impl FnOnce(&mut ParticlesMut)) {
        self.before.clear();
        self.before.extend_from_slice(particles.velocities);
        solve(particles);
        let changes =
            particles.velocities.iter().zip(&self.before).map(|(&now, &then)| Vec4::from(now) - Vec4::from(then));
        let [x, y, z, _] = changes.fold(Vec4::ZERO, |sum, change| sum + change * change).to_array();
        let pull = h * (x + y + z).sqrt();
        self.pull += (pull - self.pull) * math::min(h / MEMORY, 1.0);
        let level = WEAKENED * self.pull;
        if pull < level {
            let loss = math::min(LOSS, LOSS_PER_RATE / h);
            let share = math::max(1.0 - loss * (1.0 - pull / level), LEAST_SHARE);
            for (now, &then) in particles.velocities.iter_mut().zip(&self.before) {
                *now = (Vec4::from(then) + (Vec4::from(*now) - Vec4::from(then)) * share).into();
            }
        }
    }
}
