//! Tests of the product from outside. They are one program, so that it is linked only once.

mod audit;
mod audit_engines;
mod audit_games;
mod audit_uci;
mod building;
mod checksums;
mod chess_files;
mod claim_files;
mod claims;
mod cluster_faults;
mod cube;
mod cube_claims;
mod encoding;
mod errors;
mod export;
mod folder;
mod forgery;
mod fuzzed;
#[cfg(feature = "hexapawn")]
mod hexapawn;
mod knights_expected;
mod knights_properties;
mod lanes;
mod layers;
mod library;
mod loading;
mod probe;
mod probing_faults;
mod proofs;
mod proofs_of_no_win;
mod puzzles;
#[cfg(feature = "mpi")]
mod ranks;
mod release;
mod resuming;
mod self_test;
mod solve;
mod solve_against_tables;
mod stats;
mod support;
mod turns;
mod unjudged;
mod verify;
mod web;
mod zugzwangs;
