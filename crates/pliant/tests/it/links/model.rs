//! Creates, changes and removes actors, attachments and filters between steps, beside a plain record of what should
//! exist. Bytes make every choice, so that the property test and the fuzzer drive the same model.

use std::collections::BTreeSet;

use pliant::glam::Quat;
use pliant::{
    ActorId, AttachmentId, BodyId, BodyKind, Cloth, ClothId, CookOptions, ElementFilter, ElementFilterId,
    ElementGroups, EventKind, Fabric, FlatSide, Pose, RigidBody, Shape, Side, SoftBody, SoftMesh, SurfaceMesh,
    TargetKind, TetMesh, World,
};

/// Keeps a case quick.
const MOST_ACTORS: usize = 5;
const MOST_STEPS: u32 = 24;

/// Plays one history, and panics if the world and the record disagree.
pub fn run(bytes: &[u8]) {
    let mut model = Model { bytes, world: World::new(), actors: vec![], ties: vec![], filters: vec![], steps: 0 };
    model.world.set_substeps(4).unwrap();
    while !model.bytes.is_empty() {
        match model.below(16) {
            0..=2 => model.add_actor(),
            3..=5 => model.attach(),
            6 => model.attach_automatically(),
            7 | 8 => model.filter(),
            9 => model.remove(),
            10 => model.change_actor(),
            11 => model.change_tie(),
            12 => model.grab(),
            _ => model.step(),
        }
        model.check();
    }
}

struct Model<'a> {
    bytes: &'a [u8],
    world: World,
    /// All that ever were, so that stale handles are tried too.
    actors: Vec<Actor>,
    ties: Vec<Tie>,
    filters: Vec<Filter>,
    steps: u32,
}

#[derive(Clone, Copy)]
struct Actor {
    id: ActorId,
    kind: Kind,
    is_live: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Body(BodyId),
    Cloth(ClothId),
    /// With this many colliding tetrahedra.
    Soft(u32),
}

struct Tie {
    id: AttachmentId,
    actors: Vec<ActorId>,
    filter: Option<ElementFilterId>,
    is_live: bool,
}

struct Filter {
    id: ElementFilterId,
    actors: [ActorId; 2],
    pairs: BTreeSet<[(ActorId, u32); 2]>,
    is_live: bool,
}

impl Actor {
    /// Those that filters name; a rigid body counts as one.
    fn elements(&self) -> u32 {
        match self.kind {
            Kind::Body(_) => 1,
            Kind::Cloth(_) => 8,
            Kind::Soft(count) => count,
        }
    }

    fn is_rigid(&self) -> bool {
        matches!(self.kind, Kind::Body(_))
    }
}

