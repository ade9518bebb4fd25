//! `verify`: proves a game's tables right.

use indicatif::HumanCount;
use serde::Serialize;

use super::size::parse_size;
use super::threads::Threads;
use super::{Context, Exit, Meter};
use crate::base::{Error, ErrorData, Progress, Result};
use crate::catalog::folder::tables_in;
use crate::catalog::verifying::{Extent, TableReport, plan, verify};
use crate::catalog::{Game, TableId};
use crate::engine::cap_or;

/// Prove that every stored value follows from its children's
#[derive(clap::Args)]
pub struct Args {
    /// A game such as 5x5r2, an ending such as km1:KQvKR, or all endings of up to n men: km2:4
    #[arg(required_unless_present = "checksums")]
    game: Option<String>,
    /// Check only this many random entries
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    sample: Option<u64>,
    /// The seed of the sample [default: a new one each time]
    #[arg(long, value_name = "S", requires = "sample")]
    seed: Option<u64>,
    /// Check only the files, against their checksums and digests; with no game, the whole folder
    #[arg(long, conflicts_with = "sample")]
    checksums: bool,
    #[command(flatten)]
    threads: Threads,
    /// The most memory for unpacked tables, such as 2G; less is slower [default: 80% of what is free]
    #[arg(long, value_name = "SIZE", value_parser = parse_size)]
    memory: Option<u64>,
}

#[derive(Serialize)]
struct Report {
    /// None for a whole folder.
    game: Option<String>,
    mode: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    seed: Option<u64>,
    ok: bool,
    entries: u64,
    wrong: u64,
    tables: Vec<TableReport>,
    /// The tables that could not be checked.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    unchecked: Vec<String>,
    /// Why some tables could not be checked: every message, with the code of the first.
    #[serde(flatten)]
    error: Option<ErrorData>,
}

impl Args {
    pub fn run(self, context: &Context) -> Result<Exit> {
        let (game, tablebase) =
            (self.game.as_deref().map(str::parse::<Game>).transpose()?, context.tablebase()?);
        let seed = self.seed.unwrap_or_else(|| fastrand::u32(..).into());
        let extent = match self.sample {
            Some(entries) => Extent::Sample { entries, seed },
            None if self.checksums => Extent::Checksums,
            None => Extent::Proof,
        };
        let plan = match &game {
            Some(game) => plan(&tablebase, game, extent)?,
            None => whole_folder(context)?.into_iter().map(|table| (table, extent)).collect(),
        };
        let (mode, seed) = match plan.first().map_or(extent, |&(_, extent)| extent) {
            Extent::Checksums => ("checksums", None),
            Extent::Sample { .. } => ("sample", Some(seed)),
            Extent::Proof => ("proof", None),
        };
        let memory = cap_or(self.memory, u64::MAX)?;

        let (mut tables, mut errors, mut exit) = (Vec::new(), Vec::new(), Exit::Done);
        let (mut first_error, mut unchecked) = (None, Vec::new());
        self.threads.run(|| {
            let meter = Meter::new();
            for (table, extent) in plan {
                match verify(&tablebase, table, extent, memory, &meter) {
                    Ok(report) => {
                        if !context.json {
                            // A reader that has gone must not hide the verdict, which is the exit code.
                            meter.aside(|| context.print(&(), || table_line(&report, extent))).ok();
                        }
                        exit = exit.and(if report.is_sound() { Exit::Done } else { Exit::Wrong });
                        tables.push(report);
                    }
                    Err(error) => {
                        exit = exit.and(Exit::from(&error));
                        unchecked.push(table.name());
                        if !errors.contains(&error.to_string()) {
                            meter.notice(&format!("error: {error}"));
                            errors.push(error.to_string());
                            first_error.get_or_insert(error.data());
                        }
                    }
                }
            }
            Ok(())
        })?;

        let report = Report {
            game: game.map(|game| game.to_string()),
            mode,
            seed,
            ok: exit == Exit::Done,
            entries: tables.iter().map(|table| table.entries).sum(),
            wrong: tables.iter().map(|table| table.wrong).sum(),
            tables,
            unchecked,
            error: first_error.map(|first| ErrorData { error: errors.join("; "), ..first }),
        };
        let printed = context.print(&report, || conclusion(&report, context, exit));
        Ok(context.conclude(exit, printed))
    }
}

/// Every table of the folder. That there is none must not pass for a sound copy.
fn whole_folder(context: &Context) -> Result<Vec<TableId>> {
    let tables = tables_in(&context.folder, &Meter::new())?;
    if tables.is_empty() {
        let folder = context.folder.display();
        return Err(Error::Resources(format!(
            "{folder} holds no tables; name another folder with --tables"
        )));
    }
    Ok(tables)
}

fn table_line(report: &TableReport, extent: Extent) -> String {
    let (entries, wrong) = (HumanCount(report.entries), HumanCount(report.wrong));
    let finding = match extent {
        _ if report.wrong > 0 => format!("WRONG: {wrong} of {entries} entries do not follow"),
        _ if !report.is_sound() => "WRONG, though its entries follow:".into(),
        Extent::Checksums => "checksums and digest hold".into(),
        Extent::Sample { .. } => format!("{entries} random entries follow"),
        Extent::Proof if report.entries == 1 => "1 entry proved".into(),
        Extent::Proof => format!("{entries} entries proved"),
    };
    let details = report.examples.iter().map(ToString::to_string).chain(report.faults.clone());
    details.fold(format!("{:<12}  {finding}", report.name), |text, line| text + "\n  " + &line)
}

fn conclusion(report: &Report, context: &Context, exit: Exit) -> String {
    let game = report.game.clone().unwrap_or_else(|| context.folder.display().to_string());
    let entries = HumanCount(report.entries);
    match (exit, report.seed) {
        (Exit::Done, Some(seed)) => {
            format!("{game}: all {entries} entries of the sample follow (--seed {seed}).")
        }
        (Exit::Done, None) if report.mode == "checksums" => format!("{game}: the files are whole."),
        (Exit::Done, None) => format!("{game} is proved: all {entries} entries are right."),
        (Exit::Wrong, _) => format!(
            "{game} is WRONG. Delete the first wrong table and all after it, and build them again."
        ),
        _ => format!(
            "{game} is not verified: some tables could not be read: {}.",
            report.unchecked.join(", ")
        ),
    }
}
