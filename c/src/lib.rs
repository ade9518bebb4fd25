//! The probing layer for C. `docs/c.md` is its manual, and the comments here go into its header.

#![expect(non_camel_case_types, reason = "the names are those that C sees")]

mod failure;

use std::ffi::{CStr, c_char, c_int};

use failure::guarded;
use knightbreak::{ChessSets, Error, KnightSets, Position, Result, Side, Tablebase, Value};

/// A folder of tables. Any number of threads may use one at once.
pub struct kb_tablebase(Tablebase);

/// What a position is worth to the side to move.
#[repr(C)]
pub struct kb_result {
    /// 1 for a win, 0 for a draw and -1 for a loss.
    pub value: i8,
    /// The moves of both sides until the game is won, or -1 for a draw.
    pub distance: i16,
}

/// A position of Knight Break. Bit `8 * rank + file` is a square, whatever the board's size.
#[repr(C)]
pub struct kb_knights {
    /// White's knights, which start from rank 0.
    pub white: u64,
    /// Black's knights.
    pub black: u64,
    /// The board's width.
    pub files: u8,
    /// The board's height.
    pub ranks: u8,
    /// The jumps of a whole turn, from 1 to 3.
    pub jumps: u8,
    /// The jumps that remain of this turn, at least 1.
    pub jumps_left: u8,
    /// 0 if White is to move.
    pub black_to_move: u8,
}

/// A position of pawnless chess. Bit 0 is a1, and bit 7 is h1.
#[repr(C)]
pub struct kb_chess {
    /// All of White's men.
    pub white: u64,
    /// All of Black's men.
    pub black: u64,
    /// The kings of both sides.
    pub kings: u64,
    /// The queens of both sides.
    pub queens: u64,
    /// The rooks of both sides.
    pub rooks: u64,
    /// The bishops of both sides.
    pub bishops: u64,
    /// The knights of both sides.
    pub knights: u64,
    /// 0 if White is to move.
    pub black_to_move: u8,
}

/// Opens a folder, or gives NULL on failure. It need not exist yet: a probe names what it misses.
///
/// # Safety
///
/// Here and below, a text is NULL or ends with a zero. It is read as UTF-8.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kb_open(folder: *const c_char) -> Option<Box<kb_tablebase>> {
    let mut opened = None;
    guarded(|| {
        // SAFETY: the caller's promise.
        let folder = unsafe { text(folder, "folder") }?;
        opened = Some(Box::new(kb_tablebase(Tablebase::open(folder)?)));
        Ok(())
    });
    opened
}

/// Unpacks a game such as "4x6r2" or "chess:KQvKR" into memory, at about a byte for each entry.
/// Probes of it then read no file and take no lock. Gives KB_OK or another status.
///
/// # Safety
///
/// `game` is a text.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kb_load(tablebase: Option<&kb_tablebase>, game: *const c_char) -> c_int {
    // SAFETY: the caller's promise.
    guarded(|| given(tablebase, "tablebase")?.0.load(unsafe { text(game, "game") }?.parse()?))
}

/// Probes a position in its game's notation. Knight Break needs no game. The others need "km1",
/// "km2" or "chess". Gives KB_OK, or another status and leaves `out` alone.
///
/// # Safety
///
/// `position` and `game_or_null` are texts.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kb_probe(
    tablebase: Option<&kb_tablebase>,
    position: *const c_char,
    game_or_null: *const c_char,
    out: *mut kb_result,
) -> c_int {
    let read = || {
        // SAFETY: the caller's promise.
        let game = (!game_or_null.is_null()).then(|| unsafe { text(game_or_null, "game") });
        // SAFETY: likewise.
        Position::parse(unsafe { text(position, "position") }?, game.transpose()?)
    };
    // SAFETY: likewise.
    unsafe { probe(tablebase, read, out) }
}

/// The same for Knight Break, with no text to read.
///
/// # Safety
///
/// In all probes, `out` is NULL or may be written.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kb_probe_knights(
    tablebase: Option<&kb_tablebase>,
    position: kb_knights,
    out: *mut kb_result,
) -> c_int {
    let kb_knights { white, black, files, ranks, jumps, jumps_left, black_to_move } = position;
    let side = side(black_to_move);
    let sets = KnightSets { white, black, files, ranks, jumps, jumps_left, side };
    // SAFETY: the caller's promise.
    unsafe { probe(tablebase, || sets.try_into(), out) }
}

/// The same for chess.
///
/// # Safety
///
/// As above.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kb_probe_chess(
    tablebase: Option<&kb_tablebase>,
    position: kb_chess,
    out: *mut kb_result,
) -> c_int {
    let kb_chess { white, black, kings, queens, rooks, bishops, knights, black_to_move } = position;
    let side = side(black_to_move);
    let sets = ChessSets { white, black, kings, queens, rooks, bishops, knights, side };
    // SAFETY: the caller's promise.
    unsafe { probe(tablebase, || sets.try_into(), out) }
}

/// Frees a tablebase that no thread uses any more. NULL is allowed.
#[unsafe(no_mangle)]
pub extern "C" fn kb_close(tablebase: Option<Box<kb_tablebase>>) {
    guarded(|| {
        drop(tablebase);
        Ok(())
    });
}

/// `out` must be null or writable. It is a bare pointer since C may leave it uninitialised.
#[inline(always)]
unsafe fn probe(
    tablebase: Option<&kb_tablebase>,
    position: impl FnOnce() -> Result<Position>,
    out: *mut kb_result,
) -> c_int {
    guarded(|| {
        let out = given(std::ptr::NonNull::new(out), "out")?;
        let found = given(tablebase, "tablebase")?.0.probe(&position()?)?;
        let value =
            i8::from(matches!(found, Value::Win(_))) - i8::from(matches!(found, Value::Loss(_)));
        let distance = found.distance().map_or(-1, |distance| distance as i16);
        // SAFETY: it is not null, so it is writable.
        unsafe { out.write(kb_result { value, distance }) };
        Ok(())
    })
}

fn side(black_to_move: u8) -> Side {
    if black_to_move == 0 { Side::White } else { Side::Black }
}

#[inline(always)]
fn given<T>(argument: Option<T>, name: &str) -> Result<T> {
    argument.ok_or_else(|| Error::input(format!("the argument `{name}` is NULL; give one")))
}

/// The pointer must be null, or lead to a text that ends with a zero and outlives the call.
unsafe fn text<'a>(pointer: *const c_char, name: &str) -> Result<&'a str> {
    let pointer = given(Some(pointer).filter(|it| !it.is_null()), name)?;
    // SAFETY: it is not null, so it is such a text.
    let text = unsafe { CStr::from_ptr(pointer) }.to_str();
    text.map_err(|_| Error::input(format!("the argument `{name}` is not UTF-8; convert it")))
}
