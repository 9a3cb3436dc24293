//! A cloth without a world moves as one in a world does.

use pliant::glam::Vec3;
use pliant::{Cloth, Collision, CombinedMaterial, CookOptions, Fabric, Pose, RigidBody, Shape, SurfaceMesh, World};
use pliant_solver::{ClothSettings, ClothSim};

use crate::support::{DT, assert_small};

#[test]
fn with_wind_a_moving_pin_and_a_moving_ball() -> Result<(), Box<dyn std::error::Error>> {
    let fabric = Fabric::cook(&SurfaceMesh::grid([1.0; 2], [12; 2])?, &CookOptions::new().pin([0, 11]))?;
    let (ball, wind) = (Shape::sphere(0.3)?, [0.5, 0.0, 1.0]);
    let ball_at = |frame: u16| Pose::from_translation([0.5, -0.4, 0.4 + 0.001 * f64::from(frame)]);

    let mut world = World::new();
    world.set_wind(wind)?;
    let cloth = world.add(Cloth::new(&fabric).damping(3.0).collision(Collision::Vertices))?;
    let body = world.add(RigidBody::kinematic(&ball).pose(ball_at(0)))?;

    let (mut lone, mut settings) = (ClothSim::new(&fabric, 0.2)?, ClothSettings::default());
    (settings.wind, settings.damping) = (wind, 3.0);
    lone.set_settings(settings)?;

    for frame in 0..90 {
        let target = Vec3::X * 0.001 * f32::from(frame);
        world.cloth_mut(cloth)?.set_pin_target(0, target.as_dvec3())?;
        world.body_mut(body)?.set_target(ball_at(frame + 1))?;
        world.step(DT)?;
        lone.set_pin_target(0, target)?;
        lone.add_obstacle(&ball, [ball_at(frame), ball_at(frame + 1)], CombinedMaterial::default())?;
        lone.step(DT)?;
    }
    assert!(world.reaction(body)?.force.y < -0.5);
    for (in_world, alone) in world.cloth(cloth)?.positions().zip(lone.positions()) {
        assert_small(in_world.distance(alone.as_dvec3()), 0.02);
    }
    Ok(())
}
