//! A shard's state between its steps: in memory while the allowance lasts, and then on disk.

use super::records::{RecordStore, Records};
use crate::base::Result;

/// State that can go to disk as one record.
pub trait Spillable {
    /// The memory that it takes.
    fn bytes(&self) -> u64;

    /// Its form on disk.
    fn to_bytes(&self) -> Vec<u8>;

    /// The inverse of [`Spillable::to_bytes`], for bytes that have passed their checksum.
    fn from_bytes(bytes: &[u8]) -> Self;
}

/// A place for one value, which may be empty.
pub struct Parked<T> {
    in_memory: Option<T>,
    /// The value as one record, if it is not in memory.
    pub spilled: Records,
}

impl<T> Default for Parked<T> {
    fn default() -> Self {
        Self { in_memory: None, spilled: Records::default() }
    }
}

impl<T: Spillable> Parked<T> {
    pub fn is_empty(&self) -> bool {
        self.in_memory.is_none() && self.spilled.is_empty()
    }

    /// Empties the place. What a thread holds in its hands is not counted against the allowance.
    pub fn take(&mut self, store: &RecordStore) -> Result<Option<T>> {
        let mut value = self.in_memory.take();
        store.release(value.as_ref().map_or(0, T::bytes));
        let spilled = std::mem::take(&mut self.spilled);
        store.drain(spilled, |bytes| value = Some(T::from_bytes(bytes)))?;
        Ok(value)
    }

    /// Fills the place, which must be empty.
    pub fn put(&mut self, store: &RecordStore, value: T) -> Result<()> {
        if store.reserve(value.bytes()) {
            store.note_moved(2 * value.bytes());
            self.in_memory = Some(value);
            return Ok(());
        }
        store.push(&mut self.spilled, &value.to_bytes())
    }

    /// Frees the value if it is in memory. One on disk goes with the scratch file.
    pub fn discard(&mut self, store: &RecordStore) {
        store.release(std::mem::take(self).in_memory.as_ref().map_or(0, T::bytes));
    }

    /// Gives the value's record, if there is a value, and keeps it.
    pub fn read(
        &self,
        store: &RecordStore,
        mut each: impl FnMut(&[u8]) -> Result<()>,
    ) -> Result<()> {
        self.in_memory.iter().try_for_each(|value| each(&value.to_bytes()))?;
        store.read(&self.spilled, each)
    }
}
