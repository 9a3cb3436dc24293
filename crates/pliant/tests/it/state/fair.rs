//! A world with one of everything, and a script that makes every call on it.

use pliant::glam::{DVec3, Mat3, Quat, Vec3};
use pliant::*;

use crate::support::{DT, Outcome, ball, block, with_floor};

/// The frames that the script lasts.
pub const FRAMES: u32 = 70;

#[derive(Clone)]
pub struct Fair {
    pub ball: BodyId,
    pub sheet: ClothId,
    pub jelly: SoftBodyId,
    pub plastic: SoftBodyId,
    pub sleeper: BodyId,
    rubber: MaterialId,
    rock: BodyId,
    lift: BodyId,
    hinge: JointId,
    card: ClothId,
    hero: CharacterId,
    cape: ClothId,
    garment: Garment,
    strap: AttachmentId,
    seam: ElementFilterId,
}

fn grid(side: u32, pins: std::ops::Range<u32>) -> Result<Fabric, Error> {
    Ok(Fabric::cook(&SurfaceMesh::grid([0.6, 0.6], [side; 2])?, &CookOptions::new().pin(pins))?)
}

fn shifted(x: f32) -> JointMatrix {
    JointMatrix { linear: Mat3::IDENTITY, translation: Vec3::X * x }
}

impl Fair {
    pub fn new() -> (World, Self) {
        let (mut world, _) = with_floor();
        let fair = Self::build(&mut world).unwrap();
        (world, fair)
    }

    pub fn build(world: &mut World) -> Result<Self, Error> {
        let rubber = world.add(Material::builder().restitution(0.4).build()?)?;
        let corners = [[0.2, 0.0, 0.0], [0.0, 0.2, 0.01], [0.0, 0.0, 0.2], [-0.1, -0.1, -0.1], [0.0, 0.01, 0.0]];
        let rock = world.add(RigidBody::dynamic(Shape::convex_hull(&corners)?).position([3.0, 0.4, 0.0]))?;
        let ramp = [[2.0, 0.0, -1.0], [2.0, 0.0, 1.0], [4.0, 0.3, 1.0], [4.0, 0.3, -1.0]];
        world.add(RigidBody::fixed(Shape::triangle_mesh(&ramp, &[[0, 0, 1], [0, 1, 2], [0, 2, 3]])?))?;
        world.add(block([0.3; 3], [0.3, 0.15, 0.3]).material(rubber))?;
        let door = world.add(block([0.4, 0.4, 0.05], [6.2, 1.0, 0.0]))?;

        let fabric = grid(7, 0..0)?;
        let sheet = world.add(Cloth::new(&fabric).position([0.0, 0.4, 0.0]).self_collision(true))?;
        let card = Cloth::new(&grid(4, 0..8)?).shell(ShellMaterial::new(1e9)).position([-2.0, 1.0, 0.0]);
        let coarse = SoftMesh::cuboid([0.2; 3], [2; 3])?;
        let jelly = world.add(SoftBody::new(&coarse).density(100.0).youngs_modulus(2e4).position([0.3, 0.6, 0.3]))?;
        let detailed = SoftMesh::cuboid([0.2; 3], [1; 3])?.with_collision_mesh(TetMesh::cuboid([0.2; 3], [2; 3])?)?;
        let detailed = detailed.with_surface(SurfaceMesh::grid([0.1, 0.1], [2, 2])?)?;

        let bones = vec![Bone::new("hips", None, JointMatrix::IDENTITY), Bone::new("leg", Some(0), shifted(0.1))];
        let skin =
            Skin::new(SurfaceMesh::grid([0.3, 0.3], [2, 2])?, vec![Weights::new([(0, 0.3), (1, 0.6)]); 4], bones)?;
        let leg = BoneCollider::capsule(Mount::Bone(1), [[0.2, -0.2, 0.1], [0.2, -0.5, 0.1]], [0.1, 0.08]);
        let hero = world.add(Character::of(&skin).colliders([leg]).position([0.0, 2.0, 5.0]))?;
        let cape_fabric = grid(5, 0..5)?;
        let garment = Garment::cloth(&cape_fabric).weights_from(&skin).max_distance(0.7).blend(0.9).build()?;
        let cape = world.add(Cloth::new(&cape_fabric))?;
        world.wear(cape, hero, &garment)?;

        let ball = world.add(ball(0.08, [0.1, 0.9, 0.1]).mass(0.2))?;
        let hooks = Anchor::world([[0.0, 0.4, 0.0], [0.6, 0.4, 0.0]]);
        Ok(Self {
            sleeper: world.add(block([0.2; 3], [-5.0, 0.1, 0.0]))?,
            lift: world.add(RigidBody::kinematic(Shape::capsule(0.1, 0.2)?).position([8.0, 1.0, 0.0]))?,
            hinge: world.add(Joint::hinge(door, [6.0, 1.0, 0.0], [0.0, 1.0, 0.0]).motor(Motor::speed(9.0)))?,
            card: world.add(card)?,
            plastic: world.add(SoftBody::new(&detailed).youngs_modulus(1e8).position([-3.0, 0.15, 0.0]))?,
            strap: world.add(Attachment::new(Anchor::vertices(sheet, [0, 6]), hooks))?,
            seam: world.add(ElementFilter::new((ball, ElementGroups::all()), (sheet, ElementGroups::single(0..4))))?,
            ball,
            sheet,
            jelly,
            rubber,
            rock,
            hero,
            cape,
            garment,
        })
    }

