//! `check-proof`: checks a strategy that `solve` wrote.

use std::path::PathBuf;

use indicatif::HumanCount;
use serde::Serialize;
use serde_json::json;

use super::size::parse_size;
use super::threads::Threads;
use super::{Context, Exit, Meter};
use crate::base::{Result, Value};
use crate::catalog::search::{Checked, Fault, Proof, Shown, lowest_tables};
use crate::engine::cap_or;
use crate::game::Side;
use crate::store::Folder;

/// Check a proof that `solve` wrote: of a win, of a draw, or that nobody wins within some turns
#[derive(clap::Args)]
pub struct Args {
    /// The proof
    file: PathBuf,
    #[command(flatten)]
    threads: Threads,
    /// The memory for a draw or a bound, such as 512M. With less, the file is read more often [default: 1G, or 80% of what is free]
    #[arg(long, value_name = "SIZE", value_parser = parse_size)]
    memory: Option<u64>,
}

#[derive(Serialize)]
struct Accepted {
    position: String,
    valid: bool,
    value: &'static str,
    winner: Option<&'static str>,
    distance: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    turns_searched: Option<u32>,
    answers: u64,
    /// The turns played against a winner's answers.
    #[serde(skip_serializing_if = "Option::is_none")]
    defences: Option<u64>,
    /// The turns played against a defender's.
    #[serde(skip_serializing_if = "Option::is_none")]
    attacks: Option<u64>,
    tables: Vec<String>,
}

impl Args {
    pub fn run(self, context: &Context) -> Result<Exit> {
        let (proof, tablebase) = (Proof::read(&self.file)?, context.tablebase()?);
        let memory = cap_or(self.memory, 1 << 30)?;
        let check = || proof.check(tablebase.shelf(), memory, &Meter::new());
        // A win is followed line by line, for which the main thread has the deepest stack.
        let verdict = if let Proof::Win(_) = proof { check()? } else { self.threads.run(check)? };
        match verdict {
            Ok(checked) => accept(context, &proof, checked).map(|()| Exit::Done),
            Err(fault) => Ok(context.conclude(Exit::Wrong, refuse(context, &proof, fault))),
        }
    }
}

fn accept(context: &Context, proof: &Proof, Checked { shown, replies }: Checked) -> Result<()> {
    let position = proof.position();
    let (value, turns_searched) = match shown {
        Shown::Value(value) => (Some(value), None),
        Shown::NoWinWithin(turns) => (None, Some(turns)),
    };
    let winner = value.and_then(|value| position.side.winner(value));
    let accepted = Accepted {
        position: position.to_string(),
        valid: true,
        value: value.map_or("unknown", Value::name),
        winner: winner.map(Side::name),
        distance: value.and_then(Value::distance),
        turns_searched,
        answers: proof.answers(),
        defences: winner.map(|_| replies),
        attacks: winner.is_none().then_some(replies),
        tables: lowest_tables(&Folder::at(&context.folder), &position, proof.tables().len()),
    };
    context.print(&accepted, || {
        let Accepted { distance, answers, tables, .. } = &accepted;
        let claim = match (winner.zip(*distance), turns_searched) {
            (Some((winner, distance)), _) => {
                format!("{winner} wins, at a distance of at most {distance}")
            }
            (None, None) => "it is a draw, since neither side can ever force a win".into(),
            (None, Some(turns)) => {
                let unit = if turns == 1 { "turn" } else { "turns" };
                format!("neither side can force a win within {turns} {unit} of its own")
            }
        };
        let played = if winner.is_some() { "Defences" } else { "Attacks" };
        let basis = if tables.is_empty() { "no tables".into() } else { tables.join(", ") };
        format!(
            "{position}\nThe proof is sound: {claim}\n\
             Answers: {}. {played} played: {}. It rests on {basis}",
            HumanCount(*answers),
            HumanCount(replies)
        )
    })
}

fn refuse(context: &Context, proof: &Proof, Fault { line, position, cause }: Fault) -> Result<()> {
    let line: Option<Vec<_>> = line.map(|line| line.iter().map(ToString::to_string).collect());
    let json = json!({
        "position": proof.position().to_string(), "valid": false,
        "fault": { "cause": cause, "moves": line, "position": position.to_string() },
    });
    context.print(&json, || {
        let place = match line.as_deref() {
            None => "here".into(),
            Some([]) => "at its start".into(),
            Some(line) => format!("after {}", line.join(" ")),
        };
        format!("{}\nThe proof is wrong {place}\n{position}: {cause}", proof.position())
    })
}
