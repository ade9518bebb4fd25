//! The file of a proof. `docs/solve.md` gives it byte by byte.

use std::io::{BufReader, BufWriter, Read, Write};
use std::path::Path;

use crate::base::{Error, Result};
use crate::game::Side;
use crate::games::knights::search::sealed::Seal;
use crate::games::knights::{Board, Jump, Position};

/// The most answers that a proof may have.
pub const MOST_ANSWERS: usize = 1 << 25;
const RECORD_BYTES: usize = 23;
const ZSTD_LEVEL: i32 = 19;
/// It keeps the memory for packing and unpacking small.
const ZSTD_WINDOW_LOG: u32 = 17;
const SEAL: Seal = Seal {
    magic: b"KNIGHTBP",
    version: 1,
    most_bytes: 1 << 30,
    noun: "proof",
    mend: "copy it again, or write it anew with `knightbreak solve --proof`",
};

/// The winner's turn in one position, and the mirrored turn in its mirror image.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Answer {
    /// White's knights.
    pub white: u64,
    /// Black's knights.
    pub black: u64,
    /// The jumps that remain of the winner's turn.
    pub jumps_left: u8,
    /// The from-square and to-square of that many jumps, then zeros.
    pub jumps: [[u8; 2]; 3],
}

/// A strategy that is claimed to win. Reading one checks its form, but not that it wins.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Proof {
    /// Where it starts.
    pub position: Position,
    /// Who wins.
    pub winner: Side,
    /// The digests of the tables that it rests on, from one knight a side upward.
    pub tables: Vec<u64>,
    /// In rising order, with one for each position. Wins within the turn are left out.
    pub answers: Vec<Answer>,
}

impl Answer {
    /// The answer that plays these jumps in a position.
    pub fn new(position: &Position, turn: &[Jump]) -> Self {
        let jumps = std::array::from_fn(|at| turn.get(at).map_or([0; 2], |m| [m.from, m.to]));
        let Position { white, black, jumps_left, .. } = *position;
        Self { white, black, jumps_left: jumps_left as u8, jumps }
    }

    /// The position that it is for.
    pub fn key(&self) -> (u64, u64, u8) {
        (self.white, self.black, self.jumps_left)
    }

    fn to_bytes(self) -> [u8; RECORD_BYTES] {
        let mut bytes = [self.jumps_left; RECORD_BYTES];
        bytes[..8].copy_from_slice(&self.white.to_le_bytes());
        bytes[8..16].copy_from_slice(&self.black.to_le_bytes());
        bytes[17..].copy_from_slice(self.jumps.as_flattened());
        bytes
    }

    fn read(bytes: &mut impl Read) -> Option<Self> {
        let (white, black, [jumps_left]) = (set(bytes)?, set(bytes)?, take(bytes)?);
        Some(Self { white, black, jumps_left, jumps: [take(bytes)?, take(bytes)?, take(bytes)?] })
    }

    /// Neighbours differ in few knights, so each record holds just the difference in its sets.
    fn against(self, previous: Option<&Self>) -> Self {
        let (white, black) = previous.map_or((0, 0), |answer| (answer.white, answer.black));
        Self { white: self.white ^ white, black: self.black ^ black, ..self }
    }
}

impl Proof {
    /// Writes the file whole, or not at all.
    pub fn write(&self, path: &Path) -> Result<()> {
        SEAL.write(path, &self.to_bytes().map_err(Error::io(path))?)
    }

    /// Whether this file is empty or a proof, so that a new proof may take its place.
    pub fn may_replace(path: &Path) -> bool {
        SEAL.is_empty_or_own(path)
    }

    /// Reads a file, and refuses one that is damaged or past a limit.
    pub fn read(path: &Path) -> Result<Self> {
        let body = SEAL.read(path)?;
        let damaged = |cause: &str| SEAL.damaged(path, cause);
        let mut rest = &body[..];
        let (mut proof, count) =
            Self::read_header(&mut rest).ok_or_else(|| damaged("its header is impossible"))?;
        if count > MOST_ANSWERS {
            return Err(damaged(&format!(
                "it claims {count} answers, over the limit of {MOST_ANSWERS}"
            )));
        }
        let mut records = zstd::Decoder::with_buffer(rest).map_err(Error::io(path))?;
        records.window_log_max(ZSTD_WINDOW_LOG).map_err(Error::io(path))?;
        let mut records = BufReader::new(records);
        for _ in 0..count {
            let record =
                Answer::read(&mut records).ok_or_else(|| damaged("its answers end early"))?;
            let answer = record.against(proof.answers.last());
            if proof.answers.last().is_some_and(|previous| previous.key() >= answer.key()) {
                return Err(damaged("its answers are out of order"));
            }
            proof.answers.push(answer);
        }
        match records.read(&mut [0]) {
            Ok(0) => Ok(proof),
            _ => Err(damaged("something follows its answers")),
        }
    }

    fn to_bytes(&self) -> std::io::Result<Vec<u8>> {
        let Position { board, jumps, jumps_left, side, white, black } = self.position;
        let mut bytes =
            [board.width(), board.height(), jumps, jumps_left].map(|n| n as u8).to_vec();
        bytes.extend([side as u8, self.winner as u8, self.tables.len() as u8]);
        bytes.extend([white, black].iter().chain(&self.tables).flat_map(|n| n.to_le_bytes()));
        bytes.extend((self.answers.len() as u32).to_le_bytes());
        let mut packer = zstd::Encoder::new(bytes, ZSTD_LEVEL)?;
        packer.window_log(ZSTD_WINDOW_LOG)?;
        packer.set_pledged_src_size(Some((RECORD_BYTES * self.answers.len()) as u64))?;
        let (mut records, mut previous) = (BufWriter::new(packer), None);
        for answer in &self.answers {
            records.write_all(&answer.against(previous).to_bytes())?;
            previous = Some(answer);
        }
        records.into_inner()?.finish()
    }

    /// A proof with no answers yet, and the number that follow.
    fn read_header(bytes: &mut &[u8]) -> Option<(Self, usize)> {
        let [width, height, jumps, jumps_left, side, winner, tables] = take(bytes)?.map(u32::from);
        let colour = |number| [Side::White, Side::Black].get(number as usize).copied();
        let (board, side, winner) = (Board::new(width, height)?, colour(side)?, colour(winner)?);
        let (white, black) = (set(bytes)?, set(bytes)?);
        let position = Position { board, jumps, jumps_left, side, white, black };
        // Only a legal or finished position survives being written as text and read again.
        if position.to_string().parse().ok() != Some(position) || tables > white.count_ones() {
            return None;
        }
        let tables = (0..tables).map(|_| set(bytes)).collect::<Option<_>>()?;
        let count = u32::from_le_bytes(take(bytes)?) as usize;
        Some((Self { position, winner, tables, answers: Vec::new() }, count))
    }
}

fn take<const N: usize>(bytes: &mut impl Read) -> Option<[u8; N]> {
    let mut taken = [0; N];
    bytes.read_exact(&mut taken).ok().map(|()| taken)
}

fn set(bytes: &mut impl Read) -> Option<u64> {
    take(bytes).map(u64::from_le_bytes)
}
