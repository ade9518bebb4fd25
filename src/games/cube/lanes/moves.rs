//! What moves do to sets of lanes.

use crate::games::cube::board::Board;
use crate::games::cube::cells::{Set, members, only};
use crate::games::cube::setting::Setting;
use crate::games::cube::{EndingIndex, Piece, Symmetry};

/// Up to so many cells are quicker one by one than all together.
const FEW: u32 = 5;

/// The quiet moves of the free man.
pub struct Strides {
    board: &'static Board,
    piece: Piece,
    /// Each direction as a rotation of a set, with the cells from which it stays on the board.
    steps: Vec<(u32, Set)>,
}

impl Strides {
    pub fn new(index: &EndingIndex, piece: Piece) -> Self {
        let geometry = index.ending.geometry();
        let rotation = |step| {
            let moves = (0..geometry.cells()).filter_map(|at| Some((at, geometry.step(at, step)?)));
            moves.fold((0, 0), |(_, cells), (from, to)| {
                (u32::from(to.wrapping_sub(from)) % Set::BITS, cells | only(from))
            })
        };
        let steps = geometry.steps(if piece == Piece::Pawn { Piece::Rook } else { piece });
        Self { board: Board::of(geometry), piece, steps: steps.into_iter().map(rotation).collect() }
    }

    /// The lanes that a move leads to from any of these, or from which one leads to them.
    #[inline(always)]
    pub fn spread(&self, setting: &Setting, lanes: Set) -> Set {
        let (mut reached, empty) = (0, setting.lanes());
        if lanes.count_ones() <= FEW {
            for cell in members(lanes) {
                reached |= self.board.strides(self.piece, cell) & !setting.hidden(cell);
            }
            return reached & empty;
        }
        for &(rotation, cells) in &self.steps {
            let mut ray = (lanes & cells).rotate_left(rotation) & empty;
            reached |= ray;
            while self.piece.slides() && ray != 0 {
                ray = (ray & cells).rotate_left(rotation) & empty;
                reached |= ray;
            }
        }
        reached
    }

    /// Those of the lanes that have no move to any of the targets.
    #[inline(always)]
    pub fn cut_off(&self, setting: &Setting, mut lanes: Set, targets: Set) -> Set {
        if lanes.count_ones() > 2 * FEW {
            return lanes & !self.spread(setting, targets);
        }
        for cell in members(lanes) {
            let near = self.board.strides(self.piece, cell) & targets;
            lanes ^= Set::from(near != 0 && near & !setting.hidden(cell) != 0) << cell;
        }
        lanes
    }
}

/// A symmetry that turns whole sets, by the image of each of their bytes.
pub struct Turn(Vec<[Set; 256]>);

impl Turn {
    /// The memory that one takes.
    pub const BYTES: usize = 16 * size_of::<[Set; 256]>();

    pub fn new(symmetry: &Symmetry) -> Self {
        let images = |byte: u8| {
            let mut images = [0; 256];
            for bits in 1..256usize {
                let lowest = only(symmetry.of(8 * byte + bits.trailing_zeros() as u8));
                images[bits] = images[bits & (bits - 1)] | lowest;
            }
            images
        };
        Self((0..16).map(images).collect())
    }

    #[inline(always)]
    pub fn of(&self, set: Set) -> Set {
        let mut image = 0;
        for (images, bits) in self.0[..16].iter().zip(set.to_le_bytes()) {
            image |= images[usize::from(bits)];
        }
        image
    }
}
