//! The rules a second time, for proofs.
//!
//! A proof that used the engine's move generator would inherit its faults. So the referees take
//! only a position's men from the games' modules, and work out all else from the written rules.

mod cube;
mod knights;

pub use cube::{CubeReferee, Scene, Turn};
pub use knights::{KnightReferee, KnightState};
