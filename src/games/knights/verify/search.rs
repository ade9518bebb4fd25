//! The referee's search of Knight Break: through threats, to the entries of calm positions.
//!
//! It is alpha-beta, around the stored value when it checks one. Two facts of the rules bound a value without any
//! look-up: a mover who cannot win in this turn must sit out a whole turn first, and nobody loses
//! before having played out a turn.
//!
//! It is the twin of `evaluate`, and must share no code with it, or a proof would share its faults.

use crate::base::{Bits, Code, CpuPath, Error, Portable, Task, Value, ones};
use crate::game::Slot;
use crate::games::knights::{Jump, KnightReferee, KnightState, KnightTier};
use crate::store::Reader;
use crate::verify::unpacked::Unpacked;

/// A value for the mover: `WON` less the jumps from the root for a win, and minus that for a loss.
pub type Worth = i32;
const WON: Worth = 1 << 20;
const CACHE_BYTES: usize = 16 << 20;

/// The worth of a value that lies so many jumps from the root.
#[inline(always)]
pub fn worth(value: Value, ply: u32) -> Worth {
    match value {
        Value::Win(distance) => WON - (ply + distance) as Worth,
        Value::Draw => 0,
        Value::Loss(distance) => (ply + distance) as Worth - WON,
    }
}

fn value_at_root(worth: Worth) -> Value {
    match worth {
        0 => Value::Draw,
        1.. => Value::Win((WON - worth) as u32),
        _ => Value::Loss((WON + worth) as u32),
    }
}

/// A position in the search. Only a worth strictly between `floor` and `ceiling` must be exact.
#[derive(Clone, Copy)]
struct Node {
    state: KnightState,
    ply: u32,
    floor: Worth,
    ceiling: Worth,
}

impl Node {
    #[inline(always)]
    fn unbounded(state: KnightState) -> Self {
        Self { state, ply: 0, floor: -WON, ceiling: WON }
    }
}

/// One thread's search.
pub struct Search<'a> {
    referee: &'a KnightReferee,
    /// The tier's table, then those with one knight fewer each.
    tables: &'a [Unpacked<KnightTier>],
    cpu: CpuPath,
    reader: Reader,
    /// The first read that failed. Nothing found since then counts.
    pub failure: Option<Error>,
}

impl<'a> Search<'a> {
    pub fn new(
        referee: &'a KnightReferee,
        tables: &'a [Unpacked<KnightTier>],
        cpu: CpuPath,
    ) -> Self {
        Self { referee, tables, cpu, reader: Reader::new(CACHE_BYTES), failure: None }
    }

    /// Whether the moves of a calm position give exactly this value.
    #[inline(always)]
    pub fn confirms(&mut self, bits: impl Bits, state: KnightState, value: Value) -> bool {
        let claimed = worth(value, 0);
        self.root(bits, Node { state, ply: 0, floor: claimed - 1, ceiling: claimed + 1 }) == claimed
    }

    /// The value that the moves of a calm position give.
    #[cold]
    pub fn derive(&mut self, state: KnightState) -> Value {
        value_at_root(self.root(Portable, Node::unbounded(state)))
    }

    /// The value of any legal position, taking the entries on trust.
    #[inline(always)]
    pub fn probe(&mut self, bits: impl Bits, state: KnightState) -> Value {
        value_at_root(self.value(bits, Node::unbounded(state)))
    }

    #[inline(always)]
    fn root(&mut self, bits: impl Bits, node: Node) -> Worth {
        match self.win_within_turn(node.state) {
            Some(distance) => worth(Value::Win(distance), 0),
            None => self.best_in_calm(bits, node),
        }
    }

    /// The table that holds a calm position, and its slot there.
    #[inline(always)]
    pub fn locate(&self, bits: impl Bits, state: KnightState) -> (&'a Unpacked<KnightTier>, Slot) {
        let captures = self.tables[0].open.tier.knights - state.mover.count_ones();
        let table = &self.tables[captures as usize];
        let (me, you) = self.referee.position(state).me_and_you();
        (table, table.open.index.calm().locate(bits, me, you, state.jumps_left))
    }

    /// The value in a slot.
    #[inline(always)]
    pub fn read(&mut self, table: &Unpacked<KnightTier>, slot: Slot) -> Code {
        table.get(slot).unwrap_or_else(|| self.read_file(table, slot))
    }

    #[inline(never)]
    fn read_file(&mut self, table: &Unpacked<KnightTier>, slot: Slot) -> Code {
        self.reader.get(&table.open.table, slot).unwrap_or_else(|error| {
            self.failure.get_or_insert(error);
            Code::DRAW
        })
    }

    /// The worst and the best that a mover can get, who has no win within this turn.
    #[inline(always)]
    fn bounds(&self, Node { state, ply, .. }: Node) -> (Worth, Worth) {
        let soonest_win = state.jumps_left + self.referee.jumps_a_turn() + 1;
        (worth(Value::Loss(state.jumps_left + 1), ply), worth(Value::Win(soonest_win), ply))
    }

