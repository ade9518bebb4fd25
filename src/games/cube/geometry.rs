//! All that the three games differ in: the shape of the board and the steps of the men.

use std::fmt;

use super::cells::ByCell;
use super::{Cell, Piece};

/// A change of file, rank and level.
pub type Step = [i8; 3];

/// One of the games of this family.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Geometry {
    /// Kubus Magikus with bishops through edges and knights through vertices.
    Km1,
    /// Kubus Magikus with bishops through vertices and knights through edges.
    Km2,
    /// Chess without pawns or castling.
    Chess,
}

/// A rotation or reflection of the board.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Symmetry(ByCell<Cell>);

impl Symmetry {
    /// Where it takes a cell.
    #[inline(always)]
    pub fn of(&self, cell: Cell) -> Cell {
        self.0[cell]
    }
}

impl Geometry {
    /// Every geometry, in the order of their numbers.
    pub const ALL: [Self; 3] = [Self::Km1, Self::Km2, Self::Chess];

    /// `km1`, `km2` or `chess`.
    pub fn name(self) -> &'static str {
        ["km1", "km2", "chess"][self as usize]
    }

    /// The geometry of this name, in any case.
    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|geometry| geometry.name().eq_ignore_ascii_case(name.trim()))
    }

    /// The number of files, which is also that of ranks.
    pub fn width(self) -> u8 {
        if self == Self::Chess { 8 } else { 5 }
    }

    /// The number of levels.
    pub fn levels(self) -> u8 {
        if self == Self::Chess { 1 } else { 5 }
    }

    /// The number of cells.
    pub fn cells(self) -> u8 {
        self.width() * self.width() * self.levels()
    }

    /// The kinds of men that the game has besides kings.
    pub fn pieces(self) -> &'static [Piece] {
        &Piece::CAPTURABLE[..if self == Self::Chess { 4 } else { 5 }]
    }

    /// A cell's file, rank and level, each from 0.
    pub fn coordinates(self, cell: Cell) -> [u8; 3] {
        let width = self.width();
        [cell % width, cell / width % width, cell / width / width]
    }

    /// The cell at a file, rank and level, if the board has it.
    pub fn cell(self, [file, rank, level]: [u8; 3]) -> Option<Cell> {
        let width = self.width();
        (file < width && rank < width && level < self.levels())
            .then(|| (level * width + rank) * width + file)
    }

    /// A cell's name, such as `1a4`, or in chess `a4`.
    pub fn cell_name(self, cell: Cell) -> String {
        let [file, rank, level] = self.coordinates(cell);
        let name = [b'1' + level, b'a' + file, b'1' + rank].map(char::from);
        name[usize::from(self.levels() == 1)..].iter().collect()
    }

    /// The cell one step on, unless either is off the board.
    pub fn step(self, from: Cell, step: Step) -> Option<Cell> {
        let at = self.coordinates(from);
        let to = self.cell(std::array::from_fn(|axis| at[axis].wrapping_add_signed(step[axis])));
        to.filter(|_| from < self.cells())
    }

    /// The steps by which a piece captures. All but the pawn move by them too.
    pub fn steps(self, piece: Piece) -> Vec<Step> {
        // A step is known by the square of its length: 1 through a face, 2 through an edge,
        // 3 through a vertex, and 5 for the leap of a chess knight.
        let (bishop, knight) = match self {
            Self::Km1 => (2, 3),
            Self::Km2 => (3, 2),
            Self::Chess => (2, 5),
        };
        let lengths = match piece {
            Piece::Queen | Piece::King => [1, bishop],
            Piece::Rook => [1; 2],
            Piece::Bishop | Piece::Pawn => [bishop; 2],
            Piece::Knight => [knight; 2],
        };
        (0..125)
            .map(|n: i8| [n % 5 - 2, n / 5 % 5 - 2, n / 25 - 2])
            .filter(|step| lengths.contains(&step.iter().map(|by| by * by).sum()))
            .filter(|step| self.levels() > 1 || step[2] == 0)
            .collect()
    }

    /// The cube's 48 symmetries or the square's 8, the identity first. Every move keeps them all.
    pub fn symmetries(self) -> Vec<Symmetry> {
        const ORDERS: [[usize; 3]; 6] =
            [[0, 1, 2], [1, 0, 2], [0, 2, 1], [2, 0, 1], [1, 2, 0], [2, 1, 0]];
        let (orders, mirrors) = if self.levels() == 1 { (2, 4) } else { (6, 8) };
        let symmetry = |order: [usize; 3], mirrored: u8| {
            Symmetry(ByCell::new(|cell| {
                let at = self.coordinates(cell % self.cells());
                let image = std::array::from_fn(|axis| match mirrored >> axis & 1 {
                    0 => at[order[axis]],
                    _ => self.width() - 1 - at[order[axis]],
                });
                self.cell(image).unwrap_or(cell)
            }))
        };
        (0..orders * mirrors).map(|n| symmetry(ORDERS[n / mirrors], (n % mirrors) as u8)).collect()
    }
}

impl fmt::Display for Geometry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
