//! Bytes to numbered lines of bounded length, whatever the encoding and the line ends.

use std::io::{self, BufRead, BufReader, Chain, Cursor, Read};

use encoding_rs::{UTF_16BE, UTF_16LE, WINDOWS_1251};
use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};

/// The most bytes that a row may have.
pub const LONGEST_ROW: usize = 1 << 20;
/// How far the end of a longer line is looked for, before the whole file is given up.
const LONGEST_SKIP: usize = 16 << 20;
const BUFFER_BYTES: usize = 1 << 16;

/// One line, without its end.
pub struct Line {
    /// Its number, from 1.
    pub number: u64,
    /// Its text, or `None` if it is longer than [`LONGEST_ROW`].
    pub text: Option<String>,
}

type Decoded<R> = DecodeReaderBytes<Chain<Cursor<Vec<u8>>, R>, Vec<u8>>;

/// Reads lines that end in LF, CRLF or CR.
pub struct Lines<R> {
    reader: BufReader<Decoded<R>>,
    count: u64,
    after_return: bool,
}

impl<R: Read> Lines<R> {
    pub fn new(mut source: R) -> io::Result<Self> {
        let mut start = Vec::new();
        source.by_ref().take(2).read_to_end(&mut start)?;
        // A byte-order mark is the decoder's business. Without one, UTF-16 shows by its zeros.
        let encoding = match start[..] {
            [1..=255, 0] => Some(UTF_16LE),
            [0, 1..=255] => Some(UTF_16BE),
            _ => None,
        };
        let decoded = DecodeReaderBytesBuilder::new()
            .encoding(encoding)
            .utf8_passthru(true)
            .build(Cursor::new(start).chain(source));
        let reader = BufReader::with_capacity(BUFFER_BYTES, decoded);
        Ok(Self { reader, count: 0, after_return: false })
    }

    /// Whether the next line has yet to come from the source, which may take any time.
    pub fn would_wait(&self) -> bool {
        self.reader.buffer().iter().all(u8::is_ascii_whitespace)
    }

    pub fn next(&mut self) -> io::Result<Option<Line>> {
        let (mut bytes, mut length) = (Vec::new(), 0);
        loop {
            let buffer = self.reader.fill_buf()?;
            if std::mem::take(&mut self.after_return) && buffer.starts_with(b"\n") {
                self.reader.consume(1);
                continue;
            }
            if buffer.is_empty() && length == 0 {
                return Ok(None);
            }
            let end = buffer.iter().position(|byte| matches!(byte, b'\n' | b'\r'));
            let piece = &buffer[..end.unwrap_or(buffer.len())];
            length += piece.len();
            if length <= LONGEST_ROW {
                bytes.extend_from_slice(piece);
            } else if length > LONGEST_SKIP {
                return Err(io::Error::other(format!(
                    "line {} goes on for more than 16 MiB, and a row may have 1 MiB; \
                     give a text file with one claim a line",
                    self.count + 1
                )));
            }
            self.after_return = end.is_some_and(|end| buffer[end] == b'\r');
            let (used, ended) = (end.map_or(piece.len(), |end| end + 1), buffer.is_empty());
            self.reader.consume(used);
            if ended || end.is_some() {
                self.count += 1;
                let text = (length <= LONGEST_ROW).then(|| text_of(bytes));
                return Ok(Some(Line { number: self.count, text }));
            }
        }
    }
}

fn text_of(bytes: Vec<u8>) -> String {
    let text = String::from_utf8(bytes).unwrap_or_else(|other| {
        WINDOWS_1251.decode_without_bom_handling(other.as_bytes()).0.into_owned()
    });
    // Any line may start with a byte-order mark, since files get joined.
    text.strip_prefix('\u{feff}').map(String::from).unwrap_or(text)
}
