//! EPD: a position and then operations, such as `bm Qxb5; dm 6; id "takes; then mates";`.
//!
//! The position is passed on as text, so the format serves any game.

use super::columns::{Unchecked, put, put_unread, twice};
use super::delimited::unpaired_quotes;
use crate::base::Result;
use crate::claims::claim::is_command;
use crate::claims::outcome::{IN_TURNS, bad_operation};
use crate::claims::{Cells, looks};

/// The operations that are judged.
const CLAIMS: [&str; 9] = ["dm", "bm", "am", "pm", "pv", "ce", "wdl", "dtm", "dtz"];
/// The common ones of the rest. Among a claim's operands they tell of a lost `;`.
const COMMON: [&str; 5] = ["id", "c0", "acd", "acn", "acs"];
/// The board, the side to move, castling and en passant.
const POSITION_WORDS: usize = 4;

/// Whether a line is meant as a record, even if it has a fault.
pub fn is_record(line: &str) -> bool {
    let words: Vec<_> = line.split_whitespace().skip_while(|word| is_prefix(word)).collect();
    let [board, side, rest @ ..] = &words[..] else { return false };
    let has_operation = |word: &&str| word.contains(';') || claim_in(word).is_some();
    let is_board = board.matches('/').count() > 2 && side.chars().all(char::is_alphabetic);
    let is_start = || claim_in(side).is_some() && looks::like_a_position(board);
    !board.starts_with('#') && (is_board && rest.iter().any(has_operation) || is_start())
}

/// Reads one record.
pub fn cells(line: &str, unchecked: &mut Unchecked) -> Result<Cells> {
    let mut operations = operations(line)?;
    let first = &mut operations[0];
    first.drain(..first.iter().take_while(|word| is_prefix(word)).count());
    // FEN's two clocks may follow the position's own words, and then UCI's `moves`.
    let mut among_moves = false;
    let in_position = |&(nth, word): &(usize, &&str)| {
        among_moves |= word.eq_ignore_ascii_case("moves");
        let is_field = nth < POSITION_WORDS || !word.starts_with(char::is_alphabetic);
        claim_in(word).is_none() && !COMMON.contains(word) && (is_field || among_moves)
    };
    let length = first.iter().enumerate().take_while(in_position).count();
    let position = first.drain(..length).collect::<Vec<_>>().join(" ");

    let mut cells = Cells { position, convention: Some(IN_TURNS), ..Cells::default() };
    for words in operations.iter().filter(|words| !words.is_empty()) {
        expect_one_operation(words)?;
        let Some((name, attached)) = claim_in(words[0]) else {
            pass_over(words, &mut cells, unchecked)?;
            continue;
        };
        let operands = format!("{attached} {}", words[1..].join(" ")).replace('"', " ");
        if operands.trim().is_empty() && !matches!(name, "am" | "pv") {
            return Err(bad_operation(name, "has nothing after it; complete it or remove it"));
        } else if name == "wdl" && !cells.wdl.is_empty() {
            return Err(twice(name));
        }
        put(&mut cells, name, operands, unchecked);
    }
    Ok(cells)
}

/// Refuses an operation that has lost the `;` before it, since it would pass for an operand.
fn expect_one_operation(words: &[&str]) -> Result<()> {
    let is_claim = claim_in(words[0]).is_some();
    let operands = words[1..].iter().copied().filter(|word| !word.starts_with('"'));
    let searched = (!is_claim).then_some(words[0]).into_iter().chain(operands);
    let mut pieces = searched.flat_map(|word| word.split([',', ' ', '"', '(']));
    let name_of = |piece| match claim_in(piece) {
        Some((name, _)) => Some(name),
        None => COMMON.into_iter().find(|&name| is_claim && name == piece),
    };
    match pieces.find_map(name_of) {
        Some(name) => Err(bad_operation(name, "has no `;` before it; add one, or quote a remark")),
        None => Ok(()),
    }
}

fn pass_over(words: &[&str], cells: &mut Cells, unchecked: &mut Unchecked) -> Result<()> {
    if words[0].strip_prefix(['#', 'M']).is_some_and(|number| number.parse::<i32>().is_ok()) {
        return Err(bad_operation(
            words[0],
            "has no name; write a mate as `dm 3`, and a label as `id`",
        ));
    }
    // Suites also hold remarks with no name, such as the time `00:29`.
    let name = words[0].split(|letter: char| !letter.is_alphanumeric() && letter != '_').next();
    let name = name.filter(|name| name.starts_with(char::is_alphabetic)).unwrap_or_default();
    unchecked.add(name);
    // The standard has these for comments, and for the moves that somebody supplied.
    if !matches!(name.as_bytes(), [b'c' | b'v', b'0'..=b'9'] | b"sm" | b"sv") {
        put_unread(cells, name, words[1..].join(" ").trim_matches('"'));
        put_unread(cells, "", &words.join(" "));
    }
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

/// The claim that a word names, and any operand that it has run into, as in `dm2` or `bm:Kb6`.
fn claim_in(word: &str) -> Option<(&'static str, &str)> {
    let rest = word.trim_start_matches(|letter: char| letter.is_alphabetic() || letter == '_');
    let written = &word[..word.len() - rest.len()];
    let name = CLAIMS.into_iter().find(|name| written.eq_ignore_ascii_case(name))?;
    Some((name, rest.trim_start_matches([':', '='])))
}

/// What may stand before a position: an engine's command, or a list's number or bullet.
fn is_prefix(word: &str) -> bool {
    let is_in_number = |letter: char| letter.is_ascii_digit() || ".:)".contains(letter);
    let number = word.strip_prefix('#').unwrap_or(word);
    is_command(word)
        || matches!(word, "-" | "*")
        || number.starts_with(|letter: char| letter.is_ascii_digit())
            && number.chars().all(is_in_number)
            && word.parse::<u32>().is_err()
}
