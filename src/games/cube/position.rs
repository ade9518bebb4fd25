//! The rules of play.

use super::board::Board;
use super::cells::{Set, has, members, only};
use super::kings::KingPairs;
use super::{Cell, Geometry, Man, Material, Piece, Symmetry};
use crate::base::{Error, Result, Value};
use crate::game::{Rules, Side};

/// A legal position: each side has one king, and the side not to move is not in check.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Position {
    geometry: Geometry,
    side: Side,
    kings: [Cell; 2],
    /// Each side's men, its king included.
    armies: [Set; 2],
    /// Both sides' men of each kind but the king.
    kinds: [Set; 5],
}

/// One move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Move {
    /// The geometry, which names the cells.
    pub geometry: Geometry,
    /// The cell that the man leaves.
    pub from: Cell,
    /// The cell that it goes to.
    pub to: Cell,
}

impl Position {
    /// Sets up men that stand on different cells of the board, with one king for each side.
    ///
    /// The caller must know that the position is legal, or ask [`Position::is_legal`].
    #[inline]
    pub fn from_men(geometry: Geometry, men: impl IntoIterator<Item = Man>, side: Side) -> Self {
        let mut position = Self { geometry, side, kings: [0; 2], armies: [0; 2], kinds: [0; 5] };
        for Man { side, piece, cell } in men {
            position.armies[side as usize] |= only(cell);
            match piece {
                Piece::King => position.kings[side as usize] = cell,
                _ => position.kinds[piece as usize] |= only(cell),
            }
        }
        position
    }

    /// The legal position of chess that has these sets: of each side, of the kings, and of the
    /// queens, rooks, bishops and knights.
    #[inline(always)]
    pub fn from_chess_sets(
        armies: [u64; 2],
        kings: u64,
        kinds: [u64; 4],
        side: Side,
    ) -> Result<Self> {
        let add = |(all, clashes), set: u64| (all | set, clashes | all & set);
        let (all, clashes) = kinds.into_iter().fold((kings, armies[0] & armies[1]), add);
        let kings = armies.map(|army| army & kings);
        if clashes != 0 || all != armies[0] | armies[1] {
            return Err(Error::input("each man needs one colour and one kind, and is no pawn"));
        }
        if !kings.iter().all(|king| king.is_power_of_two()) {
            return Err(Error::input("each side needs exactly one king"));
        }
        let [queens, rooks, bishops, knights] = kinds.map(Set::from);
        let position = Self {
            geometry: Geometry::Chess,
            side,
            kings: kings.map(|king| king.trailing_zeros() as Cell),
            armies: armies.map(Set::from),
            kinds: [queens, rooks, bishops, knights, 0],
        };
        let in_check = || Error::input("the side that is not to move is in check");
        position.is_legal().then_some(position).ok_or_else(in_check)
    }

    /// Whether the side not to move is out of check.
    pub fn is_legal(&self) -> bool {
        !self.in_check(self.side.opponent())
    }

    /// The game that it belongs to.
    pub fn geometry(&self) -> Geometry {
        self.geometry
    }

    /// Every man, in the order of their cells.
    pub fn men(&self) -> impl Iterator<Item = Man> + use<> {
        let position = *self;
        members(self.occupied()).filter_map(move |cell| position.man_at(cell))
    }

    /// The man on a cell.
    pub fn man_at(&self, cell: Cell) -> Option<Man> {
        let side = if has(self.armies[0], cell) { Side::White } else { Side::Black };
        has(self.occupied(), cell).then(|| Man { side, piece: self.piece_at(cell), cell })
    }

    /// How many men of each kind the sides have.
    #[inline]
    pub fn material(&self) -> Material {
        let mut material = Material::KINGS;
        for piece in Piece::CAPTURABLE {
            for cell in members(self.kinds[piece as usize]) {
                material
                    .add(if has(self.armies[0], cell) { Side::White } else { Side::Black }, piece);
            }
        }
        material
    }

    /// The position rotated or reflected, which has the same value.
    pub fn turned(&self, symmetry: &Symmetry) -> Self {
        let men = self.men().map(|man| Man { cell: symmetry.of(man.cell), ..man });
        Self::from_men(self.geometry, men, self.side)
    }

