//! The form of answers and refusals.

use serde::Serialize;

use crate::base::Error;

/// One line of JSON, byte for byte as the commands print it.
pub fn json(value: &impl Serialize) -> Vec<u8> {
    let mut line = serde_json::to_vec(value).expect("every key of an answer is a string");
    line.push(b'\n');
    line
}

/// The HTTP status of a refusal.
pub fn status(error: &Error) -> u16 {
    match error {
        Error::Input(_) => 400,
        Error::MissingTable { .. } => 404,
        _ => 500,
    }
}
