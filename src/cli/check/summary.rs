//! The end of the report of `check`: the counts, what was passed over, and what to do next.

use std::path::Path;

use serde_json::{Value as Json, json};

use crate::base::{build_command, grouped, quoted};
use crate::claims::{Convention, PassedOver, Tally};
use crate::cli::judging::{Hint, counted};

/// The most names that a line lists.
const MOST_NAMED: usize = 12;

/// The end of the report.
pub struct Summary<'a> {
    pub tally: &'a Tally,
    pub convention: Convention,
    pub passed_over: PassedOver<'a>,
    /// Where the tables were looked for.
    pub folder: &'a Path,
}

impl Summary<'_> {
    fn counts(&self) -> [(&'static str, u64); 4] {
        let Tally { right, wrong, unknown, invalid, .. } = *self.tally;
        [("true", right), ("false", wrong), ("unknown", unknown), ("invalid", invalid)]
    }

    fn passed_over_lines(&self) -> Vec<String> {
        let PassedOver { title_lines, columns, operations } = self.passed_over;
        let mut lines = Vec::new();
        if title_lines > 0 {
            lines.push(format!("Passed over as a title: {}.", counted(title_lines, "line")));
        }
        for (kind, names) in [("Columns", columns), ("Operations", operations)] {
            let is_dtz = |name: &&String| name.trim().eq_ignore_ascii_case("dtz");
            let others: Vec<_> = names.iter().filter(|name| !is_dtz(name)).collect();
            if !others.is_empty() {
                let shown: Vec<_> = others.iter().take(MOST_NAMED).map(|it| quoted(it)).collect();
                let more = if others.len() > MOST_NAMED { " and more" } else { "" };
                lines.push(format!("{kind} not checked: {}{more}.", shown.join(", ")));
            }
            lines.extend(names.iter().find(is_dtz).map(|name| {
                format!(
                    "Only the sign of {} is checked, since it is no distance to mate.",
                    quoted(name)
                )
            }));
        }
        lines
    }

    pub fn text(&self) -> String {
        let (mut lines, claims) = (self.passed_over_lines(), self.tally.claims());
        if self.tally.unknown > 0 {
            let cause = |(cause, &count): (&String, _)| {
                format!("{} ({})", cause.replace('_', " "), grouped(count))
            };
            let causes: Vec<_> = self.tally.causes.iter().map(cause).collect();
            lines.push(format!("Unknown, by cause: {}.", causes.join(", ")));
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
            counts.map(|(name, count)| format!("{} {name}", grouped(count))).collect();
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
        summary["title_lines"] = self.passed_over.title_lines.into();
        summary["ignored_columns"] = self.passed_over.columns.into();
        summary["ignored_operations"] = self.passed_over.operations.into();
        summary["unknown_causes"] = json!(self.tally.causes);
        summary["games_to_build"] = self.tally.games_to_build().into();
        summary
    }
}
