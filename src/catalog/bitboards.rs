//! Positions from the sets of squares that an engine has at hand, which is quicker than from text.

use super::Position;
use crate::base::{Error, Result};
use crate::game::Side;
use crate::games::knights::Squares;
use crate::games::{cube, knights};

/// A position of Knight Break. Bit `8 * rank + file` is a square, whatever the board's size.
///
/// ```
/// use knightbreak::{KnightSets, Position, Side};
///
/// let (white, black, side) = (0xf, 0xf << 24, Side::White);
/// let sets = KnightSets { white, black, files: 4, ranks: 4, jumps: 1, jumps_left: 1, side };
/// assert_eq!(Position::try_from(sets)?, "4x4".parse()?);
/// # Ok::<(), knightbreak::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct KnightSets {
    /// White's knights, which start from rank 0.
    pub white: u64,
    /// Black's knights.
    pub black: u64,
    /// The board's width.
    pub files: u8,
    /// The board's height.
    pub ranks: u8,
    /// The jumps of a whole turn.
    pub jumps: u8,
    /// The jumps that remain of this turn.
    pub jumps_left: u8,
    /// The side to move.
    pub side: Side,
}

/// A position of pawnless chess. Bit 0 is a1, and bit 7 is h1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ChessSets {
    /// All of White's men.
    pub white: u64,
    /// All of Black's men.
    pub black: u64,
    /// The kings of both sides.
    pub kings: u64,
    /// The queens of both sides.
    pub queens: u64,
    /// The rooks of both sides.
    pub rooks: u64,
    /// The bishops of both sides.
    pub bishops: u64,
    /// The knights of both sides.
    pub knights: u64,
    /// The side to move.
    pub side: Side,
}

impl TryFrom<KnightSets> for Position {
    type Error = Error;

    #[inline(always)]
    fn try_from(sets: KnightSets) -> Result<Self> {
        let KnightSets { white, black, files, ranks, jumps, jumps_left, side } = sets;
        let (size, turn) = ([files, ranks].map(u32::from), [jumps_left, jumps].map(u32::from));
        knights::Position::from_sets(size, turn, [Squares(white), Squares(black)], side)
            .map(Self::from)
    }
}

impl TryFrom<ChessSets> for Position {
    type Error = Error;

    #[inline(always)]
    fn try_from(sets: ChessSets) -> Result<Self> {
        let ChessSets { white, black, kings, queens, rooks, bishops, knights, side } = sets;
        let kinds = [queens, rooks, bishops, knights];
        cube::Position::from_chess_sets([white, black], kings, kinds, side).map(Self::from)
    }
}
