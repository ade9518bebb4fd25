//! The limits on a question. `docs/explorer.md` states them.

use std::ops::RangeInclusive;
use std::time::Duration;

/// The most puzzles in one answer.
pub const PUZZLES: usize = 50;
/// The time that a search may be asked to take.
pub const SEARCH_SECONDS: RangeInclusive<f64> = 0.1..=10.0;
/// The time of a search that names none.
pub const USUAL_SEARCH: Duration = Duration::from_secs(2);
/// The memory of one search.
pub const SEARCH_BYTES: u64 = 64 << 20;
/// The cache of one line.
pub const LINE_BYTES: usize = 2 << 20;
