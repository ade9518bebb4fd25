//! The search and its proofs, for users of the library.

use super::search::{MOST_TURNS, Options, Proof, Shown, Solution, Solver, searchable};
use super::{Move, Position, Tablebase};
use crate::base::{
    Error, Progress, Result, Silent, Value, expect_threads, on_threads, useful_threads,
};
use crate::game::Rules;

/// For the positions that wait while the proof of a draw or of a bound is checked.
const CHECKING_BYTES: u64 = 256 << 20;

/// An exact search of one position of Knight Break, as `knightbreak solve` does it.
///
/// ```
/// use knightbreak::{Search, Tablebase, Value};
///
/// let (found, proof) = Search::new("4x4".parse()?).prove()?;
/// assert_eq!(found.value, Some(Value::Loss(10)));
/// let proved = Tablebase::open("tables")?.check_proof(&proof.unwrap())?;
/// assert_eq!(proved.value, found.value);
/// # Ok::<(), knightbreak::Error>(())
/// ```
#[derive(Clone)]
#[must_use = "nothing is searched until `run`"]
pub struct Search<'a> {
    position: Position,
    options: Options,
    is_time: &'a (dyn Fn() -> bool + Sync),
    progress: &'a dyn Progress,
}

/// What a [`Search`] has proved, and a turn to play.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Found {
    /// The value for the side to move, if it is proved. Its distance is an upper bound.
    pub value: Option<Value>,
    /// Whether that distance is proved to be the true one.
    pub distance_exact: bool,
    /// Within this many turns of its own, neither side can force a win other than that reported.
    pub turns_searched: u32,
    /// The rest of the mover's turn. It keeps a win or a draw that is reported, and otherwise
    /// holds out for as long as any is known to.
    pub turn: Vec<Move>,
    /// Whether the clock or an interrupt ended the search.
    pub stopped: bool,
}

/// What a sound proof shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Proved {
    /// The position that it is about.
    pub position: Position,
    /// The value for the side to move, if it shows one. Its distance is an upper bound.
    pub value: Option<Value>,
    /// Or else the turns of its own within which neither side can force a win.
    pub no_win_within: Option<u32>,
}

impl<'a> Search<'a> {
    /// A search on the calling thread, in 64 MiB, with no tables and no time limit.
    pub fn new(position: Position) -> Self {
        Self { position, options: Options::default(), is_time: &|| false, progress: &Silent }
    }

    /// Looks at most so many turns of each side ahead, from 1 to 100.
    pub fn turns(mut self, turns: u32) -> Self {
        self.options.turns = turns;
        self
    }

    /// Uses up to so many threads, from 1 to 1,024.
    pub fn threads(mut self, threads: usize) -> Self {
        self.options.threads = threads;
        self
    }

    /// Keeps within so many bytes, by forgetting.
    pub fn memory(mut self, bytes: u64) -> Self {
        self.options.memory = bytes;
        self
    }

    /// Stops wherever these tables know the value.
    pub fn tables(mut self, tablebase: &Tablebase) -> Self {
        self.options.tables = Some(tablebase.files().clone());
        self
    }

    /// Gives it a clock: it stops soon after this is true, and tells what it has proved by then.
    pub fn until(self, is_time: &'a (dyn Fn() -> bool + Sync)) -> Self {
        Self { is_time, ..self }
    }

    /// Tells of its progress, and stops when asked to.
    pub fn progress(self, progress: &'a dyn Progress) -> Self {
        Self { progress, ..self }
    }

    /// Searches until there is an answer or a limit is reached.
    pub fn run(&self) -> Result<Found> {
        self.solve().map(|(.., found)| found)
    }

    /// The same, with the bytes of a proof unless not one turn was searched. Drawing the proof
    /// heeds no clock, and may take as much memory again.
    pub fn prove(&self) -> Result<(Found, Option<Vec<u8>>)> {
        let (solver, solution, found) = self.solve()?;
        Ok((found, solver.proof(&solution)?))
    }

    fn solve(&self) -> Result<(Solver<'a>, Solution, Found)> {
        let (mut now, Options { turns, threads, .. }) =
            (searchable(self.position, "a probe")?, &self.options);
        expect_threads(Some(*threads))?;
        if !(1..=MOST_TURNS).contains(turns) {
            return Err(Error::input(format!("give 1 to {MOST_TURNS} turns, not {turns}")));
        }
        let options = Options { threads: useful_threads(*threads), ..self.options.clone() };
        let solver = Solver::new(&now, &options, self.progress)?;
        let solution = solver.solve(self.is_time)?;
        let Solution { value, distance_exact, turns_searched, stopped, .. } = solution;
        let play = |&jump| {
            let played = Move::new(&now, jump);
            now = now.play(jump);
            played
        };
        let turn = solution.turn.iter().map(play).collect();
        Ok((solver, solution, Found { value, distance_exact, turns_searched, turn, stopped }))
    }
}

impl Tablebase {
    /// Checks the bytes of a proof, as `knightbreak check-proof` does, on one thread. It reads the
    /// tables that the proof rests on, if there are any.
    ///
    /// # Errors
    ///
    /// [`Error::Input`] if it is no proof, or has a wrong step, which the message then names.
    pub fn check_proof(&self, bytes: &[u8]) -> Result<Proved> {
        let proof = Proof::from_bytes(bytes.to_vec())?;
        let verdict = on_threads(Some(1), || proof.check(self.shelf(), CHECKING_BYTES, &Silent))?;
        let checked = verdict.map_err(|fault| {
            Error::input(format!("the proof is wrong at `{}`: {}", fault.position, fault.cause))
        })?;
        let (value, no_win_within) = match checked.shown {
            Shown::Value(value) => (Some(value), None),
            Shown::NoWinWithin(turns) => (None, Some(turns)),
        };
        Ok(Proved { position: proof.position().into(), value, no_win_within })
    }
}
