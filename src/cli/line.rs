//! `line`: best play by both sides.

use super::setup::{OnDemand, Setup, portrait};
use super::verdict::verdict;
use super::{Context, Exit};
use crate::base::Result;
use crate::catalog::Line;

/// Show best play to the end of the game, or to the first repetition
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    setup: Setup,
    #[command(flatten)]
    tables: OnDemand,
}

impl Args {
    pub fn run(self, context: &Context) -> Result<Exit> {
        let (tablebase, position) = (context.tablebase()?, self.setup.position()?);
        let line = self.tables.ask(context, &position, |it| tablebase.line(it))?;
        context.print(&line, || render(&line))?;
        Ok(Exit::Done)
    }
}

fn render(line: &Line) -> String {
    let mut text = portrait(&line.position, line.value);
    if line.moves.is_empty() {
        return text;
    }
    text += "\n\n";
    let width = line.moves.iter().map(|rated| rated.played.as_str().len()).max().unwrap_or(0);
    let mut now = line.position;
    for (nth, rated) in (1..).zip(&line.moves) {
        let (side, played) = (now.side(), &rated.played);
        let remark = if played.is_capture() { "capture" } else { "" };
        now = played.after();
        text += &format!("{nth:>3}. {side}  {played:<width$}  {remark:<7}  {now}\n");
    }
    let end = match now.ending() {
        Some(value) => verdict(&now, value),
        None => "This position has come before, so play can go on for ever.".into(),
    };
    format!("{text}\n{}\n{end}", now.diagram())
}
