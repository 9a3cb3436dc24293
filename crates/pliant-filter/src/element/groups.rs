use alloc::vec::Vec;

/// One side of an element filter, as PhysX lays it out: `counts` cuts `indices` into consecutive groups.
///
/// There are two wildcards. A count of zero makes its group stand for every element of the actor. No counts at all make
/// every group do so, however many the other side has; a rigid body is written that way.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct ElementGroups {
    counts: Vec<u32>,
    indices: Vec<u32>,
}

impl ElementGroups {
    /// Groups from the two flat lists. They are checked by [`ElementFilter::new`](crate::ElementFilter::new).
    pub fn new(counts: impl Into<Vec<u32>>, indices: impl Into<Vec<u32>>) -> Self {
        Self { counts: counts.into(), indices: indices.into() }
    }

    /// The whole actor, against each of the other side's groups. Two such sides have no groups, and filter nothing.
    pub const fn all() -> Self {
        Self { counts: Vec::new(), indices: Vec::new() }
    }

    /// Groups from a list of elements for each. An empty one stands for every element.
    pub fn from_groups(groups: impl IntoIterator<Item: IntoIterator<Item = u32>>) -> Self {
        let mut flat = Self::all();
        for group in groups {
            let start = flat.indices.len();
            flat.indices.extend(group);
            // A count that saturates no longer matches the indices, and is refused for that.
            flat.counts.push(u32::try_from(flat.indices.len() - start).unwrap_or(u32::MAX));
        }
        flat
    }

    /// One group. If it is empty, it stands for every element.
    pub fn single(elements: impl IntoIterator<Item = u32>) -> Self {
        Self::from_groups([elements])
    }

    /// The size of each group.
    pub fn counts(&self) -> &[u32] {
        &self.counts
    }

    /// The elements of all groups, end to end.
    pub fn indices(&self) -> &[u32] {
        &self.indices
    }

    /// Each group, with `None` for every element, and then `None` without end. The counts must have been checked.
    pub(super) fn iter(&self) -> impl Iterator<Item = Option<&[u32]>> {
        let mut rest = &self.indices[..];
        let listed = self.counts.iter().map(move |&count| rest.split_off(..count as usize).filter(|_| count > 0));
        listed.chain(core::iter::repeat(None))
    }
}
