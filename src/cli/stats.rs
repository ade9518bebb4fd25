//! `stats`: counts, a histogram of distances, the longest wins and the sizes on disk.

use std::collections::BTreeMap;

use serde::Serialize;

use super::columns::columns;
use super::digest::{Digest, Digests};
use super::threads::Threads;
use super::{Context, Exit, Meter};
use crate::base::{Bytes, Result, grouped};
use crate::catalog::{Game, TableId};
use crate::stats::{Counts, Scope, Stats, ZugzwangCounts, Zugzwangs};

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
    /// Count the zugzwangs, with the mutual ones apart and with images counted once
    #[arg(long, conflicts_with_all = ["calm", "open", "reachable"])]
    zugzwangs: bool,
    #[command(flatten)]
    threads: Threads,
}

#[derive(Serialize)]
struct Report<'a> {
    #[serde(flatten)]
    stats: &'a Stats,
    #[serde(flatten)]
    digest: &'a Digest,
}

impl Args {
    pub fn run(self, context: &Context) -> Result<Exit> {
        let (game, tablebase) = (self.game.parse::<Game>()?, context.tablebase()?);
        // Only Knight Break has as many men on each side.
        let has_jumps = game.tables().iter().any(|table| table.men_a_side().is_some());
        if self.zugzwangs {
            let counts = self.threads.run(|| Zugzwangs::kept(&tablebase, &game, &Meter::new()))?;
            context.print(&counts, || zugzwangs(&counts, has_jumps))?;
            return Ok(Exit::Done);
        }
        let scope = match self {
            Self { open: true, .. } => Scope::Open,
            Self { reachable: true, .. } => Scope::Reachable,
            Self { calm: true, .. } => Scope::Calm,
            _ => Scope::Legal,
        };
        let stats = self.threads.run(|| Stats::of(&tablebase, &game, scope, &Meter::new()))?;
        let tables =
            Vec::from_iter(stats.files.iter().filter_map(|it| TableId::from_name(&it.name)));
        let digest = Digests::new(&context.folder).of(&stats.game, &tables);
        let printed = context.print(&Report { stats: &stats, digest: &digest }, || {
            format!("{}\n{digest}", render(&stats, has_jumps))
        });
        Ok(context.conclude(digest.judge(context), printed))
    }
}

fn render(stats: &Stats, has_jumps: bool) -> String {
    let among = match stats.scope {
        Scope::Legal => "legal positions",
        Scope::Calm => "calm positions",
        Scope::Open => "open starts",
        Scope::Reachable => "reachable positions",
    };
    let sides = match stats.scope {
        Scope::Reachable => "each side to move",
        _ if has_jumps => "White to move (Black's counts are the same)",
        _ => "each side to move",
    };
    let images = if stats.scope == Scope::Open { "count once" } else { "count apart" };
    let unit = if has_jumps { "jumps" } else { "plies" };
    let title = format!(
        "{}: the {among}, with {sides}.\n\
         Mirror images {images}. Values are for the side to move, and distances in {unit}.",
        stats.game
    );
    let rows = &stats.tables;
    let parts = [title, counts(rows), histogram(rows), longest(rows, among, unit), files(stats)];
    parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join("\n\n")
}

fn counts(rows: &[Counts]) -> String {
    let has_shares = rows.iter().any(|row| row.legal.is_some());
    let cells = |title: &str, rows: &[Counts]| {
        let sum = |of: fn(&Counts) -> u64| rows.iter().map(of).fold(0, u64::saturating_add);
        let (positions, legal) = (sum(|it| it.positions), sum(|it| it.legal.unwrap_or(0)));
        let mut line = vec![title.to_owned(), grouped(positions)];
        if has_shares {
            line.extend([
                grouped(legal),
                format!("{:.2}%", 100.0 * positions as f64 / legal as f64),
            ]);
        }
        line.extend([sum(|it| it.wins), sum(|it| it.draws), sum(|it| it.losses)].map(grouped));
        line
    };
    let distance = |distance: Option<u32>| distance.map_or("-".into(), |it| it.to_string());
    let shares: &[&str] = if has_shares { &["of legal", "share"] } else { &[] };
    let values = &["wins", "draws", "losses", "longest win", "longest loss"];
    let heading = [&["", "positions"], shares, values].concat();
    let mut lines = vec![heading.into_iter().map(String::from).collect()];
    for row in rows {
        let mut line = cells(&row.label.title, std::slice::from_ref(row));
        line.extend([row.longest_win, row.longest_loss].map(distance));
        lines.push(line);
    }
    lines.push(cells("total", rows));
    columns(&lines, &[0])
}

fn zugzwangs(counts: &Zugzwangs, has_jumps: bool) -> String {
    let numbers = |row: &ZugzwangCounts| [row.zugzwangs, row.mutual, row.full_point];
    let mut lines = vec![["", "zugzwangs", "mutual", "full point"].map(String::from).to_vec()];
    for row in &counts.tables {
        lines
            .push([row.label.title.clone()].into_iter().chain(numbers(row).map(grouped)).collect());
    }
    let total =
        |nth: usize| grouped(counts.tables.iter().map(|row| numbers(row)[nth]).sum::<u64>());
    lines.push(["total".into()].into_iter().chain((0..3).map(total)).collect());
    let sides = match has_jumps {
        true => "White is to move (Black's counts are the same)",
        false => "Between like sides, White is to move",
    };
    format!(
        "{}: the positions in which the side to move would get a better result by passing.\n\
         {sides}. Images count once.\n\
         In a mutual one the opponent would then pass too, so its board counts for each side to move.\n\
         In one of a full point, a pass would turn a loss into a win.\n\n{}",
        counts.game,
        columns(&lines, &[0])
    )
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

fn longest(rows: &[Counts], among: &str, unit: &str) -> String {
    let example = |row: &Counts| {
        let distance = format!("win in {}", row.longest_win?);
        Some(vec![row.label.title.clone(), distance, row.longest_win_example.clone()?])
    };
    let lines: Vec<_> = rows.iter().filter_map(example).collect();
    if lines.is_empty() {
        return String::new();
    }
    format!("Longest wins of the {among}, in {unit}\n{}", columns(&lines, &[0, 1, 2]))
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
