//! The report of `check`: for people, as JSON Lines or as CSV.

use std::io;
use std::path::Path;

use indicatif::HumanCount;
use serde_json::{Value as Json, json};

use crate::base::{build_command, quoted};
use crate::claims::{Convention, Judged, Refuted, Tally, Verdict};
use crate::cli::judging::{Hint, card, counted, notes, truth_json};

/// So many false claims get a board. More would bury the rest of the report.
const BOARDS: usize = 20;
const IGNORED_NAMED: usize = 8;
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
    convention: Convention,
    rows: u64,
    cards: usize,
    /// Whether the text so far ends in a line that is not blank.
    unspaced: bool,
}

impl Reporter {
    pub fn new(format: Format, convention: Convention) -> Self {
        Self { format, convention, rows: 0, cards: 0, unspaced: false }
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
            Verdict::Unknown(_, error) | Verdict::Invalid { error, .. } => {
                self.unspaced = true;
                format!("Row {row} is {}: {error}\n", verdict.name())
            }
        }
    }

    fn card(&self, row: u64, refuted: &Refuted) -> String {
        let mut notes = notes(refuted, self.convention);
        let mut board = &refuted.position;
        // In a game, the board worth seeing is the one where it went wrong.
        if let Some(mistake) = refuted.refutation.mistake.as_ref().filter(|it| it.index > 0) {
            board = &mistake.position;
            notes.insert(2, ("Reached", format!("{board}, before move {}", mistake.index + 1)));
        }
        let heading = format!("Row {row} is false: {}", refuted.position);
        card(&heading, (self.cards < BOARDS).then_some(board), &notes)
    }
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
        Verdict::Invalid { error, .. } => {
            error.data().add_to(&mut fields);
        }
    }
    fields.into()
}

fn csv_cells(Judged { row, verdict, .. }: &Judged) -> [String; 8] {
    let (mut typed, mut reason, mut moves) = Default::default();
    let (position, value) = match verdict {
        Verdict::True(position, value) => (Some(position), Some(*value)),
        Verdict::False(None) => (None, None),
        Verdict::False(Some(refuted)) => {
            let line: Vec<_> = refuted.refutation.moves.iter().map(|it| it.as_str()).collect();
            (reason, moves) = (refuted.refutation.reason.clone(), line.join(" "));
            (Some(&refuted.position), Some(refuted.value))
        }
        Verdict::Unknown(position, error) => {
            reason = error.to_string();
            (Some(position), None)
        }
        Verdict::Invalid { position, error } => {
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

/// The end of the report.
pub struct Summary<'a> {
    pub tally: &'a Tally,
    pub convention: Convention,
    /// The columns that were passed over.
    pub ignored: &'a [String],
    /// The lines that were passed over at the top.
    pub title_lines: u64,
    /// Where the tables were looked for.
    pub folder: &'a Path,
}

impl Summary<'_> {
    fn counts(&self) -> [(&'static str, u64); 4] {
        let Tally { right, wrong, unknown, invalid, .. } = *self.tally;
        [("true", right), ("false", wrong), ("unknown", unknown), ("invalid", invalid)]
    }

    pub fn text(&self) -> String {
        let (mut lines, claims) = (Vec::new(), self.tally.claims());
        if self.title_lines > 0 {
            lines.push(format!("Passed over as a title: {}.", counted(self.title_lines, "line")));
        }
        if !self.ignored.is_empty() {
            let names: Vec<_> =
                self.ignored.iter().take(IGNORED_NAMED).map(|it| quoted(it)).collect();
            let more = if self.ignored.len() > IGNORED_NAMED { " and more" } else { "" };
            lines.push(format!("Columns not checked: {}{more}.", names.join(", ")));
        }
        let games = self.tally.games_to_build();
        if !games.is_empty() {
            let command = build_command(&games.join(" "), self.folder);
            lines.push(format!("To settle the unknown claims: {command}"));
        }
        lines.extend(
            Hint::find(&self.tally.misses, self.convention).map(|it| it.text("false claim")),
        );
        let counts = self.counts().into_iter().filter(|&(_, count)| count > 0);
        let counts: Vec<_> =
            counts.map(|(name, count)| format!("{} {name}", HumanCount(count))).collect();
        let verdicts = match claims == self.tally.right {
            true if claims > 1 => "all true".into(),
            _ => counts.join(", "),
        };
        lines.push(format!("{}: {verdicts}.", counted(claims, "claim")));
        lines.join("\n")
    }

    pub fn json(&self) -> Json {
        let mut summary = json!({ "claims": self.tally.claims() });
        self.counts().into_iter().for_each(|(name, count)| summary[name] = count.into());
        summary["convention"] =
            Hint::find(&self.tally.misses, self.convention).map(|it| it.json()).into();
        summary["title_lines"] = self.title_lines.into();
        summary["ignored_columns"] = self.ignored.into();
        summary["games_to_build"] = self.tally.games_to_build().into();
        summary
    }
}
