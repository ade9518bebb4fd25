//! What a sheet says, in English and Russian.

use crate::catalog::Position;

/// The language of a sheet.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Language {
    English,
    Russian,
}

impl Language {
    /// The one of two texts that is in this language.
    pub(super) fn of<T>(self, english: T, russian: T) -> T {
        if self == Self::English { english } else { russian }
    }

    /// The letter of a man in a move.
    pub(super) fn man(self, letter: char) -> &'static str {
        let letters = self.of(["K", "Q", "R", "B", "N", "P"], ["Кр", "Ф", "Л", "С", "К", "П"]);
        "KQRBNP".find(letter.to_ascii_uppercase()).map_or("", |nth| letters[nth])
    }

    /// A number with its noun, which has the forms for 1 and 2 in English, or 1, 2 and 5 in Russian.
    fn counted(self, count: u32, english: [&str; 2], russian: [&str; 3]) -> String {
        let form = match (count % 10, count % 100) {
            (_, 11..=14) | (0 | 5.., _) => 2,
            (1, _) => 0,
            _ => 1,
        };
        format!("{count} {}", self.of(english[usize::from(count != 1)], russian[form]))
    }

    /// The name of a position's game.
    pub(super) fn game(self, position: &Position) -> &'static str {
        match position.family() {
            None => "Knight Break",
            Some("km1") => "Kubus Magikus 1",
            Some("km2") => "Kubus Magikus 2",
            Some("chess") => self.of("Chess", "Шахматы"),
            Some(other) => other,
        }
    }

    /// What the solver is to do.
    pub(super) fn task(self, position: &Position, turns: u32) -> String {
        let (verb, nouns) = match has_kings(position) {
            true => (self.of("mate in", "дают мат в"), ["move", "moves"]),
            false => (self.of("win in", "выигрывают в"), ["turn", "turns"]),
        };
        let turns = self.counted(turns, nouns, ["ход", "хода", "ходов"]);
        format!("{} {verb} {turns}", self.of("White to play and", "Белые начинают и"))
    }

    /// What a solver must know of the game, and of the solutions.
    pub(super) fn rules(self, position: &Position) -> String {
        let in_levels = |[bishop, knight]: [[&str; 2]; 2]| {
            let (bishop, knight) = (self.of(bishop[0], bishop[1]), self.of(knight[0], knight[1]));
            self.of(
                format!(
                    "The cube is shown as five levels; 2c4 is c4 on level 2. A rook slides through \
                     faces and a bishop through {bishop}; the queen does both, and the king makes one \
                     step of the queen. A knight steps through {knight}. A pawn moves one step of a \
                     rook, and captures one step of a bishop. "
                ),
                format!(
                    "Куб показан как пять уровней; 2c4 — поле c4 на уровне 2. Ладья идёт через \
                     грани, слон — через {bishop}, ферзь — как они оба, король — на один шаг ферзя. \
                     Конь шагает через {knight}. Пешка ходит на шаг ладьи, а бьёт на шаг слона. "
                ),
            )
        };
        let rules = match position.family() {
            None => self.rules_of_knights(position.turn().1),
            Some("km1") => in_levels([["edges", "рёбра"], ["a vertex", "вершину"]]),
            Some("km2") => in_levels([["vertices", "вершины"], ["an edge", "ребро"]]),
            Some(_) => String::new(),
        };
        let (english, russian) =
            ("Each puzzle has one key.", "В каждой задаче первый ход — единственный.");
        rules + self.of(english, russian)
    }

    fn rules_of_knights(self, jumps: u32) -> String {
        let turn = self.counted(jumps, ["jump", "jumps"], ["прыжок", "прыжка", "прыжков"]);
        let order = self.of(
            ", by any knights; orders of jumps that reach the same position are one turn",
            " любыми конями; если порядок прыжков не меняет позицию, это один и тот же ход",
        );
        let order = if jumps > 1 { order } else { "" };
        self.of(
            format!(
                "White plays upward. Land a knight on an empty square of the far rank, and you win. \
                 A capture removes both knights, and never wins. A turn is exactly {turn}{order}. "
            ),
            format!(
                "Белые идут вверх. Побеждает тот, чей конь встал на свободное поле последней \
                 горизонтали. При взятии с доски уходят оба коня, и победы оно не приносит. \
                 Ход — это ровно {turn}{order}. "
            ),
        )
    }
}

/// Whether the game is won by mate.
pub fn has_kings(position: &Position) -> bool {
    position.to_string().contains('K')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn russian_nouns_agree_with_their_numbers() {
        let turns = |count| Language::Russian.counted(count, [""; 2], ["ход", "хода", "ходов"]);
        assert_eq!(
            [1, 2, 5, 11, 14, 20, 21, 34, 111].map(turns).join(", "),
            "1 ход, 2 хода, 5 ходов, 11 ходов, 14 ходов, 20 ходов, 21 ход, 34 хода, 111 ходов"
        );
    }
}
