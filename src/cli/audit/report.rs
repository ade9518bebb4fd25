//! The report of `audit`, for people and as JSON.

use serde_json::{Value as Json, json};

use super::{games, moves};
use crate::audit::{Answers, Audit, Failure, Incident, Mates, Questions, Report, SecondAnswer};
use crate::base::{grouped, quoted};
use crate::catalog::TableId;
use crate::cli::judging::{Hint, card, counted, notes, truth_json, wrap};

const STDERR_LINES: usize = 12;

fn result(report: &Report) -> &'static str {
    match (report.passed(), report.failed()) {
        (true, _) => "passed",
        (_, true) => "failed",
        _ => "inconclusive",
    }
}

pub fn text(audit: &Audit, report: &Report) -> String {
    let scope = if audit.reachable { "reachable" } else { "legal" };
    let choice = match &audit.questions {
        Questions::Sample { seed, .. } => {
            format!("a sample of its {scope} positions, with seed {seed}")
        }
        Questions::All => format!("all its {scope} positions"),
        Questions::Replay(log) => format!("the questions of {}", log.display()),
    };
    let mut heading = format!("Audit of {}: {choice}", audit.game);
    if let Some(uci) = &audit.uci {
        let name = report.engine.as_deref().map_or("The engine".into(), printable);
        heading += &format!("\n{name}, with `go {}`", uci.limits());
        heading.extend(uci.options.iter().map(|(name, value)| format!(", {name}={value}")));
    }
    let mut parts = vec![heading];
    parts.extend((report.answers().total() > 0).then(|| by_table(report)));
    parts.extend(moves::text(report));
    parts.extend(games::table(&report.games));
    parts.extend((1..).zip(&report.failures).map(|(nth, it)| failure(audit, report, nth, it)));
    parts.extend(games::failures(&report.games, audit.convention));
    if !report.patterns.is_empty() {
        let heading = "What the wrong answers have in common";
        parts.push(report.patterns.iter().fold(heading.into(), |text, it| text + "\n  - " + it));
    }
    parts
        .extend(Hint::find(&report.misses, audit.convention).map(|hint| hint.text("wrong answer")));
    parts.extend(remarks(audit, report));
    parts.extend(report.incident.as_ref().map(incident));
    parts.push(conclusion(report));
    parts.iter().map(|part| part.trim_end()).collect::<Vec<_>>().join("\n\n")
}

fn by_table(report: &Report) -> String {
    let columns = if report.answers().no_choice > 0 { 4 } else { 3 };
    let line = |name: &str, cells: [String; 4]| {
        let cells = cells[..columns].iter();
        cells.fold(format!("  {name:<12}"), |line, cell| format!("{line} {cell:>11}")) + "\n"
    };
    let mut text = line("", ["right", "wrong", "unknown", "no choice"].map(String::from));
    for (table, answers) in report.tables.iter().filter(|(_, answers)| answers.total() > 0) {
        let counts = [answers.right, answers.wrong, answers.unknown, answers.no_choice];
        text += &line(&table.title(), counts.map(grouped));
    }
    text
}

/// What the counts do not show, a paragraph each.
fn remarks(audit: &Audit, report: &Report) -> Vec<String> {
    let mut remarks = Vec::new();
    let [holding, failing] = [report.true_horizons, report.false_horizons];
    if holding + failing > 0 {
        let [holding, failing] = [holding, failing].map(grouped);
        remarks.push(format!(
            "Answers of the form `unknown N`: {holding} true, which count as unknown, and \
             {failing} false."
        ));
    }
    let Mates { exact, longer, untrue } = report.mates;
    if exact + longer + untrue > 0 {
        let [exact, longer, untrue] = [exact, longer, untrue].map(grouped);
        remarks.push(format!(
            "Claimed mates: {exact} exact, {longer} true but not the shortest, {untrue} false."
        ));
    }
    if report.excuses > 0 {
        remarks.push(format!(
            "In {}, the words after `unknown` are no distance or move, and were passed over.",
            counted(report.excuses, "answer")
        ));
    }
    let asked_alone = || report.failures.iter().filter_map(|failure| failure.alone.as_ref());
    let mended = asked_alone().filter(|alone| alone.comes_right).count();
    if mended > 0 {
        let advice = match (&audit.questions, &audit.log) {
            (Questions::Replay(log), _) | (_, Some(log)) => {
                format!("`--replay` of {} asks them in the same order.", log.display())
            }
            _ => "`--log FILE` keeps the questions, and `--replay FILE` asks them again.".into(),
        };
        remarks.push(format!(
            "Of {} asked for again, alone in a new process, {mended} came right. So the solver's \
             answers depend on earlier questions, as with a faulty cache, or on chance. {advice}",
            counted(asked_alone().count() as u64, "wrong answer")
        ));
    }
    if let Questions::Replay(_) = audit.questions {
        remarks.push(format!("Answers that differ from the log's: {}.", grouped(report.changed)));
    }
    remarks.iter().map(|remark| wrap(remark, 88).join("\n")).collect()
}

