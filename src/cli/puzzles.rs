//! `puzzles`: wins in so many turns with one key, as CSV, JSON Lines or a sheet to print.

use std::cmp::Ordering;
use std::io::{self, Write};
use std::ops::RangeInclusive;

use super::context::{Context, output_error};
use super::exit::Exit;
use super::export::parse_range;
use super::judging::counted;
use super::meter::Meter;
use crate::base::{Error, Progress, Result};
use crate::catalog::{Game, Move};
use crate::puzzles::sheet::{Language, sheet};
use crate::puzzles::{Composer, Puzzle};

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Format {
    Csv,
    #[value(alias = "json")]
    Jsonl,
    Html,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Lang {
    En,
    Ru,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Measure {
    /// Quiet keys first
    Quiet,
    /// Waiting keys first
    Waiting,
    /// The most tries first
    Tries,
    /// The fewest duals first
    Duals,
    /// The fewest men first
    Men,
}

impl Measure {
    fn better_first(self, a: &Puzzle, b: &Puzzle) -> Ordering {
        match self {
            Self::Quiet => b.quiet.cmp(&a.quiet),
            Self::Waiting => b.waiting.cmp(&a.waiting),
            Self::Tries => b.tries.len().cmp(&a.tries.len()),
            Self::Duals => a.duals.cmp(&b.duals),
            Self::Men => a.men.cmp(&b.men),
        }
    }
}

/// Find puzzles in which White wins in exactly N turns, by just one first turn
#[derive(clap::Args)]
pub struct Args {
    /// A game such as 5x5r2, an ending such as km1:KQvKR, or all endings of up to n men: km2:4
    game: String,
    /// The winner's turns, the last included
    #[arg(long, value_name = "N")]
    turns: u32,
    /// How many puzzles
    #[arg(long, value_name = "K", default_value_t = 9)]
    count: usize,
    /// Choose another set
    #[arg(long, value_name = "S", default_value_t = 0)]
    seed: u64,
    /// `html` is a sheet to print [default: csv, or jsonl under --json]
    #[arg(long, value_enum, ignore_case = true)]
    format: Option<Format>,
    /// The language of the sheet
    #[arg(long, value_enum, ignore_case = true, default_value = "en")]
    lang: Lang,
    /// Put the best first, by measures such as `tries` or `quiet,duals`
    #[arg(long, value_enum, value_name = "MEASURES", value_delimiter = ',', ignore_case = true)]
    sort: Vec<Measure>,
    /// Find so many puzzles, and keep the best K of them [default: K]
    #[arg(long, value_name = "M", requires = "sort")]
    among: Option<usize>,
    /// Only keys that neither capture, nor give check, nor answer one
    #[arg(long, help_heading = "Filters")]
    quiet: bool,
    /// Only keys that threaten nothing in time, so that Black loses by having to move
    #[arg(long, help_heading = "Filters")]
    waiting: bool,
    /// Only so many first turns that fail to one defence alone, such as 2..
    #[arg(long, value_name = "RANGE", value_parser = parse_range, help_heading = "Filters")]
    tries: Option<RangeInclusive<u32>>,
    /// Only so many later turns of the solution with a second way to win, such as 0
    #[arg(long, value_name = "RANGE", value_parser = parse_range, help_heading = "Filters")]
    duals: Option<RangeInclusive<u32>>,
    /// Only so many men of both sides together, such as ..6
    #[arg(long, value_name = "RANGE", value_parser = parse_range, help_heading = "Filters")]
    men: Option<RangeInclusive<u32>>,
}

impl Args {
    pub fn run(self, context: &Context) -> Result<Exit> {
        let format = match (self.format, context.json) {
            (None | Some(Format::Jsonl), true) => Format::Jsonl,
            (Some(_), true) => return Err(Error::input("give --format or --json, not both")),
            (format, false) => format.unwrap_or(Format::Csv),
        };
        let meter = Meter::new();
        let mut puzzles = self.composer()?.progress(&meter).find(&context.tablebase()?)?;
        puzzles.sort_by(|a, b| {
            self.sort.iter().fold(Ordering::Equal, |order, it| order.then(it.better_first(a, b)))
        });
        puzzles.truncate(self.count);
        self.text(format, &puzzles)
            .and_then(|text| meter.write_out(&text))
            .map_err(output_error)?;
        match puzzles.len() {
            0 => meter.notice("There is no such puzzle."),
            found if found < self.count => {
                meter
                    .notice(&format!("That is all there is: {}.", counted(found as u64, "puzzle")));
            }
            _ => {}
        }
        Ok(Exit::Done)
    }

    fn composer(&self) -> Result<Composer<'static>> {
        let among = self.among.unwrap_or(self.count);
        if self.among.is_some() && !(1..=among).contains(&self.count) {
            return Err(Error::input("--count must be from 1 to --among; change one of them"));
        }
        let range = |given: &Option<RangeInclusive<u32>>| given.clone().unwrap_or(0..=u32::MAX);
        let composer = Composer::new(self.game.parse::<Game>()?, self.turns, among).seed(self.seed);
        let composer = if self.quiet { composer.quiet() } else { composer };
        let composer = if self.waiting { composer.waiting() } else { composer };
        Ok(composer.men(range(&self.men)).tries(range(&self.tries)).duals(range(&self.duals)))
    }

    fn text(&self, format: Format, puzzles: &[Puzzle]) -> io::Result<Vec<u8>> {
        let language = match self.lang {
            Lang::En => Language::English,
            Lang::Ru => Language::Russian,
        };
        match format {
            Format::Csv => table(puzzles),
            Format::Jsonl => puzzles.iter().try_fold(Vec::new(), |mut out, puzzle| {
                serde_json::to_writer(&mut out, puzzle)?;
                writeln!(out).map(|()| out)
            }),
            Format::Html => Ok(sheet(puzzles, language).unwrap_or_default().into_bytes()),
        }
    }
}

fn table(puzzles: &[Puzzle]) -> io::Result<Vec<u8>> {
    let spaced = |moves: &[Move]| moves.iter().map(Move::as_str).collect::<Vec<_>>().join(" ");
    let mut writer = csv::Writer::from_writer(Vec::new());
    let names = "game,position,turns,key,solution,distance,men,quiet,waiting,duals,tries";
    writer.write_record(names.split(','))?;
    for it in puzzles {
        let task = (it.game_name(), it.position.to_string(), it.turns);
        let answer = (spaced(&it.key), spaced(&it.solution), it.solution.len());
        writer.serialize((task, answer, it.men, it.quiet, it.waiting, it.duals, it.tries.len()))?;
    }
    writer.into_inner().map_err(|error| error.into_error())
}