    /// The calls before a frame, and its step. They depend on nothing but the frame and the world.
    pub fn play(&self, world: &mut World, frame: u32) {
        self.animate(world, frame).unwrap();
        match frame {
            10 => self.change_bodies(world),
            20 => self.change_cloth(world),
            30 => self.change_solids_and_links(world),
            40 => self.change_wear(world),
            50 => self.change_world(world),
            60 => self.remove_things(world),
            _ => Ok(()),
        }
        .unwrap();
        world.step(if frame == 45 { 5.0 * DT } else { DT }).unwrap();
    }

    fn animate(&self, world: &mut World, frame: u32) -> Outcome {
        let way = 0.004 * frame as f32;
        world.body_mut(self.lift)?.set_target(Pose::from_translation([8.0, 1.0 + f64::from(way), 0.0]))?;
        let mut hero = world.character_mut(self.hero)?;
        hero.set_joints(&[shifted(way), shifted(2.0 * way)])?;
        hero.set_target(Pose::from_translation([0.0, 2.0, 5.0 + f64::from(way)]))
    }

    fn change_bodies(&self, world: &mut World) -> Outcome {
        let mut rock = world.body_mut(self.rock)?;
        rock.set_position([3.0, 0.45, 0.1])?;
        rock.set_velocity([0.1, 0.0, 0.0])?;
        rock.set_angular_velocity([0.0, 1.0, 0.0])?;
        rock.set_density(900.0)?;
        rock.set_mass(2.0)?;
        rock.add_force([1.0, 0.0, 0.0])?;
        rock.add_force_at([0.0, 0.0, 1.0], [3.1, 0.4, 0.0])?;
        rock.add_torque([0.1, 0.0, 0.0])?;
        rock.apply_impulse([0.0, 0.1, 0.0])?;
        rock.apply_impulse_at([0.1, 0.0, 0.0], [3.0, 0.5, 0.0])?;
        rock.apply_angular_impulse([0.0, 0.0, 0.01])?;
        rock.set_damping(0.1, 0.2)?;
        rock.set_gravity_scale(1.1)?;
        rock.set_locks(AxisLocks::ROTATION_X);
        assert!(rock.set_mass(f32::NAN).is_err());
        for _ in 0..2 {
            world.add_shape(self.rock, BodyShape::new(Shape::sphere(0.05)?).position([0.1, 0.1, 0.0]))?;
        }
        world.set_shape_material(self.rock, 0, self.rubber)?;
        world.set_shape_filter(self.rock, 2, FilterData([2, !0, 0, 0]))?;
        world.set_shape_trigger(self.rock, 2, true)?;
        world.remove_shape(self.rock, 1)?;
        let mut hinge = world.joint_mut(self.hinge)?;
        hinge.set_limits(-1.0, 1.0)?;
        hinge.clear_limits();
        hinge.set_motor(Motor::speed(12.0).max_force(80.0))
    }