    /// Whether this side's king is attacked.
    pub fn in_check(&self, side: Side) -> bool {
        let (board, king) = (Board::of(self.geometry), self.kings[side as usize]);
        let attacks = |piece| {
            members(board.reach(piece, king) & self.set_of(side.opponent(), piece))
                .any(|from| board.between(from, king) & self.occupied() == 0)
        };
        Piece::ALL.into_iter().any(attacks)
    }

    /// White's king, then Black's.
    pub(super) fn kings(&self) -> [Cell; 2] {
        self.kings
    }

    /// The cells of one side's men of one kind.
    #[inline(always)]
    pub(super) fn set_of(&self, side: Side, piece: Piece) -> Set {
        match piece {
            Piece::King => only(self.kings[side as usize]),
            _ => self.kinds[piece as usize] & self.armies[side as usize],
        }
    }

    /// Where the mover's man on a cell could go if its king were in no danger.
    pub(super) fn targets(&self, from: Cell) -> Set {
        let (board, piece) = (Board::of(self.geometry), self.piece_at(from));
        let (reach, occupied) = (board.reach(piece, from), self.occupied());
        let hidden = members(reach & occupied).fold(0, |set, man| set | board.shadow(from, man));
        let enemies = self.armies[self.side.opponent() as usize];
        (board.strides(piece, from) & !occupied | reach & enemies) & !hidden
    }

    fn occupied(&self) -> Set {
        self.armies[0] | self.armies[1]
    }

    fn piece_at(&self, occupied: Cell) -> Piece {
        Piece::ALL[self.kinds.iter().take_while(|&&kind| !has(kind, occupied)).count()]
    }

    fn legal_moves(&self) -> impl Iterator<Item = Move> {
        let (geometry, king) = (self.geometry, self.kings[self.side as usize]);
        // Out of check, only the king itself or a man in line with it can expose it.
        let risky = match self.in_check(self.side) {
            true => Set::MAX,
            false => only(king) | Board::of(geometry).reach(Piece::Queen, king),
        };
        members(self.armies[self.side as usize]).flat_map(move |from| {
            members(self.targets(from))
                .map(move |to| Move { geometry, from, to })
                .filter(move |&chosen| !has(risky, from) || self.play(chosen).is_legal())
        })
    }
}

impl Rules for Position {
    type Move = Move;

    fn side(&self) -> Side {
        self.side
    }

    fn ending(&self) -> Option<Value> {
        let stuck = self.legal_moves().next().is_none();
        stuck.then(|| if self.in_check(self.side) { Value::Loss(0) } else { Value::Draw })
    }

    fn moves(&self) -> Vec<Move> {
        let mut moves = Vec::with_capacity(64);
        self.legal_moves().for_each(|chosen| moves.push(chosen));
        moves
    }

    fn play(&self, chosen: Move) -> Self {
        let (from, to, mover) = (only(chosen.from), only(chosen.to), self.side as usize);
        let shift = |set: Set| if set & from != 0 { set & !from | to } else { set & !to };
        let mut kings = self.kings;
        if kings[mover] == chosen.from {
            kings[mover] = chosen.to;
        }
        let (armies, kinds) = (self.armies.map(shift), self.kinds.map(shift));
        Self { geometry: self.geometry, side: self.side.opponent(), kings, armies, kinds }
    }

    fn passed(&self) -> Option<Self> {
        Some(Self { side: self.side.opponent(), ..*self }).filter(Self::is_legal)
    }

    fn captures(&self, chosen: Move) -> bool {
        has(self.occupied(), chosen.to)
    }

    /// No man has a forward direction, so the board need not be turned.
    fn colours_swapped(&self) -> Self {
        let (kings, armies) = ([self.kings[1], self.kings[0]], [self.armies[1], self.armies[0]]);
        Self { side: self.side.opponent(), kings, armies, ..*self }
    }

    fn images(&self) -> Vec<Self> {
        let symmetries = &KingPairs::of(self.geometry).symmetries;
        symmetries.iter().map(|symmetry| self.turned(symmetry)).collect()
    }
}
