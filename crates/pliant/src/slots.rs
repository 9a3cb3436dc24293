//! The table behind every handle.
//!
//! Work is ordered by handles, so a restored world must hand out the same ones as the world that was saved. Hence a new
//! value takes the lowest free slot, and its generation counts the table's insertions: nothing hidden decides a key.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::fmt;
use std::num::NonZeroU32;
use std::ops::{Index, IndexMut};

use pliant_state::{FileError, Result, State, Value, Writer};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Key {
    index: u32,
    generation: NonZeroU32,
}

impl Key {
    /// The key of nothing.
    pub const NONE: Self = Self { index: u32::MAX - 1, generation: NonZeroU32::MAX };

    pub fn to_bits(self) -> u64 {
        u64::from(self.generation.get()) << 32 | u64::from(self.index)
    }

    pub fn from_bits(bits: u64) -> Option<Self> {
        Some(Self { index: bits as u32, generation: NonZeroU32::new((bits >> 32) as u32)? })
    }
}

impl fmt::Debug for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}v{}", self.index, self.generation)
    }
}

impl State for Key {
    fn save(&self, out: &mut Writer) {
        out.value(&(self.index, self.generation.get()));
    }

    fn read(value: Value) -> Result<Self> {
        let (index, generation) = value.read()?;
        Ok(Self {
            index,
            generation: NonZeroU32::new(generation).ok_or_else(|| FileError::invalid("it is no handle"))?,
        })
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Slots<T> {
    slots: Vec<Option<(NonZeroU32, T)>>,
    free: BinaryHeap<Reverse<u32>>,
    next_generation: NonZeroU32,
}

impl<T> Default for Slots<T> {
    fn default() -> Self {
        Self { slots: Vec::new(), free: BinaryHeap::new(), next_generation: NonZeroU32::MIN }
    }
}

impl<T> Slots<T> {
    pub fn insert(&mut self, value: T) -> Key {
        let index = self.free.pop().map_or(self.slots.len() as u32, |free| free.0);
        if index as usize == self.slots.len() {
            self.slots.push(None);
            // So that removing, which a step may do, never allocates.
            self.free.reserve(self.slots.capacity());
        }
        let generation = self.next_generation;
        self.next_generation = generation.checked_add(1).unwrap_or(NonZeroU32::MIN);
        self.slots[index as usize] = Some((generation, value));
        Key { index, generation }
    }

    pub fn remove(&mut self, key: Key) -> Option<T> {
        let (_, value) = self.slots.get_mut(key.index as usize)?.take_if(|slot| slot.0 == key.generation)?;
        self.free.push(Reverse(key.index));
        Some(value)
    }

    #[inline]
    pub fn get(&self, key: Key) -> Option<&T> {
        self.slots.get(key.index as usize)?.as_ref().filter(|slot| slot.0 == key.generation).map(|slot| &slot.1)
    }

    #[inline]
    pub fn get_mut(&mut self, key: Key) -> Option<&mut T> {
        self.slots.get_mut(key.index as usize)?.as_mut().filter(|slot| slot.0 == key.generation).map(|slot| &mut slot.1)
    }

    pub fn contains(&self, key: Key) -> bool {
        self.get(key).is_some()
    }

    pub fn is_empty(&self) -> bool {
        self.free.len() == self.slots.len()
    }

    pub fn iter(&self) -> impl Iterator<Item = (Key, &T)> {
        let slots = self.slots.iter().zip(0..);
        slots.filter_map(|(slot, index)| {
            slot.as_ref().map(|&(generation, ref value)| (Key { index, generation }, value))
        })
    }

    pub fn keys(&self) -> impl Iterator<Item = Key> {
        self.iter().map(|(key, _)| key)
    }

    pub fn values(&self) -> impl Iterator<Item = &T> {
        self.iter().map(|(_, value)| value)
    }

    pub fn oldest_first(&self) -> Vec<Key> {
        let mut keys: Vec<_> = self.keys().collect();
        keys.sort_by_key(|key| key.generation);
        keys
    }

    /// A free slot is an empty list, and any other is its generation and its value.
    pub fn save_with(&self, out: &mut Writer, mut save: impl FnMut(Key, &T, &mut Writer)) {
        out.record(|record| {
            record.field("next_generation", &self.next_generation.get());
            record.begin("slots").list(self.slots.iter().enumerate(), |(index, slot), out| {
                let Some((generation, value)) = slot else { return out.begin_list(0) };
                out.begin_list(2);
                out.value(&generation.get());
                save(Key { index: index as u32, generation: *generation }, value, out);
            });
        });
    }

    pub fn read_with(value: Value, mut read: impl FnMut(Key, Value) -> Result<T>) -> Result<Self> {
        let generation = |value: Value| NonZeroU32::new(value.read()?).ok_or_else(|| FileError::invalid("it is 0"));
        let (mut free, mut indices) = (BinaryHeap::new(), 0..);
        let mut read_slot = |slot: Value| {
            let index = indices.next().unwrap_or_default();
            if slot.items::<0>().is_ok() {
                free.push(Reverse(index));
                return Ok(None);
            }
            let [number, value] = slot.items()?;
            let key = Key { index, generation: generation(number)? };
            Ok(Some((key.generation, read(key, value)?)))
        };
        let (slots, next_generation) = value.record(|fields| {
            Ok((fields.with("slots", |slots| slots.list(&mut read_slot))?, fields.with("next_generation", generation)?))
        })?;
        free.reserve(slots.len());
        Ok(Self { slots, free, next_generation })
    }
}

impl<T: State> State for Slots<T> {
    fn save(&self, out: &mut Writer) {
        self.save_with(out, |_, value, out| out.value(value));
    }

    fn read(value: Value) -> Result<Self> {
        Self::read_with(value, |_, value| value.read())
    }

    fn copy_from(&mut self, source: &Self) {
        self.slots.resize(source.slots.len(), None);
        for (own, source) in self.slots.iter_mut().zip(&source.slots) {
            match (own, source) {
                (Some(own), Some(source)) if own.0 == source.0 => own.1.copy_from(&source.1),
                (own, _) => own.clone_from(source),
            }
        }
        self.free.clone_from(&source.free);
        self.free.reserve(self.slots.len() - self.free.len());
        self.next_generation = source.next_generation;
    }
}

const IS_LIVE: &str = "the world refers only to live handles";

impl<T> Index<Key> for Slots<T> {
    type Output = T;

    #[inline]
    fn index(&self, key: Key) -> &T {
        self.get(key).expect(IS_LIVE)
    }
}

impl<T> IndexMut<Key> for Slots<T> {
    #[inline]
    fn index_mut(&mut self, key: Key) -> &mut T {
        self.get_mut(key).expect(IS_LIVE)
    }
}
