//! A digest of all that decides a world's future.

use bytemuck::NoUninit;
use xxhash_rust::xxh3::Xxh3Default;

use crate::actor::Actor;
use crate::body::Body;
use crate::character::Figure;
use crate::deformable::Home;
use crate::{ActorId, Pose, World};

/// Takes in the bits of one actor, pair or joint.
pub(crate) struct Digest(Xxh3Default);

impl Digest {
    pub fn numbers<T: NoUninit>(&mut self, numbers: &[T]) -> &mut Self {
        self.0.update(bytemuck::cast_slice(numbers));
        self
    }

    pub fn vectors(&mut self, vectors: &[glam::Vec3]) -> &mut Self {
        vectors.iter().fold(self, |digest, vector| digest.numbers(&vector.to_array()))
    }

    pub fn pose(&mut self, pose: &Pose) -> &mut Self {
        self.numbers(&pose.translation.to_array()).numbers(&pose.rotation.to_array())
    }
}

/// The sum of the items' digests, which does not depend on their order.
fn sum<T>(items: impl Iterator<Item = T>, feed: impl Fn(T, &mut Digest)) -> u64 {
    items.fold(0, |sum, item| {
        let mut digest = Digest(Xxh3Default::new());
        feed(item, &mut digest);
        sum.wrapping_add(digest.0.digest())
    })
}

impl World {
    /// A digest of the simulation's state. Worlds that were built and stepped alike give the same one, on any machine.
    pub fn hash(&self) -> u64 {
        let (colliders, activity) = (&self.actors.colliders, &self.actors.activity);
        let actors = sum(self.actors.ecs.iter(), |entity, digest| {
            let id = ActorId(entity.entity());
            digest.numbers(&[activity.serial(id), activity.is_awake(id).into()]).numbers(&[activity.rested(id)]);
            for &collider in entity.get::<&Actor>().iter().flat_map(|actor| &actor.colliders) {
                digest.numbers(&colliders[collider].filter.data.0);
            }
            if let Some(body) = entity.get::<&Body>() {
                body.digest(digest);
            }
            entity.get::<&Figure>().iter().for_each(|figure| figure.digest(digest));
            entity.get::<&Home>().iter().flat_map(|home| home.get()).for_each(|deformable| deformable.digest(digest));
        });
        let pairs = sum(self.pairs.iter(), |pair, digest| pair.digest(digest));
        let joints = sum(self.joints.iter(), |joint, digest| joint.digest(digest));
        let attachments = sum(self.attachments.iter(), |bond, digest| bond.digest(&self.actors, digest));
        let filters = sum(self.pairs.element_filters.iter(), |filter, digest| filter.digest(&self.actors, digest));
        let mut digest = Digest(Xxh3Default::new());
        digest
            .numbers(&[actors, pairs, joints, attachments, filters])
            .vectors(&[self.settings.gravity, self.settings.wind])
            .numbers(&[self.settings.air_density])
            .0
            .digest()
    }
}
