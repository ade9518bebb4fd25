//! The state of a long call, which its threads write and Python reads.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, PoisonError};

use knightbreak::Progress;
use pyo3::prelude::*;

#[derive(Default)]
struct State {
    stage: String,
    units: Option<u64>,
    done: u64,
    detail: String,
    notices: Vec<String>,
}

#[derive(Default)]
#[pyclass(frozen, module = "knightbreak._native")]
pub struct Watch {
    state: Mutex<State>,
    stopped: AtomicBool,
}

impl Watch {
    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[pymethods]
impl Watch {
    #[new]
    fn new() -> Self {
        Self::default()
    }

    fn stop(&self) {
        self.stopped.store(true, Relaxed);
    }

    fn look(&self) -> (String, Option<f64>, String) {
        let state = self.state();
        let share = |units| if state.done < units { state.done as f64 / units as f64 } else { 1.0 };
        (state.stage.clone(), state.units.map(share), state.detail.clone())
    }

    fn take_notices(&self) -> Vec<String> {
        std::mem::take(&mut self.state().notices)
    }
}

impl Progress for Watch {
    fn begin(&self, stage: &str, units: Option<u64>) {
        let mut state = self.state();
        let notices = std::mem::take(&mut state.notices);
        *state = State { stage: stage.into(), units, notices, ..State::default() };
    }

    fn advance(&self, units: u64) {
        let mut state = self.state();
        state.done = state.done.saturating_add(units);
    }

    fn detail(&self, text: &str) {
        self.state().detail = text.into();
    }

    fn notice(&self, text: &str) {
        self.state().notices.push(text.into());
    }

    fn interrupted(&self) -> bool {
        self.stopped.load(Relaxed)
    }
}
