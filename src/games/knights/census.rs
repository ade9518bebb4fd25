//! Counting Knight Break positions that the tables leave out, by probing them.

use crate::base::share;
use crate::base::{Bits, CpuPath, Progress, Result, Task, Value};
use crate::game::{Side, Tier};
use crate::games::knights::reachable::{ReachedTier, WORDS_A_BATCH};
use crate::games::knights::subsets::{count_subsets, subsets};
use crate::games::knights::verify::search::Search;
use crate::games::knights::{KnightReferee, KnightState};
use crate::games::knights::{KnightTier, LegalIndex};
use crate::store::Summary;
use crate::tablebase::{Prober, Shelf};
use crate::verify::counter::Counter;
use crate::verify::unpacked::Unpacked;

const CACHE_BYTES: usize = 64 << 20;
/// Larger tables are read through a cache, which serves nearly as well here.
const UNPACKED_BYTES: u64 = 128 << 20;
const SETS_A_BATCH: usize = 16;

/// Counts every legal position of a tier with White to move. Examples are legal numbers.
///
/// Black's set is fixed while White's varies, which keeps the probes within a few blocks. Wins in 1,
/// the great majority, are counted by formula, and a set stands for its mirror image too.
pub fn legal(shelf: &Shelf, tier: KnightTier, progress: &dyn Progress) -> Result<Summary> {
    let KnightTier { board, jumps, knights } = tier;
    let (referee, cpu) = (KnightReferee::new(board, jumps), CpuPath::chosen()?);
    let tables = Unpacked::with_below(shelf, tier, UNPACKED_BYTES, progress)?;
    let blacks = || {
        subsets(referee.ground(Side::Black), knights).filter(move |&set| set <= board.mirror(set))
    };
    let searches = |black| count_subsets(harmless(&referee, black), knights);
    progress.begin(&format!("counting {}", tier.name()), Some(blacks().map(searches).sum()));

    let start = || (Search::new(&referee, &tables, cpu), Counter::new(tier.planes()));
    let threads = share(blacks(), SETS_A_BATCH, progress, start, |(search, counter), black| {
        cpu.run(RowCount { referee: &referee, search, counter, black });
        search.failure.take().map_or(Ok(searches(black)), Err)
    })?;
    let (counters, legal) =
        (threads.into_iter().map(|(_, it)| it), LegalIndex::new(board, knights));
    Ok(Counter::total(counters, |(black, white)| legal.number(white, black) as u64))
}

/// The squares where a white knight has no win in 1.
fn harmless(referee: &KnightReferee, black: u64) -> u64 {
    referee.ground(Side::White) & !black & !referee.winning_posts(Side::White, black)
}

/// The counting of the positions that have one set of Black's, or its mirror image.
struct RowCount<'r, 'a> {
    referee: &'a KnightReferee,
    search: &'r mut Search<'a>,
    counter: &'r mut Counter<(u64, u64)>,
    black: u64,
}

impl Task for RowCount<'_, '_> {
    #[inline(always)]
    fn run(self, bits: impl Bits) {
        let Self { referee, search, counter, black } = self;
        let (knights, weight) =
            (black.count_ones(), 1 + u64::from(black != referee.mirrored(black)));
        let (open, harmless) = (referee.ground(Side::White) & !black, harmless(referee, black));
        let wins_in_one = count_subsets(open, knights) - count_subsets(harmless, knights);
        for (plane, jumps_left) in (1..=referee.jumps_a_turn()).enumerate() {
            if wins_in_one > 0 {
                let post = 1 << (open & !harmless).trailing_zeros();
                let white = post | subsets(open & !post, knights - 1).next().unwrap_or(0);
                counter.add(plane, Value::Win(1).into(), weight * wins_in_one, (black, white));
            }
            for white in subsets(harmless, knights) {
                let state =
                    KnightState { mover: white, waiter: black, side: Side::White, jumps_left };
                counter.add(plane, search.probe(bits, state).into(), weight, (black, white));
            }
        }
    }
}

/// Counts the reached positions of a tier, for White to move and for Black.
pub fn reached(
    shelf: &Shelf,
    reached: &ReachedTier,
    progress: &dyn Progress,
) -> Result<[Summary; 2]> {
    progress.begin(&format!("counting {}", reached.tier.name()), Some(reached.words() as u64));
    let count = |(prober, sides): &mut (Prober, [Counter<_>; 2]), word| {
        for position in reached.positions_in(word) {
            let (plane, code) = (position.jumps_left as usize - 1, prober.value(&position)?.into());
            sides[position.side as usize].add(plane, code, 1, position.me_and_you());
        }
        Ok(1)
    };
    let counter = || Counter::new(reached.tier.planes());
    let start = || (shelf.prober(CACHE_BYTES), [counter(), counter()]);
    let threads = share(0..reached.words(), WORDS_A_BATCH, progress, start, count)?;
    let (white, black): (Vec<_>, Vec<_>) = threads.into_iter().map(|(_, [w, b])| (w, b)).unzip();
    Ok([white, black]
        .map(|side| Counter::total(side, |(me, you)| reached.legal.number(me, you) as u64)))
}
