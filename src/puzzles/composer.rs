//! Finding the puzzles of a game.

use std::ops::{ControlFlow, RangeInclusive};

use super::judge::{Judge, Stipulation};
use super::layout::Layout;
use super::puzzle::Puzzle;
use super::search::Search;
use super::stock::Stock;
use crate::base::{Error, MAX_DISTANCE, Progress, Result, Silent, Value, grouped};
use crate::catalog::{Game, Position, TableId, Tablebase, with_tier};
use crate::game::Tier;

/// No table holds a longer win.
const MOST_TURNS: u32 = MAX_DISTANCE / 2;
/// They are held in memory, at a few kilobytes each.
const MOST_PUZZLES: usize = 100_000;
const CACHE_BYTES: usize = 16 << 20;

/// Finds [`Puzzle`]s, no two of which are images of each other. It gives the very set of
/// `knightbreak puzzles`, whose flags its methods are named after, and works on the calling thread.
///
/// ```
/// use knightbreak::{Composer, Tablebase};
///
/// let composer = Composer::new("4x4".parse()?, 3, 5).seed(7).quiet();
/// let puzzles = composer.find(&Tablebase::open("tables")?)?;
/// assert_eq!(puzzles.len(), 5);
/// assert!(puzzles.iter().all(|it| it.solution.len() == 5 && !it.key[0].is_capture()));
/// # Ok::<(), knightbreak::Error>(())
/// ```
#[derive(Clone)]
#[must_use = "nothing is found until `find`"]
pub struct Composer<'a> {
    game: Game,
    turns: u32,
    count: usize,
    seed: u64,
    quiet: bool,
    waiting: bool,
    men: RangeInclusive<u32>,
    tries: RangeInclusive<u32>,
    duals: RangeInclusive<u32>,
    progress: &'a dyn Progress,
}

impl<'a> Composer<'a> {
    /// `count` wins in so many turns, or all if there are fewer. A larger set starts with a smaller.
    /// With one move a turn, quiet keys come first unless they are very rare.
    pub fn new(game: Game, turns: u32, count: usize) -> Self {
        let [men, tries, duals] = [const { 0..=u32::MAX }; 3];
        let (seed, quiet, waiting, progress) = (0, false, false, &Silent);
        Self { game, turns, count, seed, quiet, waiting, men, tries, duals, progress }
    }

    /// Chooses another set. The default is 0.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Keeps those whose key is [quiet](Puzzle::quiet).
    pub fn quiet(self) -> Self {
        Self { quiet: true, ..self }
    }

    /// Keeps those whose key is a [waiting](Puzzle::waiting) one.
    pub fn waiting(self) -> Self {
        Self { waiting: true, ..self }
    }

    /// Keeps those with so many men of both sides together.
    pub fn men(self, men: RangeInclusive<u32>) -> Self {
        Self { men, ..self }
    }

    /// Keeps those with so many [tries](Puzzle::tries).
    pub fn tries(self, tries: RangeInclusive<u32>) -> Self {
        Self { tries, ..self }
    }

    /// Keeps those with so many [duals](Puzzle::duals).
    pub fn duals(self, duals: RangeInclusive<u32>) -> Self {
        Self { duals, ..self }
    }

    /// Tells of progress, and lets the search be interrupted.
    pub fn progress(self, progress: &'a dyn Progress) -> Self {
        Self { progress, ..self }
    }

