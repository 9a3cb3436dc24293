//! Element filters: collision turned off between chosen elements of two actors.

mod table;

use pliant_filter::Elements;
use pliant_state::record;

pub(crate) use self::table::ElementFilters;
use crate::actor::Actor;
use crate::error::Result;
use crate::recording::Command;
use crate::{
    ActorId, Actors, Addable, ElementFilterError, ElementFilterId, ElementGroups, Error, Removable, Side, World,
};

/// Turns collision off between chosen elements of two actors, at least one of them a cloth or a soft body.
///
/// A cloth's elements are its triangles, a soft body's are the tetrahedra of its *collision* mesh, and a rigid body
/// counts as a whole. No element of one side's first group collides with any of the other side's first group, and so on.
/// The same actor on both sides filters its self-collision.
///
/// ```
/// use pliant::{Cloth, CookOptions, ElementFilter, ElementGroups, Fabric, RigidBody, Shape, SurfaceMesh, World};
///
/// let mut world = World::new();
/// let fabric = Fabric::cook(&SurfaceMesh::grid([1.0, 1.0], [8, 8])?, &CookOptions::new())?;
/// let cape = world.add(Cloth::new(&fabric))?;
/// let neck = world.add(RigidBody::kinematic(Shape::sphere(0.1)?))?;
///
/// let collar = ElementGroups::single(0..14);
/// world.add(ElementFilter::new((cape, collar), (neck, ElementGroups::all())))?;
/// assert!(world.are_elements_filtered((cape, 13), (neck, 0))?);
/// assert!(!world.are_elements_filtered((cape, 14), (neck, 0))?);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[must_use]
pub struct ElementFilter {
    actors: [ActorId; 2],
    groups: [ElementGroups; 2],
}

record!(ElementFilter { actors, groups });

impl ElementFilter {
    /// A filter from each side's actor and groups. They are checked when it is added to a world.
    pub fn new(a: (impl Into<ActorId>, ElementGroups), b: (impl Into<ActorId>, ElementGroups)) -> Self {
        Self { actors: [a.0.into(), b.0.into()], groups: [a.1, b.1] }
    }

    /// A filter of every element of `a` against every element of `b`.
    pub fn everything(a: impl Into<ActorId>, b: impl Into<ActorId>) -> Self {
        Self::new((a, ElementGroups::new([0], [])), (b, ElementGroups::new([0], [])))
    }

    /// The two actors.
    pub fn actors(&self) -> [ActorId; 2] {
        self.actors
    }

    /// One side's groups.
    pub fn groups(&self, side: Side) -> &ElementGroups {
        &self.groups[side.index()]
    }
}

impl Actors {
    fn elements(&self, id: ActorId) -> Option<Elements> {
        match self.deformable_ref(id) {
            Ok(deformable) => Some(Elements::Deformable(deformable.interior.element_count())),
            Err(_) => self.ecs.contains(id.0).then_some(Elements::Rigid),
        }
    }
}

impl ElementFilter {
    fn checked(&self, actors: &Actors) -> Result<pliant_filter::ElementFilter> {
        let [a, b] = Side::BOTH
            .map(|side| actors.elements(self.actors[side.index()]).ok_or(ElementFilterError::StaleActor { side }));
        Ok(pliant_filter::ElementFilter::new(self.groups.clone(), [a?, b?])?)
    }
}

impl Addable for ElementFilter {
    type Id = ElementFilterId;

    fn add_to(self, world: &mut World) -> Result<ElementFilterId> {
        world.actors.journal.note(|| Command::AddElementFilter(self.clone()));
        let checked = self.checked(&world.actors)?;
        let id = world.pairs.element_filters.insert(self, checked, &mut world.actors);
        world.watch.note(crate::Subject::ElementFilter(id));
        Ok(id)
    }
}

impl Removable for ElementFilterId {
    fn remove_from(self, world: &mut World) -> Result<()> {
        world.actors.journal.note(|| Command::RemoveElementFilter(self));
        world.pairs.element_filters.remove(self, &mut world.actors).map(drop).ok_or(Error::StaleElementFilter(self))
    }
}

impl World {
    /// An element filter, as it was added.
    ///
    /// # Errors
    ///
    /// If it or one of its actors has been removed.
    pub fn element_filter(&self, id: ElementFilterId) -> Result<&ElementFilter> {
        self.pairs.element_filters.get(id).ok_or(Error::StaleElementFilter(id))
    }

    /// The element filters that name an actor, oldest first.
    ///
    /// # Errors
    ///
    /// If the handle is stale.
    pub fn element_filters_of(&self, actor: impl Into<ActorId>) -> Result<Vec<ElementFilterId>> {
        Ok(self.actors.get::<Actor>(actor.into())?.element_filters.clone())
    }

    /// Whether some filter covers an element of one actor against an element of another, or of the same. Any number
    /// will do for a rigid body.
    ///
    /// # Errors
    ///
    /// If a handle is stale, or an element does not exist.
    pub fn are_elements_filtered(&self, a: (impl Into<ActorId>, u32), b: (impl Into<ActorId>, u32)) -> Result<bool> {
        let (a, b) = ((a.0.into(), a.1), (b.0.into(), b.1));
        for (actor, element) in [a, b] {
            match self.actors.elements(actor).ok_or(Error::StaleActor(actor))? {
                Elements::Deformable(count) if element >= count => return Err(Error::NoSuchElement(element)),
                _ => {}
            }
        }
        Ok(self.pairs.element_filters.between(a.0, b.0).is_some_and(|filters| filters.cover(a.1, b.1)))
    }
}
