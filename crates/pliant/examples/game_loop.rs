//! A game with its own `hecs` world and `rayon` pool, which spawns, grabs, releases and removes cloth and soft bodies.
//!
//! Run it with `--features rayon`.

use std::error::Error;
use std::sync::Arc;

use pliant::glam::DVec3;
use pliant::{
    ActorId, AttachmentId, Clock, Cloth, CookOptions, Executor, Fabric, RigidBody, Shape, SoftBody, SoftMesh, Space,
    SurfaceMesh, Tween, VertexBuffer, VertexLayout, World,
};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// Six floats a vertex.
const LAYOUT: VertexLayout = VertexLayout::new(24).position(0).normal(12);
/// The display is faster than the physics, and not steady.
const FRAME_TIMES: [f32; 3] = [0.006, 0.008, 0.011];

/// The component of an entity that Pliant moves.
struct Physical {
    actor: ActorId,
    tween: Tween,
}

/// The component that the renderer uploads.
struct Vertices(Vec<f32>);

/// What the player holds, and where the cursor is.
struct Hand {
    grab: AttachmentId,
    cursor: DVec3,
}

struct Game {
    entities: hecs::World,
    physics: World,
    clock: Clock,
    hand: Option<Hand>,
}

impl Game {
    fn new(pool: Arc<rayon::ThreadPool>) -> Result<Self> {
        let mut physics = World::new();
        physics.set_executor(Executor::on_rayon(pool));
        physics.add(RigidBody::fixed(Shape::plane()))?;
        Ok(Self { entities: hecs::World::new(), physics, clock: Clock::new(1.0 / 60.0)?, hand: None })
    }

    /// Gives an actor an entity. Each knows the other.
    fn spawn(&mut self, actor: impl Into<ActorId>) -> Result<hecs::Entity> {
        let actor = actor.into();
        let tween = Tween::new(&self.physics, actor)?;
        // A soft body that is given a surface draws that, and needs room for its vertices instead.
        let vertices = Vertices(vec![0.0; 6 * tween.positions().len()]);
        let entity = self.entities.spawn((Physical { actor, tween }, vertices));
        self.physics.set_user_data(actor, entity.to_bits().get())?;
        Ok(entity)
    }

    fn despawn(&mut self, entity: hecs::Entity) -> Result<()> {
        self.physics.remove(self.entities.get::<&Physical>(entity)?.actor)?;
        // The actor has taken its attachments with it.
        self.hand.take_if(|hand| self.physics.attachment(hand.grab).is_err());
        Ok(self.entities.despawn(entity)?)
    }

    /// Takes hold of whatever is below a point, and says which entity that is.
    fn grab(&mut self, above: DVec3) -> Result<hecs::Entity> {
        let hit = self.physics.query().cast_ray(above, [0.0, -1.0, 0.0], 10.0)?.ok_or("nothing is there")?;
        self.hand = Some(Hand { grab: self.physics.grab(&hit)?, cursor: hit.point });
        Ok(hecs::Entity::from_bits(self.physics.user_data(hit.actor)?).ok_or("it has no entity")?)
    }

    fn release(&mut self) -> Result<()> {
        Ok(self.hand.take().map_or(Ok(()), |hand| self.physics.remove(hand.grab))?)
    }

    /// One drawn frame, during which the cursor moves at `cursor_velocity`.
    fn frame(&mut self, seconds: f32, cursor_velocity: DVec3) -> Result<()> {
        for _ in 0..self.clock.advance(seconds)? {
            if let Some(hand) = &mut self.hand {
                hand.cursor += cursor_velocity * f64::from(self.clock.step());
                self.physics.attachment_mut(hand.grab)?.move_to(hand.cursor)?;
            }
            self.physics.step(self.clock.step())?;
            for physical in self.entities.query_mut::<&mut Physical>() {
                physical.tween.record(&self.physics)?;
            }
        }
        for (Physical { tween, .. }, Vertices(floats)) in self.entities.query_mut::<(&mut Physical, &mut Vertices)>() {
            tween.blend(self.clock.share())?;
            tween.write_vertices(Space::World, VertexBuffer::new(floats, LAYOUT))?;
        }
        Ok(())
    }

    fn play_a_second(&mut self, cursor_velocity: DVec3) -> Result<()> {
        FRAME_TIMES.into_iter().cycle().take(120).try_for_each(|seconds| self.frame(seconds, cursor_velocity))
    }

    /// The least and the greatest height that is drawn of an entity.
    fn heights(&self, entity: hecs::Entity) -> Result<(f32, f32)> {
        let vertices = self.entities.get::<&Vertices>(entity)?;
        let heights = vertices.0.chunks(6).map(|vertex| vertex[1]);
        Ok(heights.fold((f32::INFINITY, f32::NEG_INFINITY), |(low, high), y| (low.min(y), high.max(y))))
    }
}

fn main() -> Result<()> {
    let mut game = Game::new(Arc::new(rayon::ThreadPoolBuilder::new().num_threads(2).build()?))?;

    // Assets are made once, and shared by all who use them.
    let fabric = Fabric::cook(&SurfaceMesh::grid([0.5, 0.5], [12, 12])?, &CookOptions::new())?;
    let cube = SoftMesh::cuboid([0.2; 3], [3; 3])?;

    let napkin = game.physics.add(Cloth::new(&fabric).position([-1.25, 0.3, -0.25]))?;
    let jelly = game.physics.add(SoftBody::new(&cube).youngs_modulus(1e5).position([1.0, 0.3, 0.0]))?;
    let props = [(game.spawn(napkin)?, ActorId::from(napkin)), (game.spawn(jelly)?, jelly.into())];
    game.play_a_second(DVec3::ZERO)?;

    for (entity, actor) in props {
        let middle = game.physics.deformable(actor)?.center_of_mass();
        assert_eq!(game.grab(middle + DVec3::Y)?, entity);
        game.play_a_second(DVec3::Y)?;
        let (low, high) = game.heights(entity)?;
        assert!(low > 0.5 && high < 1.3, "it was lifted by a metre, and hangs from {high} to {low}");

        game.release()?;
        game.play_a_second(DVec3::ZERO)?;
        game.play_a_second(DVec3::ZERO)?;
        assert!(game.heights(entity)?.0.abs() < 0.05, "it has fallen back");
    }

    // What is removed while it is held leaves nothing behind.
    let middle = game.physics.soft_body(jelly)?.center_of_mass();
    game.grab(middle + DVec3::Y)?;
    props.into_iter().try_for_each(|(entity, _)| game.despawn(entity))?;
    game.play_a_second(DVec3::Y)?;
    assert!(game.hand.is_none() && game.entities.is_empty() && !game.physics.contains(napkin));
    assert_eq!(fabric.reference_count(), 1);
    println!("Picked up, dropped and removed a napkin and a jelly.");
    Ok(())
}

#[test]
fn runs() {
    main().unwrap();
}
