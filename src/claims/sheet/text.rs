//! A file's text as it arrives: by numbered lines of bounded length, or as bytes for a parser.
//!
//! `encoding_rs` does the decoding. Two fixed rules name the encoding of a file that has no
//! byte-order mark. They are not left to a detector, since a row is too short for statistics:
//! `chardetng` takes the Russian move `Лb2-а2` for Western text, and knows no UTF-16.

use std::collections::VecDeque;
use std::io::{self, Chain, Cursor, Read};

use encoding_rs::{UTF_16BE, UTF_16LE, WINDOWS_1251};
use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};

use crate::base::{Error, Result};

/// The most bytes that a row may have.
pub const LONGEST_ROW: usize = 1 << 20;
/// How far the end of a longer line is looked for, before the whole file is given up.
const LONGEST_LINE: usize = 16 << 20;
const FETCH_BYTES: usize = 1 << 16;

/// One line, without its end.
pub struct Line {
    /// Its number, from 1.
    pub number: u64,
    /// Its text, or `None` if it is longer than [`LONGEST_ROW`].
    pub text: Option<String>,
}

/// The part of a file that has not been used yet.
pub struct Text<R> {
    /// What messages call the file.
    pub name: String,
    source: DecodeReaderBytes<Chain<Cursor<Vec<u8>>, R>, Vec<u8>>,
    source_has_ended: bool,
    buffer: Vec<u8>,
    used: usize,
    lines: u64,
    /// Whether the last line ended in CR, so that an LF may still belong to it.
    after_return: bool,
    put_back: VecDeque<Line>,
}

impl<R: Read> Text<R> {
    pub fn open(name: &str, mut source: R) -> Result<Self> {
        let mut start = Vec::new();
        source.by_ref().take(2).read_to_end(&mut start).map_err(|why| unreadable(name, why))?;
        let unmarked = match start[..] {
            [1..=255, 0] => Some(UTF_16LE),
            [0, 1..=255] => Some(UTF_16BE),
            _ => None,
        };
        let source = DecodeReaderBytesBuilder::new()
            .encoding(unmarked)
            .utf8_passthru(true)
            .strip_bom(true)
            .build(Cursor::new(start).chain(source));
        let mut text = Self {
            name: name.to_owned(),
            source,
            source_has_ended: false,
            buffer: Vec::new(),
            used: 0,
            lines: 0,
            after_return: false,
            put_back: VecDeque::new(),
        };
        // The decoder hands over by themselves the three bytes in which it looked for a mark.
        while text.arrived().len() <= 3 && text.fetch()? {}
        Ok(text)
    }

    /// The bytes that can be had without waiting.
    pub fn arrived(&self) -> &[u8] {
        &self.buffer[self.used..]
    }

    /// Uses up the first bytes of [`Text::arrived`].
    pub fn skip(&mut self, bytes: usize) {
        self.used += bytes;
    }

    /// Waits for more bytes, and tells whether any came.
    pub fn fetch(&mut self) -> Result<bool> {
        self.buffer.drain(..std::mem::take(&mut self.used));
        let mut more = [0; FETCH_BYTES];
        while !self.source_has_ended {
            match self.source.read(&mut more) {
                Ok(0) => self.source_has_ended = true,
                Ok(length) => {
                    self.buffer.extend_from_slice(&more[..length]);
                    return Ok(true);
                }
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(error) => return Err(unreadable(&self.name, error)),
            }
        }
        Ok(false)
    }

    /// Whether the next row has yet to come from the source, which may take any time.
    pub fn would_wait(&self) -> bool {
        self.put_back.is_empty() && self.arrived().iter().all(u8::is_ascii_whitespace)
    }

    /// Makes a line the next one again.
    pub fn put_back(&mut self, line: Line) {
        self.put_back.push_front(line);
    }

    /// The next line, which may end in LF, CRLF or CR.
    pub fn line(&mut self) -> Result<Option<Line>> {
        if let Some(line) = self.put_back.pop_front() {
            return Ok(Some(line));
        }
        if self.after_return && (!self.arrived().is_empty() || self.fetch()?) {
            self.skip(self.arrived().starts_with(b"\n").into());
        }
        let mut length = 0;
        let end = loop {
            let rest = &self.arrived()[length..];
            length += rest.iter().take_while(|byte| !matches!(byte, b'\n' | b'\r')).count();
            let end = self.arrived().get(length).copied();
            if length > LONGEST_LINE {
                let cause = format!(
                    "line {} goes on for more than 16 MiB, and a row may have 1 MiB; \
                     give a text file with one claim a line",
                    self.lines + 1
                );
                return Err(unreadable(&self.name, cause));
            } else if end.is_some() || !self.fetch()? {
                break end;
            }
        };
        let text = (length <= LONGEST_ROW).then(|| decoded(&self.arrived()[..length]));
        self.skip(length + usize::from(end.is_some()));
        (self.lines, self.after_return) = (self.lines + 1, end == Some(b'\r'));
        Ok((length > 0 || end.is_some()).then_some(Line { number: self.lines, text }))
    }
}

/// The text of a row. Any row may start with a byte-order mark, since files get joined.
pub fn decoded(bytes: &[u8]) -> String {
    match str::from_utf8(bytes) {
        Ok(text) => text.strip_prefix('\u{feff}').unwrap_or(text).to_owned(),
        Err(_) => WINDOWS_1251.decode_without_bom_handling(bytes).0.into_owned(),
    }
}

/// What is wrong with a row that has more than [`LONGEST_ROW`] bytes.
pub fn too_long() -> Error {
    Error::input("it is longer than the 1 MiB that a row may have; give one claim a line")
}

fn unreadable(name: &str, cause: impl std::fmt::Display) -> Error {
    Error::input(format!("cannot read {name}: {cause}"))
}
