//! Counting Knight Break positions that the tables leave out, by probing them.

use crate::check::KnightReferee;
use crate::check::counter::Counter;
use crate::check::reachable::{ReachedTier, WORDS_A_BATCH};
use crate::check::subsets::{count_subsets, subsets};
use crate::check::workers::share;
use crate::game::{Progress, Result, Side, Tier, Value};
use crate::knights::{KnightTier, LegalIndex, Position};
use crate::store::Summary;
use crate::tablebase::{Prober, Tablebase};

const CACHE_BYTES: usize = 64 << 20;
const SETS_A_BATCH: usize = 16;

/// Counts every legal position of a tier with White to move. Examples are legal numbers.
///
/// Black's set is fixed while White's varies, which keeps the probes within a few blocks. Wins in 1,
/// the great majority, are counted by formula, and a set stands for its mirror image too.
pub fn legal(tablebase: &Tablebase, tier: KnightTier, progress: &dyn Progress) -> Result<Summary> {
    let KnightTier { board, jumps, knights } = tier;
    let (referee, legal) = (KnightReferee::new(board, jumps), LegalIndex::new(board, knights));
    let (white_ground, black_ground) = (referee.ground(Side::White), referee.ground(Side::Black));
    let blacks = || subsets(black_ground, knights).filter(move |&set| set <= board.mirror(set));
    let harmless = |black: u64| white_ground & !black & !referee.winning_posts(Side::White, black);
    let probes = blacks().map(|black| count_subsets(harmless(black), knights)).sum();
    progress.begin(&format!("counting {}", tier.name()), Some(probes));

    let count = |(prober, counter): &mut (Prober, Counter<_>), black: u64| {
        let weight = if black == board.mirror(black) { 1 } else { 2 };
        let (open, harmless) = (white_ground & !black, harmless(black));
        let probes = count_subsets(harmless, knights);
        let wins_in_one = count_subsets(open, knights) - probes;
        for (plane, jumps_left) in (1..=jumps).enumerate() {
            if wins_in_one > 0 {
                let post = 1 << (open & !harmless).trailing_zeros();
                let white = post | subsets(open & !post, knights - 1).next().unwrap_or(0);
                counter.add(plane, Value::Win(1).into(), weight * wins_in_one, (black, white));
            }
            for white in subsets(harmless, knights) {
                let position =
                    Position { board, jumps, jumps_left, side: Side::White, white, black };
                let code = prober.value(&position)?.into();
                counter.add(plane, code, weight, (black, white));
            }
        }
        Ok(probes)
    };
    let start = || (tablebase.prober(CACHE_BYTES), Counter::new(tier.planes()));
    let threads = share(blacks(), SETS_A_BATCH, progress, start, count)?;
    let counters = threads.into_iter().map(|(_, counter)| counter);
    Ok(Counter::total(counters, |(black, white)| legal.number(white, black) as u64))
}

/// Counts the reached positions of a tier, for White to move and for Black.
pub fn reached(
    tablebase: &Tablebase,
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
    let start = || (tablebase.prober(CACHE_BYTES), [counter(), counter()]);
    let threads = share(0..reached.words(), WORDS_A_BATCH, progress, start, count)?;
    let (white, black): (Vec<_>, Vec<_>) = threads.into_iter().map(|(_, [w, b])| (w, b)).unzip();
    Ok([white, black]
        .map(|side| Counter::total(side, |(me, you)| reached.legal.number(me, you) as u64)))
}
