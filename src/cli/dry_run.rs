//! `build --dry-run`: the plan.

use serde_json::{Value as Json, json};

use super::Context;
use super::columns::columns;
use crate::base::{Bytes, Result, Seconds, grouped};
use crate::catalog::{Game, TableId};
use crate::engine::{
    DISK_RATE, Estimate, LINK_RATE, Means, Method, Plan, PlannedTable, in_best_kind,
};

const NONE: &str = "-";

/// Plans for one machine or cluster.
pub struct Planner<'a> {
    pub context: &'a Context,
    pub means: Means,
    /// The free disk, unless it is this machine's.
    pub disk: Option<u64>,
    pub pace: f64,
}

impl Planner<'_> {
    /// Prints the plan of each game, and of several also that of all, with shared tables counted once.
    pub fn print(&self, games: &[Game]) -> Result<()> {
        let all = (games.len() > 1)
            .then(|| self.plan(games).map(|plan| self.totals(&plan)))
            .transpose()?;
        for game in games {
            self.print_one(game, all.as_ref().map(|(json, _)| json))?;
        }
        match all.filter(|_| !self.context.json) {
            Some((_, text)) => {
                self.context.print(&(), || format!("\nAll {} games\n\n{text}", games.len()))
            }
            None => Ok(()),
        }
    }

    fn plan(&self, games: &[Game]) -> Result<Plan<TableId>> {
        let (folder, wanted) =
            (&self.context.folder, Vec::from_iter(games.iter().flat_map(Game::tables)));
        Plan::new(folder, &in_best_kind(folder, &wanted, self.means), self.means)
    }

    fn print_one(&self, game: &Game, together: Option<&Json>) -> Result<()> {
        let plan = self.plan(std::slice::from_ref(game))?;
        let is_exact = !plan.tables.iter().any(|one| one.table.holds_open_starts());
        let total = |count: fn(&PlannedTable<TableId>) -> Option<u128>| {
            plan.tables.iter().map(count).sum::<Option<u128>>()
        };
        let counts = [
            total(|one| one.size.legal),
            total(|one| one.size.calm),
            total(|one| Some(one.size.entries())),
        ];
        let (mut json, totals) = self.totals(&plan);
        json["game"] = game.to_string().into();
        for (key, count) in ["positions", "calm", "entries"].into_iter().zip(counts) {
            json[key] = count.map(exact).into();
        }
        (json["entries_exact"], json["together"]) = (is_exact.into(), together.cloned().into());
        json["tables"] = plan.tables.iter().map(table_json).collect();
        self.context.print(&json, || {
            let sizes = [plan.peak(|table| table.chosen.memory), plan.disk()[1]];
            let methods = Method::ALL.iter().map(|method| format!("By {}", method.name()));
            let [before, after] = [&["Table", "Legal", "Calm", "Entries"][..], &["Method", "Memory", "Disk"]]
                .map(|headings| headings.iter().map(|&heading| heading.to_owned()));
            let mut rows = vec![before.chain(methods).chain(after).collect()];
            rows.extend(plan.tables.iter().map(table_row));
            let all = ["All".into()].into_iter().chain(counts.map(cell));
            let none = vec![NONE.to_owned(); Method::ALL.len() + 1];
            rows.push(all.chain(none).chain(sizes.map(|bytes| Bytes(bytes).to_string())).collect());
            let exactness = if is_exact { "Counts are exact." } else { "Entries are open starts, and are estimated." };
            let planes = match counts[1] {
                Some(_) => " Legal and calm ones are for one side to move and one count of jumps left.",
                None => "",
            };
            let table = columns(&without_empty_columns(&rows), &[0]);
            format!("{table}\n\n{exactness}{planes}\nThe methods' times are for one core, with ample memory.\n\n{totals}")
        })
    }

    /// What a whole plan takes, as JSON and in words.
    fn totals(&self, plan: &Plan<TableId>) -> (Json, String) {
        let (Means { threads, ranks, memory: cap, .. }, folder) =
            (self.means, &self.context.folder);
        let (memory, least, brisk) =
            (plan.peak(|table| table.chosen.memory), plan.least_memory(), plan.brisk_memory());
        let (disk, spill, checkpoint) =
            (plan.disk(), plan.spill(), plan.peak(|table| table.chosen.state));
        let (seconds, traffic) =
            (plan.seconds(self.pace), plan.total(|table| table.chosen.forecast.traffic));
        let longest = plan
            .pending()
            .map(|table| table.chosen.forecast)
            .max_by(|a, b| a.core_seconds.total_cmp(&b.core_seconds));
        let busy = longest.map_or(threads, |forecast| forecast.threads.ceil() as usize);
        let refusal = self
            .disk
            .map_or_else(|| plan.check(folder), |disk| plan.check_with(folder, Some(disk)))
            .err();
        let basis = format!(
            "a core for each thread like this machine's, which has just been timed at {:.2} times the \
             speed of the one that costs were fitted on, and for each rank a disk of {:.0} GB/s and a link of {:.0} Gbit/s",
            1.0 / self.pace,
            DISK_RATE / 1e9,
            8.0 * LINK_RATE / 1e9
        );
        let json = json!({
            "threads": threads, "busy_threads": busy, "ranks": ranks, "memory_cap": exact(cap.into()),
            "memory": rough(memory), "least_memory": rough(least), "brisk_memory": rough(brisk),
            "peak_memory": rough(plan.peak(|table| table.chosen.forecast.memory)),
            "disk": rough(disk[1]), "disk_range": [rough(disk[0]), rough(disk[2])],
            "spill_disk": rough(spill), "checkpoint_disk": rough(checkpoint), "traffic": rough(traffic),
            "seconds": seconds[1], "seconds_range": [seconds[0], seconds[2]], "time_basis": basis,
            "core_seconds": self.pace * plan.total(|table| table.chosen.forecast.core_seconds),
            "refusal": refusal.as_ref().map(ToString::to_string),
        });
        let each = if ranks > 1 { format!(" on each of {ranks} ranks") } else { String::new() };
        let [least, brisk] = [least, brisk].map(|bytes| bytes / f64::from(1 << 20));
        let ([small, disk, large], [quick, likely, slow]) = (disk.map(Bytes), seconds.map(Seconds));
        let [memory, spill, cap, checkpoint, traffic] =
            [memory, spill, cap as f64, checkpoint, traffic].map(Bytes);
        let mut text = format!(
            "Memory  about {memory}{each} with nothing spilled; the least that works is --memory {least}M\n"
        );
        if brisk > least {
            text += &format!("        Below --memory {brisk}M it will crawl.\n");
        }
        text += &format!(
            "Disk    about {disk} of tables ({small} to {large}); for scratch, {spill} of spill at a \
             cap of {cap}, and {checkpoint} a checkpoint\n"
        );
        if ranks > 1 {
            text += &format!("Network about {traffic} in all\n");
        }
        let busy = if busy < threads { format!("{busy} of the ") } else { String::new() };
        text += &format!(
            "Time    about {likely} ({quick} to {slow}) on {busy}{threads} threads{each}\n        It rests on {basis}."
        );
        if let Some(refusal) = &refusal {
            text += &format!("\n\nHere it would be refused: {refusal}.");
        }
        (json, text)
    }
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
