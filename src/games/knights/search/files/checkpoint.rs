//! A stopped search on disk: the facts that cost most to learn.
//!
//! They are true whatever is asked, so going on is just asking again with them in hand.

use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::{Duration, Instant};

use bincode::{Decode, Encode};

use super::folder_of;
use crate::base::{Error, Progress, Result, quoted};
use crate::games::knights::generator::arena::Arena;
use crate::games::knights::search::memo::{Entry, Memo};
use crate::games::knights::search::sealed::Seal;
use crate::games::knights::search::{Solution, Solver};
use crate::games::knights::{Position, Squares, around};
use crate::store::{decode, encode};

const MOST_ENTRIES: usize = 1 << 20;
/// The memory that an entry takes while it is saved or read: itself, and its bytes twice.
const ENTRY_BYTES: usize = 128;
const INTERVAL: Duration = Duration::from_secs(60);
const SEAL: Seal = Seal {
    magic: b"KNIGHTBS",
    latest: 1,
    most_bytes: MOST_ENTRIES * ENTRY_BYTES,
    noun: "saved search",
    mend: "delete it to start afresh",
};

#[derive(Encode, Decode)]
struct Saved {
    position: String,
    /// The digests of the tables at which the search stopped.
    tables: Vec<u64>,
    entries: Vec<Entry>,
}

/// Where and when one search is saved.
pub struct Checkpoint {
    path: PathBuf,
    position: Position,
    tables: Vec<u64>,
    most_entries: usize,
    due: Mutex<Instant>,
}

impl Checkpoint {
    /// Has the solver take up what was saved in this file, if anything was.
    pub fn resume(path: &Path, solver: &Solver) -> Result<Self> {
        let checkpoint = Self {
            path: path.to_owned(),
            position: solver.position,
            tables: solver.endings.digests(),
            most_entries: MOST_ENTRIES.min(solver.budget.checkpoint as usize / ENTRY_BYTES),
            due: Mutex::new(Instant::now() + INTERVAL),
        };
        checkpoint.load(&solver.memo, solver.progress).map(|()| checkpoint)
    }

    /// [`Solver::solve`], which is saved now and then, and when it is stopped.
    pub fn solve(&self, solver: &Solver, is_time: &(dyn Fn() -> bool + Sync)) -> Result<Solution> {
        let (memo, progress) = (&solver.memo, solver.progress);
        let solution = solver.solve(&|| {
            self.save_if_due(memo, progress);
            is_time()
        });
        let stopped = solution.as_ref().map_or(true, |solution| solution.stopped);
        let is_saved = (stopped || self.exists()) && self.save(memo, progress);
        if is_saved && stopped {
            let path = self.path.display();
            progress.notice(&format!("Saved in {path}; run the same command to go on"));
        }
        solution
    }

    /// Whether a search has been saved here.
    fn exists(&self) -> bool {
        self.path.exists()
    }

    /// Takes up what was saved, if anything was.
    fn load(&self, memo: &Memo, progress: &dyn Progress) -> Result<()> {
        if !self.exists() {
            return Ok(());
        }
        let (arena, shown) = (Arena::of(&self.position), self.path.display());
        let bytes = self.path.metadata().map_err(Error::io(&self.path))?.len();
        if bytes > (self.most_entries * ENTRY_BYTES) as u64 && self.most_entries < MOST_ENTRIES {
            return Err(Error::Resources(format!(
                "{shown} was saved by a search with far more memory; raise --memory, or delete it"
            )));
        }
        let undecodable = || SEAL.damaged(&self.path, "it cannot be decoded");
        let mut body = Vec::with_capacity(SEAL.most_bytes.min(bytes as usize));
        SEAL.open(&self.path)?.body().read_to_end(&mut body).map_err(Error::io(&self.path))?;
        let saved: Saved = decode(&body).ok_or_else(undecodable)?;
        if saved.position != self.position.to_string() {
            return Err(Error::input(format!(
                "{shown} holds the search of {}; choose another --state",
                quoted(&saved.position)
            )));
        }
        if !saved.entries.iter().all(|entry| is_well_formed(&arena, entry)) {
            return Err(undecodable());
        }
        // With other tables, a win that ended in the old ones could not be found again for a proof.
        let usable =
            |entry: &&Entry| self.tables.starts_with(&saved.tables) || entry.win().is_none();
        saved.entries.iter().filter(usable).for_each(|entry| memo.put(entry));
        progress.notice(&format!("Going on from {shown}"));
        Ok(())
    }

    /// Saves once a minute. Of several threads that call, one does it.
    fn save_if_due(&self, memo: &Memo, progress: &dyn Progress) {
        if let Ok(mut due) = self.due.try_lock()
            && Instant::now() >= *due
        {
            self.save(memo, progress);
            *due = Instant::now() + INTERVAL;
        }
    }

    /// Saves, and says whether that worked. A failure is told of, but ends no search.
    fn save(&self, memo: &Memo, progress: &dyn Progress) -> bool {
        let (position, tables) = (self.position.to_string(), self.tables.clone());
        let body = encode(&Saved { position, tables, entries: memo.dearest(self.most_entries) });
        let folder = folder_of(&self.path);
        let written = std::fs::create_dir_all(folder)
            .map_err(Error::io(folder))
            .and_then(|()| SEAL.write(&self.path, SEAL.latest, || &body[..]));
        let warn = |error: &Error| progress.notice(&format!("The search was not saved: {error}"));
        written.inspect_err(warn).is_ok()
    }

    /// Deletes what was saved, once it has served.
    pub fn discard(&self) {
        std::fs::remove_file(&self.path).ok();
    }
}

fn is_well_formed(arena: &Arena, entry: &Entry) -> bool {
    let on_board = |square: u8| square < 64 && arena.all.has(square);
    let is_jump = |[from, to]: [u8; 2]| {
        on_board(from) && on_board(to) && (from == to || around(Squares::at(from)).has(to))
    };
    entry.turn().0.into_iter().all(is_jump)
        && entry.win().is_none_or(|win| win.distance < u16::MAX - 4096)
}
