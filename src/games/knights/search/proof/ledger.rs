//! The positions for which a proof owes an answer.
//!
//! They are noted until memory is full, and then one pass over the file must pay them all. So a
//! proof needs no index and no order, and one of any size can be checked.

use foldhash::HashMap;

use super::{Fault, Halt, Horizon, NoWinProof};
use crate::game::Side;
use crate::games::knights::{KnightReferee, KnightState, Position, Squares};

/// The memory that a debt may take, while the map grows.
const DEBT_BYTES: u64 = 112;

/// White's knights, Black's and the jumps left, as a [`Hold`](super::Hold) gives them.
type Key = (u64, u64, u8);

struct Debt {
    owed: Horizon,
    /// The longest that an answer for the position claims.
    paid: Option<Horizon>,
}

/// One thread's unpaid debts.
pub struct Ledger<'a> {
    proof: &'a NoWinProof,
    referee: &'a KnightReferee,
    debts: HashMap<Key, Debt>,
    most_debts: usize,
}

impl<'a> Ledger<'a> {
    pub fn new(proof: &'a NoWinProof, referee: &'a KnightReferee, memory: u64) -> Self {
        let most_debts = (memory / DEBT_BYTES) as usize;
        Self { proof, referee, debts: HashMap::default(), most_debts }
    }

    /// Notes that the mover needs an answer that holds at least this long.
    pub fn owe(&mut self, state: KnightState, owed: Horizon) -> Result<(), Halt> {
        let spare_ranks = 8 - self.proof.position.board.height();
        let as_white = |set: u64| match state.side {
            Side::White => set,
            Side::Black => set.swap_bytes() >> (8 * spare_ranks),
        };
        let key =
            self.fold((as_white(state.mover), as_white(state.waiter), state.jumps_left as u8));
        let debt = self.debts.entry(key).or_insert(Debt { owed, paid: None });
        debt.owed = debt.owed.max(owed);
        let has_room = self.debts.len() < self.most_debts && self.debts.try_reserve(1).is_ok();
        if has_room { Ok(()) } else { self.settle() }
    }

    /// Finds an answer for every debt. Whether those answers are sound is not its concern.
    pub fn settle(&mut self) -> Result<(), Halt> {
        if self.debts.is_empty() {
            return Ok(());
        }
        for hold in self.proof.holds()? {
            let hold = hold?;
            let key = self.fold(hold.answer.key());
            if let Some(debt) = self.debts.get_mut(&key) {
                debt.paid = debt.paid.max(Some(hold.horizon));
            }
        }
        let unpaid = self.debts.drain().filter(|(_, debt)| debt.paid < Some(debt.owed));
        let Some(((white, black, left), debt)) = unpaid.min_by_key(|&(key, _)| key) else {
            return Ok(());
        };
        let (side, jumps_left) = (Side::White, left.into());
        let position = Position {
            white: Squares(white),
            black: Squares(black),
            side,
            jumps_left,
            ..self.proof.position
        };
        Err(Halt::Wrong(Box::new(Fault { line: None, position, cause: debt.cause() })))
    }

    /// One key for a position and its mirror image.
    fn fold(&self, (white, black, left): Key) -> Key {
        (white, black, left).min((self.referee.mirrored(white), self.referee.mirrored(black), left))
    }
}

impl Debt {
    fn cause(&self) -> String {
        match (self.owed.turns(), self.paid.and_then(Horizon::turns)) {
            (None, None) => "the set is not closed: the defender has no answer here".into(),
            (Some(_), None) => "a defence is left out: the defender has no answer here".into(),
            (None, Some(paid)) => {
                format!("a bound is passed off as a draw: the answer here has a depth of {paid}")
            }
            (Some(owed), Some(paid)) => format!(
                "the depth does not fall by one: {owed} is left here, but the answer has {paid}"
            ),
        }
    }
}
