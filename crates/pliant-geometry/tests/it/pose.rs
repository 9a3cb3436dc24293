//! The scalar rotation maths against glam's, and poses against their definition.

use std::f32::consts::FRAC_PI_2;

use pliant_geometry::glam::{Mat3, Quat, Vec3};
use pliant_geometry::{Pose, math};
use proptest::prelude::*;

use crate::seeded;
use crate::space::{point, rotation};

fn same_rotation(a: Quat, b: Quat) -> bool {
    Mat3::from_quat(a).abs_diff_eq(Mat3::from_quat(b), 1e-5)
}

#[test]
fn angles_turn_about_x_then_y_then_z() {
    let turned = |angles: [f32; 3]| math::rotate(math::from_angles(angles), Vec3::Y);
    assert!(turned([FRAC_PI_2, FRAC_PI_2, 0.0]).abs_diff_eq(Vec3::X, 1e-6));
    assert!(turned([FRAC_PI_2; 3]).abs_diff_eq(Vec3::Y, 1e-6));
}

#[test]
fn only_finite_unit_poses_are_rigid() {
    assert!(Pose::from_rotation(Quat::from_xyzw(0.0, 0.707, 0.0, 0.706)).is_rigid());
    assert!(!Pose::from_rotation(Quat::from_xyzw(0.0, 1.0, 0.0, 1.0)).is_rigid());
    assert!(!Pose::from_rotation(Quat::NAN).is_rigid());
    assert!(!Pose::from_translation([f64::INFINITY, 0.0, 0.0]).is_rigid());
}

proptest! {
    #![proptest_config(seeded(256))]

    #[test]
    fn rotations_agree_with_glam(a in rotation(), b in rotation(), v in point(), t in 0.0f32..1.0) {
        prop_assert!(same_rotation(math::mul(a, b), a * b));
        prop_assert!(math::rotate(a, v).abs_diff_eq(a * v, 1e-5));
        prop_assert!(math::to_matrix(a).abs_diff_eq(Mat3::from_quat(a), 1e-6));
        prop_assert!(same_rotation(math::slerp(a, b, t), a.as_dquat().slerp(b.as_dquat(), t.into()).as_quat()));
        prop_assert!(same_rotation(math::nlerp(a, b, t), a.lerp(b, t)));
        prop_assert!(same_rotation(math::from_scaled_axis(math::to_scaled_axis(a)), a));
        prop_assert!(same_rotation(math::integrate(a, v * 0.01), Quat::from_scaled_axis(v * 0.01) * a));
    }

    #[test]
    fn tangents_complete_a_frame(v in point()) {
        let (first, second) = math::tangents(v.normalize());
        prop_assert!(first.is_normalized() && first.cross(second).abs_diff_eq(v.normalize(), 1e-5));
    }

    #[test]
    fn poses_are_as_exact_far_away(a in rotation(), b in rotation(), offset in point(), v in point()) {
        let (body, part) = (Pose::new([1e7, -2e7, 3e7], a), Pose::new(offset.as_dvec3(), b));
        let expected = offset + b * v;
        prop_assert!((body * part).relative_to(&body).transform_point(v).abs_diff_eq(expected, 1e-5));
        prop_assert!((body.inverse() * (body * part)).transform_point(v).as_vec3().abs_diff_eq(expected, 1e-5));
    }
}
