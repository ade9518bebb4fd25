//! Where the moves that leave a row lead: captures, and the moves of a king.

use std::sync::Arc;

use crate::base::Score;
use crate::engine::counters::Lookup;
use crate::game::{Side, Slot};
use crate::games::cube::board::Board;
use crate::games::cube::cells::members;
use crate::games::cube::placement::{MOST_OTHERS, Placement};
use crate::games::cube::{Cell, EndingIndex, Piece, Symmetry};

/// The way into the ending that is left when one man is captured.
pub struct Capture {
    /// The smaller ending's place among the tables below.
    pub table: usize,
    pub index: Arc<EndingIndex>,
    /// Whether Black is left as the stronger side, so that the colours are swapped.
    pub swapped: bool,
    /// The plane in which the captured man's side is to move.
    pub plane: usize,
    /// For each man of the smaller ending, which man of this one it is.
    pub survivors: [usize; MOST_OTHERS],
}

impl Capture {
    /// One for each man of the ending. `below` has the index of each smaller ending.
    pub fn all(index: &EndingIndex, below: &[Arc<EndingIndex>]) -> Vec<Self> {
        let (ending, men) = (index.ending, index.placements.men());
        let capture = |(victim, &(side, piece)): (usize, &(Side, Piece))| {
            let smaller = ending.without(side, piece);
            let table = below.iter().position(|index| index.ending == smaller);
            let table = table.expect("the kernel gets the index of every table below");
            let swapped = smaller.material() != ending.material().without(side, piece);
            let colour = |side: Side| side as usize ^ usize::from(swapped);
            let mut survivors = std::array::from_fn(|man| man);
            survivors[..men.len()].sort_by_key(|&man| (man == victim, colour(men[man].0)));
            Self { table, index: below[table].clone(), swapped, plane: colour(side), survivors }
        };
        men.iter().enumerate().map(capture).collect()
    }

    /// The worth of the capture that has left the men so, for the player who made it.
    #[inline(always)]
    pub fn score(&self, kings: [Cell; 2], placement: Placement, below: &mut impl Lookup) -> Score {
        let kings = if self.swapped { [kings[1], kings[0]] } else { kings };
        let [a, b, c] = self.survivors;
        let index = self.index.locate(kings, [placement[a], placement[b], placement[c]]);
        below.get(self.table, Slot { plane: self.plane, index }).before_their_move()
    }
}

/// A king's move from one row to another, or to the same.
pub struct KingMove {
    /// The shard of the row that it leaves.
    pub shard: usize,
    /// That row's node for placement 0, with this king's side to move.
    pub first_node: u32,
    /// The symmetry that takes the men back to that row, unless it is the identity.
    pub back: Option<&'static Symmetry>,
}

impl KingMove {
    /// For each row and side, the moves of that side's king that lead into the row.
    pub fn all(index: &EndingIndex, rows_per_shard: usize) -> Vec<[Vec<Self>; 2]> {
        let pairs = index.pairs;
        let mut arrivals: Vec<_> = pairs.rows.iter().map(|_| [Vec::new(), Vec::new()]).collect();
        for source in 0..pairs.rows.len() {
            let first = (source % rows_per_shard) as u32 * index.placements.count();
            for side in [Side::White, Side::Black] {
                for KingStep { row, back, .. } in KingStep::all(index, source, side) {
                    arrivals[row][side as usize].push(Self {
                        shard: source / rows_per_shard,
                        first_node: 2 * first + side as u32,
                        back: (back > 0).then(|| &pairs.symmetries[back]),
                    });
                }
            }
        }
        arrivals
    }
}

/// The same move, as the row that it leaves sees it.
#[derive(Clone, Copy)]
pub struct KingStep {
    /// The row that it leads to, and the symmetry that takes the men there.
    pub row: usize,
    pub turn: &'static Symmetry,
    /// The place of its inverse among the symmetries, which is 0 for the identity.
    pub back: usize,
}

impl KingStep {
    /// The steps of one side's king that keep it away from the other.
    pub fn all(index: &EndingIndex, row: usize, side: Side) -> impl Iterator<Item = Self> {
        let (pairs, geometry, side) = (index.pairs, index.ending.geometry(), side as usize);
        let (kings, board) = (pairs.rows[row].kings, Board::of(geometry));
        let steps = kings.map(|king| board.reach(Piece::King, king));
        members(steps[side] & !steps[1 - side]).map(move |to| {
            let mut kings = kings;
            kings[side] = to;
            let (row, turn) = pairs.place(kings);
            let undoes =
                |back: &Symmetry| (0..geometry.cells()).all(|cell| back.of(turn.of(cell)) == cell);
            let back = pairs.symmetries.iter().position(undoes).expect("symmetries are a group");
            Self { row, turn, back }
        })
    }
}
