//! Positions and moves as text.

mod fen;
mod moves;
mod read;
mod san;
mod write;

pub use moves::read_move;
pub use write::diagram;

/// Text in lower case and without spaces, with the Russian letters of the men made English.
pub fn latin(text: &str) -> String {
    let text: String = text.to_lowercase().split_whitespace().collect();
    text.replace("кр", "k")
        .replace('ф', "q")
        .replace('л', "r")
        .replace('с', "b")
        .replace('к', "n")
        .replace('п', "p")
}
