//! Games that are stepped together, and games that a policy plays against the tables.

use std::sync::Arc;

use knightbreak::Tablebase;
use knightbreak::unstable::python as inside;
use pyo3::prelude::*;
use pyo3::types::PyByteArray;

use crate::encoding::Encoding;
use crate::error::Raised;
use crate::position::Position;

/// Python can wrap these in arrays that may be written to, with no copy.
type Bytes<'py> = Bound<'py, PyByteArray>;

fn actions_of(bytes: &[u8]) -> impl Iterator<Item = i64> {
    bytes.as_chunks().0.iter().map(|&action| i64::from_ne_bytes(action))
}

#[pyclass(module = "knightbreak._native")]
pub struct Boards(inside::Boards);

impl Boards {
    /// An array with so many bytes for each board.
    fn rows<'py>(
        &self,
        py: Python<'py>,
        width: usize,
        write: fn(&inside::Boards, &mut [u8]),
    ) -> PyResult<Bytes<'py>> {
        PyByteArray::new_with(py, self.__len__() * width, |bytes| {
            write(&self.0, bytes);
            Ok(())
        })
    }
}

#[pymethods]
impl Boards {
    #[new]
    fn new(starts: Vec<PyRef<'_, Position>>, copies: usize) -> Result<Self, Raised> {
        Ok(Self(inside::Boards::new(starts.iter().map(|start| *start.0), copies)?))
    }

    fn __len__(&self) -> usize {
        self.0.starts().len()
    }

    fn encoding(&self) -> Encoding {
        Encoding(self.0.encoding())
    }

    fn planes<'py>(&self, py: Python<'py>) -> PyResult<Bytes<'py>> {
        self.rows(py, self.0.encoding().shape().iter().product(), inside::Boards::write_planes)
    }

    fn legal<'py>(&self, py: Python<'py>) -> PyResult<Bytes<'py>> {
        self.rows(py, self.0.encoding().actions(), inside::Boards::write_legal)
    }

    fn jumps_left<'py>(&self, py: Python<'py>) -> Bytes<'py> {
        PyByteArray::new(py, &self.0.jumps_left())
    }

    fn white_to_move<'py>(&self, py: Python<'py>) -> Bytes<'py> {
        PyByteArray::new(py, &self.0.white_to_move())
    }

    fn done<'py>(&self, py: Python<'py>) -> Bytes<'py> {
        PyByteArray::new(py, &self.0.done())
    }

    fn positions(&self) -> Vec<Position> {
        self.0.positions().map(Position::from).collect()
    }

    fn starts(&self) -> Vec<Position> {
        self.0.starts().map(Position::from).collect()
    }

    fn set_up(&mut self, positions: Vec<PyRef<'_, Position>>) -> Result<(), Raised> {
        Ok(self.0.set_up(positions.iter().map(|position| *position.0))?)
    }

    fn step<'py>(
        &mut self,
        py: Python<'py>,
        actions: &[u8],
    ) -> Result<(Bytes<'py>, Bytes<'py>), Raised> {
        let marks = self.0.step(actions_of(actions));
        let marks = marks.map_err(|(row, error)| Raised::in_row(row)(error))?;
        Ok(marks.map(|marks| PyByteArray::new(py, &marks)).into())
    }

    fn reset(&mut self, mask: &[u8]) {
        self.0.reset(mask);
    }
}

#[pyclass(module = "knightbreak._native")]
pub struct Playouts {
    pub tablebase: Arc<Tablebase>,
    pub games: inside::Playouts,
}

#[pymethods]
impl Playouts {
    fn waiting(&self) -> Result<Option<Boards>, Raised> {
        Ok(self.games.waiting()?.map(Boards))
    }

    fn play(&mut self, py: Python<'_>, actions: &[u8]) -> Result<(), Raised> {
        Ok(py.detach(|| self.games.play(&self.tablebase, actions_of(actions)))?)
    }

    fn results(&self) -> Vec<(bool, bool)> {
        self.games.results()
    }
}
