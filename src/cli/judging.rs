//! What `check` and `audit` share: the flags for conventions, and how refutations are shown.

use serde_json::{Value as Json, json};

use crate::base::{Value, grouped};
use crate::catalog::Position;
use crate::catalog::{LineEnd, Move, Verdict};
use crate::claims::{Convention, Misses, Perspective, Refuted, Unit};
use crate::game::Side;

const WIDTH: usize = 88;
const LABEL_WIDTH: usize = 11;
/// A board wider than this stands above its notes and not beside them.
const WIDEST_BESIDE: usize = 20;

/// How to read values and distances.
#[derive(clap::Args)]
pub struct ConventionArgs {
    /// Whose win a `win` is; a result such as 1-0 is always White's view
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    perspective: Perspective,
    /// What a distance counts
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    unit: Unit,
}

impl ConventionArgs {
    /// The convention that the flags name.
    pub fn get(&self) -> Convention {
        Convention { perspective: self.perspective, unit: self.unit }
    }
}

/// A number with its noun, such as `1,024 claims`.
pub fn counted(count: u64, noun: &str) -> String {
    format!("{} {noun}{}", grouped(count), if count == 1 { "" } else { "s" })
}

/// Another convention that fits far better.
pub struct Hint {
    flags: String,
    meaning: String,
    still_wrong: u64,
}

impl Hint {
    /// The hint, if there is cause for one.
    pub fn find(misses: &Misses, used: Convention) -> Option<Self> {
        let (better, still_wrong) = misses.better_than(used)?;
        let (flags, meanings): (Vec<_>, Vec<_>) = better.changes_from(used).into_iter().unzip();
        Some(Self { flags: flags.join(" "), meaning: meanings.join(" and "), still_wrong })
    }

    /// For people. A `failure` is such as `false claim`.
    pub fn text(&self, failure: &str) -> String {
        let Self { flags, meaning, still_wrong } = self;
        let left = match *still_wrong {
            0 => format!("no {failure}"),
            some => format!("only {}", counted(some, failure)),
        };
        format!(
            "With {meaning}, there would be {left}.\nIf that is what is meant, run again with `{flags}`."
        )
    }

    /// For scripts.
    pub fn json(&self) -> Json {
        json!({ "flags": self.flags, "still_wrong": self.still_wrong })
    }
}

/// The fields of `probe --no-moves`, with a game where the position needs one.
pub fn truth_json(position: &Position, value: Value) -> serde_json::Map<String, Json> {
    let mut fields = serde_json::Map::new();
    fields.extend(position.family().map(|family| ("game".into(), family.into())));
    if let Json::Object(verdict) = json!(Verdict { position, value }) {
        fields.extend(verdict);
    }
    fields
}

/// What was claimed, what is true, why, and the line to play through.
pub fn notes(refuted: &Refuted) -> Vec<(&'static str, String)> {
    let Refuted { position, value, claimed, convention, refutation } = refuted;
    let mut notes = vec![
        ("Claimed", claimed.clone()),
        ("Truth", convention.exact_words(position, *value)),
        ("Why", refutation.reason.clone()),
    ];
    if !refutation.moves.is_empty() {
        notes.push(("Play", play(refuted)));
    }
    notes
}

/// Moves with their turns numbered and one mistake marked, as `probe --moves` reads them.
pub fn numbered(start: Position, moves: &[Move], mistake: Option<usize>) -> String {
    let (mut text, mut now, mut last_mover, mut turn) = (String::new(), start, None, 0);
    for (index, played) in moves.iter().enumerate() {
        let mover = now.side();
        if last_mover.is_none() || last_mover != Some(mover) && mover == Side::White {
            turn += 1;
            text += &format!("{turn}{}", if mover == Side::White { "." } else { "..." });
        }
        (now, last_mover) = (played.after(), Some(mover));
        let mark = if mistake == Some(index) { "?" } else { "" };
        // Commas join the jumps of one turn.
        let goes_on = now.side() == mover && index + 1 < moves.len();
        text += &format!("{played}{mark}{}", if goes_on { ',' } else { ' ' });
    }
    text
}

/// The line of a refutation, and how it ends.
fn play(refuted: &Refuted) -> String {
    let Refuted { position, refutation, .. } = refuted;
    let mistake = refutation.mistake.as_ref().map(|mistake| mistake.index);
    let text = numbered(*position, &refutation.moves, mistake);
    text + &match (refuted.winner_of_line(), refutation.end, position.family()) {
        (Some(winner), ..) => format!("and {winner} has won"),
        (_, LineEnd::Repetition, _) => "and play repeats for ever".into(),
        (_, _, None) => "and the board is bare".into(),
        (_, _, Some(_)) => "and the game is drawn".into(),
    }
}

/// A heading, and under it labelled notes, with a board if one is given.
pub fn card(heading: &str, board: Option<&Position>, notes: &[(&str, String)]) -> String {
    let board = board.map(Position::diagram).unwrap_or_default();
    let mut board: Vec<_> = board.lines().collect();
    let mut text = format!("{heading}\n{}", if board.is_empty() { "" } else { "\n" });
    let mut margin = board.iter().map(|line| line.chars().count() + 4).max().unwrap_or(0);
    if margin > WIDEST_BESIDE + 4 {
        text.extend(board.drain(..).map(|line| format!("  {line}\n")).chain(["\n".into()]));
        margin = 0;
    }
    let mut lines = Vec::new();
    for (label, note) in notes {
        let labels = std::iter::once(*label).chain(std::iter::repeat(""));
        let wrapped = wrap(note, WIDTH - margin - LABEL_WIDTH).into_iter().zip(labels);
        lines.extend(wrapped.map(|(line, label)| format!("{label:LABEL_WIDTH$}{line}")));
    }
    for at in 0..board.len().max(lines.len()) {
        let (left, right) =
            (board.get(at).unwrap_or(&""), lines.get(at).map_or("", String::as_str));
        text += format!("  {left:margin$}{right}").trim_end();
        text.push('\n');
    }
    text
}

/// Breaks text at spaces into lines of about this width.
pub fn wrap(text: &str, width: usize) -> Vec<String> {
    let mut lines = Vec::<String>::new();
    for word in text.split(' ') {
        match lines.last_mut().filter(|line| line.len() + word.len() < width) {
            Some(line) => line.extend([" ", word]),
            None => lines.push(word.into()),
        }
    }
    lines
}
