//! The library's errors as Python's exceptions.

use knightbreak::Error;
use knightbreak::unstable::python::json;
use pyo3::prelude::*;

/// An error on its way to Python, with the row of the input that it is about.
pub struct Raised {
    error: Error,
    row: Option<usize>,
}

impl Raised {
    /// For `map_err`.
    pub fn in_row(row: usize) -> impl Fn(Error) -> Self {
        move |error| Self { error, row: Some(row) }
    }
}

impl From<Error> for Raised {
    fn from(error: Error) -> Self {
        Self { error, row: None }
    }
}

impl From<Raised> for PyErr {
    fn from(Raised { error, row }: Raised) -> Self {
        Python::attach(|py| {
            let errors = py.import("knightbreak._errors");
            let made =
                errors.and_then(|it| it.call_method1("from_json", (json(&error.data()), row)));
            made.map_or_else(|failure| failure, Self::from_value)
        })
    }
}
