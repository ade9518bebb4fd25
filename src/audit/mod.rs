//! Running somebody's solver against the tables.
//!
//! An audit is a dialogue: a position goes down a pipe, and a line comes back. The line is read as
//! an `answer` and judged as a claim is (`mark`), so an exact solver, a search of limited depth and
//! an engine that only plays are each held to just what they say. The report keeps counts, the
//! smallest wrong answers and what they have in common, so its size does not grow with the audit.
//! A solver that only plays must then also finish some `games`, since moves that keep a win need
//! not lead to it.
//!
//! The solver is not trusted to keep to the protocol: nothing that it writes or fails to write can
//! block the audit, and none of its processes outlives it.

mod answer;
mod breakdown;
mod games;
mod log;
mod mark;
mod marker;
mod patterns;
mod pipes;
mod playout;
mod process;
mod rate;
mod report;
mod run;
mod solver;
mod uci;

pub use games::{Cause, Games, Score};
pub use mark::IN_MOVES;
pub use playout::{Lapse, Playout, SPARE_TURNS};
pub use rate::{Rate, Rates};
pub use report::{Answers, Failure, Incident, Mates, Report, SecondAnswer};
pub use run::{Audit, Questions};
pub use uci::Uci;
