//! One game of a player against the tables, from a position that it should win or hold.
//!
//! Keeping the value is not enough to win: a player can keep it for ever. So the game goes on until
//! it is over, the player has thrown the value away, or it has shown that it makes no progress.
//! The caller asks the player, which lets it run one game at a time or many side by side.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};

use crate::base::{Result, Value, Wdl};
use crate::catalog::{Move, Position};
use crate::tablebase::Prober;

/// A win may take so many more of the player's turns than best play needs.
pub const SPARE_TURNS: usize = 100;
/// A draw is held once it has lasted so many of the player's turns.
const HOLDING_TURNS: usize = 50;

/// Why a player has not won or held a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lapse {
    /// Its last move throws the value away.
    Mistake,
    /// It met a position for the third time. The moves from this place on lead back to it.
    Loop(usize),
    /// It used up its [`SPARE_TURNS`].
    TooLong,
}

/// A game, under way or over. The player has the side to move at its start.
#[derive(Clone, Debug)]
pub struct Playout {
    /// Where it starts.
    pub start: Position,
    /// The value there.
    pub value: Value,
    /// The moves of both sides.
    pub moves: Vec<Move>,
    /// Once it is over, whether the player has won what was won, or held what was drawn.
    pub end: Option<Result<(), Lapse>>,
}

impl Playout {
    /// A game from a position of this value, unless it is lost or finished.
    pub fn new(start: Position, value: Value) -> Option<Self> {
        let is_open = value >= Value::Draw && start.ending().is_none();
        is_open.then_some(Self { start, value, moves: Vec::new(), end: None })
    }

    /// Where the game stands. Until it is over, the player is to move.
    pub fn position(&self) -> Position {
        self.moves.last().map_or(self.start, Move::after)
    }

    /// Makes a move of the player, and then the defence's turn if that is due.
    pub fn play(&mut self, prober: &mut Prober, played: Move) -> Result<()> {
        let rated = prober.rate(&self.position(), played)?;
        self.moves.push(rated.played);
        if Wdl::from(rated.value) != self.value.into() {
            self.end = Some(Err(Lapse::Mistake));
            return Ok(());
        }
        while self.position().side() != self.start.side()
            && let Some(reply) = best_defence(prober, &self.position())?
        {
            self.moves.push(reply);
        }
        self.end = self.verdict();
        if let Some(Err(Lapse::Loop(_))) = self.end {
            let second_visit = self.visits().nth(1);
            self.moves.truncate(second_visit.unwrap_or(self.moves.len()));
        }
        Ok(())
    }

    /// What a player must know to avoid a [`Lapse::Loop`]: the earliest position of a won game that
    /// has come twice, and the moves since. Until there is one, it is the present position alone.
    pub fn history(&self) -> (Position, &[Move]) {
        let mut first_visits = HashMap::new();
        let repeats = self.positions().enumerate().filter_map(|(moves, position)| {
            let first = *first_visits.entry(position).or_insert(moves);
            (first < moves && self.value > Value::Draw).then_some((first, position))
        });
        let earliest = repeats.min_by_key(|&(first, _)| first);
        let (first, position) = earliest.unwrap_or((self.moves.len(), self.position()));
        (position, &self.moves[first..])
    }

    fn positions(&self) -> impl Iterator<Item = Position> {
        std::iter::once(self.start).chain(self.moves.iter().map(Move::after))
    }

    /// After how many moves the present position has stood on the board.
    fn visits(&self) -> impl Iterator<Item = usize> {
        let (now, positions) = (self.position(), self.positions().enumerate());
        positions.filter(move |&(_, position)| position == now).map(|(moves, _)| moves)
    }

    /// The end, if it has come. Nobody has thrown a value away, so a finished game keeps it.
    fn verdict(&self) -> Option<Result<(), Lapse>> {
        let (played, round) = (self.moves.len(), 2 * self.start.turn().1 as usize);
        let repeats = self.visits().count() >= 3;
        match self.value.distance() {
            _ if self.position().ending().is_some() => Some(Ok(())),
            None => (repeats || played >= HOLDING_TURNS * round).then_some(Ok(())),
            Some(_) if repeats => self.visits().next().map(|first| Err(Lapse::Loop(first))),
            Some(best) => {
                (played >= best as usize + SPARE_TURNS * round).then_some(Err(Lapse::TooLong))
            }
        }
    }
}

/// The longest defence, or in a draw a move that keeps the men on the board if one does.
///
/// Ties go by a hash, so that the defence is varied and yet depends on the position alone: a player
/// that does so too is in a true loop once a position comes back.
fn best_defence(prober: &mut Prober, position: &Position) -> Result<Option<Move>> {
    let moves = prober.analyse(position)?.moves.into_iter();
    let best = moves.max_by_key(|rated| {
        (rated.value, !rated.played.is_capture(), scrambled(&rated.played.after()))
    });
    Ok(best.map(|rated| rated.played))
}

/// A number that orders positions as if at random, and alike in every run.
pub fn scrambled(position: &Position) -> u64 {
    let mut hasher = DefaultHasher::new();
    position.hash(&mut hasher);
    hasher.finish()
}
