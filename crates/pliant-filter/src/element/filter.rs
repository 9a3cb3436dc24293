use super::{ElementFilterError, ElementGroups};
use crate::Side;

/// What an element filter needs to know of an actor.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Elements {
    /// A rigid body, which counts as a whole.
    Rigid,
    /// A surface with this many triangles, or a volume with this many tetrahedra in its *collision* mesh.
    Deformable(u32),
}

/// Checked pairs of groups: no element of one side's group collides with any of the other side's matching group.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct ElementFilter {
    sides: [ElementGroups; 2],
}

impl ElementFilter {
    /// Checks each side's groups against its actor.
    ///
    /// # Errors
    ///
    /// The first rule that is broken, with the side and the index at fault.
    pub fn new(sides: [ElementGroups; 2], actors: [Elements; 2]) -> Result<Self, ElementFilterError> {
        if actors == [Elements::Rigid; 2] {
            return Err(ElementFilterError::TwoRigidBodies);
        }
        for side in Side::BOTH {
            check_side(side, &sides[side.index()], actors[side.index()])?;
        }
        match sides.each_ref().map(|side| side.counts().len()) {
            [a, b] if a != b && a != 0 && b != 0 => Err(ElementFilterError::GroupCountsDiffer { a, b }),
            _ => Ok(Self { sides }),
        }
    }

    /// One side's groups, as they were given.
    pub fn side(&self, side: Side) -> &ElementGroups {
        &self.sides[side.index()]
    }

    /// The same filter for the two actors in the opposite order.
    #[must_use]
    pub fn swapped(mut self) -> Self {
        self.sides.reverse();
        self
    }

    /// How many pairs of groups there are. With none, the filter covers nothing.
    pub fn group_count(&self) -> usize {
        self.sides[0].counts().len().max(self.sides[1].counts().len())
    }

    /// Each pair of groups, with `None` for every element of that side.
    pub fn groups(&self) -> impl Iterator<Item = [Option<&[u32]>; 2]> {
        self.sides[0].iter().zip(self.sides[1].iter()).map(Into::into).take(self.group_count())
    }
}

fn check_side(side: Side, groups: &ElementGroups, actor: Elements) -> Result<(), ElementFilterError> {
    let sum = groups.counts().iter().copied().map(u64::from).sum();
    let indices = groups.indices();
    match actor {
        Elements::Rigid if sum > 0 || !indices.is_empty() => Err(ElementFilterError::ElementsOfRigidBody { side }),
        Elements::Rigid => Ok(()),
        Elements::Deformable(_) if sum != indices.len() as u64 => {
            Err(ElementFilterError::CountsDoNotMatchIndices { side, sum, indices: indices.len() })
        }
        Elements::Deformable(elements) => {
            indices.iter().position(|&index| index >= elements).map_or(Ok(()), |position| {
                Err(ElementFilterError::IndexOutOfRange { side, position, index: indices[position], elements })
            })
        }
    }
}
