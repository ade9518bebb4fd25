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
//!
//! The crate has three layers, each usable without those after it:
//!
//! | Feature | It adds | It needs |
//! | --- | --- | --- |
//! | None, with `default-features = false` | Rules, probes, the [`Search`] and its proofs | Rust alone, on any system or in wasm |
//! | `building` | [`Build`], [`Sampler`], and tables that are mapped | Linux and a C compiler |
//! | `program`, the default | The command | The same |

// Whether a thing is used can be judged only with all layers present.
#![cfg_attr(not(feature = "program"), allow(dead_code, unused_imports))]

#[cfg(feature = "api")]
mod api;
#[cfg(feature = "program")]
mod audit;
mod base;
mod catalog;
#[cfg(feature = "program")]
mod claims;
#[cfg(feature = "program")]
mod cli;
#[cfg(feature = "building")]
mod engine;
#[cfg(feature = "building")]
mod export;
mod game;
mod games;
mod puzzles;
#[cfg(feature = "program")]
mod python;
#[cfg(feature = "building")]
mod stats;
mod store;
mod tablebase;
#[cfg(feature = "building")]
mod verify;
#[cfg(feature = "program")]
mod web;

pub use base::{Error, ErrorData, Progress, Result, Value};
#[cfg(feature = "building")]
pub use catalog::Build;
pub use catalog::{
    Analysis, ChessSets, Found, Game, KnightSets, Line, LineEnd, Move, Position, Proved, RatedMove,
    Search, Tablebase,
};
#[cfg(feature = "building")]
pub use export::{RatedPosition, Sampler};
pub use game::Side;
pub use puzzles::{Composer, Puzzle, Try};
pub use store::Storage;

/// The insides, for this crate's own binary, Python package, tests and benchmarks. Any release may
/// change them.
#[doc(hidden)]
pub mod unstable {
    #[cfg(feature = "program")]
    pub use crate::cli::main;

    #[cfg(feature = "api")]
    pub mod api {
        pub use crate::api::*;
    }
    pub mod base {
        pub use crate::base::*;
    }
    pub mod catalog {
        pub use crate::catalog::*;
    }
    #[cfg(feature = "program")]
    pub mod claims {
        pub use crate::claims::*;
    }
    #[cfg(feature = "building")]
    pub mod engine {
        pub use crate::engine::*;
    }
    pub mod game {
        pub use crate::game::*;
    }
    pub mod games {
        pub use crate::games::*;
    }
    #[cfg(feature = "program")]
    pub mod python {
        pub use crate::python::*;
    }
    #[cfg(feature = "building")]
    pub mod stats {
        pub use crate::stats::*;
    }
    pub mod store {
        pub use crate::store::*;
    }
    pub mod tablebase {
        pub use crate::tablebase::*;
    }
    #[cfg(feature = "building")]
    pub mod verify {
        pub use crate::verify::*;
    }
}
