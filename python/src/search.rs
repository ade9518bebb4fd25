//! The search of `knightbreak.solve`.

use std::time::Duration;

use knightbreak::unstable::base::deadline;
use knightbreak::unstable::python::search_memory;
use knightbreak::{Search, Value};
use pyo3::prelude::*;

use crate::error::Raised;
use crate::position::Position;
use crate::tablebase::Tablebase;
use crate::watch::Watch;

/// The arguments of `solve`, from a dictionary.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Limits {
    turns: Option<u32>,
    seconds: Option<f64>,
    threads: usize,
    memory: Option<u64>,
    proof: bool,
}

/// The fields of a `Solution` after its position.
type Solution = (&'static str, Option<u32>, bool, u32, Vec<String>, bool, Option<Vec<u8>>);

#[pyfunction]
pub fn solve(
    py: Python<'_>,
    position: &Position,
    tables: Option<&Tablebase>,
    limits: Limits,
    watch: &Watch,
) -> Result<Solution, Raised> {
    let is_time = deadline(limits.seconds.and_then(|it| Duration::try_from_secs_f64(it).ok()));
    let search = Search::new(*position.0).threads(limits.threads).until(&is_time).progress(watch);
    let search = limits.turns.into_iter().fold(search, Search::turns);
    let search = tables.into_iter().fold(search, |search, tables| search.tables(&tables.0));
    let search = search.memory(search_memory(limits.memory)?);
    let (found, proof) =
        py.detach(|| if limits.proof { search.prove() } else { Ok((search.run()?, None)) })?;
    Ok((
        found.value.map_or("unknown", Value::name),
        found.value.and_then(Value::distance),
        found.distance_exact,
        found.turns_searched,
        found.turn.iter().map(ToString::to_string).collect(),
        found.stopped,
        proof,
    ))
}
