//! `probe`: the value of a position and of each move.

use std::io::{self, BufRead, Read};

use super::setup::{OnDemand, Setup, portrait};
use super::{Context, Exit};
use crate::base::{Error, Result};
use crate::catalog::Position;
use crate::catalog::{Analysis, Tablebase, Verdict};

/// Of a longer line, the rest is passed over. What is kept is still too long to be a position.
const LONGEST_LINE: u64 = 4096;

/// Give a position's value and every move, best first; `-` reads one position a line
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    setup: Setup,
    /// Give the value alone
    #[arg(long)]
    no_moves: bool,
    #[command(flatten)]
    tables: OnDemand,
}

impl Args {
    pub fn run(self, context: &Context) -> Result<Exit> {
        let tablebase = context.tablebase()?;
        if self.setup.text == "-" {
            return self.answer_each_line(context, &tablebase);
        }
        self.answer(context, &tablebase, &self.setup.position()?)?;
        Ok(Exit::Done)
    }

    fn answer(&self, context: &Context, tablebase: &Tablebase, position: &Position) -> Result<()> {
        if self.no_moves {
            let value = self.tables.ask(context, position, |it| tablebase.probe(it))?;
            return context.print(&Verdict { position, value }, || value);
        }
        let analysis = self.tables.ask(context, position, |it| tablebase.analyse(it))?;
        let gap = if self.setup.text == "-" { "\n" } else { "" };
        context.print(&analysis, || render(&analysis) + gap)
    }

    fn answer_each_line(&self, context: &Context, tablebase: &Tablebase) -> Result<Exit> {
        let (mut input, mut line, mut exit) = (io::stdin().lock(), Vec::new(), Exit::Done);
        let unreadable = |error| Error::input(format!("cannot read standard input: {error}"));
        while read_line(&mut input, &mut line).map_err(unreadable)? {
            let text = String::from_utf8_lossy(&line);
            let text = text.trim_start_matches('\u{feff}').trim_end_matches(['\r', '\n']);
            if text.trim().is_empty() {
                continue;
            }
            let position = self.setup.position_from(text);
            if let Err(error) = position.and_then(|it| self.answer(context, tablebase, &it)) {
                // The error takes the answer's place, so that a reader can pair lines with answers.
                context.print(&error.data(), || format!("error: {error}"))?;
                exit = exit.and(Exit::from(&error));
            }
        }
        Ok(exit)
    }
}

/// Tells whether there was a line.
fn read_line(input: &mut impl BufRead, line: &mut Vec<u8>) -> io::Result<bool> {
    line.clear();
    let length = input.by_ref().take(LONGEST_LINE).read_until(b'\n', line)?;
    if length as u64 == LONGEST_LINE && !line.ends_with(b"\n") {
        input.skip_until(b'\n')?;
    }
    Ok(length > 0)
}

fn render(analysis: &Analysis) -> String {
    let mut text = portrait(&analysis.position, analysis.value);
    if !analysis.moves.is_empty() {
        text += &format!("\n\nMoves, with their values for {}:", analysis.position.side());
    }
    for rated in &analysis.moves {
        let remark = if rated.played.is_capture() { "capture" } else { "" };
        text += format!("\n  {}  {:<12}{remark}", rated.played, rated.value).trim_end();
    }
    text
}
