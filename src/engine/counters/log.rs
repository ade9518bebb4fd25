//! The entries that have been decided. A record is a distance, then a gap list of `2 * entry + outcome`.

use crate::base::{Code, Outcome, Result};
use crate::engine::gaps::{self, GapList};
use crate::engine::records::{RecordStore, Records};

/// Adds entries of one distance, unless there are none.
pub fn add(store: &RecordStore, log: &mut Records, distance: u32, list: &GapList) -> Result<()> {
    match list.bytes() {
        [] => Ok(()),
        bytes => store.push(log, &[&distance.to_le_bytes(), bytes].concat()),
    }
}

/// Gives each logged entry its code.
pub fn replay(store: &RecordStore, log: &Records, codes: &mut [Code]) -> Result<()> {
    store.read(log, |record| {
        if let Some((distance, list)) = record.split_first_chunk() {
            let distance = u32::from_le_bytes(*distance);
            let decided = Outcome::BOTH.map(|outcome| Code::new(outcome, distance));
            gaps::numbers(list).for_each(|id| codes[id as usize / 2] = decided[id as usize % 2]);
        }
        Ok(())
    })
}
