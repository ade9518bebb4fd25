//! The storage index: a perfect hash over calm positions, with the mirror removed.
//!
//! Fix one side's set, `you`. My calm sets are then a guard on each besieged square plus any choice
//! among the free squares, so they form a **row** of plain combinations. Rows follow the rank of
//! `you`. Of a row and its mirror image only the smaller is kept; a symmetric row keeps both twins.
//!
//! In mid-turn, `you` is the side that waits. At the start of a turn it is the side to move, which
//! waited a jump ago. So all that one turn of mine can reach by quiet jumps lies in one row.

use std::hint::select_unpredictable;
use std::sync::Arc;

use super::combinations::{Ranker, choose, in_order, unrank};
use crate::base::{Bits, CpuPath, Error, Portable, Result, Task, prefetch};
use crate::game::{Index, Side, Slot};
use crate::games::knights::{Board, KnightTier, Position, Squares};

/// The most rows that a tier may have. The index takes 8 bytes of memory for each.
pub const MOST_ROWS: u64 = 1 << 30;

/// The calm positions that share one set of yours.
#[derive(Clone, Copy, Default)]
pub struct Row {
    /// Your knights.
    pub you: Squares,
    /// The home squares where I must have a guard.
    pub guards: Squares,
    /// The squares where my other knights may stand.
    pub free: Squares,
    /// The number of those knights. It wraps below zero if there are too few for the guards.
    pub spare: u32,
}

impl Row {
    /// The row of this set.
    #[inline(always)]
    pub fn new(board: Board, you: Squares) -> Self {
        let guards = board.besieged(you);
        let free = board.all() & !(board.far() | you | board.hot(you) | guards);
        Self { you, guards, free, spare: you.count().wrapping_sub(guards.count()) }
    }

    /// The rank of my set among those with the same guards. My home rank counts most, since it
    /// matters most to the value: equal values then lie together, and compress better.
    #[inline(always)]
    pub fn offset(&self, bits: impl Bits, ranker: &Ranker, me: Squares) -> u64 {
        Self::offset_among(bits, ranker, self.free, me)
    }

    /// [`Row::offset`] in the row with these free squares.
    #[inline(always)]
    pub fn offset_among(bits: impl Bits, ranker: &Ranker, free: Squares, me: Squares) -> u64 {
        ranker.rank(me.upside_down().among(bits, free.upside_down()))
    }

    /// My set, from the combination that has its offset for a rank.
    #[inline(always)]
    pub fn set(&self, bits: impl Bits, combination: u64) -> Squares {
        self.guards | self.free.upside_down().chosen(bits, combination).upside_down()
    }

    /// The squares where my knights can stand without making a threat.
    #[inline(always)]
    pub fn open(&self) -> Squares {
        self.free | self.guards
    }

    /// The number of my sets that leave this many given besieged squares open.
    #[inline(always)]
    pub fn len(&self, holes: u32) -> u64 {
        choose(self.free.count(), self.spare.wrapping_add(holes))
    }
}

/// A row as its table keeps it.
#[derive(Clone, Copy, Default)]
pub struct KeptRow {
    /// Whether the table keeps the row's mirror image in its place.
    pub mirrored: bool,
    /// Its first slot.
    pub start: u64,
    row: Row,
}

impl KeptRow {
    /// Its number of slots.
    #[inline(always)]
    pub fn slots(&self) -> u64 {
        self.row.len(0)
    }
}

/// The storage index of one tier.
pub struct CalmIndex {
    tier: KnightTier,
    ranker: &'static Ranker,
    /// The squares where your knights may stand.
    yours: Squares,
    /// The first slot of each row by its rank, and then the total. A mirrored row is empty.
    starts: Vec<u64>,
    cpu: CpuPath,
}

impl CalmIndex {
    /// The number of rows, mirrored and empty ones included.
    pub fn row_count(tier: KnightTier) -> u64 {
        choose((tier.board.all() & !tier.board.home()).count(), tier.knights)
    }

    /// Every set of yours in the order of rows, with `None` in place of a mirrored one.
    pub fn rows(tier: KnightTier) -> impl Iterator<Item = Option<Row>> {
        let board = tier.board;
        let (width, home) = (board.width(), board.home().0);
        in_order(tier.knights, Self::row_count(tier)).map(move |packed| {
            let rank_of = |rank| Squares(packed >> (width * (rank - 1)) & home).up(rank);
            let you: Squares = (1..board.height()).map(rank_of).sum();
            (you <= board.mirror(you)).then(|| Row::new(board, you))
        })
    }

