//! What a shard keeps between its steps.

use crate::base::{Code, Result};
use crate::engine::parts::{Parked, RecordStore, Records, Saver, ShardState, Spillable, Tag};

const CODES: u32 = 1;
const WAITING: u32 = 2;

#[derive(Default)]
pub struct State {
    /// The values in its sieges, once it has heard of any.
    pub codes: Parked<Codes>,
    /// The unsettled starts of the core at which its sets wait. See `verdicts`.
    pub waiting: Records,
}

impl ShardState for State {
    fn save(&self, store: &RecordStore, saver: &mut Saver) -> Result<()> {
        self.codes.read(store, |record| saver(Tag { kind: CODES, step: 0 }, record))?;
        store.read(&self.waiting, |record| saver(Tag { kind: WAITING, step: 0 }, record))
    }

    fn records(&mut self, tag: Tag) -> &mut Records {
        if tag.kind == CODES { &mut self.codes.spilled } else { &mut self.waiting }
    }
}

/// A code for each slot of a shard.
pub struct Codes(pub Vec<Code>);

impl Spillable for Codes {
    fn bytes(&self) -> u64 {
        size_of_val(&self.0[..]) as u64
    }

    fn to_bytes(&self) -> Vec<u8> {
        self.0.iter().flat_map(|code| code.0.to_le_bytes()).collect()
    }

    fn from_bytes(bytes: &[u8]) -> Self {
        Self(bytes.as_chunks().0.iter().map(|&pair| Code(u16::from_le_bytes(pair))).collect())
    }
}
