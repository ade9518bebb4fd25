//! What the tables store, and where. A tier is a number of knights a side.
//!
//! Most positions are decided within a turn, since one side threatens to arrive. So tables hold
//! the **calm** positions alone (`calm`), and a short search gives the rest (`evaluate`). With
//! several jumps a turn there is a second and far smaller kind of table, of `open` starts.

pub mod calm;
pub mod combinations;
pub mod counts;
pub mod evaluate;
pub mod index;
pub mod legal;
#[cfg(feature = "building")]
pub mod moves;
pub mod open;
pub mod subsets;
mod tabulated;
pub mod tactics;
pub mod tier;
