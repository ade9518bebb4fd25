//! `export`: positions with their values, as CSV or JSON Lines.

use std::io::{self, Write};
use std::ops::RangeInclusive;

use super::context::output_error;
use super::judging::counted;
use super::threads::Threads;
use super::{Context, Exit, Meter};
use crate::base::{Error, Progress, Result, Wdl};
use crate::catalog::{Game, Move};
use crate::export::{Export, Filter, RatedPosition, Sample};

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Format {
    Csv,
    Tsv,
    #[value(alias = "json")]
    Jsonl,
}

/// List positions with their values, whole, sampled or filtered, in a form that `check` reads
#[derive(clap::Args)]
pub struct Args {
    /// A game such as 5x5r2, an ending such as km1:KQvKR, or all endings of up to n men: km2:4
    game: String,
    /// [default: csv, or jsonl under --json]
    #[arg(long, value_enum, ignore_case = true)]
    format: Option<Format>,
    /// List N random positions, each equally likely and none twice
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    sample: Option<u64>,
    /// Choose another sample
    #[arg(long, value_name = "S", default_value_t = 0, requires = "sample")]
    seed: u64,
    /// Spread the sample evenly over tables, values and distances, as `audit` does
    #[arg(long, requires = "sample")]
    balanced: bool,
    /// Add every move that keeps the win, draw or loss
    #[arg(long)]
    best_moves: bool,
    /// Add a best move, as --only-move and --only-capture do
    #[arg(long)]
    best_move: bool,
    #[command(flatten)]
    threads: Threads,
    /// Only what play can reach from the start
    #[arg(long, help_heading = "Filters")]
    reachable: bool,
    /// Only calm positions, in which neither side threatens to arrive
    #[arg(long, help_heading = "Filters")]
    calm: bool,
    /// Only these values for the side to move, such as `win` or `draw,loss`
    #[arg(long, value_enum, value_delimiter = ',', ignore_case = true, help_heading = "Filters")]
    value: Vec<Wdl>,
    /// Only these distances, such as 7, 5..9, 11.. or ..3
    #[arg(long, value_name = "RANGE", value_parser = parse_range, help_heading = "Filters")]
    distance: Option<RangeInclusive<u32>>,
    /// Let draws pass --distance, though they have none
    #[arg(long, requires = "distance", help_heading = "Filters")]
    keep_draws: bool,
    /// Only so many knights a side, such as 3 or 2..4
    #[arg(long = "knights", value_name = "RANGE", value_parser = parse_range, help_heading = "Filters")]
    men: Option<RangeInclusive<u32>>,
    /// Only where a single move wins
    #[arg(long, help_heading = "Filters")]
    only_move: bool,
    /// Only where a single move wins, and it is a capture
    #[arg(long, help_heading = "Filters")]
    only_capture: bool,
    /// Only where the side to move would get a better result if it could pass
    #[arg(long, conflicts_with_all = ["only_move", "only_capture"], help_heading = "Filters")]
    zugzwang: bool,
    /// Only zugzwangs in which the opponent would then rather pass too
    #[arg(long, conflicts_with_all = ["only_move", "only_capture"], help_heading = "Filters")]
    mutual: bool,
    /// Only one of the positions that are images of each other
    #[arg(long, help_heading = "Filters")]
    distinct: bool,
}

