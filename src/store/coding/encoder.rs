//! Writing one plane of a shard: parse its pages, fit a model to their tokens, and code them.

use super::bits::BitWriter;
use super::model::{MOST_CONTEXTS, Model};
use super::page::{Page, StripStart};
use super::parser::{Parser, Run, Tokens};
use super::symbol::{Kind, LengthClass, MOST_SYMBOLS, Symbol};
use super::{PAGE_BITS, contexts, huffman};
use crate::base::Code;

/// Longer pages offer more to copy, but a probe hashes all of its page.
const MOST_RUNS_A_PAGE: usize = 4096;
/// A context pays for its code's place in the model once it has about so many tokens.
const TOKENS_A_CONTEXT: usize = 1500;
/// The kinds of token whose followers are counted apart. Rarer ones are counted together.
const MOST_ROWS: usize = 128;

/// The size of page that suits these values, as a power of two.
#[inline(always)]
pub fn page_bits_for(codes: &[Code]) -> u32 {
    let slots = MOST_RUNS_A_PAGE * codes.len() / count_runs(codes);
    slots.max(1).ilog2().clamp(*PAGE_BITS.start(), *PAGE_BITS.end())
}

/// Short strips are quick to probe, but their list costs a few hundredths of the bytes. Dense values
/// cannot spare those, least of all in a small plane, whose model costs as much again.
fn strip_tokens_for(slots: usize, runs: usize) -> usize {
    let (small, large) = (slots < 1 << 15, slots >= 1 << 17);
    if 3 * runs <= slots || large && 2 * runs <= slots {
        64
    } else if small {
        192
    } else {
        128
    }
}

/// About the number of runs, and at least 1.
#[inline(always)]
fn count_runs(codes: &[Code]) -> usize {
    let mut runs = 1;
    for chunk in codes.chunks(1 << 15) {
        let mut changes = 0u16;
        for (a, b) in chunk.iter().zip(&chunk[1..]) {
            changes += u16::from(a != b);
        }
        runs += usize::from(changes);
    }
    runs
}

/// A token that waits for its code.
#[derive(Clone, Copy)]
struct Token {
    /// Its symbol's place in [`Parsed::symbols`].
    symbol: u16,
    slots: u16,
}

/// The tokens of all pages.
#[derive(Default)]
struct Parsed {
    tokens: Vec<Token>,
    /// Where each page's tokens end.
    page_ends: Vec<usize>,
    strip_tokens: usize,
    /// The place in `tokens` of the latest copy.
    last_copy: usize,
    /// The distance of each copy that gives one.
    distances: Vec<u16>,
    /// In the order in which they were met.
    symbols: Vec<Symbol>,
    /// For each kind and class, 1 more than its place in `symbols`, or 0.
    places: Vec<[u16; 32]>,
}

impl Parsed {
    fn clear(&mut self) {
        self.tokens.clear();
        self.page_ends.clear();
        self.distances.clear();
        self.symbols.clear();
        self.places.clear();
    }
}

/// The token of this kind and length. Its symbol is added to the list if it is new.
#[inline(always)]
fn token(symbols: &mut Vec<Symbol>, places: &mut Vec<[u16; 32]>, kind: Kind, slots: u32) -> Token {
    #[cold]
    fn add(symbols: &mut Vec<Symbol>, places: &mut Vec<[u16; 32]>, symbol: Symbol) -> u16 {
        places.resize(places.len().max(symbol.kind.0 as usize + 1), [0; 32]);
        symbols.push(symbol);
        let place = symbols.len().min(MOST_SYMBOLS) as u16;
        places[symbol.kind.0 as usize][usize::from(symbol.class.0)] = place;
        place
    }
    let class = LengthClass::of(slots);
    let place = match places.get(kind.0 as usize).map(|places| places[usize::from(class.0) % 32]) {
        None | Some(0) => add(symbols, places, Symbol { kind, class }),
        Some(place) => place,
    };
    Token { symbol: place - 1, slots: slots as u16 }
}

impl Tokens for Parsed {
    #[inline(always)]
    fn runs(&mut self, runs: &[Run]) {
        let Self { tokens, symbols, places, .. } = self;
        let first = tokens.len();
        tokens.resize(first + runs.len(), Token { symbol: 0, slots: 0 });
        for (it, run) in tokens[first..].iter_mut().zip(runs) {
            *it = token(symbols, places, Kind::run(run.code()), run.slots());
        }
    }

    #[inline(always)]
    fn copy(&mut self, slots: u16, distance: u16) {
        let in_page = self.tokens.len() - self.page_ends.last().unwrap_or(&0);
        let strip_start = self.tokens.len() - in_page % self.strip_tokens;
        let again = self.distances.last() == Some(&distance) && self.last_copy >= strip_start;
        if !again {
            self.distances.push(distance);
        }
        let kind = if again { Kind::COPY_AGAIN } else { Kind::COPY };
        self.last_copy = self.tokens.len();
        self.tokens.push(token(&mut self.symbols, &mut self.places, kind, slots.into()));
    }
}

/// How to write a symbol in one context.
#[derive(Clone, Copy, Default)]
struct Spelling {
    code: u16,
    code_bits: u8,
    /// The bits before the extra bits of the length, and those of the whole token.
    leading_bits: u8,
    bits: u8,
    next_context: u8,
    extra_mask: u16,
}

/// The buffers for coding one plane after another. They grow to 4 bytes for each token of a plane.
#[derive(Default)]
pub struct Encoder {
    parser: Parser,
    parsed: Parsed,
    list: Vec<u8>,
    stream: Vec<u8>,
}

