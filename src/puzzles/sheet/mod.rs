//! Puzzles as one file of HTML to print: the diagrams, and then the solutions on a page of their own.
//!
//! All its text is the program's own, so none needs escaping.

mod diagram;
mod page;
mod score;
mod words;

pub use page::sheet;
pub use words::Language;