    fn change_cloth(&self, world: &mut World) -> Outcome {
        let fabric = world.cloth(self.sheet)?.fabric().clone();
        world.scale_rest_lengths(&fabric, 1.02)?;
        let mut sheet = world.cloth_mut(self.sheet)?;
        sheet.set_pins([48])?;
        sheet.set_pin_target(48, [0.6, 0.3, 0.6])?;
        sheet.set_stiffness(Stiffness::COTTON)?;
        sheet.set_tethers(false);
        sheet.set_area_density(0.3)?;
        sheet.set_vertex_masses([(20, 0.01)])?;
        sheet.set_drag(0.8)?;
        sheet.set_lift(0.5)?;
        sheet.clear_wind();
        sheet.set_wind([1.0, 0.0, 0.0])?;
        sheet.set_damping(0.2)?;
        sheet.set_gravity_scale(0.9)?;
        sheet.add_force(Spot::Vertex(10), [0.0, 0.1, 0.0])?;
        sheet.apply_impulse(Spot::Within { center: DVec3::new(0.3, 0.3, 0.3), radius: 1.0 }, [0.0, 0.01, 0.0])?;
        sheet.apply_blast([0.0; 3], 1.0, 0.2)?;
        world.cloth_mut(self.card)?.set_shell(ShellMaterial::new(2e9).poisson_ratio(0.2))
    }

    fn change_solids_and_links(&self, world: &mut World) -> Outcome {
        let raised: Vec<_> = world.soft_body(self.plastic)?.positions().map(|at| at + DVec3::Y * 0.02).collect();
        let mut plastic = world.soft_body_mut(self.plastic)?;
        plastic.set_positions(&raised)?;
        plastic.set_velocities(&[[0.1, 0.0, 0.0]; 8])?;
        plastic.set_pins([])?;
        plastic.set_density(900.0)?;
        plastic.set_youngs_modulus(2e8)?;
        plastic.set_poisson_ratio(0.3)?;
        plastic.set_elastic_damping(0.001)?;
        plastic.set_law(Law::NeoHookean);
        let mut strap = world.attachment_mut(self.strap)?;
        strap.move_to([0.0, 0.02, 0.0])?;
        strap.set_spring(500.0, 1.0)?;
        strap.set_max_force(100.0)?;
        strap.set_breaking_force(1e4)?;
        world.auto_attach(self.jelly, self.sheet, 0.3)?;
        let above = world.body(self.rock)?.center_of_mass() + DVec3::Y;
        let hit = world.query().cast_ray(above, [0.0, -1.0, 0.0], 2.0)?.expect("the rock is there");
        world.grab(&hit)?;
        world.set_never_pushes(self.sheet, self.ball, true)
    }

    fn change_wear(&self, world: &mut World) -> Outcome {
        world.take_off(self.cape)?;
        world.wear(self.cape, self.hero, &self.garment)?;
        world.teleport(self.hero, Pose::new([0.0, 2.0, 5.2], Quat::from_xyzw(0.0, 0.6, 0.0, 0.8)))?;
        world.reset_to_skin(self.cape)?;
        let shape = world
            .cloth(self.cape)?
            .fabric()
            .rest_positions()
            .iter()
            .map(|&[x, y, z]| [x, y + 0.01, z])
            .collect::<Vec<_>>();
        let mut cape = world.worn_mut(self.cape)?;
        cape.set_inertia(0.5, 0.7)?;
        cape.fade_to(0.5, 0.3)?;
        cape.set_skinned_positions(&shape)?;
        world.deformable_mut(self.cape)?.set_max_substeps(6)?;
        let mut hero = world.character_mut(self.hero)?;
        hero.set_colliders([BoneCollider::shape(
            Mount::Character,
            Shape::cuboid([0.2; 3])?,
            Pose::from_translation([0.3, -0.4, 0.1]),
        )])?;
        hero.jump();
        Ok(())
    }

    fn change_world(&self, world: &mut World) -> Outcome {
        world.update_material(self.rubber, Material::builder().static_friction(0.9).build()?)?;
        world.set_material(self.ball, self.rubber)?;
        world.set_filter(self.ball, FilterData([4, !0, 0, 0]))?;
        world.reset_filtering(self.ball)?;
        world.set_user_data(self.ball, 77)?;
        world.set_can_sleep(self.ball, false)?;
        world.wake(self.plastic)?;
        world.set_wind([0.5, 0.0, 0.2])?;
        world.set_air_density(1.1)
    }

    fn remove_things(&self, world: &mut World) -> Outcome {
        world.remove(self.seam)?;
        world.remove(self.strap)?;
        world.remove(self.hinge)?;
        world.remove(self.card)?;
        world.set_body_kind(self.rock, BodyKind::Static)?;
        let spare = world.add(Material::DEFAULT)?;
        world.remove(spare)?;
        world.add(ball(0.1, [0.3, 0.8, 0.3]).mass(0.1))?;
        world.set_gravity([0.0, -9.0, 0.0])?;
        world.set_allows_sleep(false);
        world.set_substeps(6)
    }
}