    /// The worth of a position after a jump that has not won.
    #[inline(always)]
    fn value(&mut self, bits: impl Bits, node: Node) -> Worth {
        let Node { state, ply, .. } = node;
        if state.mover == 0 {
            return 0;
        }
        if let Some(distance) = self.win_within_turn(state) {
            return worth(Value::Win(distance), ply);
        }
        let (worst, best) = self.bounds(node);
        if best <= node.floor {
            best
        } else if worst >= node.ceiling {
            worst
        } else if self.referee.attackers(state) == 0 {
            let (table, slot) = self.locate(bits, state);
            worth(self.read(table, slot).value(), ply)
        } else {
            let mut found = worst;
            self.cpu.run(Deeper { search: self, node, found: &mut found });
            found
        }
    }

    /// The worth of the best jump in a calm position, which has no win within this turn.
    #[inline(always)]
    fn best_in_calm(&mut self, bits: impl Bits, node: Node) -> Worth {
        let (referee, state) = (self.referee, node.state);
        let (mut found, best) = self.bounds(node);
        let node = Node { ceiling: node.ceiling.min(best), ..node };
        let guards = referee.attacked_by(state.waiter) & referee.goal(state.side.opponent());
        let (free, empty) = (state.mover & !guards, !(state.mover | state.waiter));
        let threats = referee.winning_posts(state.side, state.waiter) & empty;
        found = self.best_of(bits, node, found, [free, threats]);

        // Most jumps keep the calm, and need nothing but a look-up.
        let sign = if state.jumps_left > 1 { 1 } else { -1 };
        for from in ones(if found < node.ceiling { free } else { 0 }) {
            for to in ones(referee.reach(from) & empty & !threats) {
                let mover = state.mover ^ 1 << from ^ 1 << to;
                let (table, slot) =
                    self.locate(bits, referee.after_jump(KnightState { mover, ..state }));
                found = found.max(sign * worth(self.read(table, slot).value(), 1));
            }
        }

        // A guard that steps aside with the last jump gets the worst, as found already.
        let guards = if state.jumps_left > 1 { guards } else { 0 };
        for jumps in [[state.mover, state.waiter], [guards, empty]] {
            found = self.best_of(bits, node, found, jumps);
        }
        found.min(best)
    }

    /// The same where the other side threatens to win.
    #[inline(always)]
    fn best_under_threat(&mut self, bits: impl Bits, node: Node) -> Worth {
        let (referee, state) = (self.referee, node.state);
        let (mut found, best) = self.bounds(node);
        let node = Node { ceiling: node.ceiling.min(best), ..node };
        let attackers = referee.attackers(state);
        let parries =
            attackers | referee.attacked_by(attackers) & referee.goal(state.side.opponent());
        // A last jump that is no parry gets the worst, as found already.
        for &targets in &[parries, !parries][..if state.jumps_left > 1 { 2 } else { 1 }] {
            found = self.best_of(bits, node, found, [state.mover, targets & !state.mover]);
        }
        found
    }

    /// Improves on what was found by the jumps of some knights to some squares, up to the ceiling.
    #[inline(always)]
    fn best_of(
        &mut self,
        bits: impl Bits,
        node: Node,
        mut found: Worth,
        [knights, targets]: [u64; 2],
    ) -> Worth {
        if found >= node.ceiling {
            return found;
        }
        for to in ones(targets & self.referee.attacked_by(knights)) {
            for from in ones(self.referee.reach(to) & knights) {
                let state = self.referee.play(node.state, Jump { from: from as u8, to: to as u8 });
                let (sign, floor, ceiling) = match state.side == node.state.side {
                    true => (1, node.floor.max(found), node.ceiling),
                    false => (-1, -node.ceiling, -node.floor.max(found)),
                };
                let after = Node { state, ply: node.ply + 1, floor, ceiling };
                found = found.max(sign * self.value(bits, after));
                if found >= node.ceiling {
                    return found;
                }
            }
        }
        found
    }

    /// The fewest jumps in which the mover wins before the turn passes.
    #[inline(always)]
    fn win_within_turn(&self, state: KnightState) -> Option<u32> {
        if self.referee.mover_threatens(state) {
            Some(1)
        } else if state.jumps_left >= 2 && self.can_threaten(state) {
            Some(2)
        } else if state.jumps_left >= 3 && self.can_prepare_threat(state) {
            Some(3)
        } else {
            None
        }
    }

    /// A jump threatens by landing on a post, or by opening a far square that a friend attacks.
    #[inline(always)]
    fn can_threaten(&self, state: KnightState) -> bool {
        let posts = self.referee.winning_posts(state.side, state.waiter) & !state.waiter;
        let (mut once, mut twice) = (0, 0);
        for from in ones(state.mover) {
            twice |= once & self.referee.reach(from);
            once |= self.referee.reach(from);
        }
        once & posts != 0 || twice & self.referee.goal(state.side) != 0
    }

    #[inline(always)]
    fn can_prepare_threat(&self, state: KnightState) -> bool {
        for from in ones(state.mover) {
            for to in ones(self.referee.reach(from) & !state.mover) {
                let jump = Jump { from: from as u8, to: to as u8 };
                if self.can_threaten(self.referee.play(state, jump)) {
                    return true;
                }
            }
        }
        false
    }
}

/// Recursion cannot be inlined, so each level enters the processor's path anew.
struct Deeper<'s, 'a> {
    search: &'s mut Search<'a>,
    node: Node,
    found: &'s mut Worth,
}

impl Task for Deeper<'_, '_> {
    #[inline(always)]
    fn run(self, bits: impl Bits) {
        *self.found = self.search.best_under_threat(bits, self.node);
    }
}
