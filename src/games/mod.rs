//! The families of games, one to a folder. None knows of another.

pub mod cube;
pub mod knights;
