//! Games of a policy against the tables, side by side, so that it is asked for many moves at once.

use crate::audit::{Lapse, Playout};
use crate::base::{Error, Result};
use crate::catalog::{Boards, Encoding, Position, Tablebase};

/// Some games, of which any may be over.
pub struct Playouts(Vec<Playout>);

impl Playouts {
    /// Games from these positions, which must be won or drawn, and not finished.
    pub fn new(tablebase: &Tablebase, starts: &[Position]) -> Result<Self> {
        let game = |(&start, value)| {
            let nothing = || Error::input(format!("`{start}` has nothing to win or hold"));
            Playout::new(start, value).ok_or_else(nothing)
        };
        starts.iter().zip(tablebase.probe_many(starts)?).map(game).collect::<Result<_>>().map(Self)
    }

    /// The boards of the games that wait for the policy, if any does.
    pub fn waiting(&self) -> Result<Option<Boards>> {
        let mut waiting = self.0.iter().filter(|game| game.end.is_none()).peekable();
        waiting.peek().is_some().then(|| Boards::new(waiting.map(Playout::position), 1)).transpose()
    }

    /// Plays an action in each of those games, and the defence's answer.
    pub fn play(
        &mut self,
        tablebase: &Tablebase,
        actions: impl Iterator<Item = i64>,
    ) -> Result<()> {
        let waiting = self.0.iter_mut().filter(|game| game.end.is_none());
        tablebase.with_prober(|prober| {
            waiting.zip(actions).try_for_each(|(game, action)| {
                game.play(prober, Encoding::move_of(&game.position(), action)?)
            })
        })
    }

    /// For each game, whether its first move threw the value away, and whether it was won or held.
    pub fn results(&self) -> Vec<(bool, bool)> {
        let erred = |game: &Playout| game.end == Some(Err(Lapse::Mistake)) && game.moves.len() == 1;
        self.0.iter().map(|game| (erred(game), game.end == Some(Ok(())))).collect()
    }
}
