//! Builds and probes exact tablebases for Knight Break, Kubus Magikus and pawnless chess.
//!
//! The `knightbreak` command builds the tables. This library opens a folder of them and probes it,
//! from any number of threads:
//!
//! ```
//! use knightbreak::{Position, Tablebase, Value};
//!
//! let tablebase = Tablebase::open("tables")?;
//! let start: Position = "nnnn/4/4/NNNN w".parse()?;
//! assert_eq!(tablebase.probe(&start)?, Value::Loss(10));
//!
//! // A move's value is for the player who makes it, and the best comes first.
//! let best = &tablebase.analyse(&start)?.moves[0];
//! assert_eq!((best.played.as_str(), best.value), ("a1c2", Value::Loss(10)));
//! assert_eq!(tablebase.probe(&best.played.after())?, Value::Win(9));
//! # Ok::<(), knightbreak::Error>(())
//! ```

mod catalog;
mod check;
mod cli;
mod cube;
mod game;
mod knights;
mod retro;
mod search;
mod store;
mod tablebase;
mod web;

pub use catalog::{Game, Move, Position};
pub use game::{Error, Result, Side, Value};
pub use tablebase::{Analysis, Line, LineEnd, RatedMove, Tablebase};

/// The insides, for this crate's own binary, tests and benchmarks. Any release may change them.
#[doc(hidden)]
pub mod unstable {
    pub use crate::cli::main;

    pub mod catalog {
        pub use crate::catalog::*;
    }
    pub mod check {
        pub use crate::check::*;
    }
    pub mod cube {
        pub use crate::cube::*;
    }
    pub mod game {
        pub use crate::game::*;
    }
    pub mod knights {
        pub use crate::knights::*;
    }
    pub mod search {
        pub use crate::search::*;
    }
    pub mod retro {
        pub use crate::retro::*;
    }
    pub mod store {
        pub use crate::store::*;
    }
    pub mod tablebase {
        pub use crate::tablebase::*;
    }
}