fn failure(audit: &Audit, report: &Report, nth: u64, failure: &Failure) -> String {
    let Failure { position, value, answer, why, alone } = failure;
    let mut lines = vec![("Answer", quoted(answer))];
    match why {
        Ok(refuted) => lines.extend(notes(refuted)),
        Err(cause) => {
            lines.push(("Truth", audit.convention.exact_words(position, *value)));
            lines.push(("Why", cause.to_string()));
        }
    }
    if let Some(alone) = alone.as_ref().filter(|alone| alone.answer != *answer) {
        let verdict = match alone.verdict {
            _ if alone.comes_right => ", which is right",
            "wrong" => ", which is wrong too",
            _ => "",
        };
        lines.push(("Alone", format!("A new process answers {}{verdict}.", quoted(&alone.answer))));
    }
    let of = grouped(report.answers().wrong);
    let order = if nth == 1 { ", the smallest" } else { "" };
    card(&format!("Wrong answer {nth} of {of}{order}: {position}"), Some(position), &lines)
}

fn incident(Incident { breakdown, position, stderr }: &Incident) -> String {
    let when = position.map_or("After the last answer".into(), |it| format!("Stopped at: {it}"));
    let mut lines = wrap(&breakdown.to_string(), 86);
    let stderr: Vec<_> = stderr.lines().collect();
    if !stderr.is_empty() {
        lines.push("Its standard error ends:".into());
    }
    for line in &stderr[stderr.len().saturating_sub(STDERR_LINES)..] {
        lines.push(format!("| {}", printable(line)));
    }
    lines.iter().fold(when, |text, line| text + "\n  " + line)
}

/// A solver's text, which must not drive the terminal.
fn printable(text: &str) -> String {
    let plain = |letter: char| match letter {
        '\'' | '"' | '\\' => letter.to_string(),
        _ => letter.escape_debug().to_string(),
    };
    text.chars().map(plain).collect()
}

fn conclusion(report: &Report) -> String {
    let answers @ Answers { right, wrong, unknown, no_choice } = report.answers();
    let total = counted(answers.total(), "answer");
    let [right, wrong, unknown] = [right, wrong, unknown].map(grouped);
    let unknown = if answers.unknown > 0 { format!(", {unknown} unknown") } else { String::new() };
    let mut counts = format!("{total}: {right} right, {wrong} wrong{unknown}");
    if no_choice > 0 {
        counts += &format!(", {} where any move would do", grouped(no_choice));
    }
    if report.games.played() > 0 {
        let (played, spoilt) = (report.games.played(), grouped(report.games.spoilt()));
        counts += &format!(". {}: {spoilt} spoilt", counted(played, "game"));
    }
    match result(report) {
        "passed" => format!("Passed. {counts}."),
        "inconclusive" => {
            format!("Inconclusive, since no value or choice of move was claimed. {counts}.")
        }
        _ if answers.total() == 0 => "Failed, since the solver broke down at once.".into(),
        _ if report.incident.is_some() => format!("Failed, since the solver broke down. {counts}."),
        _ => format!("Failed. {counts}."),
    }
}

pub fn json(audit: &Audit, report: &Report) -> Json {
    let table = |(table, answers): &(TableId, Answers)| {
        let Answers { right, wrong, unknown, no_choice } = answers;
        json!({
            "name": table.name(), "right": right, "wrong": wrong, "unknown": unknown,
            "no_choice": no_choice,
        })
    };
    let failure = |failure: &Failure| {
        let mut fields = truth_json(&failure.position, failure.value);
        fields.insert("answer".into(), failure.answer.as_str().into());
        match &failure.why {
            Ok(refuted) => _ = fields.insert("refutation".into(), refuted.refutation.to_json()),
            Err(cause) => cause.data().add_to(&mut fields),
        }
        let alone = |SecondAnswer { answer, verdict, comes_right }: &SecondAnswer| json!({ "answer": answer, "verdict": verdict, "comes_right": comes_right });
        fields.insert("alone".into(), failure.alone.as_ref().map(alone).into());
        fields
    };
    let breakdown = report.incident.as_ref().map(|Incident { breakdown, position, stderr }| {
        json!({
            "kind": breakdown.kind(), "message": breakdown.to_string(),
            "position": position.map(|position| position.to_string()), "stderr": stderr,
        })
    });
    let (seed, changed) = match audit.questions {
        Questions::Sample { seed, .. } => (Some(seed), None),
        Questions::All => (None, None),
        Questions::Replay(_) => (None, Some(report.changed)),
    };
    let engine = audit.uci.as_ref().map(|uci| {
        let options: serde_json::Map<_, _> =
            uci.options.iter().map(|(name, value)| (name.clone(), json!(value))).collect();
        json!({
            "name": report.engine, "limits": uci.limits(), "options": options,
            "mates": report.mates,
        })
    });
    let answers = report.answers();
    json!({
        "game": audit.game.to_string(),
        "result": result(report),
        "seed": seed,
        "answers": answers.total(),
        "right": answers.right,
        "wrong": answers.wrong,
        "unknown": answers.unknown,
        "no_choice": answers.no_choice,
        "horizons": { "true": report.true_horizons, "false": report.false_horizons },
        "moves": moves::json(report),
        "games": games::json(&report.games),
        "engine": engine,
        "changed": changed,
        "tables": report.tables.iter().map(table).collect::<Vec<_>>(),
        "failures": report.failures.iter().map(failure).collect::<Vec<_>>(),
        "patterns": report.patterns,
        "convention": Hint::find(&report.misses, audit.convention).map(|hint| hint.json()),
        "breakdown": breakdown,
    })
}
