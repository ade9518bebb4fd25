//! Values and positions as the bytes of arrays, one column at a time.

use std::fmt::Write;

use knightbreak::unstable::python::{Encoding, moves_left};
use knightbreak::{Position, Value};
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyDict};

/// The arrays of a `Sample`, or its values and distances alone.
#[derive(Default)]
pub struct Rows {
    texts: String,
    text_ends: Vec<usize>,
    values: Vec<u8>,
    distances: Vec<[u8; 2]>,
    jumps_left: Vec<u8>,
    planes: Vec<u8>,
    legal: Vec<u8>,
    best: Vec<u8>,
    /// How many legal moves each row has. The rest has a cell for each of them.
    move_counts: Vec<u8>,
    move_actions: Vec<[u8; 2]>,
    move_values: Vec<u8>,
    move_distances: Vec<[u8; 2]>,
}

fn sign(value: Value) -> u8 {
    value.cmp(&Value::Draw) as i8 as u8
}

fn distance(value: Value) -> [u8; 2] {
    // Tables stop at 32,766, and only Knight Break, whose distances are far less, adds to theirs.
    value.distance().map_or(-1, |distance| distance as i16).to_ne_bytes()
}

/// Adds a row of so many zeros to a column.
fn new_row(column: &mut Vec<u8>, cells: usize) -> &mut [u8] {
    let start = column.len();
    column.resize(start + cells, 0);
    &mut column[start..]
}

impl Rows {
    pub fn len(&self) -> usize {
        self.values.len()
    }

    pub fn push_value(&mut self, value: Value) {
        self.values.push(sign(value));
        self.distances.push(distance(value));
    }

    /// Adds a position. If its game has planes, `move_values` has the value of each of its moves.
    pub fn push(&mut self, position: &Position, value: Value, move_values: &[Value]) {
        self.push_value(value);
        write!(self.texts, "{position}").ok();
        self.text_ends.push(self.texts.len());
        self.jumps_left.push(moves_left(position) as u8);
        // No position of Knight Break has 256 moves.
        self.move_counts.push(move_values.len() as u8);
        let Some(encoding) = Encoding::of_position(position) else { return };
        encoding.write(position, new_row(&mut self.planes, encoding.shape().iter().product()));

        let [legal, best] =
            [&mut self.legal, &mut self.best].map(|mask| new_row(mask, encoding.actions()));
        let first = self.move_values.len();
        self.move_values.extend(move_values.iter().map(|&worth| sign(worth)));
        self.move_distances.extend(move_values.iter().map(|&worth| distance(worth)));
        for (action, &worth) in encoding.legal(position).zip(&self.move_values[first..]) {
            self.move_actions.push((action as i16).to_ne_bytes());
            (legal[action], best[action]) = (1, u8::from(worth == sign(value)));
        }
    }

    /// Hands the rows over, and keeps their memory for more.
    pub fn take<'py>(&mut self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        let columns = PyDict::new(py);
        columns.set_item("texts", PyBytes::new(py, &self.take_texts()))?;
        for (name, column) in [
            ("values", &mut self.values),
            ("jumps_left", &mut self.jumps_left),
            ("planes", &mut self.planes),
            ("legal", &mut self.legal),
            ("best", &mut self.best),
            ("move_counts", &mut self.move_counts),
            ("move_values", &mut self.move_values),
        ] {
            columns.set_item(name, PyBytes::new(py, column.drain(..).as_slice()))?;
        }
        for (name, column) in [
            ("distances", &mut self.distances),
            ("move_actions", &mut self.move_actions),
            ("move_distances", &mut self.move_distances),
        ] {
            columns.set_item(name, PyBytes::new(py, column.drain(..).as_slice().as_flattened()))?;
        }
        Ok(columns)
    }

    /// The texts, each padded with zeros to the length of the longest, as numpy keeps them.
    fn take_texts(&mut self) -> Vec<u8> {
        let (all, ends) = (std::mem::take(&mut self.texts), std::mem::take(&mut self.text_ends));
        let texts = || [0].iter().chain(&ends).zip(&ends).map(|(&start, &end)| &all[start..end]);
        let (width, mut padded) = (texts().map(str::len).max().unwrap_or(0), Vec::new());
        for text in texts() {
            new_row(&mut padded, width)[..text.len()].copy_from_slice(text.as_bytes());
        }
        padded
    }
}

impl<'py> IntoPyObject<'py> for Rows {
    type Target = PyDict;
    type Output = Bound<'py, PyDict>;
    type Error = PyErr;

    fn into_pyobject(mut self, py: Python<'py>) -> PyResult<Self::Output> {
        self.take(py)
    }
}
