//! All the filters on one pair of actors, in the form that a narrow phase asks.

use alloc::collections::BTreeMap;
use alloc::vec::Vec;
use core::ops::Range;
use core::slice;

use super::ElementFilter;
use super::index::{GroupId, GroupIndex, Membership, are_filtered};
use crate::Side;

/// The part of an actor that makes one side of a contact.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Feature {
    /// A vertex, which stands for all the elements that hold it.
    Vertex(u32),
    /// The vertices at the ends of an edge.
    Edge([u32; 2]),
    /// A triangle.
    Face {
        /// The vertices at its corners.
        points: [u32; 3],
        /// Its element: the triangle itself, or the tetrahedron that it bounds.
        element: u32,
    },
    /// A whole rigid body.
    Body,
}

impl Feature {
    fn vertices(&self) -> &[u32] {
        match self {
            Self::Vertex(vertex) => slice::from_ref(vertex),
            Self::Edge(ends) => ends,
            Self::Face { points, .. } => points,
            Self::Body => &[],
        }
    }
}

/// Names a filter in the [`ElementFilterSet`] that gave it out. A set never gives out the same key twice.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FilterKey(u64);

/// The element filters on one pair of actors. They add up, and removing one keeps what the others cover.
///
/// Memory follows the length of the filters' lists, not their product and not the size of the meshes. A question costs
/// a hash lookup for each vertex or element in it, and does not grow with the groups that hold none of them.
#[derive(Clone, Debug)]
pub struct ElementFilterSet {
    is_symmetric: bool,
    sides: [SideIndex; 2],
    /// How many of the filters have a group that is a wildcard on both sides.
    total_filters: usize,
    filters: BTreeMap<FilterKey, Footprint>,
    next_group: GroupId,
}

#[derive(Clone, Debug, Default)]
struct SideIndex {
    elements: GroupIndex,
    vertices: GroupIndex,
}

/// What one filter put into the set, so that it can be taken out again.
#[derive(Clone, Debug, Default)]
struct Footprint {
    groups: Range<GroupId>,
    is_total: bool,
    elements: [Vec<u32>; 2],
    vertices: [Vec<u32>; 2],
}

impl ElementFilterSet {
    /// An empty set for two different actors. Filters and questions must all give the two in one order.
    pub fn between_actors() -> Self {
        Self {
            is_symmetric: false,
            sides: Default::default(),
            total_filters: 0,
            filters: BTreeMap::new(),
            next_group: 0,
        }
    }

    /// An empty set for one actor's self-collision, in which the order of the sides does not matter.
    pub fn within_actor() -> Self {
        Self { is_symmetric: true, ..Self::between_actors() }
    }

    /// Adds a filter.
    ///
    /// `corners` gives the vertices of a side's element, in the numbering that [`exempts`](Self::exempts) will be asked
    /// in. It is called only for listed elements, and may give none for one that was dropped from the mesh.
    pub fn insert<C>(&mut self, filter: &ElementFilter, corners: impl Fn(Side, u32) -> C) -> FilterKey
    where
        C: IntoIterator<Item = u32>,
    {
        let first_group = self.next_group;
        let mut footprint = Footprint::default();
        for [a, b] in filter.groups() {
            footprint.is_total |= a.is_none() && b.is_none();
            self.insert_group([a, b], &corners, &mut footprint);
            if self.is_symmetric {
                self.insert_group([b, a], |side, element| corners(side.other(), element), &mut footprint);
            }
        }
        // A number is used up even by a filter with no groups, so that its key is its own.
        self.next_group += 1;
        footprint.groups = first_group..self.next_group;
        self.total_filters += usize::from(footprint.is_total);
        self.filters.insert(FilterKey(first_group), footprint);
        FilterKey(first_group)
    }

    fn insert_group<C>(&mut self, lists: [Option<&[u32]>; 2], corners: impl Fn(Side, u32) -> C, added: &mut Footprint)
    where
        C: IntoIterator<Item = u32>,
    {
        let group = self.next_group;
        self.next_group += 1;
        for (side, index) in Side::BOTH.into_iter().zip(&mut self.sides) {
            let against_all = lists[side.other().index()].is_none();
            for &element in lists[side.index()].unwrap_or_default() {
                if index.elements.insert(element, group, against_all) {
                    added.elements[side.index()].push(element);
                    let vertices = corners(side, element).into_iter();
                    let new = vertices.filter(|&vertex| index.vertices.insert(vertex, group, against_all));
                    added.vertices[side.index()].extend(new);
                }
            }
        }
    }

    /// Takes a filter out. Returns whether it was there.
    pub fn remove(&mut self, key: FilterKey) -> bool {
        let Some(Footprint { groups, is_total, elements, vertices }) = self.filters.remove(&key) else { return false };
        self.total_filters -= usize::from(is_total);
        for ((index, elements), vertices) in self.sides.iter_mut().zip(elements).zip(vertices) {
            elements.into_iter().for_each(|element| index.elements.remove(element, &groups));
            vertices.into_iter().for_each(|vertex| index.vertices.remove(vertex, &groups));
        }
        true
    }

    /// Whether there are no filters.
    pub fn is_empty(&self) -> bool {
        self.filters.is_empty()
    }

    /// Whether a group is a wildcard on both sides, so that the pair needs no narrow phase at all.
    #[inline]
    pub fn filters_everything(&self) -> bool {
        self.total_filters > 0
    }

    /// Whether element `a` of the first actor is filtered against element `b` of the second. Any number will do for a
    /// rigid body.
    #[inline]
    pub fn filters_elements(&self, a: u32, b: u32) -> bool {
        self.filters_everything() || are_filtered(self.sides[0].elements.get(a), self.sides[1].elements.get(b))
    }

    /// Whether a contact between feature `a` of the first actor and feature `b` of the second is to be dropped.
    ///
    /// | Contact | Is exempt when |
    /// |---|---|
    /// | a vertex and a face, vertex or body | any element that holds the vertex is filtered against any of theirs |
    /// | an edge and anything | that holds for both its ends, so for all four pairs of ends of two edges |
    /// | a face and a body | that holds for all three of its corners |
    /// | two faces | their elements are filtered |
    ///
    /// So a filter reaches up to one ring further than it lists.
    #[inline]
    pub fn exempts(&self, a: Feature, b: Feature) -> bool {
        self.filters_everything()
            || self.sides[0]
                .all_parts(a, b, |a_part| self.sides[1].all_parts(b, a, |b_part| are_filtered(a_part, b_part)))
    }
}

impl SideIndex {
    /// Whether `test` holds for everything that stands for `feature` in a contact with `other`.
    #[inline]
    fn all_parts(&self, feature: Feature, other: Feature, test: impl Fn(Option<&Membership>) -> bool) -> bool {
        match feature {
            Feature::Body => test(None),
            Feature::Face { element, .. } if other != Feature::Body => test(self.elements.get(element)),
            _ => feature.vertices().iter().all(|&vertex| test(self.vertices.get(vertex))),
        }
    }
}
