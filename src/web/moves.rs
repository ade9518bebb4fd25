//! What the rules alone say of a position, so that it can be explored without a table.

use std::path::Path;

use serde::Serialize;

use crate::catalog::{Move, Position, TableId};
use crate::game::Value;
use crate::store::table_path;

/// The JSON of `/api/moves`.
#[derive(Serialize)]
pub struct LegalMoves {
    position: String,
    game: Option<&'static str>,
    result: Option<&'static str>,
    moves: Vec<Ply>,
    build: Option<Build>,
}

/// A move and where it leads.
#[derive(Serialize)]
pub struct Ply {
    #[serde(rename = "move")]
    text: String,
    position: String,
}

impl Ply {
    pub fn new(played: impl ToString, after: &impl ToString) -> Self {
        Self { text: played.to_string(), position: after.to_string() }
    }
}

/// How to get the missing tables, and about how much disk they take.
#[derive(Serialize)]
struct Build {
    command: String,
    bytes: f64,
}

impl LegalMoves {
    pub fn of(position: &Position, folder: &Path) -> Self {
        let ply = |played: &Move| Ply::new(played, &played.after());
        let mut moves: Vec<Ply> = position.moves().iter().map(ply).collect();
        moves.sort_by(|a, b| a.text.cmp(&b.text));
        Self {
            position: position.to_string(),
            game: position.family(),
            result: position.ending().map(Value::name),
            moves,
            build: position.table().and_then(|table| Build::lacking(table, folder)),
        }
    }
}

impl Build {
    fn lacking(table: TableId, folder: &Path) -> Option<Self> {
        let needed = TableId::with_all_below([table]).into_iter();
        let missing = needed.filter(|id| !table_path(folder, &id.name()).exists());
        let sizes = missing.map(|id| {
            let size = id.size();
            size.slots as f64 * id.planes() as f64 * size.disk_per_slot
        });
        let bytes = sizes.reduce(|sum, size| sum + size)?.ceil();
        // The command must work from any folder, and whatever `$KNIGHTBREAK_TABLES` is there.
        let folder = std::path::absolute(folder).unwrap_or_else(|_| folder.to_owned());
        let folder = shell_word(&folder.to_string_lossy());
        Some(Self {
            command: format!("knightbreak build {} --tables {folder}", table.game()),
            bytes,
        })
    }
}

fn shell_word(text: &str) -> String {
    let plain = text.chars().all(|letter| letter.is_alphanumeric() || "/._-".contains(letter));
    if plain { text.to_owned() } else { format!("'{}'", text.replace('\'', r"'\''")) }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_folder_stays_one_word_of_the_command() {
        assert_eq!(super::shell_word("/srv/таблицы-1"), "/srv/таблицы-1");
        assert_eq!(super::shell_word("/Ann's $HOME"), r"'/Ann'\''s $HOME'");
    }
}
