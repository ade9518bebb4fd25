//! Claims about positions: what they say, whether they are true, and if not, why.

mod claim;
mod convention;
mod finding;
mod refutation;
mod sheet;
mod verdict;

pub use claim::{Cells, Claim, Stated, Wdl};
pub use convention::{Convention, Misses, Perspective, Unit};
pub use finding::{Fault, Finding};
pub use refutation::Refuted;
pub use sheet::Sheet;
pub use verdict::{Judge, Judged, Tally, Verdict};
