//! `stats`: counts, a histogram of distances, the longest wins and the sizes on disk.

use std::collections::BTreeMap;

use super::columns::columns;
use super::threads::Threads;
use super::{Context, Exit, Meter};
use crate::base::{Bytes, Result, grouped};
use crate::catalog::Game;
use crate::stats::{Counts, Scope, Stats};

const LONGEST_BAR: f64 = 40.0;

/// Count a game's positions by value and distance, and show its longest wins
#[derive(clap::Args)]
pub struct Args {
    /// A game such as 5x5r2, an ending such as km1:KQvKR, or all endings of up to n men: km2:4
    game: String,
    /// Count only the calm positions, which takes no time with tables of them
    #[arg(long)]
    calm: bool,
    /// Count only the open starts, which takes no time with tables of them
    #[arg(long, conflicts_with_all = ["calm", "reachable"])]
    open: bool,
    /// Count only what play can reach from the start, for both sides to move
    #[arg(long, conflicts_with = "calm")]
    reachable: bool,
    #[command(flatten)]
    threads: Threads,
}

impl Args {
    pub fn run(self, context: &Context) -> Result<Exit> {
        let (game, tablebase) = (self.game.parse::<Game>()?, context.tablebase()?);
        let scope = match self {
            Self { open: true, .. } => Scope::Open,
            Self { reachable: true, .. } => Scope::Reachable,
            Self { calm: true, .. } => Scope::Calm,
            _ => Scope::Legal,
        };
        let stats = self.threads.run(|| Stats::of(&tablebase, &game, scope, &Meter::new()))?;
        context.print(&stats, || render(&stats))?;
        Ok(Exit::Done)
    }
}

fn render(stats: &Stats) -> String {
    let scope = match stats.scope {
        Scope::Legal => "every legal position",
        Scope::Calm => "the calm positions",
        Scope::Open => "the open starts, with mirror images counted once",
        Scope::Reachable => "the unfinished positions that play can reach",
    };
    let title = format!("{}: {scope}, by value for the side to move", stats.game);
    let parts = [title, counts(&stats.tables), histogram(&stats.tables), longest(&stats.tables)];
    let parts = parts.into_iter().chain([files(stats)]).filter(|part| !part.is_empty());
    parts.collect::<Vec<_>>().join("\n\n")
}

fn counts(rows: &[Counts]) -> String {
    let numbers = |row: &Counts| [row.positions, row.wins, row.draws, row.losses];
    let distance = |distance: Option<u32>| distance.map_or("-".into(), |it| it.to_string());
    let heading = ["", "positions", "wins", "draws", "losses", "longest win", "longest loss"];
    let mut lines = vec![heading.map(String::from).to_vec()];
    for row in rows {
        let mut line = vec![row.label.title.clone()];
        line.extend(numbers(row).map(grouped));
        line.extend([row.longest_win, row.longest_loss].map(distance));
        lines.push(line);
    }
    let total = |column: usize| grouped(rows.iter().map(|row| numbers(row)[column]).sum::<u64>());
    lines.push(["total".into()].into_iter().chain((0..4).map(total)).collect());
    columns(&lines, &[0])
}

fn histogram(rows: &[Counts]) -> String {
    let mut bars = BTreeMap::<u32, [u64; 2]>::new();
    for bar in rows.iter().flat_map(|row| &row.histogram) {
        let [wins, losses] = bars.entry(bar.distance).or_default();
        (*wins, *losses) = (*wins + bar.wins, *losses + bar.losses);
    }
    let size = |[wins, losses]: [u64; 2]| ((wins + losses) as f64).ln_1p();
    let Some(tallest) = bars.values().copied().map(size).reduce(f64::max) else {
        return String::new();
    };
    let mut lines = vec![["distance", "wins", "losses", "(log scale)"].map(String::from).to_vec()];
    for (distance, counts) in bars {
        let bar = "#".repeat((LONGEST_BAR * size(counts) / tallest).ceil() as usize);
        lines.push(vec![distance.to_string(), grouped(counts[0]), grouped(counts[1]), bar]);
    }
    columns(&lines, &[3])
}

fn longest(rows: &[Counts]) -> String {
    let example = |row: &Counts| {
        let distance = format!("win in {}", row.longest_win?);
        Some(vec![row.label.title.clone(), distance, row.longest_win_example.clone()?])
    };
    let lines: Vec<_> = rows.iter().filter_map(example).collect();
    let title = if lines.is_empty() { "" } else { "Longest wins\n" };
    title.to_owned() + &columns(&lines, &[0, 1, 2])
}

fn files(stats: &Stats) -> String {
    let mut lines = vec![["table", "bytes", "digest"].map(String::from).to_vec()];
    for file in &stats.files {
        lines.push(vec![file.name.clone(), grouped(file.bytes), file.digest.clone()]);
    }
    let total: u64 = stats.files.iter().map(|file| file.bytes).sum();
    lines.push(vec!["total".into(), grouped(total), format!("({})", Bytes(total as f64))]);
    let game = &stats.game;
    columns(&lines, &[0, 2])
        + &format!(
            "\nThe digests are the headers' word. `verify --checksums {game}` checks the files."
        )
}
