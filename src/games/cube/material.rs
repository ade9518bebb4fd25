//! How many men of each kind the two sides have, and its name, such as `KQvKR`.

use std::fmt;
use std::iter::repeat_n;

use super::Piece;
use super::piece::latin;
use crate::base::{Error, Result, quoted};
use crate::game::Side;

/// The men of both sides besides their kings.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Material([[u8; 5]; 2]);

impl Material {
    /// Two bare kings.
    pub const KINGS: Self = Self([[0; 5]; 2]);

    /// The number of men, kings included.
    #[inline]
    pub fn men(&self) -> usize {
        2 + self.men_of(Side::White) + self.men_of(Side::Black)
    }

    /// The men besides the kings, in the order of the name.
    pub fn others(self) -> impl Iterator<Item = (Side, Piece)> {
        [Side::White, Side::Black].into_iter().flat_map(move |side| {
            let counts = Piece::CAPTURABLE.into_iter().zip(self.0[side as usize]);
            counts.flat_map(move |(piece, count)| repeat_n((side, piece), count.into()))
        })
    }

    /// Gives a side one more man, which is not a king.
    #[inline]
    pub(super) fn add(&mut self, side: Side, piece: Piece) {
        let count = &mut self.0[side as usize][piece as usize];
        *count = count.saturating_add(1);
    }

    /// What is left when one of these men is captured.
    pub(super) fn without(mut self, side: Side, piece: Piece) -> Self {
        self.0[side as usize][piece as usize] -= 1;
        self
    }

    /// The same with White as the stronger side: that with more men, or else with the earlier kinds.
    #[inline]
    pub(super) fn stronger_first(self) -> Self {
        let [white, black] = self.0;
        let more_men = self.men_of(Side::White).cmp(&self.men_of(Side::Black));
        if more_men.then_with(|| white.cmp(&black)).is_lt() { Self([black, white]) } else { self }
    }

    /// Reads `KQvKR`, `kqkr`, `KQ-KR`, `K+Q vs K+R` and the like.
    pub(super) fn read(text: &str) -> Result<Self> {
        let letters = latin(text).replace("vs", "v").replace(['+', '.'], "");
        let sides = letters
            .split_once(['v', '-', '–', '—'])
            .or_else(|| letters.rfind('k').map(|second_king| letters.split_at(second_king)));
        let (white, black) = sides.unwrap_or((&letters, ""));
        let mut material = Self::KINGS;
        for (side, letters) in [(Side::White, white), (Side::Black, black)] {
            let mut kings = 0;
            for letter in letters.chars() {
                match Piece::from_letter(letter) {
                    Some(Piece::King) => kings += 1,
                    Some(piece) => material.add(side, piece),
                    None => {
                        let shown = quoted(&letter.to_string());
                        let message = format!("{shown} is no man; use K, Q, R, B, N and P");
                        return Err(Error::coded("unknown_man", message).with("found", letter));
                    }
                }
            }
            if kings != 1 {
                return Err(Error::coded(
                    "king_count",
                    "each side needs exactly one king, as in KQvKR",
                ));
            }
        }
        Ok(material)
    }

    #[inline]
    fn men_of(&self, side: Side) -> usize {
        self.0[side as usize].iter().map(|&count| usize::from(count)).sum()
    }
}

impl fmt::Display for Material {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let letters = |owner| -> String {
            let men = self.others().filter(|&(side, _)| side == owner);
            men.map(|(_, piece)| piece.letter()).collect()
        };
        f.pad(&format!("K{}vK{}", letters(Side::White), letters(Side::Black)))
    }
}
