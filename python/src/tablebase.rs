//! A folder of tables. Every call that reads one releases the interpreter's lock.

use std::borrow::Cow;
use std::path::PathBuf;
use std::sync::Arc;

use knightbreak::unstable::python as inside;
use knightbreak::{LineEnd, RatedMove, Side, Value};
use pyo3::prelude::*;
use pyo3::types::PyString;

use crate::boards::Playouts;
use crate::encoding::Encoding;
use crate::error::Raised;
use crate::position::{NamedValue, Position, named};
use crate::puzzles::Wishes;
use crate::rows::Rows;
use crate::sample::Request;
use crate::watch::Watch;

/// Each call takes a share of its own. In a forked process the calls of other threads never give
/// theirs back, so a tablebase that they were changing is never freed there.
#[pyclass(frozen, module = "knightbreak._native")]
pub struct Tablebase(pub Arc<knightbreak::Tablebase>);

/// A move's text, its value, and where it leads.
type Rated = (String, NamedValue, Position);

fn rated(moves: Vec<RatedMove>) -> Vec<Rated> {
    let rate = |it: RatedMove| (it.played.to_string(), named(it.value), it.played.after().into());
    moves.into_iter().map(rate).collect()
}

/// The positions, with White to move, that some planes show.
fn read_planes<'a>(
    encoding: &'a Encoding,
    planes: &'a [u8],
    jumps_left: &'a [u8],
) -> Result<impl Iterator<Item = knightbreak::Result<knightbreak::Position>> + 'a, Raised> {
    let rows = encoding.split(planes, jumps_left.len())?.zip(jumps_left);
    Ok(rows.map(|(planes, &left)| encoding.0.read(planes, Side::White, left.into())))
}

