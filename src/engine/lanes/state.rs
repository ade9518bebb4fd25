//! What the lanes keep in a shard: one panel's unsettled positions, and the log of its settled ones.

use std::collections::BTreeMap;

use super::rows::RowSet;
use super::vector::Lanes;
use crate::base::{BitVector, Result};
use crate::engine::parked::{Parked, Spillable};
use crate::engine::records::{RecordStore, Records};
use crate::engine::shard::{Saver, ShardState, Step, Tag};

const LAYERS: u32 = 1;
const SAFE: u32 = 2;
const LOG: u32 = 3;

/// A panel's positions with one number of jumps left, and those that one jump leads to.
#[derive(Default)]
pub struct Layer {
    pub parents: RowSet,
    /// For each parent, the lanes that have not settled.
    pub open: Vec<Lanes>,
    /// The parents that still have one.
    pub live: usize,
    /// The rows that the jumps of open positions reach. In a lane where a child shares a square with
    /// the waiting set, it stands for the position after the capture there.
    pub children: RowSet,
    /// For each square, the lanes in which a capture there may still matter.
    pub capturable: Vec<Lanes>,
}

/// By the jumps left, less one.
pub struct Layers(pub Vec<Layer>);

/// For each child of each layer, the lanes that the mover is not yet known to lose. Passes that
/// find wins do not need it, so it is parked apart.
pub struct Safe(pub Vec<Vec<Lanes>>);

#[derive(Default)]
pub struct State {
    pub layers: Parked<Layers>,
    pub safe: Parked<Safe>,
    /// The children that settled at each step. A record is their layer, and then groups of rows.
    pub log: BTreeMap<Step, Records>,
}

impl ShardState for State {
    fn save(&self, store: &RecordStore, saver: &mut Saver) -> Result<()> {
        self.layers.read(store, |record| saver(Tag { kind: LAYERS, step: 0 }, record))?;
        self.safe.read(store, |record| saver(Tag { kind: SAFE, step: 0 }, record))?;
        self.log.iter().try_for_each(|(&step, records)| {
            store.read(records, |record| saver(Tag { kind: LOG, step }, record))
        })
    }

    fn records(&mut self, tag: Tag) -> &mut Records {
        match tag.kind {
            LAYERS => &mut self.layers.spilled,
            SAFE => &mut self.safe.spilled,
            _ => self.log.entry(tag.step).or_default(),
        }
    }
}

impl Spillable for Layers {
    fn bytes(&self) -> u64 {
        let of_layer = |layer: &Layer| {
            memory(&layer.parents.0)
                + memory(&layer.open)
                + memory(&layer.children.0)
                + memory(&layer.capturable)
        };
        self.0.iter().map(of_layer).sum()
    }

    fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = Vec::with_capacity(self.bytes() as usize + 256);
        for layer in &self.0 {
            put(&mut bytes, &layer.parents.0, |&word| word);
            put(&mut bytes, &layer.open, |lanes| lanes.0);
            put(&mut bytes, &[layer.live], |&live| [live as u64]);
            put(&mut bytes, &layer.children.0, |&word| word);
            put(&mut bytes, &layer.capturable, |lanes| lanes.0);
        }
        bytes
    }

    fn from_bytes(mut bytes: &[u8]) -> Self {
        let (bytes, mut layers) = (&mut bytes, Vec::new());
        while !bytes.is_empty() {
            layers.push(Layer {
                parents: RowSet(take(bytes, |word| word)),
                open: take(bytes, BitVector),
                live: take(bytes, |[live]| live as usize)[0],
                children: RowSet(take(bytes, |word| word)),
                capturable: take(bytes, BitVector),
            });
        }
        Self(layers)
    }
}

impl Spillable for Safe {
    fn bytes(&self) -> u64 {
        self.0.iter().map(memory).sum()
    }

    fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = Vec::with_capacity(self.bytes() as usize + 64);
        self.0.iter().for_each(|layer| put(&mut bytes, layer, |lanes| lanes.0));
        bytes
    }

    fn from_bytes(mut bytes: &[u8]) -> Self {
        Self(
            std::iter::from_fn(|| (!bytes.is_empty()).then(|| take(&mut bytes, BitVector)))
                .collect(),
        )
    }
}

fn memory<T>(list: &Vec<T>) -> u64 {
    (list.capacity() * size_of::<T>()) as u64
}

/// Appends a list's length, and then the words of each item.
fn put<T, const N: usize>(bytes: &mut Vec<u8>, list: &[T], words: impl Fn(&T) -> [u64; N]) {
    bytes.extend((list.len() as u64).to_le_bytes());
    list.iter()
        .for_each(|item| bytes.extend_from_slice(words(item).map(u64::to_le_bytes).as_flattened()));
}

fn take<T, const N: usize>(bytes: &mut &[u8], item: impl Fn([u64; N]) -> T) -> Vec<T> {
    let words = bytes.as_chunks::<8>().0;
    let len = u64::from_le_bytes(words[0]) as usize;
    *bytes = &bytes[8 + 8 * N * len..];
    words[1..].as_chunks().0[..len].iter().map(|one| item(one.map(u64::from_le_bytes))).collect()
}
