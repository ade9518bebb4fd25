//! A vector of bits, one for each lane.

/// The lanes of a vector, and so the waiting sets of a panel.
pub const LANES: usize = 256;

/// A set of lanes.
pub type Lanes = crate::base::BitVector;
