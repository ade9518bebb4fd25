//! The answer of a search.

use crate::base::Value;
use crate::games::knights::Jump;

/// What a search has proved, and a turn to play.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Solution {
    /// The value for the side to move, if it is proved. Its distance is an upper bound.
    pub value: Option<Value>,
    /// Whether that distance is proved to be the true one.
    pub distance_exact: bool,
    /// Within this many turns of its own, neither side can force a win other than that reported.
    pub turns_searched: u32,
    /// The rest of the mover's turn, which is empty only in a finished position. It keeps a win or
    /// a draw that is reported. Otherwise it holds out for as long as any is known to.
    pub turn: Vec<Jump>,
    /// The positions looked at.
    pub positions: u64,
    /// Whether its clock or an interrupt ended the search.
    pub stopped: bool,
}
