//! The forces within a soft body.

use glam::Mat3;

/// The true (Cauchy) stress in a tetrahedron: force over present area, in Pa, along the world's axes.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Stress(pub(super) [f32; 6]);

impl Stress {
    /// As xx, yy, zz, xy, yz, zx. Tension is positive.
    pub fn components(&self) -> [f32; 6] {
        self.0
    }

    /// The symmetric tensor, which turns a unit normal into the force on each square metre of that plane.
    pub fn tensor(&self) -> Mat3 {
        let [xx, yy, zz, xy, yz, zx] = self.0;
        Mat3::from_cols_array(&[xx, xy, zx, xy, yy, yz, zx, yz, zz])
    }

    /// The mean compression.
    pub fn pressure(&self) -> f32 {
        -(self.0[0] + self.0[1] + self.0[2]) / 3.0
    }

    /// Von Mises' stress: the pull along one axis that would distort as much. Compare it with a yield strength.
    pub fn von_mises(&self) -> f32 {
        let [xx, yy, zz, xy, yz, zx] = self.0.map(f64::from);
        let squares = |numbers: [f64; 3]| numbers.iter().map(|number| number * number).sum::<f64>();
        (0.5 * squares([xx - yy, yy - zz, zz - xx]) + 3.0 * squares([xy, yz, zx])).sqrt() as f32
    }
}
