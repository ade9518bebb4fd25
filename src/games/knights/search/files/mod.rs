//! The files that a search writes. They take the building layer, for its care with disks and for zstd.

mod checkpoint;
mod proofs;
mod sealing;

pub use checkpoint::Checkpoint;
pub use proofs::{ProofWriter, Written};
pub use sealing::folder_of;
