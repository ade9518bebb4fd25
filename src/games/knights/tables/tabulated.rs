//! The tables of Knight Break, as probes and builds see them.

use std::sync::Arc;

use super::calm::MOST_ROWS;
use super::evaluate::Stored;
use super::open::directory::Directory;
use super::open::estimate::Estimate;
use super::open::index::MOST_SETS;
use super::open::sets::Sets;
use super::{counts, evaluate, open};
use crate::base::{Code, CpuPath, Error, Result, Score, Value};
use crate::game::{Numbering, Rules, Side, Tabulated, Tier, TierSize};
use crate::games::knights::generator::arena::{Arena, Node};
use crate::games::knights::{
    CalmIndex, Kind, KnightIndex, KnightTier, LegalIndex, OpenIndex, Position, Ruleset, Squares,
    Variant,
};

impl KnightTier {
    /// The tier that a table's name stands for.
    pub fn from_name(name: &str) -> Option<Self> {
        let game = name.replace("-open", "").replace('-', "");
        let tier = game.parse::<Variant>().ok()?.tiers().next_back()?;
        std::iter::once(tier).chain(tier.in_other_kind()).find(|tier| tier.name() == name)
    }

    fn size_of_open_starts(&self) -> TierSize {
        let open = Estimate::of(*self);
        let directory = Directory::STORED_A_SIEGE * open.sieges / open.starts.max(1.0);
        TierSize {
            legal: Some(LegalIndex::new(self.board, self.knights).count()),
            calm: Some(counts::calm(self.board, self.knights)),
            slots: open.starts as u128,
            planes: 1,
            index_bytes: Directory::BYTES_A_SIEGE * open.sieges,
            disk_per_slot: 0.22 + directory,
        }
    }
}

impl Tier for KnightTier {
    type Position = Position;
    type Index = KnightIndex;

    const SWAPS_COLOURS: bool = true;

    fn name(&self) -> String {
        let jumps = if self.jumps > 1 { format!("j{}", self.jumps) } else { String::new() };
        let kind = if self.kind == Kind::Open { "-open" } else { "" };
        format!("{}x{}{jumps}{kind}-k{}", self.board.width(), self.board.height(), self.knights)
    }

    fn game(&self) -> String {
        Variant::up_to(*self).to_string()
    }

    fn planes(&self) -> usize {
        if self.kind == Kind::Open { 1 } else { self.jumps as usize }
    }

    /// A whole turn may be captures. Among calm positions, so may the jump that made it a parry.
    fn below(&self) -> Vec<Self> {
        let captures = self.jumps + u32::from(self.kind == Kind::Calm);
        let lowest = self.knights.saturating_sub(captures).max(1);
        (lowest..self.knights).rev().map(|knights| Self { knights, ..*self }).collect()
    }

    #[inline]
    fn in_other_kind(&self) -> Option<Self> {
        let kind = if self.kind == Kind::Calm { Kind::Open } else { Kind::Calm };
        (self.jumps > 1).then_some(Self { kind, ..*self })
    }

    fn holds_open_starts(&self) -> bool {
        self.kind == Kind::Open
    }

    fn is_buildable(&self) -> bool {
        let most = if self.jumps > 1 { MOST_SETS } else { MOST_ROWS };
        (1..=self.knights).all(|knights| Sets::of(Self { knights, ..*self }).count() <= most)
    }

    fn size(&self) -> TierSize {
        if self.kind == Kind::Open {
            return self.size_of_open_starts();
        }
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

    fn index(&self) -> Result<KnightIndex> {
        match self.kind {
            Kind::Calm => CalmIndex::new(*self).map(Arc::new).map(KnightIndex::Calm),
            Kind::Open => OpenIndex::new(*self).map(KnightIndex::Open),
        }
    }

    fn index_from(&self, directory: &Arc<[u8]>) -> Result<Option<KnightIndex>> {
        if self.kind == Kind::Calm {
            return self.index().map(Some);
        }
        Ok(OpenIndex::read(*self, directory.clone(), CpuPath::chosen()?).map(KnightIndex::Open))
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

impl Tabulated for Position {
    type Tier = KnightTier;

    fn table(&self) -> Option<KnightTier> {
        Some(self.tier())
    }

    #[inline]
    fn other_table(&self) -> Option<KnightTier> {
        self.tier().in_other_kind().filter(|tier| tier.knights > 0)
    }

    #[inline]
    fn value(&self, stored: &mut impl FnMut(KnightTier, &Self) -> Result<Code>) -> Result<Value> {
        if let Some(value) = self.ending() {
            return Ok(value);
        }
        let (me, you) = self.me_and_you();
        if self.board.is_calm(me, you) {
            return stored(self.tier(), self).map(Code::value);
        }
        Entries { like: self, stored, failure: None }.search(me, you)
    }

    fn value_by_other_kind(
        &self,
        stored: &mut impl FnMut(KnightTier, &Self) -> Result<Code>,
    ) -> Result<Value> {
        if let Some(value) = self.ending() {
            return Ok(value);
        }
        let arena = Arena::of(self);
        open::evaluate::value(&arena, Node::of(self, self.side), |node| {
            let start = arena.position(node, Side::White);
            stored(KnightTier { kind: Kind::Open, ..start.tier() }, &start)
        })
    }
}

/// Feeds the search from a reader that can fail, and keeps its first failure.
struct Entries<'a, F> {
    like: &'a Position,
    stored: &'a mut F,
    failure: Option<Error>,
}

impl<F: FnMut(KnightTier, &Position) -> Result<Code>> Entries<'_, F> {
    /// It stays out of line, so that the probe of a calm position is short.
    #[inline(never)]
    fn search(mut self, me: Squares, you: Squares) -> Result<Value> {
        let Position { board, jumps, jumps_left, .. } = *self.like;
        let score = evaluate::score(Ruleset { board, jumps }, me, you, jumps_left, &mut self);
        self.failure.map_or(Ok(score.value()), Err)
    }
}

impl<F: FnMut(KnightTier, &Position) -> Result<Code>> Stored for Entries<'_, F> {
    fn calm(&mut self, me: Squares, you: Squares, jumps_left: u32) -> Score {
        let calm = Position { white: me, black: you, side: Side::White, jumps_left, ..*self.like };
        if self.failure.is_none() {
            match (self.stored)(calm.tier(), &calm) {
                Ok(code) => return code.score(),
                Err(error) => self.failure = Some(error),
            }
        }
        Score::DRAW
    }
}
