//! What all pages of one plane of a shard share, and its form in a file.

use super::bits::{BitReader, BitWriter};
use super::huffman::{self, ABSENT};
use super::symbol::{Kind, LengthClass, MOST_SYMBOLS, Symbol};

/// The most contexts. Each has a Huffman code of its own, and a token names that of the next.
pub const MOST_CONTEXTS: usize = 8;
const CONTEXT_BITS: u32 = MOST_CONTEXTS.ilog2();
/// A symbol's length is written as a change from its last, or at first from this.
const FIRST_GUESS: u8 = 10;

/// The symbols that occur, and their codes.
#[derive(Debug, PartialEq, Eq)]
pub struct Model {
    /// The tokens in each strip but a page's last, from 1 to 256.
    pub strip_tokens: usize,
    /// In rising order.
    pub symbols: Vec<Symbol>,
    /// For each symbol, the context of the next token. It depends on the symbol's kind alone.
    pub next_contexts: Vec<u8>,
    /// For each context, the length of each symbol's code. A strip starts in the first context.
    pub lengths: Vec<Vec<u8>>,
}

impl Model {
    /// Writes the model, with the buffer's help.
    pub fn to_bytes<'a>(&self, buffer: &'a mut Vec<u8>) -> &'a [u8] {
        let mut out = BitWriter::new(buffer, 64 + 256 * self.symbols.len());
        out.write(self.strip_tokens as u64 - 1, 8);
        out.write(self.lengths.len() as u64 - 1, CONTEXT_BITS);
        let kinds = || self.symbols.chunk_by(|a, b| a.kind == b.kind);
        out.write_gamma(kinds().count() as u32 - 1);
        let (mut least_kind, mut at) = (0, 0);
        for symbols in kinds() {
            out.write_gamma(symbols[0].kind.0 - least_kind);
            out.write(self.next_contexts[at].into(), CONTEXT_BITS);
            let classes: u64 = symbols.iter().map(|symbol| 1 << symbol.class.0).sum();
            out.write_gamma(classes.ilog2());
            out.write(classes ^ 1 << classes.ilog2(), classes.ilog2());
            (least_kind, at) = (symbols[0].kind.0 + 1, at + symbols.len());
        }
        let mut guesses = vec![FIRST_GUESS; self.symbols.len()];
        for lengths in &self.lengths {
            for (&length, guess) in lengths.iter().zip(&mut guesses) {
                out.write((length != ABSENT).into(), 1);
                if length != ABSENT {
                    out.write_change(i32::from(length) - i32::from(*guess));
                    *guess = length;
                }
            }
        }
        out.finish()
    }

    /// Reads a model, if the bytes hold a sound one.
    pub fn from_bytes(bytes: &[u8]) -> Option<Self> {
        let mut input = BitReader::new(bytes);
        let strip_tokens = input.read(8) as usize + 1;
        let contexts = input.read(CONTEXT_BITS) + 1;
        let (mut symbols, mut next_contexts, mut least_kind) = (Vec::new(), Vec::new(), 0);
        for _ in 0..=input.read_gamma()? {
            let kind =
                Some(least_kind + input.read_gamma()?).filter(|&kind| kind <= Kind::LAST.0)?;
            let context = Some(input.read(CONTEXT_BITS)).filter(|&context| context < contexts)?;
            let last = input.read_gamma().filter(|&last| last < LengthClass::COUNT as u32)?;
            let classes = input.read(last) | 1 << last;
            let present = (0..=last as u8).filter(|class| classes >> class & 1 == 1);
            symbols.extend(
                present.map(|class| Symbol { kind: Kind(kind), class: LengthClass(class) }),
            );
            next_contexts.resize(symbols.len(), context as u8);
            least_kind = kind + 1;
            if symbols.len() > MOST_SYMBOLS {
                return None;
            }
        }
        let (mut lengths, mut guesses) = (Vec::new(), vec![FIRST_GUESS; symbols.len()]);
        for _ in 0..contexts {
            let mut code = vec![ABSENT; symbols.len()];
            for (length, guess) in code.iter_mut().zip(&mut guesses) {
                if input.read(1) == 1 {
                    let changed = u8::try_from(i32::from(*guess) + input.read_change());
                    *length = changed.ok().filter(|&length| length < ABSENT)?;
                    *guess = *length;
                }
            }
            lengths.push(huffman::is_complete(&code).then_some(code)?);
        }
        Some(Self { strip_tokens, symbols, next_contexts, lengths })
    }
}
