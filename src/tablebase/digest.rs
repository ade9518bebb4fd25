//! The digest of a table that the folder does not have.

use super::Shelf;
use crate::base::{Progress, Result, Value, share};
use crate::game::{Index, Slot, Tier};
use crate::store::Summary;

/// The digest that a table would have, by the values that the folder's tables give its positions.
pub fn digest_by_probing<T: Tier>(shelf: &Shelf, tier: T, progress: &dyn Progress) -> Result<u64> {
    const CACHE_BYTES: usize = 16 << 20;
    let index = tier.index()?;
    progress.begin(&format!("working out the digest of {}", tier.name()), Some(index.slots()));
    let start = || (shelf.prober(CACHE_BYTES), 0u64);
    let threads = share(0..index.slots(), 4096, progress, start, |(prober, digest), at| {
        for plane in 0..tier.planes() {
            let position = index.position(Slot { plane, index: at });
            let value = position.map_or(Ok(Value::Draw), |position| prober.value(&position))?;
            *digest = digest.wrapping_add(Summary::digest_of(plane, at, &[value.into()]));
        }
        Ok(1)
    })?;
    Ok(threads.into_iter().fold(0, |sum, (_, digest)| sum.wrapping_add(digest)))
}
