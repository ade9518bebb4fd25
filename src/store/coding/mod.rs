//! The coding that is made for probing: one value is found by reading some dozens of tokens.
//!
//! Values come in runs, and stretches of runs recur. So a **page** of slots is a list of
//! **tokens**, each either a run of one value or a copy of earlier slots of the page. Tokens are
//! Huffman-coded, with a code that depends on the value before. Those codes are the **model**,
//! which all pages of one plane of a shard share. A page cuts its tokens into **strips** and says
//! where each begins. A probe reads one strip as far as its slot, and follows a copy to its source.
//!
//! `docs/format.md` gives the bits.

mod bits;
#[cfg(feature = "building")]
mod contexts;
mod decoder;
#[cfg(feature = "building")]
mod encoder;
mod huffman;
mod model;
mod page;
#[cfg(feature = "building")]
mod parser;
mod symbol;
#[cfg(test)]
mod tests;

pub use decoder::Decoder;
#[cfg(feature = "building")]
pub use encoder::{Encoder, page_bits_for};
pub use page::PAGE_BITS;
