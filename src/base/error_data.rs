//! An error as data, so that a program can act on it and a page can put it in another language.

use std::fmt;

use serde::ser::{Serialize, SerializeStruct, Serializer};
use serde_json::{Map, Value};

/// A stable code, the facts, and the same in English. It serialises as the commands' JSON errors.
///
/// `docs/errors.md` lists every code with its fields, and a test holds it to that.
#[derive(Clone, Debug)]
#[non_exhaustive]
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

impl fmt::Display for ErrorData {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.error)
    }
}

impl Serialize for ErrorData {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut object = serializer.serialize_struct("ErrorData", 3)?;
        object.serialize_field("error", &self.error)?;
        object.serialize_field("code", self.code)?;
        object.serialize_field("fields", &self.fields)?;
        object.end()
    }
}
