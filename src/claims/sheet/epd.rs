//! EPD: a position and then operations, such as `bm Qxb5; dm 6; id "takes; then mates";`.
//!
//! The position is passed on as text, so the format serves any game.

use super::columns::{Unchecked, twice};
use super::delimited::unpaired_quotes;
use crate::base::{Error, Mistake, Result, quoted};
use crate::claims::{Cells, Convention, Perspective, Unit};

/// The operations that make a claim.
const CLAIMS: [&str; 4] = ["dm", "bm", "am", "wdl"];
/// The board, the side to move, castling and en passant.
const POSITION_WORDS: usize = 4;
/// The format fixes what its values and distances mean, whatever the flags say.
const CONVENTION: Convention = Convention { perspective: Perspective::Mover, unit: Unit::Turns };

/// Whether a line is meant as a record, even if it has a fault.
pub fn is_record(line: &str) -> bool {
    let words: Vec<_> = line.split_whitespace().skip_while(|word| is_prefix(word)).collect();
    let [board, side, rest @ ..] = &words[..] else { return false };
    let has_operation = |word: &&str| word.contains(';') || claim_named(word).is_some();
    let is_board = board.matches('/').count() > 2 && !board.starts_with('#');
    is_board && side.chars().all(char::is_alphabetic) && rest.iter().any(has_operation)
}

/// Reads one record.
pub fn cells(line: &str, unchecked: &mut Unchecked) -> Result<Cells> {
    let mut operations = operations(line)?;
    let first = &mut operations[0];
    let prefix = first.iter().take_while(|word| is_prefix(word)).count();
    // FEN's two clocks may follow the position's own words.
    let in_position = |&(nth, word): &(usize, &&str)| {
        claim_named(word).is_none()
            && (nth < prefix + POSITION_WORDS || !word.starts_with(char::is_alphabetic))
    };
    let length = first.iter().enumerate().take_while(in_position).count();
    let position = first.drain(..length).collect::<Vec<_>>().join(" ");

    let mut cells = Cells { position, convention: Some(CONVENTION), ..Cells::default() };
    for (opcode, operands) in operations.iter().filter_map(|words| words.split_first()) {
        match claim_named(opcode) {
            None => pass_over(opcode, operands, unchecked)?,
            Some(name) if operands.is_empty() => {
                return Err(bad_operation(name, "has nothing after it; complete it or remove it"));
            }
            Some(name) => read_claim(name, operands, &mut cells)?,
        }
    }
    Ok(cells)
}

fn read_claim(name: &str, operands: &[&str], cells: &mut Cells) -> Result<()> {
    let moves = operands.iter().flat_map(|word| word.trim_matches('"').split([',', ' ']));
    let moves = moves.filter(|word| !word.is_empty());
    match name {
        "dm" => read_mate(name, &operands.join(" "), cells)?,
        "wdl" if cells.wdl.is_empty() => cells.wdl = operands.join(" "),
        "wdl" => return Err(twice(name)),
        "am" => cells.avoided.extend(moves.map(String::from)),
        _ => {
            for word in moves {
                match word.starts_with('#') {
                    true => read_mate(name, word, cells)?,
                    false => cells.played.push(word.to_owned()),
                }
            }
        }
    }
    Ok(())
}

fn read_mate(name: &str, text: &str, cells: &mut Cells) -> Result<()> {
    let Ok(moves) = text.trim_start_matches('#').replace(['−', '–'], "-").parse() else {
        let why = format!("gives {}, but needs a whole number of moves to mate", quoted(text));
        return Err(bad_operation(name, &why));
    };
    match cells.mate.replace(moves).filter(|&earlier| earlier != moves) {
        Some(earlier) => {
            Err(Error::input(format!("it gives two distances, {earlier} and {moves}")))
        }
        None => Ok(()),
    }
}

fn pass_over(opcode: &str, operands: &[&str], unchecked: &mut Unchecked) -> Result<()> {
    // A claim straight after a string has lost its `;`, and would go unchecked.
    let after_string = operands.windows(2).filter(|pair| pair[0].starts_with('"'));
    if let Some(name) = after_string.filter_map(|pair| claim_named(pair[1])).next() {
        return Err(bad_operation(name, "has no `;` before it; add one"));
    }
    // Suites also hold remarks with no name, such as the time `00:29`.
    let name = opcode.split(|letter: char| !letter.is_alphanumeric() && letter != '_').next();
    unchecked.add(name.filter(|name| name.starts_with(char::is_alphabetic)).unwrap_or_default());
    Ok(())
}

/// The words before, between and after the semicolons. A string in quotes is one word.
fn operations(line: &str) -> Result<Vec<Vec<&str>>> {
    let (mut operations, mut words, mut rest) = (Vec::new(), Vec::new(), line.trim());
    while !rest.is_empty() {
        let length = match rest.as_bytes()[0] {
            b';' => 1,
            b'"' => string_length(rest).ok_or_else(unpaired_quotes)?,
            _ => rest.find(|it: char| it.is_whitespace() || it == ';').unwrap_or(rest.len()),
        };
        match &rest[..length] {
            ";" => operations.push(std::mem::take(&mut words)),
            word => words.push(word),
        }
        rest = rest[length..].trim_start();
    }
    operations.push(words);
    Ok(operations)
}

/// The bytes of the string that starts the text, in which a backslash escapes the next letter.
fn string_length(text: &str) -> Option<usize> {
    let mut bytes = text.bytes().enumerate().skip(1);
    loop {
        match bytes.next()? {
            (at, b'"') => return Some(at + 1),
            (_, b'\\') => _ = bytes.next(),
            _ => {}
        }
    }
}

fn claim_named(word: &str) -> Option<&'static str> {
    let word = word.trim_end_matches(':');
    CLAIMS.into_iter().find(|name| word.eq_ignore_ascii_case(name))
}

/// The words that an engine's command puts before a position.
fn is_prefix(word: &str) -> bool {
    word.eq_ignore_ascii_case("position") || word.eq_ignore_ascii_case("fen")
}

fn bad_operation(name: &str, why: &str) -> Error {
    Mistake::new("bad_operation", format!("`{name}` {why}")).with("operation", name).into()
}
