//! Claims as JSON objects: one a line, or in an array that is read an item at a time.

use std::fmt;
use std::io::Read;

use serde::de::{Deserializer, IgnoredAny, MapAccess, Visitor};
use serde_json::Value as Json;

use super::columns::{Columns, Unchecked};
use super::rows::{Step, WrittenClaim, is_fence};
use super::text::{LONGEST_ROW, Text, decoded};
use crate::base::{Error, Result};
use crate::claims::Cells;

/// How many bytes of blank space are looked through for an array's first item.
const FURTHEST_FIRST_ITEM: usize = 1 << 12;

/// Whether a line starts as a row of JSON Lines does.
pub fn opens_object(line: &str) -> bool {
    line.trim().strip_prefix('{').is_some_and(|rest| rest.trim_start().starts_with('"'))
}

/// Whether an array of objects comes next. It uses nothing up.
pub fn opens_array(text: &mut Text<impl Read>) -> Result<bool> {
    loop {
        match text.arrived().trim_ascii_start() {
            [b'[', rest @ ..] if !rest.trim_ascii_start().is_empty() => {
                return Ok(rest.trim_ascii_start().starts_with(b"{"));
            }
            [] | [b'[', ..] if text.arrived().len() <= FURTHEST_FIRST_ITEM => {}
            _ => return Ok(false),
        }
        if !text.fetch()? {
            return Ok(false);
        }
    }
}

/// Reads one object.
pub fn cells(object: &str, unchecked: &mut Unchecked) -> Result<Cells> {
    // Python writes a bare `NaN` for an empty value. In a string, `null` is as empty.
    let object = object.replace("NaN", "null");
    let mut reader = serde_json::Deserializer::from_str(&object);
    let members = reader.deserialize_map(Members).and_then(|it| reader.end().map(|()| it));
    let (keys, values) = members.map_err(|error| {
        let column = error.column();
        Error::input(format!("it is not one JSON object: it goes wrong at column {column}"))
    })?;
    let columns = Columns::named(keys)?;
    unchecked.add_columns(&columns);
    Ok(columns.cells(values.into_iter().map(text_of), unchecked))
}

/// Unlike a map, it keeps a key that comes twice.
struct Members;

impl<'de> Visitor<'de> for Members {
    type Value = (Vec<String>, Vec<Json>);

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Self::Value, A::Error> {
        std::iter::from_fn(|| map.next_entry::<String, Json>().transpose()).collect()
    }
}

fn text_of(value: Json) -> String {
    match value {
        Json::String(text) => text,
        // A line each, so that a `;` comment ends with its item.
        Json::Array(moves) => moves.into_iter().map(text_of).collect::<Vec<_>>().join("\n"),
        other => other.to_string(),
    }
}

/// Bytes, and the one read last. `NaN` comes out as `111`, so the parser finds an item's end.
struct NanAsNumber<'a>(&'a [u8], u8);

impl Read for NanAsNumber<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
        let length = self.0.read(buffer)?;
        for byte in &mut buffer[..length] {
            if matches!((std::mem::replace(&mut self.1, *byte), *byte), (_, b'N') | (b'N', b'a')) {
                *byte = b'1';
            }
        }
        Ok(length)
    }
}

/// The items of an array, or of several that were joined. They may all stand on one line.
#[derive(Default)]
pub struct Array {
    is_open: bool,
    items: u64,
}

impl Array {
    /// Takes one item, or one mark between items.
    pub fn step(&mut self, text: &mut Text<impl Read>, unchecked: &mut Unchecked) -> Result<Step> {
        if text.arrived().is_empty() && !text.fetch()? {
            let unclosed = || self.broken(text, "the file ends with no `]`");
            return if self.is_open { Err(unclosed()) } else { Ok(Step::End) };
        }
        match (text.arrived()[0], self.is_open) {
            (b'[', false) | (b']', true) => self.is_open = !self.is_open,
            (b',', true) | (b' ' | b'\t' | b'\r' | b'\n' | b'\x1a', _) => {}
            (_, true) => return self.item(text, unchecked),
            (_, false) => {
                let line = text.line()?.and_then(|line| line.text);
                return match line.is_some_and(|line| is_fence(&line)) {
                    true => Ok(Step::Nothing),
                    false => Err(self.broken(text, "more text follows the closing `]`")),
                };
            }
        }
        text.skip(1);
        Ok(Step::Nothing)
    }

    fn item(&mut self, text: &mut Text<impl Read>, unchecked: &mut Unchecked) -> Result<Step> {
        let length = loop {
            let within_limit = &text.arrived()[..text.arrived().len().min(LONGEST_ROW)];
            let mut items =
                serde_json::Deserializer::from_reader(NanAsNumber(within_limit, 0)).into_iter();
            let cause = match items.next() {
                Some(Ok(IgnoredAny)) => break items.byte_offset(),
                Some(Err(error)) if !error.is_eof() => "the next item is not valid JSON",
                _ if within_limit.len() == LONGEST_ROW => "the next item is longer than 1 MiB",
                _ if text.fetch()? => continue,
                _ => "the file ends inside the next item",
            };
            return Err(self.broken(text, cause));
        };
        let cells = cells(&decoded(&text.arrived()[..length]), unchecked);
        text.skip(length);
        self.items += 1;
        Ok(Step::Claim(WrittenClaim { row: self.items, cells }))
    }

    /// Where an item ends cannot be told once the syntax is broken, so the reading stops.
    fn broken(&self, text: &Text<impl Read>, cause: &str) -> Error {
        let place = match self.items {
            0 => "at its start".into(),
            items => format!("after item {items}"),
        };
        let message =
            format!("the JSON array of {} breaks off {place}: {cause}; mend it there", text.name);
        Error::coded("broken_array", message).with("items", self.items)
    }
}