impl Model<'_> {
    fn below(&mut self, bound: usize) -> usize {
        self.bytes.split_off_first().map_or(0, |&byte| usize::from(byte) % bound.max(1))
    }

    fn one_of<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }

    /// Within a third of a metre, so that things meet.
    fn point(&mut self) -> [f32; 3] {
        [(); 3].map(|()| (self.below(64) as f32 - 32.0) / 100.0)
    }

    fn pose(&mut self) -> Pose {
        Pose::new(self.point().map(f64::from), Quat::from_rotation_z(self.below(7) as f32))
    }

    /// The newest are the likeliest to be live.
    fn actor(&mut self) -> Option<Actor> {
        let age = self.below(self.actors.len().min(MOST_ACTORS + 1));
        self.actors.iter().rev().nth(age).copied()
    }

    fn add_actor(&mut self) {
        if self.actors.iter().filter(|actor| actor.is_live).count() == MOST_ACTORS {
            return;
        }
        let (position, size) = (self.point().map(f64::from), [0.3; 3]);
        let (id, kind) = match self.below(3) {
            0 => {
                let kind = self.one_of(&[BodyKind::Dynamic, BodyKind::Kinematic, BodyKind::Static]);
                let body =
                    RigidBody::new(kind).shape(Shape::cuboid(size).unwrap()).density(self.one_of(&[0.1, 1e3, 1e5]));
                let id = self.world.add(body.position(position)).unwrap();
                (id.into(), Kind::Body(id))
            }
            1 => {
                let options = CookOptions::new().pin(0..self.one_of(&[0, 0, 3, 9]));
                let fabric = Fabric::cook(&SurfaceMesh::grid([0.4; 2], [3; 2]).unwrap(), &options).unwrap();
                let id =
                    self.world.add(Cloth::new(&fabric).position(position).self_collision(position[0] > 0.0)).unwrap();
                (id.into(), Kind::Cloth(id))
            }
            _ => {
                let mut mesh = SoftMesh::cuboid(size, [1; 3]).unwrap();
                if self.below(2) == 1 {
                    mesh = mesh.with_collision_mesh(TetMesh::cuboid(size, [2, 1, 1]).unwrap()).unwrap();
                }
                let body = SoftBody::new(&mesh).youngs_modulus(self.one_of(&[1e3, 1e5, 1e9])).position(position);
                (self.world.add(body).unwrap().into(), Kind::Soft(mesh.collision_mesh().tetrahedra().len() as u32))
            }
        };
        self.actors.push(Actor { id, kind, is_live: true });
    }

    /// A side that suits its actor, and whether it is valid: an index may be one too high.
    fn side(&mut self, actor: Option<Actor>, points: usize) -> (FlatSide<ActorId>, bool) {
        let (target, bound, corners) = match (actor.map(|actor| actor.kind), self.below(2)) {
            (None, _) => (TargetKind::World, 0, 0),
            (Some(Kind::Body(_)), _) => (TargetKind::Rigid, 0, 0),
            (Some(Kind::Cloth(_)), 0) => (TargetKind::Vertex, 9, 1),
            (Some(Kind::Cloth(_)), _) => (TargetKind::Triangle, 8, 3),
            (Some(Kind::Soft(_)), 0) => (TargetKind::Vertex, 8, 1),
            (Some(Kind::Soft(_)), _) => (TargetKind::Tetrahedron, 5, 4),
        };
        let pose = if corners == 0 { self.pose() } else { Pose::IDENTITY };
        let mut side = FlatSide { actor: actor.map(|actor| actor.id), target, indices: vec![], coords: vec![], pose };
        for _ in 0..points {
            side.indices.extend((corners > 0).then(|| self.below(bound + 1) as u32));
            let [x, y, z] = self.point();
            match corners {
                0 => side.coords.push([x, y, z, 0.0]),
                3 => side.coords.push([x + 0.3, y + 0.3, 0.4 - x - y, 0.0]),
                4 => side.coords.push([x, y + 0.3, z + 0.3, 0.4 - x - y - z]),
                _ => {}
            }
        }
        let is_valid = !side.indices.contains(&(bound as u32)) && actor.is_none_or(|actor| actor.is_live);
        (side, is_valid)
    }

    fn attach(&mut self) {
        let (actors, points) = ([self.actor(), self.actor().filter(|_| self.below(4) > 0)], 1 + self.below(3));
        let [(a, a_is_valid), (b, b_is_valid)] = actors.map(|actor| self.side(actor, points));
        let is_valid = a_is_valid && b_is_valid && actors.iter().flatten().any(|actor| !actor.is_rigid());
        let before = self.world.hash();
        let added = self.world.attachment_from_flat([a, b]).and_then(|attachment| self.world.add(attachment));
        assert_eq!(added.is_ok(), is_valid, "{added:?}");
        match added {
            Ok(id) => self.note_tie(id, actors.iter().flatten().map(|actor| actor.id).collect()),
            Err(_) => assert_eq!(self.world.hash(), before),
        }
    }

    fn attach_automatically(&mut self) {
        let (Some(a), Some(b), distance) = (self.actor(), self.actor(), self.one_of(&[0.0, 0.05, 1.0])) else { return };
        let before = self.world.hash();
        match self.world.auto_attach(a.id, b.id, distance) {
            Ok(id) => {
                self.note_tie(id, vec![a.id, b.id]);
                let filter = self.world.attachment(id).unwrap().element_filter().unwrap();
                let made = self.world.element_filter(filter).unwrap().clone();
                self.note_filter(filter, [a, b], &made);
            }
            Err(_) => assert_eq!(self.world.hash(), before),
        }
    }

    fn grab(&mut self) {
        let [x, _, z] = self.point().map(f64::from);
        if let Some(hit) = self.world.query().cast_ray([x, 5.0, z], [0.0, -1.0, 0.0], 20.0).unwrap()
            && let Ok(id) = self.world.grab(&hit)
        {
            self.note_tie(id, vec![hit.actor]);
        }
    }

    fn note_tie(&mut self, id: AttachmentId, actors: Vec<ActorId>) {
        self.ties.push(Tie { id, actors, filter: self.world.attachment(id).unwrap().element_filter(), is_live: true });
    }

    fn filter(&mut self) {
        let (Some(a), Some(b), groups) = (self.actor(), self.actor(), self.below(3)) else { return };
        let sides = [a, b].map(|actor| {
            let listed = if actor.is_rigid() || self.below(4) == 0 { 0 } else { groups };
            let counts: Vec<u32> = (0..listed).map(|_| self.below(3) as u32).collect();
            let indices: Vec<u32> =
                (0..counts.iter().sum()).map(|_| self.below(actor.elements() as usize + 1) as u32).collect();
            (actor.is_live && !indices.contains(&actor.elements()), ElementGroups::new(counts, indices))
        });
        let [(a_is_valid, a_groups), (b_is_valid, b_groups)] = sides;
        let (filter, before) = (ElementFilter::new((a.id, a_groups), (b.id, b_groups)), self.world.hash());
        let added = self.world.add(filter.clone());
        assert_eq!(added.is_ok(), a_is_valid && b_is_valid && !(a.is_rigid() && b.is_rigid()), "{added:?}");
        match added {
            Ok(id) => self.note_filter(id, [a, b], &filter),
            Err(_) => assert_eq!(self.world.hash(), before),
        }
    }

    /// Writes out every pair of elements that a filter covers, both ways round.
    fn note_filter(&mut self, id: ElementFilterId, actors: [Actor; 2], filter: &ElementFilter) {
        let members = |side: Side, group: usize| -> Vec<(ActorId, u32)> {
            let (actor, groups) = (actors[side.index()], filter.groups(side));
            let first = groups.counts().iter().take(group).sum::<u32>() as usize;
            match groups.counts().get(group) {
                None | Some(0) => (0..actor.elements()).map(|element| (actor.id, element)).collect(),
                Some(&count) => groups.indices()[first..][..count as usize].iter().map(|&at| (actor.id, at)).collect(),
            }
        };
        let mut pairs = BTreeSet::new();
        for group in 0..filter.groups(Side::A).counts().len().max(filter.groups(Side::B).counts().len()) {
            for a in members(Side::A, group) {
                pairs.extend(members(Side::B, group).into_iter().flat_map(|b| [[a, b], [b, a]]));
            }
        }
        self.filters.push(Filter { id, actors: actors.map(|actor| actor.id), pairs, is_live: true });
    }

    fn remove(&mut self) {
        let (which, index) = (self.below(3), self.below(256));
        let (removed, is_live) = match (which, self.actors.len(), self.ties.len(), self.filters.len()) {
            (0, count @ 1.., ..) => {
                (self.world.remove(self.actors[index % count].id), &mut self.actors[index % count].is_live)
            }
            (1, _, count @ 1.., _) => {
                (self.world.remove(self.ties[index % count].id), &mut self.ties[index % count].is_live)
            }
            (2, .., count @ 1..) => {
                (self.world.remove(self.filters[index % count].id), &mut self.filters[index % count].is_live)
            }
            _ => return,
        };
        assert_eq!(removed.is_ok(), std::mem::take(is_live));
    }

    fn change_actor(&mut self) {
        let Some(actor) = self.actor().filter(|actor| actor.is_live) else { return };
        let (choice, pose, push) = (self.below(4), self.pose(), self.point());
        let world = &mut self.world;
        // A change that does not suit the body's kind is refused, which is as good.
        let _ = match (actor.kind, choice) {
            (Kind::Body(id), 0) => world.body_mut(id).and_then(|mut body| body.set_pose(pose)),
            (Kind::Body(id), 1) => world.body_mut(id).and_then(|mut body| body.set_target(pose)),
            (Kind::Body(id), _) => {
                world.set_body_kind(id, if choice == 2 { BodyKind::Dynamic } else { BodyKind::Static })
            }
            (Kind::Cloth(id), 0) => {
                world.cloth_mut(id).and_then(|mut cloth| cloth.set_pins((push[0] > 0.0).then_some(4)))
            }
            (_, 1) => world.deformable_mut(actor.id).and_then(|mut own| own.set_damping(1e4)),
            _ => world.deformable_mut(actor.id).and_then(|mut own| own.apply_impulse(pliant::Spot::Vertex(0), push)),
        };
    }

    fn change_tie(&mut self) {
        let (index, choice, pose) = (self.below(self.ties.len()), self.below(4), self.pose());
        let value = self.one_of(&[1e-30, 1e-2, 10.0, 1e4, 1e30, f32::INFINITY]);
        let Some(Ok(mut tie)) = self.ties.get(index).map(|tie| self.world.attachment_mut(tie.id)) else { return };
        match choice {
            0 => tie.set_spring(value, pose.translation.x.abs() as f32).unwrap(),
            1 => tie.set_max_force(value).unwrap(),
            2 => tie.set_breaking_force(value).unwrap(),
            _ => _ = tie.set_pose(Side::B, pose),
        }
    }

    fn step(&mut self) {
        // The long frame lets what is still fall asleep.
        let (dt, cost) = self.one_of(&[(1.0 / 60.0, 1), (1.0 / 60.0, 1), (1e-3, 1), (0.3, 6)]);
        self.steps += cost;
        if self.steps > MOST_STEPS {
            return;
        }
        self.world.step(dt).unwrap();
        for event in self.world.events() {
            if let EventKind::AttachmentBroken(id) = event.kind {
                let tie = self.ties.iter_mut().find(|tie| tie.id == id).unwrap();
                assert!(
                    std::mem::take(&mut tie.is_live) && event.actors.iter().all(|actor| tie.actors.contains(actor))
                );
            }
        }
    }

    fn check(&mut self) {
        let Self { world, actors, ties, filters, .. } = self;
        let is_live = |id: &ActorId| actors.iter().any(|actor| actor.id == *id && actor.is_live);
        for tie in ties.iter_mut() {
            tie.is_live &= tie.actors.iter().all(is_live);
            assert_eq!(world.attachment(tie.id).is_ok(), tie.is_live);
            if let Ok(view) = world.attachment(tie.id) {
                assert!(
                    view.force().is_finite()
                        && view.positions(Side::A).chain(view.positions(Side::B)).all(|at| at.is_finite())
                );
            }
        }
        for filter in filters.iter_mut() {
            filter.is_live &= filter.actors.iter().all(is_live)
                && !ties.iter().any(|tie| tie.filter == Some(filter.id) && !tie.is_live);
            assert_eq!(world.element_filter(filter.id).is_ok(), filter.is_live);
        }
        for actor in actors.iter().filter(|actor| actor.is_live) {
            let own = ties.iter().filter(|tie| tie.is_live && tie.actors.contains(&actor.id));
            assert_eq!(world.attachments_of(actor.id).unwrap(), own.map(|tie| tie.id).collect::<Vec<_>>());
            let own: Vec<_> =
                filters.iter().filter(|filter| filter.is_live && filter.actors.contains(&actor.id)).collect();
            assert_eq!(
                world.element_filters_of(actor.id).unwrap(),
                own.iter().map(|filter| filter.id).collect::<Vec<_>>()
            );
            for other in actors.iter().filter(|other| other.is_live) {
                for (a, b) in (0..actor.elements())
                    .flat_map(|a| (0..other.elements()).map(move |b| ((actor.id, a), (other.id, b))))
                {
                    assert_eq!(
                        world.are_elements_filtered(a, b),
                        Ok(own.iter().any(|filter| filter.pairs.contains(&[a, b])))
                    );
                }
            }
            match actor.kind {
                Kind::Body(id) => {
                    assert!(world.body(id).is_ok_and(|body| body.pose().is_rigid() && body.velocity().is_finite()))
                }
                _ => {
                    let own = world.deformable(actor.id).unwrap();
                    assert!(
                        own.positions().all(|at| at.is_finite())
                            && own.velocities().all(|velocity| velocity.is_finite())
                    );
                }
            }
        }
    }
}
