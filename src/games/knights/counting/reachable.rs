//! The unfinished positions that any play can reach from a Knight Break game's start.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use super::census::CACHE_BYTES;
use crate::base::{Error, Progress, Result, ones, share};
use crate::game::{Rules, Side, Tier};
use crate::games::Reachable;
use crate::games::knights::{KnightTier, LegalIndex, Position, Variant};
use crate::store::Summary;
use crate::tablebase::{Prober, Shelf};
use crate::verify::counter::Counter;

/// The most memory that the search may take. It needs 2 bits for each legal position of either side.
const MOST_BYTES: u128 = 1 << 30;
/// The words of a bit set that a thread takes at a time.
const WORDS_A_BATCH: usize = 256;

/// The set of reachable, unfinished positions, with either side to move.
pub struct Reached {
    game: Variant,
    start: Position,
    /// The tiers, from one knight a side upward.
    tiers: Vec<ReachedTier>,
}

/// One bit for each legal position of a tier, by side to move, jumps left and legal number.
pub struct ReachedTier {
    pub tier: KnightTier,
    pub legal: LegalIndex,
    reached: Vec<AtomicU64>,
    /// Those whose moves have yet to be played.
    pending: Vec<AtomicU64>,
}

impl ReachedTier {
    fn bits(tier: KnightTier) -> u128 {
        LegalIndex::new(tier.board, tier.knights).count() * 2 * u128::from(tier.jumps)
    }

    fn new(tier: KnightTier) -> Self {
        let bits = || (0..Self::bits(tier).div_ceil(64)).map(|_| AtomicU64::new(0)).collect();
        Self {
            tier,
            legal: LegalIndex::new(tier.board, tier.knights),
            reached: bits(),
            pending: bits(),
        }
    }

    fn word_and_bit(&self, position: &Position) -> (usize, u64) {
        let plane = position.side as u32 * self.tier.jumps + position.jumps_left - 1;
        let (me, you) = position.me_and_you();
        let at = u128::from(plane) * self.legal.count() + self.legal.number(me, you);
        (at as usize / 64, 1 << (at % 64))
    }

    fn holds(&self, position: &Position) -> bool {
        let (word, bit) = self.word_and_bit(position);
        self.reached[word].load(Relaxed) & bit != 0
    }

    fn position(&self, at: usize) -> Position {
        let KnightTier { board, jumps, .. } = self.tier;
        let count = self.legal.count() as usize;
        let (white, black) = self.legal.sets((at % count) as u128);
        let plane = (at / count) as u32;
        let jumps_left = plane % jumps + 1;
        let held = Position { board, jumps, jumps_left, side: Side::White, white, black };
        if plane < jumps { held } else { held.colours_swapped() }
    }

    /// The number of words in the bit set.
    pub fn words(&self) -> usize {
        self.reached.len()
    }

    /// The reached positions that one word stands for.
    pub fn positions_in(&self, word: usize) -> impl Iterator<Item = Position> {
        ones(self.reached[word].load(Relaxed)).map(move |bit| self.position(64 * word + bit))
    }
}

impl Reached {
    /// An empty set, unless the game has no start or its search would pass 1 GiB of memory.
    pub fn new(game: Variant) -> Result<Self> {
        let Some(start) = game.start() else {
            return Err(Error::input(format!(
                "{game} has no start position to play from; leave out --reachable"
            )));
        };
        let bytes = game.tiers().map(ReachedTier::bits).sum::<u128>() / 4;
        if bytes > MOST_BYTES {
            return Err(Error::Resources(format!(
                "finding what {game} can reach needs {:.1} GiB of memory, and the limit is {} GiB; \
                 leave out --reachable, or choose a smaller game",
                bytes as f64 / f64::from(1 << 30),
                MOST_BYTES >> 30
            )));
        }
        Ok(Self { game, start, tiers: Vec::new() })
    }

    /// Adds a position and its mirror image, since the start is its own mirror image.
    fn add(&self, position: &Position) {
        let tier = &self.tiers[position.white.count() as usize - 1];
        let (word, bit) = tier.word_and_bit(position);
        if tier.reached[word].load(Relaxed) & bit == 0 {
            let (twin_word, twin_bit) = tier.word_and_bit(&position.mirrored());
            tier.reached[twin_word].fetch_or(twin_bit, Relaxed);
            tier.reached[word].fetch_or(bit, Relaxed);
            tier.pending[word].fetch_or(bit, Relaxed);
        }
    }

    /// Sweeps a tier until the moves of all its reached positions have been played.
    fn close(&self, tier: &ReachedTier, progress: &dyn Progress) -> Result<()> {
        let play_out = |went_on: &mut bool, word: usize| {
            let fresh = tier.pending[word].swap(0, Relaxed);
            for position in ones(fresh).map(|bit| tier.position(64 * word + bit)) {
                let children = position.moves().into_iter().map(|jump| position.play(jump));
                children.filter(|child| child.ending().is_none()).for_each(|it| self.add(&it));
            }
            *went_on |= fresh != 0;
            Ok(2 * u64::from(fresh.count_ones()))
        };
        let sweep = || share(0..tier.words(), WORDS_A_BATCH, progress, || false, play_out);
        while sweep()?.contains(&true) {}
        Ok(())
    }
}

impl Reachable<KnightTier> for Reached {
    fn explore(&mut self, progress: &dyn Progress) -> Result<()> {
        let states: u128 = self.game.tiers().map(ReachedTier::bits).sum();
        self.tiers = self.game.tiers().map(ReachedTier::new).collect();
        self.add(&self.start);
        // Each jump changes the parity of the knights on light squares, which rules out about half.
        progress.begin(&format!("playing through {}", self.game), Some((states / 2) as u64));
        self.tiers.iter().rev().try_for_each(|tier| self.close(tier, progress))
    }

    fn contains(&self, position: &Position) -> bool {
        let tier = self.tiers.iter().find(|reached| reached.tier == position.tier());
        position.ending().is_none() && tier.is_some_and(|tier| tier.holds(position))
    }

    fn counts(
        &self,
        shelf: &Shelf,
        progress: &dyn Progress,
    ) -> Result<Vec<(KnightTier, [Summary; 2])>> {
        let count = |it: &ReachedTier| Ok((it.tier, count_reached(shelf, it, progress)?));
        self.tiers.iter().map(count).collect()
    }
}

/// Counts the reached positions of a tier, for White to move and for Black.
fn count_reached(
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

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;
    use crate::base::Silent;

    #[test]
    fn the_sweeps_find_what_a_plain_search_finds() {
        for name in ["3x4", "3x4j2", "3x4r2j3", "4x4"] {
            let game: Variant = name.parse().unwrap();
            let (mut seen, mut open) = (HashSet::new(), vec![game.start().unwrap()]);
            while let Some(position) = open.pop() {
                if position.ending().is_none() && seen.insert(position) {
                    open.extend(position.moves().into_iter().map(|jump| position.play(jump)));
                }
            }
            let mut found = Reached::new(game).unwrap();
            found.explore(&Silent).unwrap();
            let listed = found
                .tiers
                .iter()
                .flat_map(|tier| (0..tier.words()).flat_map(|word| tier.positions_in(word)));
            assert!(listed.collect::<HashSet<_>>() == seen, "{name}");
            assert!(seen.iter().all(|position| found.contains(position)));
        }
    }
}
