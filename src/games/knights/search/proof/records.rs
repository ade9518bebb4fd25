//! What both versions of the file share: a header, then a packed stream of answers.
//!
//! `docs/solve.md` gives them byte by byte.

use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use ruzstd::decoding::StreamingDecoder;

use crate::base::{Error, Result};
use crate::game::Side;
use crate::games::knights::search::sealed::Seal;
use crate::games::knights::{Board, Jump, Position, Squares};

/// It keeps the memory for packing and unpacking small.
pub const ZSTD_WINDOW_LOG: u32 = 17;
const ENDS_EARLY: &str = "its answers end early";
pub const SEAL: Seal = Seal {
    magic: b"KNIGHTBP",
    latest: 2,
    most_bytes: 4_000_000_000,
    noun: "proof",
    mend: "copy it again, or write it anew with `knightbreak solve --proof`",
};

/// A strategy's turn in one position, and the mirrored turn in its mirror image.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Answer {
    /// White's knights.
    pub white: u64,
    /// Black's knights.
    pub black: u64,
    /// The jumps that remain of the turn.
    pub jumps_left: u8,
    /// The from-square and to-square of that many jumps, then zeros.
    pub jumps: [[u8; 2]; 3],
}

impl Answer {
    /// Its size before packing.
    pub(super) const BYTES: usize = 23;

    /// The answer that plays these jumps in a position.
    pub fn new(position: &Position, turn: &[Jump]) -> Self {
        let jumps = std::array::from_fn(|at| turn.get(at).map_or([0; 2], |m| [m.from, m.to]));
        let Position { white, black, jumps_left, .. } = *position;
        Self { white: white.0, black: black.0, jumps_left: jumps_left as u8, jumps }
    }

    /// The position that it is for.
    pub fn key(&self) -> (u64, u64, u8) {
        (self.white, self.black, self.jumps_left)
    }

    /// Neighbours differ in few knights, so a record holds just the difference in its sets.
    pub(super) fn to_bytes(self, previous: &Self) -> [u8; Self::BYTES] {
        let mut bytes = [self.jumps_left; Self::BYTES];
        bytes[..8].copy_from_slice(&(self.white ^ previous.white).to_le_bytes());
        bytes[8..16].copy_from_slice(&(self.black ^ previous.black).to_le_bytes());
        bytes[17..].copy_from_slice(self.jumps.as_flattened());
        bytes
    }

    fn read(bytes: &mut impl Read, previous: &Self) -> Option<Self> {
        let (white, black) = (set(bytes)? ^ previous.white, set(bytes)? ^ previous.black);
        let [jumps_left] = take(bytes)?;
        Some(Self { white, black, jumps_left, jumps: [take(bytes)?, take(bytes)?, take(bytes)?] })
    }
}

/// What stands before the answers.
pub struct Header {
    pub version: u32,
    pub position: Position,
    /// The winner in version 1, and the horizon in version 2.
    pub claim: u8,
    pub tables: Vec<u64>,
    pub answers: u32,
}

impl Header {
    pub fn to_bytes(&self) -> Vec<u8> {
        let Position { board, jumps, jumps_left, side, white, black } = self.position;
        let mut bytes =
            [board.width(), board.height(), jumps, jumps_left].map(|n| n as u8).to_vec();
        bytes.extend([side as u8, self.claim, self.tables.len() as u8]);
        bytes.extend([white.0, black.0].iter().chain(&self.tables).flat_map(|n| n.to_le_bytes()));
        bytes.extend(self.answers.to_le_bytes());
        bytes
    }

    pub fn read(version: u32, body: &mut impl Read, path: &Path) -> Result<Self> {
        Self::decode(version, body).ok_or_else(|| Self::impossible(path))
    }

    pub fn impossible(path: &Path) -> Error {
        SEAL.damaged(path, "its header is impossible")
    }

