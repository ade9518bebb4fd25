//! Counting Knight Break positions that the tables leave out, by probing them.

use super::node::{Node, phase};
use super::unreached::ReachedTier;
use crate::base::{Bits, CpuPath, Portable, Progress, Result, Task, Value, share};
use crate::game::{Side, Tier};
use crate::games::knights::tables::subsets::{count_subsets, subsets};
use crate::games::knights::verify::search::Search;
use crate::games::knights::{
    Kind, KnightReferee, KnightState, KnightTier, LegalIndex, Squares, squares,
};
use crate::store::Summary;
use crate::tablebase::Shelf;
use crate::verify::counter::Counter;
use crate::verify::unpacked::Unpacked;

const CACHE_BYTES: usize = 64 << 20;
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
    let counters = probe_all(shelf, tier, Among::Legal { only_calm }, progress)?;
    let legal = LegalIndex::new(tier.board, tier.knights);
    let white = counters.into_iter().map(|[white, _]| white);
    Ok(Counter::total(white, |(you, me)| legal.number(me, you) as u64))
}

/// Likewise counts the reached positions, for White to move and for Black.
pub fn count_reached(
    shelf: &Shelf,
    tier: KnightTier,
    reached: &ReachedTier,
    progress: &dyn Progress,
) -> Result<[Summary; 2]> {
    let counters = probe_all(shelf, tier, Among::Reached(reached), progress)?;
    let legal = LegalIndex::new(tier.board, tier.knights);
    let (white, black): (Vec<_>, Vec<_>) = counters.into_iter().map(Into::into).unzip();
    Ok([white, black].map(|side| Counter::total(side, |(me, you)| legal.number(me, you) as u64)))
}

/// Which positions are counted.
#[derive(Clone, Copy)]
enum Among<'a> {
    Legal { only_calm: bool },
    Reached(&'a ReachedTier),
}

/// For each side to move. An example is the two sets.
type Counts = [Counter<(Squares, Squares)>; 2];

/// Gives each thread's counts.
fn probe_all(
    shelf: &Shelf,
    tier: KnightTier,
    among: Among,
    progress: &dyn Progress,
) -> Result<Vec<Counts>> {
    let (referee, cpu) = (&KnightReferee::new(tier.board, tier.jumps), CpuPath::chosen()?);
    let census = Census { referee, tier, among, progress };
    if tier.kind == Kind::Open {
        return census.run(
            || shelf.prober(CACHE_BYTES),
            |prober, counts, black| {
                let probe = |state| prober.value(&referee.position(state));
                census.count_row(Portable, counts, black, probe)
            },
        );
    }
    let tables = Unpacked::with_below(shelf, tier, UNPACKED_BYTES, progress)?;
    census.run(
        || Search::new(referee, &tables, cpu),
        |search, counts, black| {
            cpu.run(RowCount { census: &census, search, counts, black });
            search.failure.take().map_or(Ok(()), Err)
        },
    )
}

/// Black's set is fixed while White's varies, which keeps the probes within a few blocks. Wins in 1,
/// the great majority, are counted by formula, and a set stands for its mirror image too.
#[derive(Clone, Copy)]
struct Census<'a> {
    referee: &'a KnightReferee,
    tier: KnightTier,
    among: Among<'a>,
    progress: &'a dyn Progress,
}