    /// Works out where each row starts.
    pub fn new(tier: KnightTier) -> Result<Self> {
        let rows = Self::row_count(tier);
        let too_large = || {
            Error::Resources(format!(
                "{} knights a side on this board need an index of {rows} rows, at 8 bytes of \
                 memory each; the limit is {MOST_ROWS} rows, so choose fewer knights",
                tier.knights
            ))
        };
        let mut starts = Vec::new();
        if rows > MOST_ROWS || starts.try_reserve_exact(rows as usize + 1).is_err() {
            return Err(too_large());
        }
        let mut total = 0;
        for row in Self::rows(tier) {
            starts.push(total);
            total += row.map_or(0, |row| row.len(0));
        }
        starts.push(total);
        let yours = tier.board.all() & !tier.board.home();
        Ok(Self { tier, ranker: Ranker::get(), yours, starts, cpu: CpuPath::chosen()? })
    }

    /// The number of the row of this set.
    #[inline(always)]
    pub fn row_number(bits: impl Bits, ranker: &Ranker, board: Board, you: Squares) -> usize {
        let yours = board.all() & !board.home();
        ranker.rank_within(you.among(bits, yours), yours.among(bits, yours)) as usize
    }

    /// The row of this set, for finding many positions in it.
    #[inline(always)]
    pub fn kept_row(&self, bits: impl Bits, you: Squares) -> KeptRow {
        let board = self.tier.board;
        let kept = you.min(board.mirror(you));
        let start = self.starts[Self::row_number(bits, self.ranker, board, kept)];
        KeptRow { mirrored: kept != you, start, row: Row::new(board, kept) }
    }

    /// The slot of my set in a row. If the row is mirrored, so must the set be.
    #[inline(always)]
    pub fn index_in(&self, bits: impl Bits, kept: &KeptRow, me: Squares) -> u64 {
        kept.start + kept.row.offset(bits, self.ranker, me)
    }

    /// The slot of a calm position with `me` to move.
    #[inline(always)]
    pub fn locate(&self, bits: impl Bits, me: Squares, you: Squares, jumps_left: u32) -> Slot {
        let (me, you) = as_in_row(self.tier, me, you, jumps_left);
        let kept = self.kept_row(bits, you);
        let me = select_unpredictable(kept.mirrored, self.tier.board.mirror(me), me);
        Slot { plane: jumps_left as usize - 1, index: self.index_in(bits, &kept, me) }
    }

    /// [`CalmIndex::locate`] for many `[me, you]`, in loops that vectorise and overlap their misses.
    ///
    /// Each of `tiers` has one knight a side fewer than the one before. `found` gets a position's
    /// place in `sets`, its tier's place in `tiers`, and its slot.
    #[inline(always)]
    pub fn locate_all(
        bits: impl Bits,
        tiers: &[Arc<Self>],
        sets: &[[impl Copy + Into<Squares>; 2]],
        jumps_left: u32,
        mut found: impl FnMut(usize, usize, Slot),
    ) {
        const CHUNK: usize = 32;
        let (top, ranker) = (tiers[0].tier, tiers[0].ranker);
        let (board, plane) = (top.board, jumps_left as usize - 1);
        let [mut mine, mut yours, mut free] = [[Squares::NONE; CHUNK]; 3];
        let mut places = [(0, 0, 0); CHUNK];
        for (first, sets) in (0..).step_by(CHUNK).zip(sets.chunks(CHUNK)) {
            let len = sets.len().min(CHUNK);
            for at in 0..len {
                let (me, you) = as_in_row(top, sets[at][0].into(), sets[at][1].into(), jumps_left);
                (mine[at], yours[at]) = board.unmirrored(me, you);
                free[at] = Row::new(board, yours[at]).free;
            }
            for at in 0..len {
                let tier = (top.knights - yours[at].count()) as usize;
                let row = Self::row_number(bits, ranker, board, yours[at]);
                prefetch(&tiers[tier].starts, row);
                places[at] = (tier, row, Row::offset_among(bits, ranker, free[at], mine[at]));
            }
            for (at, &(tier, row, offset)) in (first..).zip(&places[..len]) {
                found(at, tier, Slot { plane, index: tiers[tier].starts[row] + offset });
            }
        }
    }
}

