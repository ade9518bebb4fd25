//! The report of `check`: for people, as JSON Lines or as CSV.

use std::collections::HashMap;
use std::io;

use serde_json::{Value as Json, json};

use crate::base::{Error, quoted};
use crate::claims::{Fault, Judged, Refuted, Review, Verdict};
use crate::cli::judging::{card, notes, truth_json};
use crate::game::Side;

/// So many false claims get a board. More would bury the rest of the report.
const BOARDS: usize = 20;
/// So many unknown rows of each cause get a line. A suite of chess problems has thousands.
const UNKNOWN_LISTED: usize = 5;
const CSV_HEADER: [&str; 8] =
    ["row", "verdict", "game", "position", "value", "distance", "reason", "refutation"];

/// How rows are reported.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Format {
    /// Every row that is not true, for people.
    Text,
    /// Every row as an object.
    Json,
    /// Every row as a row.
    Csv,
}

/// Turns verdicts into output.
pub struct Reporter {
    format: Format,
    rows: u64,
    cards: usize,
    /// The unknown rows so far, by their cause.
    unknown: HashMap<String, usize>,
    /// Whether the text so far ends in a line that is not blank.
    unspaced: bool,
}

impl Reporter {
    pub fn new(format: Format) -> Self {
        Self { format, rows: 0, cards: 0, unknown: HashMap::new(), unspaced: false }
    }

    /// The output for the next rows.
    pub fn rows(&mut self, batch: &[Judged]) -> io::Result<Vec<u8>> {
        let mut out = Vec::new();
        match self.format {
            Format::Text => batch.iter().for_each(|judged| out.extend(self.text(judged).bytes())),
            Format::Json => {
                for judged in batch {
                    serde_json::to_writer(&mut out, &json(judged))?;
                    out.push(b'\n');
                }
            }
            Format::Csv => {
                let mut writer = csv::Writer::from_writer(&mut out);
                if self.rows == 0 && !batch.is_empty() {
                    writer.write_record(CSV_HEADER)?;
                }
                batch.iter().try_for_each(|judged| writer.write_record(csv_cells(judged)))?;
                writer.flush()?;
            }
        }
        self.rows += batch.len() as u64;
        Ok(out)
    }

    /// What sets the next paragraph apart from the text so far.
    pub fn gap(&self) -> &'static str {
        if self.unspaced { "\n" } else { "" }
    }

    fn text(&mut self, Judged { row, verdict, .. }: &Judged) -> String {
        match verdict {
            Verdict::True(..) | Verdict::False(None) => String::new(),
            Verdict::False(Some(refuted)) => {
                let card = self.gap().to_owned() + &self.card(*row, refuted) + "\n";
                (self.cards, self.unspaced) = (self.cards + 1, false);
                card
            }
            Verdict::Unknown(_, error) | Verdict::BeyondTables { error, .. } => {
                self.unknown(*row, verdict.cause().unwrap_or_default(), error)
            }
            Verdict::Invalid { error, .. } => {
                self.unspaced = true;
                format!("Row {row} is invalid: {error}\n")
            }
        }
    }

    fn unknown(&mut self, row: u64, cause: String, error: &Error) -> String {
        let count = self.unknown.entry(cause).or_default();
        *count += 1;
        if *count > UNKNOWN_LISTED {
            return String::new();
        }
        self.unspaced = true;
        let last = if *count == UNKNOWN_LISTED { " (more such rows are only counted)" } else { "" };
        format!("Row {row} is unknown: {}{last}\n", without_advice(error))
    }

    fn card(&self, row: u64, refuted: &Refuted) -> String {
        let mut notes = notes(refuted);
        let mut board = &refuted.position;
        // In a game, the board worth seeing is the one where it went wrong.
        if let Some(mistake) = refuted.refutation.mistake.as_ref().filter(|it| it.index > 0) {
            board = &mistake.position;
            notes.insert(2, ("Reached", format!("{board}, before move {}", mistake.index + 1)));
        }
        if let Some(review) = &refuted.refutation.review {
            notes.push(("Mistakes", counts_by_side(review)));
            notes.extend(further_mistakes(refuted).map(|reason| ("", reason)));
        }
        let heading = format!("Row {row} is false: {}", refuted.position);
        card(&heading, (self.cards < BOARDS).then_some(board), &notes)
    }
}