    /// Finds them.
    ///
    /// # Errors
    ///
    /// If the request is impossible or past a limit, a table is missing or damaged, or the search
    /// is interrupted.
    pub fn find(&self, tablebase: &Tablebase) -> Result<Vec<Puzzle>> {
        self.expect_possible()?;
        let held = self.game.tables_in(tablebase.files());
        // The largest first, so that the command which a failure suggests builds them all.
        for table in TableId::with_all_below(held.iter().copied()).into_iter().rev() {
            with_tier!(table, tier => tablebase.table(tier).map(drop))?;
        }
        let examples = held.iter().filter_map(|&table| Some((table, table.example()?)));
        let examples: Vec<_> = examples.collect();
        let turn_length = examples.first().map_or(1, |(_, example)| example.turn().1);
        let stipulation = Stipulation { turns: self.turns, turn_length };
        let has_men = |example: &Position| self.men.contains(&Layout::of(example).men());
        let tables: Vec<_> = examples.iter().filter(|it| has_men(&it.1)).map(|it| it.0).collect();
        if tables.is_empty() {
            let game = self.game;
            return Err(Error::input(format!("{game} never has so many men; change --men")));
        }

        let prober = &mut tablebase.prober(CACHE_BYTES);
        let judge = Judge { prober, game: self.game, stipulation };
        let admits = |puzzle: &Puzzle| self.admits(puzzle);
        let mut search = Search::new(judge, self.count, &admits, self.progress);
        self.progress.begin(&format!("composing for {}", self.game), Some(self.count as u64));
        let starts = self.starts(tablebase, &tables, stipulation)?;
        let flow = starts.walk(self.seed, self.progress, |start| search.consider(start))?;
        if flow.is_continue() && self.game.stores_only_calm() && turn_length == 1 && self.turns > 1
        {
            // A start under threat has no entry, but the parry that wins leads to one.
            let lost = Value::Loss(2 * self.turns - 2);
            let mut parried = Stock::new(lost..=lost);
            for &table in &held {
                with_tier!(table, tier => parried.add_table(tablebase, tier))?;
            }
            let is_asked = |it: &Position| it.table().is_some_and(|table| tables.contains(&table));
            let _ = parried.walk(self.seed, self.progress, |after| {
                for start in after.parents().into_iter().filter(|it| !it.is_calm() && is_asked(it))
                {
                    if search.consider(start)?.is_break() {
                        return Ok(ControlFlow::Break(()));
                    }
                }
                Ok(ControlFlow::Continue(()))
            })?;
        }
        search.finish()
    }

    fn expect_possible(&self) -> Result<()> {
        let Self { turns, count, .. } = *self;
        let message = if !(1..=MOST_TURNS).contains(&turns) {
            format!("give 1 to {} turns, not {turns}", grouped(u64::from(MOST_TURNS)))
        } else if !(1..=MOST_PUZZLES).contains(&count) {
            format!("ask for 1 to {} puzzles, not {count}", grouped(MOST_PUZZLES as u64))
        } else if [&self.men, &self.tries, &self.duals].iter().any(|range| range.is_empty()) {
            "a range is empty; give its lower end first".into()
        } else if turns == 1 && (self.quiet || self.waiting || !self.tries.contains(&0)) {
            "a win in one has no quiet or waiting key, and no tries; raise --turns".into()
        } else if *self.duals.start() >= turns {
            format!("a win in {turns} has at most {} duals; change --duals", turns - 1)
        } else {
            return Ok(());
        };
        Err(Error::input(message))
    }

    /// The starts of turns that these tables have entries for. The kind of table changes nothing.
    fn starts(
        &self,
        tablebase: &Tablebase,
        tables: &[TableId],
        stipulation: Stipulation,
    ) -> Result<Stock> {
        let (shortest, longest) = stipulation.distances().into_inner();
        let mut stock = Stock::new(Value::Win(longest)..=Value::Win(shortest));
        for &table in tables {
            with_tier!(table.usual(), tier => match tier.in_other_kind() {
                // Wins within the turn are just what such tables leave out.
                _ if self.turns == 1 && self.game.stores_only_calm() => stock.add_legal(tier),
                Some(open) if table.holds_open_starts() => stock.add_table(tablebase, open)?,
                Some(open) => stock.add_index(open)?,
                None => stock.add_table(tablebase, tier)?,
            });
        }
        Ok(stock)
    }

    fn admits(&self, puzzle: &Puzzle) -> bool {
        (puzzle.quiet || !self.quiet)
            && (puzzle.waiting || !self.waiting)
            && self.tries.contains(&(puzzle.tries.len() as u32))
            && self.duals.contains(&puzzle.duals)
    }
}
