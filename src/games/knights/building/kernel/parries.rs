//! With one jump a turn: the worth of threats that lead to the tables below, many at a time.
//!
//! After your parry it is my turn, so the entries lie in rows of my sets, all over the table. Such
//! look-ups are the dearest of a build. So bitboards answer what they can, and the rest overlap.

use std::hint::select_unpredictable;

use super::KnightKernel;
use super::batch::{BATCH, Sieve};
use crate::base::{Bits, Score};
use crate::engine::counters::Lookup;
use crate::game::Slot;
use crate::games::knights::tables::tactics::wins_by_threat;
use crate::games::knights::{Board, CalmIndex, Squares, leaps, squares};

/// A threat that every parry leaves me a short win against. No node has a better one, since a
/// threat without a parry is a short win itself.
pub const BEST_THREAT: Score = Score::win(5);

pub struct Parries {
    /// For each threat, what your best parry so far makes it worth to me.
    worth: Vec<Score>,
    /// For each threat, whether a parry of it needs a look-up.
    doubtful: Vec<bool>,
    /// For each parry: the calm position after it, its threat, and whether it needs a look-up.
    sets: Sieve<[Squares; 2]>,
    threats: Sieve<u32>,
    unknown: Vec<bool>,
    /// The table and the index of each look-up.
    entries: Sieve<(usize, u64)>,
}

impl Parries {
    pub fn new() -> Self {
        let (sets, threats, entries) = (Sieve::new(), Sieve::new(), Sieve::new());
        Self {
            worth: Vec::new(),
            doubtful: Vec::new(),
            sets,
            threats,
            unknown: Vec::new(),
            entries,
        }
    }

    /// Raises the `best` of each threat's owner to its worth. No threat may leave me a hole, and no
    /// parry a bare board.
    #[inline(always)]
    pub fn rate(
        &mut self,
        kernel: &KnightKernel,
        bits: impl Bits,
        below: &mut impl Lookup,
        threats: &[[Squares; 2]],
        owners: &[u8],
        best: &mut [Score; BATCH],
    ) {
        let board = kernel.ruleset.board;
        self.list(board, threats);
        let (sets, parried) = (self.sets.items(), self.threats.items());
        self.unknown.resize(sets.len(), false);
        for (unknown, &[me, you]) in self.unknown.iter_mut().zip(&*sets) {
            *unknown = !wins_by_threat(board, me, you);
        }
        self.doubtful.clear();
        self.doubtful.resize(threats.len(), false);
        for (&threat, &unknown) in parried.iter().zip(&self.unknown) {
            self.doubtful[threat as usize] |= unknown;
        }
        for (&owner, &doubtful) in owners.iter().zip(&self.doubtful) {
            let best = &mut best[usize::from(owner)];
            *best = select_unpredictable(doubtful, *best, BEST_THREAT.max(*best));
        }

        let mut kept = 0;
        for (at, &unknown) in self.unknown.iter().enumerate() {
            let matters = best[usize::from(owners[parried[at] as usize])] < BEST_THREAT;
            (sets[kept], parried[kept]) = (sets[at], parried[at]);
            kept += usize::from(unknown & matters);
        }
        self.entries.clear();
        CalmIndex::locate_all(bits, &kernel.below, &sets[..kept], 1, |_, table, slot| {
            below.prefetch(table, slot);
            self.entries.offer((table, slot.index), true);
        });
        self.worth.clear();
        self.worth.resize(threats.len(), BEST_THREAT);
        for (&(table, index), &threat) in self.entries.items().iter().zip(&*parried) {
            let score = below.get(table, Slot { plane: 0, index });
            let worth = &mut self.worth[threat as usize];
            *worth = score.before_their_move().before_their_move().min(*worth);
        }
        for (&owner, &worth) in owners.iter().zip(&self.worth) {
            best[usize::from(owner)] = best[usize::from(owner)].max(worth);
        }
    }

    /// Lists the parries: filling the one hole, or taking the one attacker.
    #[inline(always)]
    fn list(&mut self, board: Board, threats: &[[Squares; 2]]) {
        const CHUNK: usize = 32;
        let only = |set: Squares| select_unpredictable(set.several(), Squares::NONE, set);
        let [mut holes, mut attackers, mut fillers, mut parriers] = [[Squares::NONE; CHUNK]; 4];
        self.sets.clear();
        self.threats.clear();
        for (first, threats) in (0..).step_by(CHUNK).zip(threats.chunks(CHUNK)) {
            let len = threats.len().min(CHUNK);
            for at in 0..len {
                let [me, you] = threats[at];
                holes[at] = only(board.far_attacks(me)[0] & !you);
                attackers[at] = only(me & board.hot(you));
                let pinned = board.far_attacks(me ^ attackers[at])[0];
                // No square is a knight's move from both, since they differ in colour.
                fillers[at] = board.facing(holes[at]) & you;
                parriers[at] = fillers[at] | leaps(attackers[at]) & you & !pinned;
            }
            for at in 0..len {
                let [me, you] = threats[at];
                for from in squares(parriers[at]) {
                    let fills = (from & fillers[at]).any();
                    let (filled, taken) = select_unpredictable(
                        fills,
                        (holes[at], Squares::NONE),
                        (Squares::NONE, attackers[at]),
                    );
                    self.sets.offer([me ^ taken, you ^ from | filled], true);
                    self.threats.offer(first + at as u32, true);
                }
            }
        }
    }
}
