//! The value of every move of many positions, with no text made for any.

use super::encoding::own;
use super::{Position, Tablebase, with_position};
use crate::base::{Result, Value};
use crate::game::Rules;
use crate::games::knights;
use crate::tablebase::Prober;

impl Tablebase {
    /// What each of [`Position::moves`] is worth to its player, for some positions of one game.
    pub(crate) fn move_values<'a>(
        &self,
        prober: &mut Prober,
        positions: impl Iterator<Item = &'a Position> + Clone,
    ) -> Result<Vec<Vec<Value>>> {
        let own: Option<Vec<_>> = positions.clone().map(|it| own(it).copied()).collect();
        let together = own.and_then(|own| knights::move_values(self.shelf().loaded(), &own));
        together.map_or_else(|| positions.map(|it| one_by_one(prober, it)).collect(), Ok)
    }
}

fn one_by_one(prober: &mut Prober, position: &Position) -> Result<Vec<Value>> {
    with_position!(position, position => {
        let children = position.moves().into_iter().map(|chosen| position.play(chosen));
        children
            .map(|after| Ok(prober.value(&after)?.before_move(after.side() != position.side())))
            .collect()
    })
}