/// The summary has one command that builds the missing tables of all rows.
fn without_advice(error: &Error) -> String {
    match error {
        Error::MissingTable { path, .. } => format!("the table {} is missing", path.display()),
        _ => error.to_string(),
    }
}

fn counts_by_side(review: &Review) -> String {
    let [white, black] = [Side::White, Side::Black].map(|side| review.mistakes_by(side));
    let rest = match review.unjudged {
        0 => String::new(),
        moves => format!(", but for the last {moves}, whose tables are lacking"),
    };
    format!("{white} by White and {black} by Black in the score's moves{rest}.")
}

/// A sentence for each mistake of the score that the refutation's reason does not tell.
fn further_mistakes(refuted: &Refuted) -> impl Iterator<Item = String> {
    let told = usize::from(refuted.refutation.fault == Fault::Score);
    let mistakes = refuted.refutation.review.iter().flat_map(|review| &review.mistakes);
    mistakes.skip(told).map(|mistake| mistake.reason(Fault::Score, refuted.convention))
}

fn json(Judged { row, verdict, .. }: &Judged) -> Json {
    let mut fields = serde_json::Map::new();
    fields.extend([("row".into(), json!(row)), ("verdict".into(), verdict.name().into())]);
    match verdict {
        Verdict::True(position, value) => fields.extend(truth_json(position, *value)),
        Verdict::False(None) => {}
        Verdict::False(Some(refuted)) => {
            fields.extend(truth_json(&refuted.position, refuted.value));
            fields.insert("claimed".into(), refuted.claimed.as_str().into());
            fields.insert("refutation".into(), refuted.refutation.to_json());
        }
        Verdict::Unknown(position, error) => {
            fields.insert("position".into(), position.to_string().into());
            error.data().add_to(&mut fields);
        }
        Verdict::BeyondTables { position, error } => {
            fields.insert("position".into(), position.trim().into());
            error.data().add_to(&mut fields);
        }
        Verdict::Invalid { error, .. } => {
            error.data().add_to(&mut fields);
        }
    }
    fields.extend(verdict.cause().map(|cause| ("cause".into(), cause.into())));
    fields.into()
}

fn csv_cells(Judged { row, verdict, .. }: &Judged) -> [String; 8] {
    let (mut typed, mut reason, mut moves): (String, String, String) = Default::default();
    let (position, value) = match verdict {
        Verdict::True(position, value) => (Some(position), Some(*value)),
        Verdict::False(None) => (None, None),
        Verdict::False(Some(refuted)) => {
            let line: Vec<_> = refuted.refutation.moves.iter().map(|it| it.as_str()).collect();
            (reason, moves) = (refuted.refutation.reason.clone(), line.join(" "));
            if let Some(review) = refuted
                .refutation
                .review
                .as_ref()
                .filter(|_| further_mistakes(refuted).next().is_some())
            {
                reason.extend(further_mistakes(refuted).map(|more| format!(" {more}")));
                reason += &format!(" Mistakes: {}", counts_by_side(review));
            }
            (Some(&refuted.position), Some(refuted.value))
        }
        Verdict::Unknown(position, error) => {
            reason = error.to_string();
            (Some(position), None)
        }
        Verdict::Invalid { position, error } | Verdict::BeyondTables { position, error } => {
            // Its backticks keep a spreadsheet from taking it for a formula.
            typed = if position.is_empty() { String::new() } else { quoted(position) };
            reason = error.to_string();
            (None, None)
        }
    };
    [
        row.to_string(),
        verdict.name().into(),
        position.and_then(|position| position.family()).unwrap_or_default().into(),
        position.map_or(typed, ToString::to_string),
        value.map_or("", |value| value.name()).into(),
        value.and_then(|value| value.distance()).map_or(String::new(), |it| it.to_string()),
        reason,
        moves,
    ]
}
