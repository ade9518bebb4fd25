//! What makes a position worth exporting.

use std::ops::RangeInclusive;

use crate::base::{Error, Result, Value, Wdl};
use crate::catalog::{Game, Move, Position, TableId, Zugzwang};
use crate::tablebase::Prober;

/// Conditions that must all hold. The default lets everything through.
#[derive(Clone, Debug, Default)]
pub struct Filter {
    /// The values for the side to move. None means any.
    pub values: Vec<Wdl>,
    /// The distances. A draw has none.
    pub distances: Option<RangeInclusive<u32>>,
    /// Whether draws pass the distances all the same.
    pub keep_draws: bool,
    /// Only positions that have an entry of their own.
    pub calm: bool,
    /// The men of each side, in a game where both have as many.
    pub men: Option<RangeInclusive<u32>>,
    /// Exactly one move wins.
    pub only_move: bool,
    /// Exactly one move wins, and it is a capture.
    pub only_capture: bool,
    /// The side to move would get a better result if it could pass.
    pub zugzwang: bool,
    /// The same, and the opponent would then rather pass too.
    pub mutual: bool,
    /// Only one of the positions that are images of each other.
    pub distinct: bool,
}

impl Filter {
    /// Refuses conditions that contradict each other, before a long walk finds nothing.
    pub fn expect_possible(&self) -> Result<()> {
        let wants_win = self.only_move || self.only_capture;
        let cause = if [&self.distances, &self.men].into_iter().flatten().any(|it| it.is_empty()) {
            "a range is empty; give its lower end first"
        } else if self.drops_draws() && self.values.iter().all(|&it| it == Wdl::Draw) {
            "a draw has no distance; leave out --distance"
        } else if wants_win && !self.wants(Wdl::Win) {
            "a position where one move wins is a win; change --value"
        } else if wants_win && self.distances.as_ref().is_some_and(|range| *range.end() == 0) {
            "the game is over at distance 0, so no move wins; change --distance"
        } else if self.wants_zugzwangs()
            && (wants_win || !self.wants(Wdl::Loss) && !self.admits_value(Value::Draw))
        {
            "a zugzwang is a loss or a draw, and the other filters keep only wins; change them"
        } else {
            return Ok(());
        };
        Err(Error::input(format!("no position can pass these filters: {cause}")))
    }

    /// Whether draws are asked for by name, and the distances then leave them out.
    pub fn drops_draws(&self) -> bool {
        self.values.contains(&Wdl::Draw) && !self.admits_value(Value::Draw)
    }

    /// Whether only zugzwangs pass.
    pub fn wants_zugzwangs(&self) -> bool {
        self.zugzwang || self.mutual
    }

    fn wants(&self, value: Wdl) -> bool {
        self.values.is_empty() || self.values.contains(&value)
    }

    /// Whether a value passes the conditions on values and distances.
    pub fn admits_value(&self, value: Value) -> bool {
        let in_range = |range: &RangeInclusive<u32>| {
            value.distance().map_or(self.keep_draws, |distance| range.contains(&distance))
        };
        self.wants(value.into()) && self.distances.as_ref().is_none_or(in_range)
    }

    /// The game's tables that can hold such positions.
    pub fn tables(&self, game: &Game) -> Result<Vec<TableId>> {
        let mut tables = game.tables();
        let Some(wanted) = &self.men else { return Ok(tables) };
        let Some((most, men)) = tables.last().and_then(|top| top.men_a_side()) else {
            return Err(Error::input(format!(
                "--knights is for Knight Break; leave it out, and name the tables that you want \
                 in place of {game}"
            )));
        };
        tables.retain(|table| table.men_a_side().is_some_and(|(men, _)| wanted.contains(&men)));
        if tables.is_empty() {
            return Err(Error::input(format!(
                "{game} has 1 to {most} {men} a side; change --knights"
            )));
        }
        Ok(tables)
    }

    /// The value of a position of one of those tables, if it passes.
    pub fn value_if_admitted(
        &self,
        prober: &mut Prober,
        position: &Position,
    ) -> Result<Option<Value>> {
        if self.calm && !position.is_calm() {
            return Ok(None);
        }
        let value = prober.probe(position)?;
        let is_admitted = self.admits_value(value)
            && self.admits_moves(prober, position, value)?
            && (!self.distinct || position.first_image() == *position);
        Ok(is_admitted.then_some(value))
    }

    fn admits_moves(&self, prober: &mut Prober, position: &Position, value: Value) -> Result<bool> {
        let is_wanted = |it: Zugzwang| it.is_mutual || !self.mutual;
        if self.wants_zugzwangs() && !prober.zugzwang(position, value)?.is_some_and(is_wanted) {
            return Ok(false);
        }
        if !(self.only_move || self.only_capture) {
            return Ok(true);
        }
        let only = if value > Value::Draw { only_winning_move(prober, position)? } else { None };
        Ok(only.is_some_and(|only| only.is_capture() || !self.only_capture))
    }
}

fn only_winning_move(prober: &mut Prober, position: &Position) -> Result<Option<Move>> {
    let mut found = None;
    for played in position.moves() {
        let rated = prober.rate(position, played)?;
        if rated.value > Value::Draw && found.replace(rated.played).is_some() {
            return Ok(None);
        }
    }
    Ok(found)
}

/// Whether handing over the turn would turn a loss into a draw or a win, or a draw into a win.
pub fn is_zugzwang(prober: &mut Prober, position: &Position, value: Value) -> Result<bool> {
    Ok(prober.zugzwang(position, value)?.is_some())
}
