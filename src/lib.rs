//! Builds and probes exact tablebases for Knight Break, Kubus Magikus and pawnless chess.
//!
//! A [`Build`] or the `knightbreak` command makes the tables, and a [`Sampler`] draws positions from
//! them. A [`Tablebase`] opens a folder of them and probes it, from any number of threads:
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

mod audit;
mod base;
mod catalog;
mod claims;
mod cli;
mod engine;
mod export;
mod game;
mod games;
mod puzzles;
mod python;
mod stats;
mod store;
mod tablebase;
mod verify;
mod web;

pub use base::{Error, Progress, Result, Value};
pub use catalog::{Analysis, Build, Game, Line, LineEnd, Move, Position, RatedMove, Tablebase};
pub use export::{RatedPosition, Sampler};
pub use game::Side;
pub use puzzles::{Composer, Puzzle, Try};

/// The insides, for this crate's own binary, Python package, tests and benchmarks. Any release may
/// change them.
#[doc(hidden)]
pub mod unstable {
    pub use crate::cli::main;

    pub mod base {
        pub use crate::base::*;
    }
    pub mod catalog {
        pub use crate::catalog::*;
    }
    pub mod claims {
        pub use crate::claims::*;
    }
    pub mod engine {
        pub use crate::engine::*;
    }
    pub mod game {
        pub use crate::game::*;
    }
    pub mod games {
        pub use crate::games::*;
    }
    pub mod python {
        pub use crate::python::*;
    }
    pub mod stats {
        pub use crate::stats::*;
    }
    pub mod store {
        pub use crate::store::*;
    }
    pub mod tablebase {
        pub use crate::tablebase::*;
    }
    pub mod verify {
        pub use crate::verify::*;
    }
}