    fn decode(version: u32, bytes: &mut impl Read) -> Option<Self> {
        let [width, height, jumps, jumps_left, side, claim, tables] = take(bytes)?;
        let (board, side) = (Board::new(width.into(), height.into())?, colour(side)?);
        let (jumps, jumps_left) = (jumps.into(), jumps_left.into());
        let (white, black) = (set(bytes)?, set(bytes)?);
        let position = Position {
            board,
            jumps,
            jumps_left,
            side,
            white: Squares(white),
            black: Squares(black),
        };
        // Only a legal or finished position survives being written as text and read again.
        let survives = position.to_string().parse().ok() == Some(position);
        if !survives || u32::from(tables) > white.count_ones() {
            return None;
        }
        let tables = (0..tables).map(|_| set(bytes)).collect::<Option<_>>()?;
        Some(Self { version, position, claim, tables, answers: u32::from_le_bytes(take(bytes)?) })
    }
}

/// Unpacks so many answers one by one, each with the `MORE` bytes that follow it.
///
/// If the stream holds fewer or more, the last item is an error.
pub fn unpack<const MORE: usize>(
    packed: impl BufRead + Send,
    count: u32,
    path: &Path,
) -> Result<impl Iterator<Item = Result<(Answer, [u8; MORE])>> + Send> {
    let records = StreamingDecoder::new_with_max_window_size(packed, 1 << ZSTD_WINDOW_LOG)
        .map_err(|error| unreadable(path, io::Error::other(error), ENDS_EARLY))?;
    let (mut records, mut previous) = (BufReader::new(records), Answer::default());
    let mut left = Some(count);
    Ok(std::iter::from_fn(move || {
        let Some(fewer) = left.take()?.checked_sub(1) else {
            let follows = "something follows its answers";
            let in_frame = records.read(&mut [0]);
            let after_frame = |more| Ok(more + records.get_mut().get_mut().read(&mut [0])?);
            return match in_frame.and_then(after_frame) {
                Ok(0) => None,
                Ok(_) => Some(Err(SEAL.damaged(path, follows))),
                Err(error) => Some(Err(unreadable(path, error, follows))),
            };
        };
        let (mut answer, mut more) = ([0; Answer::BYTES], [0; MORE]);
        if let Err(error) =
            records.read_exact(&mut answer).and_then(|()| records.read_exact(&mut more))
        {
            return Some(Err(unreadable(path, error, ENDS_EARLY)));
        }
        let record = (Answer::read(&mut &answer[..], &previous)?, more);
        (left, previous) = (Some(fewer), record.0);
        Some(Ok(record))
    }))
}

/// A read that the system refuses says nothing about the file.
fn unreadable(path: &Path, error: io::Error, damage: &str) -> Error {
    let first: &dyn std::error::Error = &error;
    let mut causes = std::iter::successors(Some(first), |cause| cause.source());
    match causes.find_map(|cause| cause.downcast_ref::<io::Error>()?.raw_os_error()) {
        Some(code) => Error::io(path)(io::Error::from_raw_os_error(code)),
        None => SEAL.damaged(path, damage),
    }
}

/// The side that a byte stands for.
pub fn colour(byte: u8) -> Option<Side> {
    [Side::White, Side::Black].get(usize::from(byte)).copied()
}

fn take<const N: usize>(bytes: &mut impl Read) -> Option<[u8; N]> {
    let mut taken = [0; N];
    bytes.read_exact(&mut taken).ok().map(|()| taken)
}

fn set(bytes: &mut impl Read) -> Option<u64> {
    take(bytes).map(u64::from_le_bytes)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_refused_read_is_not_called_damage() {
        struct Failing;
        impl Read for Failing {
            fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
                Err(io::Error::from_raw_os_error(libc::EIO))
            }
        }
        let packed = zstd::bulk::compress(&[7; 2 * Answer::BYTES], 1).unwrap();
        for length in [0, 5, 7, packed.len() - 1] {
            let cut = BufReader::new(packed[..length].chain(Failing));
            let read = unpack::<0>(cut, 2, Path::new("proof"));
            let outcome = read.and_then(|mut records| records.try_for_each(|it| it.map(drop)));
            assert!(matches!(outcome, Err(Error::Io { .. })), "{length}: {outcome:?}");
        }
    }
}
