//! Writing and drawing positions.

use std::fmt;

use crate::game::Rules;
use crate::games::cube::{Geometry, Man, Position};

/// The letters of one rank, with `None` for an empty cell.
fn letters(position: &Position, level: u8, rank: u8) -> impl Iterator<Item = Option<char>> {
    let geometry = position.geometry();
    (0..geometry.width())
        .map(move |file| position.man_at(geometry.cell([file, rank, level])?).map(Man::letter))
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let geometry = self.geometry();
        let mut text = String::with_capacity(128);
        for level in 0..geometry.levels() {
            text.extend((level > 0).then_some('|'));
            for rank in (0..geometry.width()).rev() {
                let mut empty = 0;
                for letter in letters(self, level, rank) {
                    // Each further empty cell replaces the digit that was written for the last.
                    empty = if letter.is_some() { 0 } else { empty + 1 };
                    if empty > 1 {
                        text.pop();
                    }
                    text.push(letter.unwrap_or(char::from(b'0' + empty)));
                }
                text.extend((rank > 0).then_some('/'));
            }
        }
        text.extend([' ', self.side().letter()]);
        if geometry == Geometry::Chess {
            text += " - - 0 1";
        }
        f.pad(&text)
    }
}

/// The levels side by side, with their coordinates.
pub fn diagram(position: &Position) -> String {
    let geometry = position.geometry();
    let line = |margin: String, board: &dyn Fn(u8) -> String| {
        let boards: Vec<_> = (0..geometry.levels()).map(board).collect();
        format!("{margin:<2}{}", boards.join("  ")).trim_end().to_owned() + "\n"
    };
    let mut text = String::new();
    if geometry.levels() > 1 {
        text += &line(String::new(), &|level| format!("  level {} ", level + 1));
    }
    for rank in (0..geometry.width()).rev() {
        text += &line((rank + 1).to_string(), &|level| {
            letters(position, level, rank).flat_map(|letter| [' ', letter.unwrap_or('.')]).collect()
        });
    }
    let files = |_| (0..geometry.width()).flat_map(|file| [' ', char::from(b'a' + file)]).collect();
    text + &line(String::new(), &files)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cube_is_drawn_as_five_boards_side_by_side() {
        let drawn = [
            "    level 1     level 2     level 3     level 4     level 5",
            "5  . . . . .   . . . . .   . . . . .   p n b n p   r q b k r",
            "4  . . . . .   . . . . .   . . . . .   p p p p p   p p p p p",
            "3  . . . . .   . . . . .   . . . . .   . . . . .   . . . . .",
            "2  P P P P P   P P P P P   . . . . .   . . . . .   . . . . .",
            "1  R K B Q R   P N B N P   . . . . .   . . . . .   . . . . .",
            "   a b c d e   a b c d e   a b c d e   a b c d e   a b c d e",
        ];
        assert_eq!(diagram(&Position::start(Geometry::Km1).unwrap()), drawn.join("\n") + "\n");
    }
}
