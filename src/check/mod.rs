//! Checking and counting: proofs of tables, their statistics, and judging what others claim.

mod audit;
mod claims;
mod counter;
mod export;
mod knight_search;
mod perft;
mod pipeline;
mod population;
mod reachable;
mod referee;
mod sheet;
mod stats;
mod subsets;
mod unpacked;
pub mod verify;
mod workers;

pub use audit::{Answers, Audit, Failure, Incident, Report};
pub use claims::{
    Convention, Judge, Judged, Misses, Perspective, Refuted, Tally, Unit, Verdict, Wdl,
};
pub use export::{Export, Exported, Filter};
pub use perft::perft;
pub use reachable::Reachable;
pub use referee::{KnightReferee, KnightState};
pub use sheet::Sheet;
pub use stats::{Label, Row, Scope, Stats};
