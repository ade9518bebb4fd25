//! Values and positions as the bytes of arrays, one column at a time.

use knightbreak::unstable::python::{Encoding, moves_left};
use knightbreak::{RatedPosition, Value};
use pyo3::prelude::*;
use pyo3::types::PyDict;

/// The columns of [`RatedPosition`]s, or of values alone. `_native.pyi` has their types.
#[derive(Default)]
pub struct Rows {
    texts: String,
    values: Vec<u8>,
    distances: Vec<u8>,
    jumps_left: Vec<u8>,
    planes: Vec<u8>,
    legal: Vec<u8>,
    best: Vec<u8>,
}

impl Rows {
    pub fn len(&self) -> usize {
        self.values.len()
    }

    pub fn push_value(&mut self, value: Value) {
        self.values.push(value.cmp(&Value::Draw) as i8 as u8);
        // Tables stop at 32,766, and only Knight Break, whose distances are far less, adds to theirs.
        self.distances.extend(value.distance().map_or(-1, |it| it as i16).to_ne_bytes());
    }

    pub fn push(&mut self, rated: &RatedPosition, encoding: Option<Encoding>) {
        let position = &rated.position;
        self.push_value(rated.value);
        self.texts += &position.to_string();
        self.texts.push('\n');
        self.jumps_left.push(moves_left(position) as u8);
        if let Some(encoding) = encoding {
            let best = rated.best.iter().filter_map(|played| encoding.action(position, played));
            encoding.write(position, &mut self.planes);
            push_mask(&mut self.legal, encoding.actions(), encoding.legal(position));
            push_mask(&mut self.best, encoding.actions(), best);
        }
    }
}

fn push_mask(masks: &mut Vec<u8>, actions: usize, marked: impl Iterator<Item = usize>) {
    let start = masks.len();
    masks.resize(start + actions, 0);
    marked.for_each(|action| masks[start + action] = 1);
}

impl<'py> IntoPyObject<'py> for Rows {
    type Target = PyDict;
    type Output = Bound<'py, PyDict>;
    type Error = PyErr;

    fn into_pyobject(self, py: Python<'py>) -> PyResult<Self::Output> {
        let columns = PyDict::new(py);
        columns.set_item("texts", self.texts.into_bytes())?;
        columns.set_item("values", self.values)?;
        columns.set_item("distances", self.distances)?;
        columns.set_item("jumps_left", self.jumps_left)?;
        columns.set_item("planes", self.planes)?;
        columns.set_item("legal", self.legal)?;
        columns.set_item("best", self.best)?;
        Ok(columns)
    }
}
