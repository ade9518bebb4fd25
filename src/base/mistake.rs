//! Bad input as data, so that a program can act on it and a page can put it in another language.

use serde::Serialize;
use serde_json::{Map, Value};

/// What is wrong with some input: a stable code, the facts, and the same in English.
///
/// `docs/errors.md` lists every code with its fields, and a test holds it to that.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{}", .0.error)]
pub struct Mistake(Box<ErrorData>);

impl Mistake {
    /// A mistake with no fields yet.
    pub fn new(code: &'static str, message: impl Into<String>) -> Self {
        Self(Box::new(ErrorData::new(code, message)))
    }

    /// Adds a field.
    pub fn with(self, name: &str, value: impl Serialize) -> Self {
        Self(Box::new(self.0.with(name, value)))
    }

    /// Says in which text it was found: "`4x9` is not a game: …".
    pub fn in_text(self, text: &str, verdict: &str) -> Self {
        self.reworded(|why| format!("{} {verdict}: {why}", super::quoted(text)))
    }

    /// Changes the message, and keeps the code and the fields.
    pub fn reworded(mut self, reword: impl FnOnce(&str) -> String) -> Self {
        self.0.error = reword(&self.0.error);
        self
    }

    pub(super) fn data(&self) -> &ErrorData {
        &self.0
    }
}

/// Any error, as JSON gives it.
#[derive(Clone, Debug, Serialize)]
pub struct ErrorData {
    /// The cause and the mend, in English.
    pub error: String,
    /// A name for the cause, which no release changes.
    pub code: &'static str,
    /// The facts that the message is made from.
    pub fields: Map<String, Value>,
}

impl ErrorData {
    /// An error with no fields yet.
    pub fn new(code: &'static str, message: impl Into<String>) -> Self {
        Self { error: message.into(), code, fields: Map::new() }
    }

    /// Adds a field.
    pub fn with(mut self, name: &str, value: impl Serialize) -> Self {
        self.fields.insert(name.into(), serde_json::json!(value));
        self
    }

    /// Adds `error`, `code` and `fields` to an object that says more.
    pub fn add_to(self, object: &mut Map<String, Value>) {
        object.insert("error".into(), self.error.into());
        object.insert("code".into(), self.code.into());
        object.insert("fields".into(), self.fields.into());
    }
}
