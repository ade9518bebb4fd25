//! `check-proof`: checks a strategy that `solve` wrote.

use std::path::PathBuf;

use indicatif::HumanCount;
use serde_json::json;

use super::{Context, Exit, Meter};
use crate::base::Result;
use crate::catalog::search::{Checked, Fault, Proof, check_proof, lowest_tables};

/// Check a proof that `solve` wrote, by playing it against every defence
#[derive(clap::Args)]
pub struct Args {
    /// The proof
    file: PathBuf,
}

impl Args {
    pub fn run(self, context: &Context) -> Result<Exit> {
        let proof = Proof::read(&self.file)?;
        let verdict = check_proof(&proof, &context.tablebase()?.shelf().clone(), &Meter::new())?;
        match verdict {
            Ok(checked) => accept(context, &proof, checked).map(|()| Exit::Done),
            Err(fault) => Ok(context.conclude(Exit::Wrong, refuse(context, &proof, fault))),
        }
    }
}

fn accept(context: &Context, proof: &Proof, Checked { value, defences }: Checked) -> Result<()> {
    let Proof { position, winner, .. } = proof;
    let tables = lowest_tables(position, proof.tables.len());
    let (answers, distance) = (proof.answers.len() as u64, value.distance().unwrap_or(0));
    let json = json!({
        "position": position.to_string(), "valid": true, "value": value.name(),
        "winner": winner.name(), "distance": distance,
        "answers": answers, "defences": defences, "tables": tables,
    });
    context.print(&json, || {
        let basis = if tables.is_empty() { "no tables".into() } else { tables.join(", ") };
        format!(
            "{position}\nThe proof is sound: {winner} wins, at a distance of at most {distance}\n\
             Answers: {}. Defences played: {}. It rests on {basis}",
            HumanCount(answers),
            HumanCount(defences)
        )
    })
}

fn refuse(context: &Context, proof: &Proof, Fault { line, position, cause }: Fault) -> Result<()> {
    let line: Vec<_> = line.iter().map(ToString::to_string).collect();
    let json = json!({
        "position": proof.position.to_string(), "valid": false,
        "fault": { "cause": cause, "moves": line, "position": position.to_string() },
    });
    context.print(&json, || {
        let place = if line.is_empty() {
            "at its start".into()
        } else {
            format!("after {}", line.join(" "))
        };
        format!("{}\nThe proof is wrong {place}\n{position}: {cause}", proof.position)
    })
}
