//! `check`: judges a file of claims.

mod report;
mod summary;

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::PathBuf;

use super::context::{output_error, reader_has_gone};
use super::judging::ConventionArgs;
use super::threads::Threads;
use super::{Context, Exit, Meter};
use crate::base::{Error, Progress, Result, quoted};
use crate::claims::{Judge, Sheet, Tally};
use report::{Format, Reporter};
use summary::Summary;

/// Judge a file of claims about values, distances, moves and games, and refute the false ones
///
/// The exit code is 0 only if all that looks like a claim was judged, and was true.
#[derive(clap::Args)]
pub struct Args {
    /// EPD, PGN, or CSV, TSV or JSON with `position` or `fen` and any of `game`, `value`, `wdl`,
    /// `distance`, `dtm`, `move` and `score`; `-` is standard input
    file: PathBuf,
    /// The game of the rows that name none, such as km1, km2 or chess
    #[arg(long)]
    game: Option<String>,
    #[command(flatten)]
    convention: ConventionArgs,
    /// Print every row's verdict as CSV, for a spreadsheet
    #[arg(long, conflicts_with = "summary")]
    csv: bool,
    /// Print the summary alone, which spares the work of refuting
    #[arg(long)]
    summary: bool,
    #[command(flatten)]
    threads: Threads,
}

impl Args {
    pub fn run(self, context: &Context) -> Result<Exit> {
        let format = match (self.summary, self.csv, context.json) {
            (_, true, true) => return Err(Error::input("give --csv or --json, not both")),
            (true, ..) => None,
            (_, true, _) => Some(Format::Csv),
            (_, _, true) => Some(Format::Json),
            _ => Some(Format::Text),
        };
        let (tablebase, convention) = (context.tablebase()?, self.convention.get());
        let (name, source) = self.open()?;
        let mut sheet = Sheet::open(&name, source)?;
        let game = self.game.as_deref();
        let judge = Judge { tablebase: &tablebase, convention, game, refutes: format.is_some() };

        let mut tally = Tally::default();
        let mut reporter = format.map(Reporter::new);
        let judged = self.threads.run(|| {
            let meter = Meter::new();
            meter.begin("checking", None);
            judge.file(&mut sheet, |batch| {
                batch.iter().for_each(|judged| tally.add(judged));
                meter.detail(&format!("{} claims", tally.claims()));
                let text = reporter.as_mut().map_or(Ok(Vec::new()), |it| it.rows(batch));
                text.and_then(|text| meter.write_out(&text)).map_err(output_error)
            })
        });
        if judged.as_ref().is_err_and(reader_has_gone) {
            // The rest of the file is unjudged, so code 0 would claim too much.
            return Ok(exit_of(&tally).and(Exit::Interrupted));
        }
        if tally.claims() == 0 {
            judged?;
            return Err(Error::input(format!("{name} holds no claims: no row follows its header")));
        }

        let passed_over = sheet.passed_over();
        let summary = Summary { tally: &tally, convention, passed_over, folder: &context.folder };
        let printed = judged.and_then(|()| match reporter {
            None => context.print(&summary.json(), || summary.text()),
            Some(reporter) if format == Some(Format::Text) => {
                context.print(&(), || reporter.gap().to_owned() + &summary.text())
            }
            Some(_) => writeln!(io::stderr(), "{}", summary.text()).map_err(output_error),
        });
        Ok(context.conclude(exit_of(&tally), printed))
    }

    fn open(&self) -> Result<(String, Box<dyn Read + Send>)> {
        if self.file.as_os_str() == "-" {
            return Ok(("standard input".into(), Box::new(io::stdin())));
        }
        let name = quoted(&self.file.to_string_lossy());
        match File::open(&self.file) {
            Ok(file) => Ok((name, Box::new(file))),
            Err(error) => Err(Error::input(format!("cannot read {name}: {error}; check the path"))),
        }
    }
}

fn exit_of(tally: &Tally) -> Exit {
    [(tally.wrong, Exit::Wrong), (tally.invalid, Exit::BadInput), (tally.unknown, Exit::Lacking)]
        .into_iter()
        .find_map(|(count, exit)| (count > 0).then_some(exit))
        .unwrap_or(Exit::Done)
}