/// The sets of a position with `me` to move, as its row sees them.
#[inline(always)]
fn as_in_row(tier: KnightTier, me: Squares, you: Squares, jumps_left: u32) -> (Squares, Squares) {
    if jumps_left == tier.jumps { (tier.board.flip(you), tier.board.flip(me)) } else { (me, you) }
}

impl Index for CalmIndex {
    type Position = Position;

    fn slots(&self) -> u64 {
        self.starts[self.starts.len() - 1]
    }

    fn slot(&self, position: &Position) -> Slot {
        struct Locate<'a>(&'a CalmIndex, &'a Position, &'a mut Slot);
        impl Task for Locate<'_> {
            #[inline(always)]
            fn run(self, bits: impl Bits) {
                let (me, you) = self.1.me_and_you();
                *self.2 = self.0.locate(bits, me, you, self.1.jumps_left);
            }
        }
        let mut slot = Slot { plane: 0, index: 0 };
        self.cpu.run(Locate(self, position, &mut slot));
        slot
    }

    fn position(&self, slot: Slot) -> Option<Position> {
        let KnightTier { board, jumps, knights, .. } = self.tier;
        if slot.index >= self.slots() || slot.plane >= jumps as usize {
            return None;
        }
        let rank = self.starts.partition_point(|&start| start <= slot.index) - 1;
        let row = Row::new(board, self.yours.chosen(Portable, unrank(rank as u64, knights)));
        let spares = unrank(slot.index - self.starts[rank], row.spare);
        let (me, you) = (row.set(Portable, spares), row.you);
        let jumps_left = slot.plane as u32 + 1;
        let (white, black) =
            if jumps_left == jumps { (board.flip(you), board.flip(me)) } else { (me, you) };
        Some(Position { board, jumps, jumps_left, side: Side::White, white, black })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::{Rules, Tier};
    use crate::games::knights::LegalIndex;

    #[test]
    fn many_positions_are_found_where_each_is_found_alone() {
        let mut random = fastrand::Rng::with_seed(7);
        for board in Board::every() {
            let jumps = random.u32(1..=3);
            let index =
                |knights| Arc::new(CalmIndex::new(KnightTier::new(board, jumps, knights)).unwrap());
            let (tiers, plane) = ([3, 2, 1].map(index), random.usize(..jumps as usize));
            let (mut sets, mut alone, mut together) = (Vec::new(), Vec::new(), Vec::new());
            for at in 0..100 {
                let tier = random.usize(..tiers.len());
                let slot = Slot { plane, index: random.u64(..tiers[tier].slots()) };
                let position = tiers[tier].position(slot).unwrap();
                let position = if random.bool() { position } else { position.mirrored() };
                sets.push([position.white, position.black]);
                alone.push((at, tier, tiers[tier].slot(&position)));
            }
            CalmIndex::locate_all(Portable, &tiers, &sets, plane as u32 + 1, |at, tier, slot| {
                together.push((at, tier, slot));
            });
            assert_eq!(together, alone);
        }
    }

    #[test]
    fn the_hash_is_a_bijection_on_every_board() {
        let mut random = fastrand::Rng::with_seed(5);
        for board in Board::every() {
            for knights in 1..=board.most_knights() {
                let tier = KnightTier::new(board, random.u32(1..=3), knights);
                if CalmIndex::row_count(tier) > 40_000 {
                    continue;
                }
                let (index, legal) = (tier.index().unwrap(), LegalIndex::new(board, knights));
                assert_eq!(u128::from(index.slots()), tier.size().slots, "{tier:?}");
                for _ in 0..200 {
                    let plane = random.usize(..tier.planes());
                    let slot = Slot { plane, index: random.u64(..index.slots()) };
                    let position = index.position(slot).unwrap();
                    assert!(board.is_calm(position.white, position.black));
                    assert_eq!(position.to_string().parse::<Position>().unwrap(), position);
                    assert_eq!(index.slot(&position), slot);
                    assert_eq!(index.slot(&position.colours_swapped()), slot);

                    let (white, black) = legal.sets(random.u128(..legal.count()));
                    let other = Position { white, black, ..position };
                    if board.is_calm(white, black) {
                        let back = index.position(index.slot(&other)).unwrap();
                        assert!(back == other || back == other.mirrored());
                    }
                }
            }
        }
    }
}
