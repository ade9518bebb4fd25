//! Times Syzygy's probe of win, draw or loss, through the library Fathom.
//!
//! Arguments: a folder of Syzygy's tables, and a file of FENs. `scripts/probing.py` runs it.

mod clock;

use std::ffi::{CString, c_char};

const FAILED: u32 = u32::MAX;

#[link(name = "fathom")]
unsafe extern "C" {
    fn tb_init(folder: *const c_char) -> bool;
    #[rustfmt::skip]
    fn tb_probe_wdl_impl(
        white: u64,
        black: u64,
        kings: u64,
        queens: u64,
        rooks: u64,
        bishops: u64,
        knights: u64,
        pawns: u64,
        en_passant: u32,
        white_moves: bool,
    ) -> u32;
}

/// The sets of squares in the order that Fathom takes them, and whether White is to move.
fn read(fen: &str) -> ([u64; 7], bool) {
    let (board, rest) = fen.split_once(' ').unwrap();
    let mut sets = [0; 7];
    for (rank, letters) in board.rsplit('/').enumerate() {
        let mut square = 8 * rank as u32;
        for letter in letters.chars() {
            if let Some(kind) = "kqrbn".find(letter.to_ascii_lowercase()) {
                sets[usize::from(letter.is_lowercase())] |= 1 << square;
                sets[2 + kind] |= 1 << square;
            }
            square += letter.to_digit(10).unwrap_or(1);
        }
    }
    (sets, rest.starts_with('w'))
}

fn main() {
    let args: Vec<_> = std::env::args().collect();
    let folder = CString::new(&*args[1]).unwrap();
    // SAFETY: the text ends with a zero, and outlives the call.
    assert!(unsafe { tb_init(folder.as_ptr()) });
    let positions: Vec<_> = std::fs::read_to_string(&args[2]).unwrap().lines().map(read).collect();
    let probe_all = || {
        for &([white, black, k, q, r, b, n], white_moves) in &positions {
            // SAFETY: it takes plain numbers, which are those of a legal position.
            let value =
                unsafe { tb_probe_wdl_impl(white, black, k, q, r, b, n, 0, 0, white_moves) };
            assert_ne!(value, FAILED, "one of Syzygy's tables is missing");
        }
    };
    println!("probe {}", clock::nanos_each(positions.len(), probe_all));
}
