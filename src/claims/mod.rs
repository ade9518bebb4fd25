//! Claims about positions: what they say, whether they are true, and if not, why.
//!
//! A claim goes through four forms. A [`Sheet`] cuts a file into [`Cells`] of text. A [`Claim`] is
//! those cells read by the rules of their game; a row with both `value` and `dtm` makes two. A
//! [`Finding`] adds what the tables say, and can be judged under any [`Convention`] with no further
//! probe, which is how a better one is spotted.
//! Only a false claim is [`Refuted`], since a line of play costs as much as hundreds of verdicts.
//!
//! Positions and moves are read by the catalog, so nothing here knows which games exist.

mod claim;
mod convention;
mod finding;
mod looks;
mod outcome;
mod refutation;
mod review;
mod score;
mod sheet;
mod stated;
mod verdict;

pub use claim::{Cells, Claim};
pub use convention::{Convention, Misses, Perspective, Unit};
pub use finding::{Fault, Finding};
pub use refutation::Refuted;
pub use review::{BadMove, Review};
pub use sheet::{PassedOver, Sheet};
pub use stated::Stated;
pub use verdict::{Judge, Judged, Tally, Verdict};