/// A row of `probe_many`.
enum Given<'a> {
    Position(&'a Position),
    Text(Cow<'a, str>),
}

impl Tablebase {
    fn detached<R: Send>(
        &self,
        py: Python<'_>,
        work: impl FnOnce(&knightbreak::Tablebase) -> R + Send,
    ) -> R {
        let share = self.0.clone();
        py.detach(|| work(&share))
    }
}

/// Some rows with their values. The first has this number.
fn probed(
    tablebase: &knightbreak::Tablebase,
    read: impl Iterator<Item = knightbreak::Result<knightbreak::Position>>,
    first_row: usize,
) -> Result<(Vec<knightbreak::Position>, Vec<Value>), Raised> {
    let mut positions = Vec::with_capacity(read.size_hint().0);
    for (row, position) in (first_row..).zip(read) {
        positions.push(position.map_err(Raised::in_row(row))?);
    }
    let values = tablebase.probe_many(&positions).or_else(|_| {
        // Only probing one at a time tells which row fails.
        let rows = (first_row..).zip(&positions);
        rows.map(|(row, it)| tablebase.probe(it).map_err(Raised::in_row(row))).collect()
    })?;
    Ok((positions, values))
}

/// Their values alone.
fn probe_rows(
    tablebase: &knightbreak::Tablebase,
    read: impl Iterator<Item = knightbreak::Result<knightbreak::Position>>,
    first_row: usize,
) -> Result<Rows, Raised> {
    let mut rows = Rows::default();
    probed(tablebase, read, first_row)?.1.into_iter().for_each(|value| rows.push_value(value));
    Ok(rows)
}

#[pymethods]
impl Tablebase {
    #[new]
    fn new(folder: PathBuf, mapped: bool) -> Result<Self, Raised> {
        Ok(Self(Arc::new(inside::open(&folder, mapped)?)))
    }

    fn probe(&self, py: Python<'_>, position: &Position) -> Result<NamedValue, Raised> {
        Ok(named(self.detached(py, |tablebase| tablebase.probe(&position.0))?))
    }

    fn analyse(
        &self,
        py: Python<'_>,
        position: &Position,
    ) -> Result<(NamedValue, Vec<Rated>), Raised> {
        let analysis = self.detached(py, |tablebase| tablebase.analyse(&position.0))?;
        Ok((named(analysis.value), rated(analysis.moves)))
    }

    fn line(
        &self,
        py: Python<'_>,
        position: &Position,
    ) -> Result<(NamedValue, Vec<Rated>, &'static str), Raised> {
        let line = self.detached(py, |tablebase| tablebase.line(&position.0))?;
        let end = match line.end {
            LineEnd::Win => "win",
            LineEnd::Repetition => "repetition",
            _ => "draw",
        };
        Ok((named(line.value), rated(line.moves), end))
    }

    fn load(&self, py: Python<'_>, game: &str, watch: &Watch) -> Result<(), Raised> {
        Ok(self.detached(py, |tablebase| tablebase.load_until(game.parse()?, watch))?)
    }

    fn stats(
        &self,
        py: Python<'_>,
        game: &str,
        scope: &str,
        threads: Option<usize>,
        watch: &Watch,
    ) -> Result<String, Raised> {
        Ok(self.detached(py, |tablebase| inside::stats(tablebase, game, scope, threads, watch))?)
    }

    fn puzzles(&self, py: Python<'_>, wishes: Wishes, watch: &Watch) -> Result<String, Raised> {
        Ok(self.detached(py, |tablebase| wishes.find(tablebase, watch))?)
    }

    fn playouts(
        &self,
        py: Python<'_>,
        starts: Vec<PyRef<'_, Position>>,
    ) -> Result<Playouts, Raised> {
        let starts: Vec<_> = starts.iter().map(|start| *start.0).collect();
        let games = self.detached(py, |tablebase| inside::Playouts::new(tablebase, &starts))?;
        Ok(Playouts { tablebase: self.0.clone(), games })
    }

    fn probe_listed(
        &self,
        py: Python<'_>,
        items: Vec<Bound<'_, PyAny>>,
        game: Option<&str>,
        first_row: usize,
    ) -> PyResult<Rows> {
        // Texts are read later, with the lock released.
        let mut given = Vec::with_capacity(items.len());
        for item in &items {
            given.push(match item.cast::<Position>() {
                Ok(position) => Given::Position(position.get()),
                Err(_) => Given::Text(item.cast::<PyString>()?.to_string_lossy()),
            });
        }
        let read = given.iter().map(|item| match item {
            Given::Position(position) => Ok(*position.0),
            Given::Text(text) => knightbreak::Position::parse(text, game),
        });
        Ok(self.detached(py, |tablebase| probe_rows(tablebase, read, first_row))?)
    }

    fn probe_planes(
        &self,
        py: Python<'_>,
        encoding: &Encoding,
        planes: &[u8],
        jumps_left: &[u8],
        first_row: usize,
    ) -> Result<Rows, Raised> {
        let read = read_planes(encoding, planes, jumps_left)?;
        self.detached(py, |tablebase| probe_rows(tablebase, read, first_row))
    }

    fn analyse_planes(
        &self,
        py: Python<'_>,
        encoding: &Encoding,
        planes: &[u8],
        jumps_left: &[u8],
        first_row: usize,
    ) -> Result<Rows, Raised> {
        let read = read_planes(encoding, planes, jumps_left)?;
        self.detached(py, |tablebase| {
            let (positions, values) = probed(tablebase, read, first_row)?;
            let (mut rows, moves) = (Rows::default(), inside::move_values(tablebase, &positions)?);
            for ((position, value), moves) in positions.iter().zip(values).zip(moves) {
                rows.push(position, value, &moves);
            }
            Ok(rows)
        })
    }

    fn sample(
        &self,
        py: Python<'_>,
        request: Request,
        watch: &Watch,
        take: Py<PyAny>,
    ) -> PyResult<Option<&'static str>> {
        self.detached(py, |tablebase| request.draw(tablebase, watch, &take))
    }
}
