//! Writing a proof of any size to a file, whole or not at all.

use std::fs::File;
use std::io::{self, BufReader, BufWriter, Read};
use std::path::Path;

use zstd::stream::raw::CParameter;

use super::folder_of;
use crate::base::{Error, Result, Value, read_from};
use crate::games::knights::Position;
use crate::games::knights::search::proof::{
    Draft, Header, Horizon, Proof, SEAL, WinProof, ZSTD_WINDOW_LOG,
};
use crate::games::knights::search::{Solution, Solver};

const LEVEL_OF_WINS: i32 = 19;
/// For other proofs, higher levels would take longer than finding the answers does.
const LEVEL: i32 = 12;

/// Packs records into a file without a name. Dropped, it leaves nothing behind.
pub type ProofWriter = Draft<BufWriter<zstd::Encoder<'static, File>>>;

/// The extent of a proof that has been written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Written {
    /// The number of its answers.
    pub answers: u64,
    /// It rests on the tables of up to this many knights a side.
    pub tables: usize,
}

impl Solver<'_> {
    /// Writes the proof of a solution of this search, if it has proved anything.
    pub fn prove(&self, solution: &Solution, path: &Path) -> Result<Option<Written>> {
        let is_won = solution.value.and_then(Value::distance).is_some();
        let mut writer = ProofWriter::at_level(path, if is_won { LEVEL_OF_WINS } else { LEVEL })?;
        let Some(header) = self.draw_proof(solution, &mut writer)? else { return Ok(None) };
        writer.seal(&header)?;
        Ok(Some(Written { answers: header.answers.into(), tables: header.tables.len() }))
    }
}

impl WinProof {
    /// Writes its file.
    pub fn write(&self, path: &Path) -> Result<()> {
        let mut writer = ProofWriter::at_level(path, LEVEL_OF_WINS)?;
        let header = writer.add_win(self)?;
        writer.seal(&header)
    }
}

impl Proof {
    /// Whether this file is empty or a proof, so that a new proof may take its place.
    pub fn may_replace(path: &Path) -> bool {
        SEAL.is_empty_or_own(path)
    }
}

impl ProofWriter {
    /// Starts the proof of a draw or of a bound, which will have this path.
    pub fn create(path: &Path) -> Result<Self> {
        Self::at_level(path, LEVEL)
    }

    /// Writes its file, with this claim.
    pub fn finish(self, position: Position, horizon: Horizon, tables: Vec<u64>) -> Result<()> {
        let header = self.header_of_no_win(position, horizon, tables);
        self.seal(&header)
    }

    fn at_level(path: &Path, level: i32) -> Result<Self> {
        let start = || -> io::Result<_> {
            let mut packer = zstd::Encoder::new(tempfile::tempfile_in(folder_of(path))?, level)?;
            for log in [CParameter::WindowLog, CParameter::HashLog, CParameter::ChainLog] {
                packer.set_parameter(log(ZSTD_WINDOW_LOG))?;
            }
            Ok(BufWriter::new(packer))
        };
        Ok(Self::new(path, start().map_err(Error::io(path))?))
    }

    fn seal(self, header: &Header) -> Result<()> {
        let packed =
            self.records.into_inner().map_err(io::Error::from).and_then(zstd::Encoder::finish);
        let (start, packed) = (header.to_bytes(), packed.map_err(Error::io(&self.path))?);
        SEAL.write(&self.path, header.version, || {
            start[..].chain(BufReader::new(read_from(&packed, 0)))
        })
    }
}
