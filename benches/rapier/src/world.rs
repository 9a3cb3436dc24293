//! The scenes on Rapier.

use pliant_geometry::glam::DVec3;
use pliant_scenes::{Benchmark, Body, Engine, FRAME_RATE, Form, Motion, Sample, Setup};
use rapier3d::prelude::*;

use crate::deformables;
use crate::settings::Settings;

pub struct Rapier {
    world: PhysicsWorld,
    bodies: Vec<(RigidBodyHandle, ColliderHandle)>,
    swinging: Vec<(RigidBodyHandle, Body)>,
    deformables: Vec<SoftBodyHandle>,
    frame: u32,
}

impl Rapier {
    pub fn new(Benchmark { name, setup, .. }: &Benchmark) -> Self {
        let settings = Settings::of(name);
        let mut world = PhysicsWorld::new();
        world.gravity = setup.gravity.as_vec3();
        world.integration_parameters = IntegrationParameters { dt: FRAME_RATE.recip() as f32, ..settings.integration };

        let bodies: Vec<_> = setup.bodies.iter().map(|body| world.insert(rigid_body(body), collider(body))).collect();
        let described = bodies.iter().map(|handles| handles.0).zip(setup.bodies.iter().copied());
        let swinging = described.filter(|(_, body)| matches!(body.motion, Motion::Swing(_))).collect();
        let deformables = deformables::all(setup, &settings).map(|body| world.insert_soft_body(body)).collect();
        Self { world, bodies, swinging, deformables, frame: 0 }
    }
}

fn rigid_body(body: &Body) -> RigidBodyBuilder {
    let builder = match body.motion {
        Motion::Fixed => RigidBodyBuilder::fixed(),
        Motion::Free => RigidBodyBuilder::dynamic(),
        Motion::Swing(_) => RigidBodyBuilder::kinematic_position_based(),
    };
    builder.translation(body.position.as_vec3()).can_sleep(false)
}

fn collider(body: &Body) -> ColliderBuilder {
    let builder = match body.form {
        Form::Floor => ColliderBuilder::new(SharedShape::halfspace(Vector::Y)),
        Form::Ball(radius) => ColliderBuilder::ball(radius),
        Form::Cube(side) => ColliderBuilder::cuboid(side / 2.0, side / 2.0, side / 2.0),
        Form::Bar { radius, length } => ColliderBuilder::capsule_x(length / 2.0, radius),
    };
    let builder = builder.density(Setup::DENSITY).friction(Setup::FRICTION);
    if body.slick { builder.friction(0.0).friction_combine_rule(CoefficientCombineRule::Multiply) } else { builder }
}

impl Engine for Rapier {
    fn step(&mut self) {
        self.frame += 1;
        for (handle, body) in &self.swinging {
            let target = body.scripted_position(self.frame).unwrap_or(body.position);
            self.world.bodies[*handle].set_next_kinematic_translation(target.as_vec3());
        }
        self.world.step();
    }

    fn sample(&self) -> Sample {
        let world = &self.world;
        let particles = |&handle| world.soft_bodies[handle].particle_positions().map(DVec3::from).collect();
        let first = self.bodies.first().map(|handles| handles.1);
        let pairs = world.contact_pairs().filter(|pair| [pair.collider1, pair.collider2].map(Some).contains(&first));
        Sample {
            bodies: self.bodies.iter().map(|handles| world.bodies[handles.0].translation().into()).collect(),
            deformables: self.deformables.iter().map(particles).collect(),
            load: pairs.map(|pair| f64::from(pair.total_impulse().y.abs()) * FRAME_RATE).sum(),
        }
    }
}
