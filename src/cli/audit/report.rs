//! The report of `audit`, for people and as JSON.

use indicatif::HumanCount;
use serde_json::{Value as Json, json};

use crate::audit::{Answers, Audit, Failure, Incident, Report};
use crate::base::quoted;
use crate::catalog::TableId;
use crate::cli::judging::{Hint, card, counted, notes, truth_json, wrap};

const LOG_LINES: usize = 12;

fn result(report: &Report) -> &'static str {
    match (report.failed(), report.answers().right) {
        (true, _) => "failed",
        (false, 0) => "inconclusive",
        (false, _) => "passed",
    }
}

pub fn text(audit: &Audit, report: &Report) -> String {
    let scope = if audit.reachable { "reachable" } else { "legal" };
    let choice = match audit.sample {
        Some(_) => format!("a sample of its {scope} positions, with seed {}", audit.seed),
        None => format!("all its {scope} positions"),
    };
    let mut parts = vec![format!("Audit of {}: {choice}", audit.game)];
    parts.extend((report.answers().total() > 0).then(|| by_table(report)));
    parts.extend((1..).zip(&report.failures).map(|(nth, it)| failure(audit, report, nth, it)));
    if !report.patterns.is_empty() {
        let heading = "What the wrong answers have in common";
        parts.push(report.patterns.iter().fold(heading.into(), |text, it| text + "\n  - " + it));
    }
    parts
        .extend(Hint::find(&report.misses, audit.convention).map(|hint| hint.text("wrong answer")));
    parts.extend(report.incident.as_ref().map(incident));
    parts.push(conclusion(report));
    parts.iter().map(|part| part.trim_end()).collect::<Vec<_>>().join("\n\n")
}

fn by_table(report: &Report) -> String {
    let line = |name: &str, cells: [String; 3]| {
        cells.iter().fold(format!("  {name:<12}"), |line, cell| format!("{line} {cell:>11}")) + "\n"
    };
    let mut text = line("", ["right", "wrong", "unknown"].map(String::from));
    for (table, answers) in report.tables.iter().filter(|(_, answers)| answers.total() > 0) {
        let counts = [answers.right, answers.wrong, answers.unknown];
        text += &line(&table.title(), counts.map(|count| HumanCount(count).to_string()));
    }
    text
}

fn failure(audit: &Audit, report: &Report, nth: u64, failure: &Failure) -> String {
    let Failure { position, value, answer, why } = failure;
    let mut lines = vec![("Answer", quoted(answer))];
    match why {
        Ok(refuted) => lines.extend(notes(refuted)),
        Err(cause) => {
            lines.push(("Truth", audit.convention.exact_words(position, *value)));
            lines.push(("Why", cause.clone()));
        }
    }
    let of = HumanCount(report.answers().wrong);
    let order = if nth == 1 { ", the smallest" } else { "" };
    card(&format!("Wrong answer {nth} of {of}{order}: {position}"), Some(position), &lines)
}

fn incident(Incident { breakdown, position, log }: &Incident) -> String {
    let when = position.map_or("After the last answer".into(), |it| format!("Stopped at: {it}"));
    let mut lines = wrap(&breakdown.to_string(), 86);
    let log: Vec<_> = log.lines().collect();
    if !log.is_empty() {
        lines.push("Its standard error ends:".into());
    }
    for line in &log[log.len().saturating_sub(LOG_LINES)..] {
        let plain = |letter: char| match letter {
            '\'' | '"' | '\\' => letter.to_string(),
            _ => letter.escape_debug().to_string(),
        };
        lines.push(format!("| {}", line.chars().map(plain).collect::<String>()));
    }
    lines.iter().fold(when, |text, line| text + "\n  " + line)
}

fn conclusion(report: &Report) -> String {
    let answers @ Answers { right, wrong, unknown } = report.answers();
    let total = counted(answers.total(), "answer");
    let [right, wrong, unknown] = [right, wrong, unknown].map(HumanCount);
    let unknown = if answers.unknown > 0 { format!(", {unknown} unknown") } else { String::new() };
    let counts = format!("{total}: {right} right, {wrong} wrong{unknown}");
    match result(report) {
        "passed" => format!("Passed. {counts}."),
        "inconclusive" => format!("Inconclusive, since the solver claimed nothing. {counts}."),
        _ if answers.total() == 0 => "Failed, since the solver broke down at once.".into(),
        _ if report.incident.is_some() => format!("Failed, since the solver broke down. {counts}."),
        _ => format!("Failed. {counts}."),
    }
}

pub fn json(audit: &Audit, report: &Report) -> Json {
    let table = |(table, answers): &(TableId, Answers)| {
        let Answers { right, wrong, unknown } = answers;
        json!({ "name": table.name(), "right": right, "wrong": wrong, "unknown": unknown })
    };
    let failure = |failure: &Failure| {
        let mut fields = truth_json(&failure.position, failure.value);
        fields.insert("answer".into(), failure.answer.as_str().into());
        match &failure.why {
            Ok(refuted) => fields.insert("refutation".into(), refuted.refutation.to_json()),
            Err(cause) => fields.insert("error".into(), cause.as_str().into()),
        };
        fields
    };
    let breakdown = report.incident.as_ref().map(|Incident { breakdown, position, log }| {
        json!({
            "kind": breakdown.kind(), "message": breakdown.to_string(),
            "position": position.map(|position| position.to_string()), "stderr": log,
        })
    });
    let answers = report.answers();
    json!({
        "game": audit.game.to_string(),
        "result": result(report),
        "seed": audit.sample.map(|_| audit.seed),
        "answers": answers.total(),
        "right": answers.right,
        "wrong": answers.wrong,
        "unknown": answers.unknown,
        "tables": report.tables.iter().map(table).collect::<Vec<_>>(),
        "failures": report.failures.iter().map(failure).collect::<Vec<_>>(),
        "patterns": report.patterns,
        "convention": Hint::find(&report.misses, audit.convention).map(|hint| hint.json()),
        "breakdown": breakdown,
    })
}
