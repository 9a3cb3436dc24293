//! A game that keeps Rapier for its rigid bodies, and takes only cloth and soft bodies from Pliant.
//!
//! Each Rapier body has a kinematic twin in Pliant. A frame steps Rapier, sends the twins after it, steps Pliant, and
//! gives Rapier what the twins felt. That push arrives a frame late, so a body must outweigh what touches or hangs on it.

use std::error::Error;

use pliant::{
    Anchor, Attachment, BodyId, BodyShape, Cloth, CookOptions, Fabric, Shape, SoftBody, SoftMesh, SurfaceMesh,
};
use rapier3d::prelude::*;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const DT: f32 = 1.0 / 60.0;
const G: f32 = 9.81;
/// Of each beam, in kg.
const BEAM_MASS: f32 = 20.0;
/// How far each beam's middle hangs below its hinge, in metres.
const DROP: f32 = 0.5;

struct Game {
    rapier: PhysicsWorld,
    pliant: pliant::World,
    twins: Vec<(RigidBodyHandle, BodyId)>,
}

/// Through arrays, so that it does not matter whether the two engines use one version of glam.
fn pose(pose: &Pose) -> pliant::Pose {
    pliant::Pose::new(pose.translation.to_array().map(f64::from), pose.rotation.to_array())
}

fn shape(collider: &Collider) -> Result<BodyShape> {
    let shape = match (collider.shape().as_ball(), collider.shape().as_cuboid()) {
        (Some(ball), _) => Shape::sphere(ball.radius)?,
        (_, Some(cuboid)) => Shape::cuboid((2.0 * cuboid.half_extents).to_array())?,
        _ => return Err("this game has only balls and boxes".into()),
    };
    Ok(BodyShape::new(shape).pose(collider.position_wrt_parent().map_or(pliant::Pose::IDENTITY, pose)))
}

impl Game {
    fn new() -> Self {
        let mut rapier = PhysicsWorld::new();
        (rapier.gravity, rapier.integration_parameters.dt) = (-G * Vector::Y, DT);
        Self { rapier, pliant: pliant::World::new(), twins: Vec::new() }
    }

    fn mirror(&mut self, handle: RigidBodyHandle) -> Result<BodyId> {
        let body = &self.rapier.bodies[handle];
        let mut twin = pliant::RigidBody::new(pliant::BodyKind::Kinematic).pose(pose(body.position()));
        for &collider in body.colliders() {
            twin = twin.shape(shape(&self.rapier.colliders[collider])?);
        }
        let twin = self.pliant.add(twin)?;
        self.twins.push((handle, twin));
        Ok(twin)
    }

    fn step(&mut self) -> Result<()> {
        self.rapier.step();
        for &(handle, twin) in &self.twins {
            self.pliant.body_mut(twin)?.set_target(pose(self.rapier.bodies[handle].position()))?;
        }
        self.pliant.step(DT)?;
        for &(handle, twin) in &self.twins {
            let (body, reaction) = (&mut self.rapier.bodies[handle], self.pliant.reaction(twin)?);
            let torque = reaction.torque_about(body.center_of_mass().to_array().map(f64::from));
            body.apply_impulse(DT * Vector::from(reaction.force.to_array()), true);
            body.apply_torque_impulse(DT * Vector::from(torque.to_array()), true);
        }
        Ok(())
    }

    /// The beam of a balance, which swings about a hinge along z above its middle.
    fn add_beam(&mut self, z: f32) -> Result<(RigidBodyHandle, BodyId)> {
        let hinge = self.rapier.insert_body(RigidBodyBuilder::fixed().translation(Vector::new(0.0, DROP, z)));
        let beam = RigidBodyBuilder::dynamic().translation(z * Vector::Z).linear_damping(4.0).angular_damping(4.0);
        let (beam, _) = self.rapier.insert(beam, ColliderBuilder::cuboid(1.0, 0.05, 0.3).mass(BEAM_MASS));
        self.rapier.insert_impulse_joint(
            hinge,
            beam,
            RevoluteJointBuilder::new(Vector::Z).local_anchor2(DROP * Vector::Y),
        );
        Ok((beam, self.mirror(beam)?))
    }
}

fn main() -> Result<()> {
    let mut game = Game::new();

    // A jelly lies on one end of a beam.
    let (tray, _) = game.add_beam(0.0)?;
    let jelly = SoftBody::new(&SoftMesh::cuboid([0.1; 3], [2; 3])?).youngs_modulus(1e5);
    let jelly = game.pliant.add(jelly.position([0.8, 0.101, 0.0]))?;

    // A banner hangs from one end of another.
    let (pole, twin) = game.add_beam(3.0)?;
    let fabric = Fabric::cook(&SurfaceMesh::grid([0.5, 0.5], [6, 6])?, &CookOptions::new())?;
    let banner = game.pliant.add(Cloth::new(&fabric).area_density(4.0).damping(3.0).position([-1.0, -0.06, 3.0]))?;
    let hooks = Anchor::rigid(twin, [[-1.0, -0.06, 0.0], [-0.5, -0.06, 0.0]]);
    game.pliant.add(Attachment::new(Anchor::vertices(banner, [0, 5]), hooks))?;

    (0..360).try_for_each(|_| game.step())?;

    // Each beam has tipped until the two weights balance about its hinge.
    for (name, beam, load) in [("jelly", tray, pliant::ActorId::from(jelly)), ("banner", pole, banner.into())] {
        let (beam, load) = (&game.rapier.bodies[beam], game.pliant.deformable(load)?);
        let moments = [BEAM_MASS * beam.center_of_mass().x, load.mass() * load.center_of_mass().x as f32];
        println!("The {name}'s moment is {:.3} kg·m, and its beam's {:.3}.", moments[1], moments[0]);
        assert!(moments[1].abs() > 0.5 && (moments[0] + moments[1]).abs() < 0.05 * moments[1].abs());
    }
    Ok(())
}
