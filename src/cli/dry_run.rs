//! `build --dry-run`: the plan.

use serde_json::{Value as Json, json};

use super::Context;
use super::columns::columns;
use crate::base::{Bytes, Result, Seconds, grouped};
use crate::catalog::{Game, TableId};
use crate::engine::{Estimate, Means, Method, Options, Plan, PlannedTable, in_best_kind};

const TIME_BASIS: &str = "the time for each entry that this kind of table took on one core of an \
    AMD EPYC (Zen 4), shared evenly among all threads, with nothing spilled and no wait for a network";

const NONE: &str = "-";

pub fn print(context: &Context, game: &Game, options: &Options, ranks: usize) -> Result<()> {
    let means @ Means { threads, memory: cap, .. } = options.means(ranks, &[]);
    let tables = in_best_kind(&context.folder, &game.tables(), means);
    let is_exact = !tables.iter().any(|table| table.holds_open_starts());
    let plan = Plan::new(&context.folder, &tables, means)?;
    let (memory, least) = (plan.peak(|table| table.chosen.memory), plan.least_memory());
    let (disk, spill) = (plan.total(|table| table.disk), plan.spill());
    let checkpoint = plan.peak(|table| table.chosen.state);
    let seconds = plan.total(|table| table.chosen.core_seconds) / (threads * ranks) as f64;
    let refusal = plan.check(&context.folder).err();

    let total = |count: fn(&PlannedTable<TableId>) -> Option<u128>| {
        plan.tables.iter().map(count).sum::<Option<u128>>()
    };
    let totals = [
        total(|one| one.size.legal),
        total(|one| one.size.calm),
        total(|one| Some(one.size.entries())),
    ];
    let json = json!({
        "game": game.to_string(), "threads": threads, "ranks": ranks,
        "positions": totals[0].map(exact), "calm": totals[1].map(exact), "entries": totals[2].map(exact),
        "entries_exact": is_exact,
        "memory": rough(memory), "least_memory": rough(least), "memory_cap": exact(cap.into()),
        "disk": rough(disk), "spill_disk": rough(spill), "checkpoint_disk": rough(checkpoint),
        "seconds": seconds, "time_basis": TIME_BASIS, "refusal": refusal.as_ref().map(ToString::to_string),
        "tables": plan.tables.iter().map(table_json).collect::<Vec<_>>(),
    });
    context.print(&json, || {
        let [legal, calm, entries] = totals.map(cell);
        let [memory_cell, disk_cell] = [memory, disk].map(|bytes| Bytes(bytes).to_string());
        let methods = Method::ALL.iter().map(|method| format!("By {}", method.name()));
        let [before, after] = [&["Table", "Legal", "Calm", "Entries"][..], &["Method", "Memory", "Disk"]]
            .map(|headings| headings.iter().map(|&heading| heading.to_owned()));
        let mut rows = vec![before.chain(methods).chain(after).collect()];
        rows.extend(plan.tables.iter().map(table_row));
        let none = vec![NONE.to_owned(); Method::ALL.len() + 1];
        rows.push([vec!["All".into(), legal, calm, entries], none, vec![memory_cell, disk_cell]].concat());
        let counts = if is_exact { "Counts are exact." } else { "Entries are open starts, and are estimated." };
        let planes = match totals[1] {
            Some(_) => " Legal and calm ones are for one side to move and one count of jumps left.",
            None => "",
        };
        let each = if ranks > 1 { format!(" on each of {ranks} ranks") } else { String::new() };
        let mut text = format!(
            "{}\n\n{counts}{planes}\nThe methods' times are for one core.\n\n\
             Memory  about {}{each} with nothing spilled; the least that works is --memory {}M\n\
             Disk    about {} of tables; for scratch, {} of spill at a cap of {}, and {} a checkpoint\n\
             Time    about {} on {threads} threads{each}\n        It rests on {TIME_BASIS}.",
            columns(&without_empty_columns(&rows), &[0]),
            Bytes(memory),
            least / f64::from(1 << 20),
            Bytes(disk),
            Bytes(spill),
            Bytes(cap as f64),
            Bytes(checkpoint),
            Seconds(seconds),
        );
        if let Some(refusal) = &refusal {
            text += &format!("\n\nHere it would be refused: {refusal}.");
        }
        text
    })
}

/// Leaves out what this game has none of, such as calm positions.
fn without_empty_columns(rows: &[Vec<String>]) -> Vec<Vec<String>> {
    let is_used = |&column: &usize| rows[1..].iter().any(|row| row[column] != NONE);
    let used: Vec<_> = (0..rows[0].len()).filter(is_used).collect();
    rows.iter().map(|row| used.iter().map(|&column| row[column].clone()).collect()).collect()
}

/// As a string, since JSON readers lose numbers past 2⁵³.
fn exact(count: u128) -> String {
    count.to_string()
}

fn rough(bytes: f64) -> String {
    format!("{bytes:.0}")
}

fn table_json(planned: &PlannedTable<TableId>) -> Json {
    json!({
        "name": planned.table.name(), "built": planned.built,
        "positions": planned.size.legal.map(exact), "calm": planned.size.calm.map(exact),
        "entries": exact(planned.size.entries()), "memory": rough(planned.chosen.memory),
        "least_memory": rough(planned.chosen.least_memory), "disk": rough(planned.disk),
        "method": planned.chosen.method.name(),
        "methods": planned.estimates.iter().map(estimate_json).collect::<Vec<_>>(),
    })
}

fn estimate_json(estimate: &Estimate) -> Json {
    json!({
        "method": estimate.method.name(), "core_seconds": estimate.core_seconds,
        "memory": rough(estimate.memory), "least_memory": rough(estimate.least_memory),
    })
}

fn table_row(planned: &PlannedTable<TableId>) -> Vec<String> {
    let [legal, calm, entries] =
        [planned.size.legal, planned.size.calm, Some(planned.size.entries())].map(cell);
    let size = |bytes| if planned.built { "built".into() } else { Bytes(bytes).to_string() };
    let times = Method::ALL.iter().map(|&method| {
        let estimate = planned.estimates.iter().find(|one| one.method == method);
        estimate.map_or(NONE.into(), |one| Seconds(one.core_seconds).to_string())
    });
    let chosen =
        [planned.chosen.method.name().into(), size(planned.chosen.memory), size(planned.disk)];
    [planned.table.name(), legal, calm, entries].into_iter().chain(times).chain(chosen).collect()
}

fn cell(count: Option<u128>) -> String {
    count.map_or(NONE.into(), grouped)
}
