//! A tier of Knight Break: all positions of one board and turn length with so many knights a side.

use super::calm::MOST_ROWS;
use super::{Board, CalmIndex, LegalIndex, Position, Variant, counts};
use crate::base::Result;
use crate::game::{Numbering, Side, Tier, TierSize};

/// One table. Plane `p` holds the calm positions with `p + 1` jumps left.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct KnightTier {
    /// The board.
    pub board: Board,
    /// The jumps of a turn.
    pub jumps: u32,
    /// The knights of each side.
    pub knights: u32,
}

impl KnightTier {
    /// The tier that a table's name stands for.
    pub fn from_name(name: &str) -> Option<Self> {
        let tier = name.replace('-', "").parse::<Variant>().ok()?.tiers().next_back()?;
        (tier.name() == name).then_some(tier)
    }

    /// The share of the squares that hold a knight, as far as estimates grow with it.
    pub(super) fn crowding(&self) -> f64 {
        let squares = self.board.width() * self.board.height();
        (2.0 * f64::from(self.knights) / f64::from(squares)).min(0.65)
    }
}

impl Tier for KnightTier {
    type Position = Position;
    type Index = CalmIndex;

    const SWAPS_COLOURS: bool = true;

    fn name(&self) -> String {
        let jumps = if self.jumps > 1 { format!("j{}", self.jumps) } else { String::new() };
        format!("{}x{}{jumps}-k{}", self.board.width(), self.board.height(), self.knights)
    }

    fn game(&self) -> String {
        Variant::up_to(*self).to_string()
    }

    fn planes(&self) -> usize {
        self.jumps as usize
    }

    /// A capture may make a threat, and the whole turn that answers it may be captures too.
    fn below(&self) -> Vec<Self> {
        let lowest = self.knights.saturating_sub(self.jumps + 1).max(1);
        (lowest..self.knights).rev().map(|knights| Self { knights, ..*self }).collect()
    }

    fn is_buildable(&self) -> bool {
        (1..=self.knights)
            .all(|knights| CalmIndex::row_count(Self { knights, ..*self }) <= MOST_ROWS)
    }

    fn size(&self) -> TierSize {
        let calm = counts::calm(self.board, self.knights);
        let rows = CalmIndex::row_count(*self) as f64;
        // This fits builds of some twenty games. Crowded and narrow boards have fewer short wins.
        let (width, height) = (f64::from(self.board.width()), f64::from(self.board.height()));
        let disk = match self.jumps {
            1 => 1.25 / width,
            2 => 0.75 * height / width.powf(2.7),
            _ => 0.46 * height / width.powf(2.7),
        };
        TierSize {
            legal: Some(LegalIndex::new(self.board, self.knights).count()),
            calm: Some(calm),
            slots: (calm + counts::calm_with_symmetric_side(self.board, self.knights)) / 2,
            planes: self.planes(),
            index_bytes: 8.0 * rows,
            disk_per_slot: disk * (0.6 + self.crowding()),
        }
    }

    fn index(&self) -> Result<CalmIndex> {
        CalmIndex::new(*self)
    }

    fn numbering(&self) -> impl Numbering<Position = Position> + use<> {
        LegalPositions { tier: *self, index: LegalIndex::new(self.board, self.knights) }
    }
}

/// The legal positions of a tier, with White to move.
struct LegalPositions {
    tier: KnightTier,
    index: LegalIndex,
}

impl Numbering for LegalPositions {
    type Position = Position;

    fn numbers(&self) -> u128 {
        self.index.count()
    }

    fn position(&self, plane: usize, number: u128) -> Option<Position> {
        let KnightTier { board, jumps, .. } = self.tier;
        let (white, black) = self.index.sets(number);
        Some(Position {
            board,
            jumps,
            jumps_left: plane as u32 + 1,
            side: Side::White,
            white,
            black,
        })
    }
}
