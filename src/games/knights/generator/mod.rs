//! The generator of whole turns, which the search, the probes and the method of turns all use.
//!
//! Nearly every turn of three jumps loses at once, so turns are never listed blindly. The threats
//! against the mover (`threats`) say where each jump may land (`Arena::landings`). Those two read no
//! tables and have no loops, so they serve for one position as well as for a vector of them.
//! `turns` follows them depth first, for callers that stop at the first good turn. `crowd` follows
//! them for many positions at once.

pub mod arena;
#[cfg(feature = "building")]
pub mod crowd;
pub mod fan;
#[cfg(test)]
pub mod samples;
mod threats;
mod turns;
