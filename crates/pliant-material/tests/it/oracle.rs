//! The rules for materials, row by row, on plain numbers. The fuzz target uses this file too.

use pliant_material::CombineMode::{self, Average, Max, Min, Multiply};
use pliant_material::{Material, MaterialError};

/// A material as a user types it, right or wrong.
#[derive(Clone, Copy, Debug)]
pub struct Typed {
    /// Static friction, dynamic friction, restitution and damping.
    pub values: [f32; 4],
    /// For friction, restitution and damping.
    pub modes: [CombineMode; 3],
    pub disable_friction: bool,
    pub acceleration_spring: bool,
}

impl Typed {
    pub fn build(&self) -> Result<Material, MaterialError> {
        Material::builder()
            .static_friction(self.values[0])
            .dynamic_friction(self.values[1])
            .restitution(self.values[2])
            .damping(self.values[3])
            .friction_combine(self.modes[0])
            .restitution_combine(self.modes[1])
            .damping_combine(self.modes[2])
            .disable_friction(self.disable_friction)
            .acceleration_spring(self.acceleration_spring)
            .build()
    }

    fn is_valid(&self) -> bool {
        let [sticking, sliding, restitution, damping] = self.values;
        let signs_suit = sticking >= 0.0 && sliding >= 0.0 && restitution <= 1.0 && damping >= 0.0;
        signs_suit && self.values.iter().all(|value| value.is_finite())
    }
}

pub fn outranking(a: CombineMode, b: CombineMode) -> CombineMode {
    [Max, Multiply, Min, Average].into_iter().find(|&mode| mode == a || mode == b).unwrap()
}

fn mix(mode: CombineMode, a: f32, b: f32) -> f32 {
    match mode {
        Average => a.midpoint(b),
        Min => a.min(b),
        Multiply => (a * b).min(f32::MAX),
        Max => a.max(b),
    }
}

fn expected(a: &Typed, b: &Typed) -> ([f32; 4], bool) {
    let [friction_mode, restitution_mode, damping_mode] = [0, 1, 2].map(|k| outranking(a.modes[k], b.modes[k]));
    let mixed = |mode, k: usize| mix(mode, a.values[k], b.values[k]);
    let grip = |k| if a.disable_friction || b.disable_friction { 0.0 } else { mixed(friction_mode, k) };
    let alone = |side: &Typed| (side.values[2], side.values[3], side.acceleration_spring);
    let (restitution, damping) = (mixed(restitution_mode, 2), mixed(damping_mode, 3));
    let (restitution, damping, acceleration_spring) = match [a, b].map(|side| side.values[2] < 0.0) {
        [false, false] => (restitution, damping, false),
        [true, false] => alone(a),
        [false, true] => alone(b),
        _ if a.acceleration_spring != b.acceleration_spring => alone(if a.acceleration_spring { a } else { b }),
        _ if restitution_mode == Multiply => (-restitution.max(f32::MIN_POSITIVE), damping, a.acceleration_spring),
        _ => (restitution, damping, a.acceleration_spring),
    };
    ([grip(0).max(grip(1)), grip(1), restitution, damping], acceleration_spring)
}

/// Exactly the valid materials are accepted, and two of them combine as the rules say, in either order.
pub fn assert_agrees(a: &Typed, b: &Typed) {
    let built = [a.build().ok(), b.build().ok()];
    assert_eq!(built.map(|material| material.is_some()), [a.is_valid(), b.is_valid()]);
    let [Some(first), Some(second)] = built else { return };
    for contact in [first.combine(&second), second.combine(&first)] {
        let values = [contact.static_friction, contact.dynamic_friction, contact.restitution, contact.damping];
        assert_eq!((values, contact.acceleration_spring), expected(a, b));
    }
}
