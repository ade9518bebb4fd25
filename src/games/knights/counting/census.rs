//! Counting Knight Break positions that the tables leave out, by probing them.

use crate::base::{Bits, CpuPath, Progress, Result, Task, Value, share};
use crate::game::{Side, Tier};
use crate::games::knights::tables::subsets::{count_subsets, subsets};
use crate::games::knights::verify::search::Search;
use crate::games::knights::{Kind, KnightReferee, KnightState, KnightTier, LegalIndex, Squares};
use crate::store::Summary;
use crate::tablebase::Shelf;
use crate::verify::counter::Counter;
use crate::verify::unpacked::Unpacked;

pub const CACHE_BYTES: usize = 64 << 20;
/// Larger tables are read through a cache, which serves nearly as well here.
const UNPACKED_BYTES: u64 = 128 << 20;
const SETS_A_BATCH: usize = 16;

/// Counts a tier's legal positions or only its calm ones, with White to move. Examples are legal
/// numbers.
pub fn count(
    shelf: &Shelf,
    tier: KnightTier,
    only_calm: bool,
    progress: &dyn Progress,
) -> Result<Summary> {
    let (referee, cpu) = (&KnightReferee::new(tier.board, tier.jumps), CpuPath::chosen()?);
    let census = Census { referee, tier, only_calm, progress };
    if tier.kind == Kind::Open {
        return census.run(
            || shelf.prober(CACHE_BYTES),
            |prober, counter, black| {
                census.count_row(counter, black, |state| prober.value(&referee.position(state)))
            },
        );
    }
    let tables = Unpacked::with_below(shelf, tier, UNPACKED_BYTES, progress)?;
    census.run(
        || Search::new(referee, &tables, cpu),
        |search, counter, black| {
            cpu.run(RowCount { census: &census, search, counter, black });
            search.failure.take().map_or(Ok(()), Err)
        },
    )
}

/// Examples are Black's set and White's.
type Counts = Counter<(u64, u64)>;

/// Black's set is fixed while White's varies, which keeps the probes within a few blocks. Wins in 1,
/// the great majority, are counted by formula, and a set stands for its mirror image too.
#[derive(Clone, Copy)]
struct Census<'a> {
    referee: &'a KnightReferee,
    tier: KnightTier,
    only_calm: bool,
    progress: &'a dyn Progress,
}

impl Census<'_> {
    /// Has each set of Black's counted, by threads that each have a prober of some kind.
    fn run<P: Send>(
        &self,
        prober: impl Fn() -> P + Sync,
        count_row: impl Fn(&mut P, &mut Counts, u64) -> Result<()> + Sync,
    ) -> Result<Summary> {
        let (Self { referee, progress, .. }, KnightTier { board, jumps, knights, .. }) =
            (*self, self.tier);
        let blacks = || {
            subsets(referee.ground(Side::Black), knights)
                .filter(move |&set| set <= referee.mirrored(set))
        };
        let searches = |black| count_subsets(harmless(referee, black), knights);
        progress
            .begin(&format!("counting {}", self.tier.name()), Some(blacks().map(searches).sum()));
        let start = || (prober(), Counter::new(jumps as usize));
        let threads =
            share(blacks(), SETS_A_BATCH, progress, start, |(prober, counter), black| {
                count_row(prober, counter, black).map(|()| searches(black))
            })?;
        let (counters, legal) =
            (threads.into_iter().map(|(_, it)| it), LegalIndex::new(board, knights));
        Ok(Counter::total(counters, |(black, white)| {
            legal.number(Squares(white), Squares(black)) as u64
        }))
    }

    /// Counts the positions that have one set of Black's, or its mirror image.
    #[inline(always)]
    fn count_row(
        &self,
        counter: &mut Counts,
        black: u64,
        mut probe: impl FnMut(KnightState) -> Result<Value>,
    ) -> Result<()> {
        let Self { referee, only_calm, .. } = *self;
        let (knights, weight) =
            (black.count_ones(), 1 + u64::from(black != referee.mirrored(black)));
        let (open, harmless) = (referee.ground(Side::White) & !black, harmless(referee, black));
        let wins_in_one = count_subsets(open, knights) - count_subsets(harmless, knights);
        let guards = if only_calm { self.tier.board.besieged(Squares(black)).0 } else { 0 };
        let Some(spare) = knights.checked_sub(guards.count_ones()) else { return Ok(()) };
        for (plane, jumps_left) in (1..=referee.jumps_a_turn()).enumerate() {
            if wins_in_one > 0 && !only_calm {
                let post = 1 << (open & !harmless).trailing_zeros();
                let white = post | subsets(open & !post, knights - 1).next().unwrap_or(0);
                counter.add(plane, Value::Win(1).into(), weight * wins_in_one, (black, white));
            }
            for others in subsets(harmless & !guards, spare) {
                let white = guards | others;
                let state =
                    KnightState { mover: white, waiter: black, side: Side::White, jumps_left };
                counter.add(plane, probe(state)?.into(), weight, (black, white));
            }
        }
        Ok(())
    }
}

/// The squares where a white knight has no win in 1.
fn harmless(referee: &KnightReferee, black: u64) -> u64 {
    referee.ground(Side::White) & !black & !referee.winning_posts(Side::White, black)
}

/// [`Census::count_row`] by the referee's search, which keeps its own failure.
struct RowCount<'r, 'a> {
    census: &'r Census<'r>,
    search: &'r mut Search<'a>,
    counter: &'r mut Counts,
    black: u64,
}

impl Task for RowCount<'_, '_> {
    #[inline(always)]
    fn run(self, bits: impl Bits) {
        let _ = self.census.count_row(
            self.counter,
            self.black,
            #[inline(always)]
            |state| Ok(self.search.probe(bits, state)),
        );
    }
}