impl Census<'_> {
    /// Has each set of Black's counted, by threads that each have a prober of some kind.
    fn run<P: Send>(
        &self,
        prober: impl Fn() -> P + Sync,
        count_row: impl Fn(&mut P, &mut Counts, Squares) -> Result<()> + Sync,
    ) -> Result<Vec<Counts>> {
        let (Self { referee, progress, .. }, KnightTier { board, jumps, knights, .. }) =
            (*self, self.tier);
        let blacks = || {
            subsets(Squares(referee.ground(Side::Black)), knights)
                .filter(move |&set| set <= board.mirror(set))
        };
        let searches = |black| count_subsets(harmless(referee, black), knights);
        progress
            .begin(&format!("counting {}", self.tier.name()), Some(blacks().map(searches).sum()));
        let start = || (prober(), [(); 2].map(|()| Counter::new(jumps as usize)));
        let threads = share(blacks(), SETS_A_BATCH, progress, start, |(prober, counts), black| {
            count_row(prober, counts, black).map(|()| searches(black))
        })?;
        Ok(threads.into_iter().map(|(_, counts)| counts).collect())
    }

    /// Counts the positions that have one set of Black's, or its mirror image.
    #[inline(always)]
    fn count_row(
        &self,
        bits: impl Bits,
        counts: &mut Counts,
        black: Squares,
        mut probe: impl FnMut(KnightState) -> Result<Value>,
    ) -> Result<()> {
        let Self { referee, among, tier: KnightTier { board, jumps, knights, .. }, .. } = *self;
        let only_calm = matches!(among, Among::Legal { only_calm: true });
        let weight = 1 + u64::from(black != board.mirror(black));
        let (open, harmless) =
            (Squares(referee.ground(Side::White)) & !black, harmless(referee, black));
        let guards = if only_calm { board.besieged(black) } else { Squares::NONE };
        let Some(spare) = knights.checked_sub(guards.count()) else { return Ok(()) };
        for (plane, jumps_left) in (1..=jumps).enumerate() {
            // A position stands for the one with the colours swapped too, in which Black is to move.
            let phases = [Side::White, Side::Black].map(|side| phase(jumps, side, jumps_left));
            let mut unprobed = match among {
                Among::Legal { only_calm: true } => [count_subsets(harmless & !guards, spare), 0],
                Among::Legal { .. } => [count_subsets(open, knights), 0],
                Among::Reached(reached) => phases.map(|phase| reached.len_of(bits, (phase, black))),
            };
            for white in subsets(harmless & !guards, spare).map(|others| guards | others) {
                let state =
                    KnightState { mover: white.0, waiter: black.0, side: Side::White, jumps_left };
                let code = probe(state)?.into();
                for (side, phase) in phases.into_iter().enumerate() {
                    if let Some(example) = self.example(bits, Node { me: white, you: black, phase })
                    {
                        counts[side].add(plane, code, weight, example);
                        unprobed[side] -= 1;
                    }
                }
            }
            for (side, phase) in phases.into_iter().enumerate().filter(|it| unprobed[it.0] > 0) {
                let with_post =
                    |post: Squares| subsets(open & !post, knights - 1).map(move |it| it | post);
                let mut winners = squares(open & !harmless).flat_map(with_post);
                let example =
                    winners.find_map(|me| self.example(bits, Node { me, you: black, phase }));
                let example = example.expect("those that need no probe are wins in 1");
                counts[side].add(plane, Value::Win(1).into(), weight * unprobed[side], example);
            }
        }
        Ok(())
    }

    /// A position as an example, if it is counted. The least example of each value is kept.
    #[inline(always)]
    fn example(
        &self,
        bits: impl Bits,
        node @ Node { me, you, phase }: Node,
    ) -> Option<(Squares, Squares)> {
        let KnightTier { board, jumps, .. } = self.tier;
        match self.among {
            Among::Legal { .. } => (phase < jumps).then_some((you, me)),
            Among::Reached(reached) if reached.holds(bits, node) => {
                Some((me, you).min((board.mirror(me), board.mirror(you))))
            }
            Among::Reached(_) => None,
        }
    }
}

/// The squares where a white knight has no win in 1.
fn harmless(referee: &KnightReferee, black: Squares) -> Squares {
    Squares(referee.ground(Side::White) & !referee.winning_posts(Side::White, black.0)) & !black
}

/// [`Census::count_row`] by the referee's search, which keeps its own failure.
struct RowCount<'r, 'a> {
    census: &'r Census<'r>,
    search: &'r mut Search<'a>,
    counts: &'r mut Counts,
    black: Squares,
}

impl Task for RowCount<'_, '_> {
    #[inline(always)]
    fn run(self, bits: impl Bits) {
        let _ = self.census.count_row(
            bits,
            self.counts,
            self.black,
            #[inline(always)]
            |state| Ok(self.search.probe(bits, state)),
        );
    }
}
