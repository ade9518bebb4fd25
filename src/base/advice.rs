//! The command that builds missing tables, written so that it can be pasted.

use std::path::{Path, PathBuf};

/// The folder of tables for a command that names none.
pub fn default_folder() -> PathBuf {
    let named = std::env::var_os("KNIGHTBREAK_TABLES").filter(|name| !name.is_empty());
    named.map_or("tables".into(), PathBuf::from)
}

/// Builds these games into the folder, if it is run where this process runs.
pub fn build_command(games: &str, folder: &Path) -> String {
    if folder == default_folder() {
        format!("knightbreak build {games}")
    } else {
        format!("knightbreak build {games} {}", folder_option(folder))
    }
}

/// What a command needs to use this folder.
pub fn folder_option(folder: &Path) -> String {
    format!("--tables {}", shell_word(&folder.to_string_lossy()))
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
