//! Joints between rigid bodies.
//!
//! A joint locks some relative motions and may leave one *coordinate* free: a hinge's angle, a slider's travel or a
//! distance. The locked rows are solved together and exactly, so a light body on a long arm is as firm as any other.
//! Limits and the drive act on the coordinate, with the locked rows following at once.

mod block;
mod rows;

use glam::{Quat, Vec3};
use pliant_geometry::math;
use pliant_state::{choice, record, state};

use self::block::{Factors, MAX_ROWS};
use self::rows::Rows;
use super::{Bodies, BodyIndex, Softness};

/// What a joint holds together. Axes are the x axes of the two frames.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum JointKind {
    /// The anchors and the frames.
    Fixed,
    /// The anchors.
    Ball,
    /// The anchors and the axes. The coordinate is the second frame's angle about the axis, in radians.
    Hinge,
    /// The frames, with the second anchor on the first's axis. The coordinate is its place there, in metres.
    Slider,
    /// Nothing. The coordinate is the distance between the anchors, in metres, which limits hold.
    Distance,
}

choice!(JointKind { Fixed, Ball, Hinge, Slider, Distance });

impl std::fmt::Display for JointKind {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(match self {
            Self::Fixed => "fixed",
            Self::Ball => "ball",
            Self::Hinge => "hinge",
            Self::Slider => "slider",
            Self::Distance => "distance",
        })
    }
}

/// What works on a joint's coordinate. Units are those of a slider; a hinge has radians and N·m.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Drive {
    /// The coordinate that `stiffness` pulls towards.
    pub target: f32,
    /// The rate that `damping` pulls towards.
    pub speed: f32,
    /// In N/m.
    pub stiffness: f32,
    /// In N·s/m; infinite for a motor that keeps its speed.
    pub damping: f32,
    /// In newtons; may be infinite.
    pub max_force: f32,
}

record!(Drive { target, speed, stiffness, damping, max_force });

/// What a joint carries from one frame to the next.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct JointMemory {
    /// The forces and torques of the locked rows.
    pub locked: [f32; MAX_ROWS],
    /// Those of the drive, the lower limit and the upper limit.
    pub free: [f32; 3],
    /// The coordinate, which for a hinge counts whole turns.
    pub coordinate: f32,
}

state!(JointMemory { kept: [coordinate], memory: [locked, free], new: |_| Ok(JointMemory::default()) });

/// A joint as a frame begins. Directions are along the world's axes.
#[derive(Clone, Copy, Debug)]
pub struct Joint {
    /// What it holds.
    pub kind: JointKind,
    /// The two bodies.
    pub bodies: [BodyIndex; 2],
    /// Each anchor, in metres from its body's centre.
    pub arms: [Vec3; 2],
    /// Each side's frame.
    pub frames: [Quat; 2],
    /// From the first anchor to the second, in metres.
    pub gap: Vec3,
    /// The least and the greatest coordinate; either may be infinite.
    pub limits: [f32; 2],
    /// What works on the coordinate.
    pub drive: Option<Drive>,
    /// What the last frame left.
    pub memory: JointMemory,
}

/// What a frame did to a [`Joint`].
#[derive(Clone, Copy, Debug)]
pub struct JointOutcome {
    /// To start the next frame from.
    pub memory: JointMemory,
    /// On the second body over the frame, in N·s.
    pub impulse: Vec3,
    /// On the second body over the frame, about its anchor, in N·m·s.
    pub angular_impulse: Vec3,
    /// The greatest acceleration of one anchor from the other that the joint withstands at the end, in m/s².
    pub load: f32,
}

/// The joints of one island during one frame.
#[derive(Clone, Debug, Default)]
pub struct Joints {
    joints: Vec<Solving>,
    h: f32,
}

impl Joints {
    /// Starts a frame with these joints, after [`Bodies::prepare`]. They are numbered from 0.
    pub fn prepare(&mut self, bodies: &Bodies, joints: impl Iterator<Item = Joint>) {
        let h = bodies.substep();
        self.h = h;
        self.joints.clear();
        self.joints.extend(joints.map(|joint| {
            let rows = Rows::new(&joint, bodies, joint.memory.coordinate);
            Solving {
                factors: Factors::new(&rows, joint.bodies, bodies),
                rows,
                locked: joint.memory.locked.map(|force| force * h),
                free: joint.memory.free.map(|force| force * h),
                totals: [Vec3::ZERO; 2],
                joint,
            }
        }));
    }

    /// Applies the impulses that the last substep ended with.
    pub fn warm_start(&self, bodies: &mut Bodies) {
        for joint in &self.joints {
            joint.rows.push(bodies, joint.joint.bodies, &joint.locked, joint.free.iter().sum());
        }
    }

    /// Changes the velocities so that the joints' errors shrink over the substep.
    pub fn solve(&mut self, bodies: &mut Bodies) {
        for joint in &mut self.joints {
            joint.solve(bodies, Some(Softness::joint(self.h)), self.h);
        }
    }