impl Encoder {
    /// Hands `emit` the model and then each page, in parts that belong one after another.
    /// Gives `None`, before it emits anything, if there are no values or too many kinds for a model.
    #[inline(always)]
    pub fn encode(
        &mut self,
        codes: &[Code],
        page_bits: u32,
        mut emit: impl FnMut(&[&[u8]]),
    ) -> Option<()> {
        // Dense values recur little, so they get a closer search.
        let runs = count_runs(codes);
        let (dense, strip_tokens) = (3 * runs > codes.len(), strip_tokens_for(codes.len(), runs));
        self.parsed.clear();
        self.parsed.strip_tokens = strip_tokens;
        for page in codes.chunks(1 << page_bits) {
            if dense {
                self.parser.parse::<7, true>(page, &mut self.parsed);
            } else {
                self.parser.parse::<6, false>(page, &mut self.parsed);
            }
            self.parsed.page_ends.push(self.parsed.tokens.len());
        }
        if !(1..=MOST_SYMBOLS).contains(&self.parsed.symbols.len()) {
            return None;
        }
        let (model, sorted_places) = fit(&self.parsed, strip_tokens);
        emit(&[model.to_bytes(&mut self.list)]);

        let spellings = spellings(&model, &sorted_places, page_bits);
        let (mut first, mut copies, mut starts) = (0, 0, Vec::new());
        // A distance is fetched for every token, so one must follow the last.
        self.parsed.distances.push(1);
        let (spellings, distances) = (&spellings[..], &self.parsed.distances[..]);
        for &end in &self.parsed.page_ends {
            let (mut out, mut slot) = (BitWriter::new(&mut self.stream, 40 * (end - first)), 0);
            starts.clear();
            for strip in self.parsed.tokens[first..end].chunks(strip_tokens) {
                starts.push(StripStart { slot, bit: out.bits() });
                let mut context = 0;
                for token in strip {
                    let spelling =
                        &spellings[usize::from(token.symbol)][usize::from(context) % MOST_CONTEXTS];
                    let has_distance = spelling.leading_bits != spelling.code_bits;
                    let distance = u64::from(distances[copies] - 1) * u64::from(has_distance);
                    let extra = u64::from((token.slots - 1) & spelling.extra_mask);
                    let word = extra << spelling.leading_bits | distance << spelling.code_bits;
                    out.write(word | u64::from(spelling.code), spelling.bits.into());
                    context = spelling.next_context;
                    copies += usize::from(has_distance);
                    slot += usize::from(token.slots);
                }
            }
            emit(&[Page::list(&starts, strip_tokens, &mut self.list), out.finish()]);
            first = end;
        }
        Some(())
    }
}

/// How to write the symbols that have these places in the model, in each context.
fn spellings(model: &Model, places: &[usize], page_bits: u32) -> Vec<[Spelling; MOST_CONTEXTS]> {
    let mut spellings = vec![[Spelling::default(); MOST_CONTEXTS]; places.len()];
    for (context, lengths) in model.lengths.iter().enumerate() {
        let codes: Vec<_> = huffman::codes(lengths).collect();
        for (spellings, &at) in spellings.iter_mut().zip(places) {
            let Symbol { kind, class } = model.symbols[at];
            let leading_bits = lengths[at] + if kind == Kind::COPY { page_bits as u8 } else { 0 };
            spellings[context] = Spelling {
                code: codes[at] as u16,
                code_bits: lengths[at],
                leading_bits,
                bits: leading_bits + class.extra_bits() as u8,
                next_context: model.next_contexts[at],
                extra_mask: (1 << class.extra_bits()) - 1,
            };
        }
    }
    spellings
}

/// The model for these tokens, and the place in it of each of their symbols.
fn fit(parsed: &Parsed, strip_tokens: usize) -> (Model, Vec<usize>) {
    let mut symbols = parsed.symbols.clone();
    symbols.sort_unstable();
    let place = |symbol| symbols.partition_point(|other| other < symbol);
    let places: Vec<_> = parsed.symbols.iter().map(place).collect();

    // Row 0 counts what starts a strip, and each other row what follows one kind of token.
    let mut row_of = Vec::new();
    for (row, alike) in (1..).zip(symbols.chunk_by(|a, b| a.kind == b.kind)) {
        row_of.resize(row_of.len() + alike.len(), row.min(MOST_ROWS - 1));
    }
    let cells: Vec<_> = places.iter().map(|&at| (row_of[at] * symbols.len(), at)).collect();
    let mut counts = vec![0u32; (row_of[symbols.len() - 1] + 1) * symbols.len()];
    let mut first = 0;
    for &end in &parsed.page_ends {
        for strip in parsed.tokens[first..end].chunks(strip_tokens) {
            let mut row = 0;
            for token in strip {
                let (next_row, column) = cells[usize::from(token.symbol)];
                counts[row + column] += 1;
                row = next_row;
            }
        }
        first = end;
    }
    let rows: Vec<&[u32]> = counts.chunks(symbols.len()).collect();
    let wanted = (parsed.tokens.len() / TOKENS_A_CONTEXT + 2).min(MOST_CONTEXTS);
    let (groups, sums) = contexts::group(&rows, wanted);
    let next_contexts = row_of.iter().map(|&row| groups[row]).collect();
    let lengths = sums.iter().map(|counts| huffman::lengths(counts)).collect();
    (Model { strip_tokens, symbols, next_contexts, lengths }, places)
}
