//! The unfinished positions that any play can reach from a Knight Break game's start.

use super::census;
use super::node::Node;
use super::unreached::ReachedTier;
use crate::base::{Error, Portable, Progress, Result};
use crate::game::Rules;
use crate::games::Reachable;
use crate::games::knights::{KnightTier, LegalIndex, Position, Variant};
use crate::store::Summary;
use crate::tablebase::{Shelf, held_in};

/// The most memory that the search may take. It needs at most a bit for each legal position of
/// either side: half a bit in each of two sets.
const MOST_BYTES: u128 = 1 << 30;

/// The set of reachable, unfinished positions, with either side to move.
pub struct Reached {
    game: Variant,
    start: Position,
    /// The tiers, from that of the start downward.
    tiers: Vec<ReachedTier>,
}

impl Reached {
    /// An empty set, unless the game has no start or its search would pass 1 GiB of memory.
    pub fn new(game: Variant) -> Result<Self> {
        let Some(start) = game.start() else {
            return Err(Error::input(format!(
                "{game} has no start position to play from; leave out --reachable"
            )));
        };
        let legal = |tier: KnightTier| LegalIndex::new(tier.board, tier.knights).count();
        let bytes = game.tiers().map(legal).sum::<u128>() * u128::from(2 * start.jumps) / 8;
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
}

impl Reachable<KnightTier> for Reached {
    fn explore(&mut self, progress: &dyn Progress) -> Result<()> {
        self.tiers.clear();
        for tier in self.game.tiers().rev() {
            let start = Node::of(&self.start);
            self.tiers.push(ReachedTier::search(tier, start, self.tiers.last(), progress)?);
        }
        Ok(())
    }

    fn contains(&self, position: &Position) -> bool {
        let tier = self.tiers.iter().find(|reached| reached.tier == position.tier());
        position.ending().is_none() && tier.is_some_and(|it| it.holds(Portable, Node::of(position)))
    }

    fn counts(
        &self,
        shelf: &Shelf,
        progress: &dyn Progress,
    ) -> Result<Vec<(KnightTier, [Summary; 2])>> {
        let count = |reached: &ReachedTier| {
            let held = held_in(shelf.folder(), reached.tier).unwrap_or(reached.tier);
            Ok((reached.tier, census::count_reached(shelf, held, reached, progress)?))
        };
        self.tiers.iter().rev().map(count).collect()
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;
    use crate::base::Silent;
    use crate::game::{Numbering, Tier};

    #[test]
    fn the_search_finds_what_playing_every_move_finds() {
        for name in
            ["3x4", "3x4j2", "3x4r2", "3x4r2j2", "3x4r2j3", "4x4", "4x4r2", "3x5r2j2", "3x6j3"]
        {
            let game: Variant = name.parse().unwrap();
            let (mut seen, mut open) = (HashSet::new(), vec![game.start().unwrap()]);
            while let Some(position) = open.pop() {
                if position.ending().is_none() && seen.insert(position) {
                    open.extend(position.moves().into_iter().map(|jump| position.play(jump)));
                }
            }
            let mut found = Reached::new(game).unwrap();
            found.explore(&Silent).unwrap();
            for tier in game.tiers() {
                let legal = tier.numbering();
                for (plane, number) in (0..tier.planes())
                    .flat_map(|plane| (0..legal.numbers()).map(move |number| (plane, number)))
                {
                    let white = legal.position(plane, number).unwrap();
                    for position in [white, white.colours_swapped()] {
                        assert_eq!(
                            found.contains(&position),
                            seen.contains(&position),
                            "{position}"
                        );
                    }
                }
            }
        }
    }
}
