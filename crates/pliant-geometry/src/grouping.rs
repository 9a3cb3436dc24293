//! Two ways to put numbered things together: lists by key, and sets that merge.

/// Values listed by key, such as the triangles around each vertex, in two flat arrays.
#[derive(Clone, Debug, PartialEq)]
pub struct Groups<T> {
    starts: Vec<u32>,
    values: Vec<T>,
}

impl<T: Copy + Default> Groups<T> {
    /// Sorts `(key, value)` pairs by key in linear time, keeping their order within a key.
    ///
    /// # Panics
    /// If a key is not below `keys`.
    pub fn new(keys: usize, pairs: impl Iterator<Item = (u32, T)> + Clone) -> Self {
        let mut starts = vec![0; keys + 2];
        pairs.clone().for_each(|(key, _)| starts[key as usize + 2] += 1);
        for key in 2..starts.len() {
            starts[key] += starts[key - 1];
        }
        // Until a group is full, the next one's start serves as its cursor.
        let mut values = vec![T::default(); starts[keys + 1] as usize];
        pairs.for_each(|(key, value)| {
            let cursor = &mut starts[key as usize + 1];
            values[*cursor as usize] = value;
            *cursor += 1;
        });
        starts.pop();
        Self { starts, values }
    }

    /// The values of one key.
    pub fn of(&self, key: u32) -> &[T] {
        &self.values[self.starts[key as usize] as usize..self.starts[key as usize + 1] as usize]
    }

    /// The values of one key, to change or reorder.
    pub fn of_mut(&mut self, key: u32) -> &mut [T] {
        &mut self.values[self.starts[key as usize] as usize..self.starts[key as usize + 1] as usize]
    }
}

/// Disjoint sets of the numbers below a count. A set goes by its lowest member, whatever the order of joining.
#[derive(Clone, Debug)]
pub struct DisjointSets {
    parents: Vec<u32>,
}

impl DisjointSets {
    /// Every number in a set of its own.
    pub fn new(count: usize) -> Self {
        Self { parents: (0..count as u32).collect() }
    }

    /// The lowest member of the set that holds `member`.
    pub fn root(&mut self, mut member: u32) -> u32 {
        while self.parents[member as usize] != member {
            let grandparent = self.parents[self.parents[member as usize] as usize];
            self.parents[member as usize] = grandparent;
            member = grandparent;
        }
        member
    }

    /// Merges two members' sets.
    pub fn join(&mut self, a: u32, b: u32) {
        let (a, b) = (self.root(a), self.root(b));
        self.parents[a.max(b) as usize] = a.min(b);
    }
}
