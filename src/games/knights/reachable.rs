//! The unfinished positions that any play can reach from a Knight Break game's start.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::subsets::members;
use crate::base::share;
use crate::base::{Error, Progress, Result};
use crate::catalog::{AnyPosition, Game, Position};
use crate::game::{Rules, Side};
use crate::games::knights::{self, KnightTier, LegalIndex};

/// The most memory that the search may take. It needs 2 bits for each legal position of either side.
const MOST_BYTES: u128 = 1 << 30;
/// The words of a bit set that a thread takes at a time.
pub(super) const WORDS_A_BATCH: usize = 256;

/// The set of reachable, unfinished positions, with either side to move.
pub struct Reachable {
    /// The tiers, from one knight a side upward.
    pub(crate) tiers: Vec<ReachedTier>,
}

/// One bit for each legal position of a tier, by side to move, jumps left and legal number.
pub(crate) struct ReachedTier {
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

    fn word_and_bit(&self, position: &knights::Position) -> (usize, u64) {
        let plane = position.side as u32 * self.tier.jumps + position.jumps_left - 1;
        let (me, you) = position.me_and_you();
        let at = u128::from(plane) * self.legal.count() + self.legal.number(me, you);
        (at as usize / 64, 1 << (at % 64))
    }

    fn holds(&self, position: &knights::Position) -> bool {
        let (word, bit) = self.word_and_bit(position);
        self.reached[word].load(Relaxed) & bit != 0
    }

    fn position(&self, at: usize) -> knights::Position {
        let KnightTier { board, jumps, .. } = self.tier;
        let count = self.legal.count() as usize;
        let (white, black) = self.legal.sets((at % count) as u128);
        let plane = (at / count) as u32;
        let jumps_left = plane % jumps + 1;
        let held = knights::Position { board, jumps, jumps_left, side: Side::White, white, black };
        if plane < jumps { held } else { held.colours_swapped() }
    }

    /// The number of words in the bit set.
    pub fn words(&self) -> usize {
        self.reached.len()
    }

    /// The reached positions that one word stands for.
    pub fn positions_in(&self, word: usize) -> impl Iterator<Item = knights::Position> {
        members(self.reached[word].load(Relaxed)).map(move |bit| self.position(64 * word + bit))
    }
}

fn tiers(start: &knights::Position) -> impl Iterator<Item = KnightTier> {
    let top = start.tier();
    (1..=top.knights).map(move |knights| KnightTier { knights, ..top })
}

impl Reachable {
    /// The start of a game, unless it has none or its search would pass 1 GiB of memory.
    pub(crate) fn start_within_limit(game: &Game) -> Result<knights::Position> {
        let Some(Position(AnyPosition::Knights(start))) = game.start() else {
            return Err(Error::input(format!(
                "{game} has no start position to play from; leave out --reachable"
            )));
        };
        let bytes = tiers(&start).map(ReachedTier::bits).sum::<u128>() / 4;
        if bytes > MOST_BYTES {
            return Err(Error::Resources(format!(
                "finding what {game} can reach needs {:.1} GiB of memory, and the limit is {} GiB; \
                 leave out --reachable, or choose a smaller game",
                bytes as f64 / f64::from(1 << 30),
                MOST_BYTES >> 30
            )));
        }
        Ok(start)
    }

    /// Plays every move from the start. It needs no tables.
    pub fn find(game: &Game, progress: &dyn Progress) -> Result<Self> {
        let start = Self::start_within_limit(game)?;
        let states: u128 = tiers(&start).map(ReachedTier::bits).sum();
        let found = Self { tiers: tiers(&start).map(ReachedTier::new).collect() };
        found.add(&start);
        // Each jump changes the parity of the knights on light squares, which rules out about half.
        progress.begin(&format!("playing through {game}"), Some((states / 2) as u64));
        for tier in found.tiers.iter().rev() {
            found.close(tier, progress)?;
        }
        Ok(found)
    }

    /// Adds a position and its mirror image, since the start is its own mirror image.
    fn add(&self, position: &knights::Position) {
        let tier = &self.tiers[position.white.count_ones() as usize - 1];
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
            for position in members(fresh).map(|bit| tier.position(64 * word + bit)) {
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

    /// The number of positions.
    pub fn count(&self) -> u64 {
        let words = self.tiers.iter().flat_map(|tier| &tier.reached);
        words.map(|word| u64::from(word.load(Relaxed).count_ones())).sum()
    }

    /// Whether play can reach this position and go on from it.
    pub fn contains(&self, position: &Position) -> bool {
        let Position(AnyPosition::Knights(position)) = position else { return false };
        let tier = self.tiers.iter().find(|reached| reached.tier == position.tier());
        position.ending().is_none() && tier.is_some_and(|tier| tier.holds(position))
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;
    use crate::base::Silent;

    #[test]
    fn the_sweeps_find_what_a_plain_search_finds() {
        for name in ["3x4", "3x4j2", "3x4r2j3", "4x4"] {
            let game: Game = name.parse().unwrap();
            let (mut seen, mut open) = (HashSet::new(), vec![game.start().unwrap()]);
            while let Some(position) = open.pop() {
                if position.ending().is_none() && seen.insert(position) {
                    open.extend(position.moves().iter().map(|played| played.after()));
                }
            }
            let found = Reachable::find(&game, &Silent).unwrap();
            assert_eq!(found.count(), seen.len() as u64, "{name}");
            let listed = found.tiers.iter().flat_map(|tier| {
                (0..tier.words()).flat_map(|word| tier.positions_in(word)).map(Position::from)
            });
            assert!(listed.collect::<HashSet<_>>() == seen, "{name}");
            assert!(seen.iter().all(|position| found.contains(position)));
        }
    }
}
