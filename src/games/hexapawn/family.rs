//! The games by name.

use std::fmt;
use std::str::FromStr;

use super::{Board, PawnTier, Position};
use crate::base::{Error, Result, quoted};
use crate::game::{Side, Tier};
use crate::games::Family;

impl Family for Board {
    type Tier = PawnTier;

    const NAME: &'static str = "hexapawn";

    fn tiers(self) -> Vec<PawnTier> {
        let with_white = |white| (1..=self.files).map(move |black| [white, black]);
        (1..=self.files).flat_map(with_white).map(|pawns| PawnTier { board: self, pawns }).collect()
    }

    fn read_position(self, text: &str) -> Result<Position> {
        Position::read(text.trim())
            .map_err(|why| Error::input(format!("{} is not a position: {why}", quoted(text))))
    }

    fn tier_named(name: &str) -> Option<PawnTier> {
        let board: Self = name.rsplit_once('-')?.0.replace('-', ":").parse().ok()?;
        board.tiers().into_iter().find(|tier| tier.name() == name)
    }

    fn start(self) -> Option<Position> {
        let pawns = [self.goal(Side::Black), self.goal(Side::White)];
        Some(Position { board: self, side: Side::White, pawns })
    }
}

#[cfg(feature = "building")]
impl crate::games::Buildable for Board {}
#[cfg(feature = "building")]
impl crate::engine::Solvable for PawnTier {}

impl FromStr for Board {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let name = text.trim().to_lowercase();
        let (word, size) = name.split_once(':').unwrap_or((&name, "3x3"));
        let size = size.split_once('x').filter(|_| word == Self::NAME);
        let board =
            size.and_then(|(files, ranks)| Self::new(files.parse().ok()?, ranks.parse().ok()?));
        let advice = "write it like hexapawn:3x4, with 3 or 4 files and 3 to 5 ranks";
        board.ok_or_else(|| Error::input(format!("{} is not a game: {advice}", quoted(text))))
    }
}

impl fmt::Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}x{}", Self::NAME, self.files, self.ranks)
    }
}
