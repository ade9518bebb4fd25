//! With one jump a turn: the worth of threats that lead to the tables below, many at a time.
//!
//! After your parry it is my turn, so the entries lie in rows of my sets, all over the table. Such
//! look-ups are the dearest of a build. So bitboards answer what they can, and the rest overlap.

use super::KnightKernel;
use super::batch::{BATCH, Sieve};
use super::exits::Unrest;
use crate::game::{Bits, Lookup, Score, Slot};
use crate::knights::calm::Row;
use crate::knights::tactics::wins_by_threat;
use crate::knights::{CalmIndex, leaps, squares};

/// A threat that every parry leaves me a short win against.
const AFTER_SHORT_WINS: Score = Score::win(5);

/// The calm position after one parry.
#[derive(Clone, Copy, Default)]
struct Parry {
    me: u64,
    you: u64,
    threat: u32,
}

/// Where a parry's entry is.
#[derive(Clone, Copy, Default)]
struct Query {
    threat: u32,
    table: u32,
    row: usize,
    index: u64,
}

pub struct Parries {
    /// For each threat, what your best parry so far makes it worth to me.
    worth: Vec<Score>,
    /// For each threat, whether a parry of it needs a look-up.
    doubtful: Vec<bool>,
    all: Sieve<Parry>,
    unknown: Sieve<Parry>,
    queries: Sieve<Query>,
}

impl Parries {
    pub fn new() -> Self {
        let (all, unknown, queries) = (Sieve::new(), Sieve::new(), Sieve::new());
        Self { worth: Vec::new(), doubtful: Vec::new(), all, unknown, queries }
    }

    /// Raises `best` to the worth of each threat. None may leave me a hole, or a parry a bare board.
    #[inline(always)]
    pub fn rate(
        &mut self,
        kernel: &KnightKernel,
        bits: impl Bits,
        below: &mut impl Lookup,
        threats: &[Unrest],
        best: &mut [Score; BATCH],
    ) {
        let board = kernel.turn.board;
        self.list(kernel, threats);
        self.unknown.clear();
        self.doubtful.clear();
        self.doubtful.resize(threats.len(), false);
        for &mut parry in self.all.items() {
            let unknown = !wins_by_threat(board, parry.me, parry.you);
            self.worth[parry.threat as usize] = AFTER_SHORT_WINS;
            self.doubtful[parry.threat as usize] |= unknown;
            self.unknown.offer(parry, unknown);
        }
        for ((threat, &worth), &doubtful) in threats.iter().zip(&self.worth).zip(&self.doubtful) {
            let best = &mut best[usize::from(threat.at)];
            *best = std::hint::select_unpredictable(doubtful, *best, worth.max(*best));
        }

        // No look-up gives more than a short win, so a node that has as much needs none.
        self.all.clear();
        for &mut parry in self.unknown.items() {
            let at = threats[parry.threat as usize].at;
            self.all.offer(parry, best[usize::from(at)] < AFTER_SHORT_WINS);
        }
        self.look_up(kernel, bits, below);
        for (threat, &worth) in threats.iter().zip(&self.worth) {
            best[usize::from(threat.at)] = best[usize::from(threat.at)].max(worth);
        }
    }

    /// Lists the parries: filling the one hole, or taking the one attacker.
    #[inline(always)]
    fn list(&mut self, kernel: &KnightKernel, threats: &[Unrest]) {
        let board = kernel.turn.board;
        let only = |set: u64| std::hint::select_unpredictable(set.count_ones() == 1, set, 0);
        self.all.clear();
        self.worth.clear();
        self.worth.resize(threats.len(), Score::win(3));
        for (threat, &Unrest { me, you, .. }) in (0..).zip(threats) {
            let (hole, attacker) =
                (only(leaps(me) & board.far() & !you), only(me & board.hot(you)));
            let pinned = leaps(me ^ attacker) & board.far();
            // No square is a knight's move from both, since they differ in colour.
            let fillers = leaps(hole) & you;
            for from in squares(fillers | leaps(attacker) & you & !pinned) {
                let (filled, taken) =
                    std::hint::select_unpredictable(from & fillers != 0, (hole, 0), (0, attacker));
                self.all.offer(Parry { me: me ^ taken, you: you ^ from | filled, threat }, true);
            }
        }
    }

    #[inline(always)]
    fn look_up(&mut self, kernel: &KnightKernel, bits: impl Bits, below: &mut impl Lookup) {
        let (board, ranker) = (kernel.turn.board, kernel.ranker);
        self.queries.clear();
        for &mut Parry { me, you, threat } in self.all.items() {
            let (waiter, mover) = board.unmirrored(board.flip(you), board.flip(me));
            let index = Row::new(board, mover).offset(bits, ranker, waiter);
            let row = CalmIndex::row_number(bits, ranker, board, mover);
            let table = kernel.knights - 1 - me.count_ones();
            self.queries.offer(Query { threat, table, row, index }, true);
        }
        for query in self.queries.items() {
            query.index += kernel.below[query.table as usize].row_start(query.row);
        }
        for &mut Query { threat, table, index, .. } in self.queries.items() {
            let score = below.get(table as usize, Slot { plane: 0, index });
            let worth = &mut self.worth[threat as usize];
            *worth = score.before_their_move().before_their_move().min(*worth);
        }
    }
}