    /// After the bodies have moved, takes back the speed that closed errors.
    pub fn relax(&mut self, bodies: &mut Bodies) {
        // Going back the other way carries a load along a chain in one substep, whichever end it hangs from.
        for joint in self.joints.iter_mut().rev() {
            joint.rows = Rows::new(&joint.joint, bodies, joint.rows.coordinate);
            joint.factors = Factors::new(&joint.rows, joint.joint.bodies, bodies);
            joint.solve(bodies, None, self.h);
            let [impulse, angular_impulse] = joint.rows.at_anchor(&joint.locked, joint.free.iter().sum());
            joint.totals = [joint.totals[0] + impulse, joint.totals[1] + angular_impulse];
        }
    }

    /// What the substeps so far did to the joint of this number.
    pub fn outcome(&self, number: usize) -> JointOutcome {
        let Solving { rows, factors, locked, free, totals: [impulse, angular_impulse], .. } = &self.joints[number];
        let memory = JointMemory {
            locked: locked.map(|impulse| impulse / self.h),
            free: free.map(|impulse| impulse / self.h),
            coordinate: rows.coordinate,
        };
        let load = factors.load(rows, &memory.locked, memory.free[1] + memory.free[2]);
        JointOutcome { memory, impulse: *impulse, angular_impulse: *angular_impulse, load }
    }
}

#[derive(Clone, Debug)]
struct Solving {
    joint: Joint,
    rows: Rows,
    factors: Factors,
    /// This substep's impulses, laid out as in [`JointMemory`].
    locked: [f32; MAX_ROWS],
    free: [f32; 3],
    totals: [Vec3; 2],
}

impl Solving {
    /// One iteration; it relaxes if there is no `softness`.
    fn solve(&mut self, bodies: &mut Bodies, softness: Option<Softness>, h: f32) {
        let (ends, Softness { rate, hardness }) = (self.joint.bodies, softness.unwrap_or(Softness::RIGID));
        let mut change = [0.0; MAX_ROWS];
        for (aim, row) in change.iter_mut().zip(self.rows.locked()) {
            *aim = -(row.velocity(bodies, ends) + rate * row.error);
        }
        self.factors.solve(&mut change);
        for (change, impulse) in change.iter_mut().zip(&mut self.locked) {
            *change = (*impulse + *change) * hardness - *impulse;
            *impulse += *change;
        }
        self.rows.push(bodies, ends, &change, 0.0);

        let pushed = self.solve_coordinate(self.rows.free.velocity(bodies, ends), softness, h);
        if pushed != 0.0 {
            let followed = self.factors.following.map(|share| share * pushed);
            self.locked.iter_mut().zip(followed).for_each(|(impulse, change)| *impulse += change);
            self.rows.push(bodies, ends, &followed, pushed);
        }
    }

    /// Corrects the drive and then the limits, which so have the last word. Returns the change in their impulse.
    fn solve_coordinate(&mut self, speed: f32, softness: Option<Softness>, h: f32) -> f32 {
        let (mass, coordinate) = (self.factors.free_mass, self.rows.coordinate);
        let before: f32 = self.free.iter().sum();
        let [driven, lower, upper] = &mut self.free;
        // The impulse that would leave the coordinate at rest.
        let stopping = before - mass * speed;
        *driven = match self.joint.drive {
            Some(drive) if mass > 0.0 && (softness.is_some() || drive.damping.is_infinite()) => {
                drive.impulse(coordinate, mass, stopping - *lower - *upper, h)
            }
            // A spring has no bias to take back.
            Some(_) if mass > 0.0 => *driven,
            _ => 0.0,
        };
        let Softness { rate, hardness } = softness.unwrap_or(Softness::RIGID);
        let limit = |room: f32, stopping: f32| match room {
            _ if room.is_infinite() || mass == 0.0 => 0.0,
            _ if room > 0.0 => math::max(stopping - mass * room / h, 0.0),
            _ => math::max((stopping - mass * rate * room) * hardness, 0.0),
        };
        *lower = limit(coordinate - self.joint.limits[0], stopping - *driven);
        *upper = -limit(self.joint.limits[1] - coordinate, *driven + *lower - stopping);
        *driven + *lower + *upper - before
    }
}

impl Drive {
    /// The impulse over `h` seconds, by backward Euler, on a coordinate that `stopping` would bring to rest.
    fn impulse(&self, coordinate: f32, mass: f32, stopping: f32, h: f32) -> f32 {
        let impulse = if self.damping.is_infinite() {
            stopping + mass * self.speed
        } else {
            let [h, mass, stiffness, damping] = [h, mass, self.stiffness, self.damping].map(f64::from);
            let resistance = h * (h * stiffness + damping);
            let pull = h * (stiffness * f64::from(self.target - coordinate) + damping * f64::from(self.speed));
            ((mass * pull + resistance * f64::from(stopping)) / (mass + resistance)) as f32
        };
        math::clamp(impulse, -self.max_force * h, self.max_force * h)
    }
}