impl Args {
    pub fn run(self, context: &Context) -> Result<Exit> {
        let format = match (self.format, context.json) {
            (None | Some(Format::Jsonl), true) => Format::Jsonl,
            (Some(_), true) => return Err(Error::input("give --format or --json, not both")),
            (format, false) => format.unwrap_or(Format::Csv),
        };
        let Self { value: values, distance: distances, men, sample, seed, .. } = self;
        let Self { only_move, only_capture, zugzwang, reachable, calm, keep_draws, .. } = self;
        let Self { balanced, best_moves, mutual, distinct, .. } = self;
        let best_move = self.best_move || only_move || only_capture;
        let export = Export {
            game: self.game.parse::<Game>()?,
            filter: Filter {
                values,
                distances,
                keep_draws,
                calm,
                men,
                only_move,
                only_capture,
                zugzwang,
                mutual,
                distinct,
            },
            reachable,
            sample: sample.map(|size| Sample { size, seed, balanced }),
            moves: best_move || best_moves,
            move_values: false,
        };
        export.filter.expect_possible()?;
        let (tablebase, game) = (context.tablebase()?, export.game.to_string());
        let mut lister = Lister { format, game, best_move, best_moves, headed: false };
        self.threads.run(|| {
            let meter = Meter::new();
            let count = export.run(&tablebase, &meter, |batch| {
                lister.rows(batch).and_then(|text| meter.write_out(&text)).map_err(output_error)
            })?;
            match count {
                _ if balanced && sample.is_some_and(|wanted| count < wanted) => {
                    meter.notice(&format!("Only {} could be found.", counted(count, "position")));
                }
                0 => meter.notice("No position qualifies."),
                _ if sample.is_some_and(|wanted| count < wanted) => {
                    meter.notice(&format!(
                        "The sample is all there is: {}.",
                        counted(count, "position")
                    ));
                }
                _ => {}
            }
            Ok(Exit::Done)
        })
    }
}

#[derive(serde::Serialize)]
struct Record<'a> {
    game: &'a str,
    position: String,
    value: &'static str,
    distance: Option<u32>,
    /// The outer `None` leaves out the column, and the inner one leaves it empty.
    #[serde(rename = "move", skip_serializing_if = "Option::is_none")]
    best: Option<Option<&'a str>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    moves: Option<String>,
}

struct Lister {
    format: Format,
    game: String,
    best_move: bool,
    best_moves: bool,
    headed: bool,
}

impl Lister {
    fn rows(&mut self, batch: &[RatedPosition]) -> io::Result<Vec<u8>> {
        let records = batch.iter().map(|RatedPosition { position, value, best, .. }| Record {
            game: position.family().unwrap_or(&self.game),
            position: position.to_string(),
            value: value.name(),
            distance: value.distance(),
            best: self.best_move.then(|| best.first().map(Move::as_str)),
            moves: self
                .best_moves
                .then(|| best.iter().map(Move::as_str).collect::<Vec<_>>().join(" ")),
        });
        let mut out = Vec::new();
        if self.format == Format::Jsonl {
            for record in records {
                serde_json::to_writer(&mut out, &record)?;
                writeln!(out)?;
            }
            return Ok(out);
        }
        let delimiter = if self.format == Format::Tsv { b'\t' } else { b',' };
        let mut writer =
            csv::WriterBuilder::new().delimiter(delimiter).has_headers(false).from_writer(out);
        if !std::mem::replace(&mut self.headed, true) {
            let names = ["game", "position", "value", "distance"].into_iter();
            let names = names.chain(self.best_move.then_some("move"));
            writer.write_record(names.chain(self.best_moves.then_some("moves")))?;
        }
        for record in records {
            writer.serialize(record)?;
        }
        writer.into_inner().map_err(|error| error.into_error())
    }
}

/// Reads `7`, `5..9`, `5-9`, `11..` or `..3`. Both ends are included.
pub fn parse_range(text: &str) -> Result<RangeInclusive<u32>, &'static str> {
    let ends = ["..=", "..", "-"].into_iter().find_map(|mark| text.split_once(mark));
    let (least, most) = ends.unwrap_or((text, text));
    let end =
        |text: &str, open| if text.is_empty() { Some(open) } else { text.trim().parse().ok() };
    (end(least, 0).zip(end(most, u32::MAX)))
        .filter(|(least, most)| least <= most && text.contains(char::is_numeric))
        .map(|(least, most)| least..=most)
        .ok_or("write a number or a rising range, such as 7, 5..9, 11.. or ..3")
}
