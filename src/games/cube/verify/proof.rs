//! The proof of one ending of Kubus Magikus or of pawnless chess.
//!
//! It lists the legal positions itself, up to symmetry, and asks the index for each. That the index
//! gives other images the same slot is tried on a share of the positions, under every symmetry in turn.

use super::grid::{self, Grid, ROWS_A_BATCH};
use super::rows::Rows;
use crate::base::share;
use crate::base::{Code, Progress, Result, Value};
use crate::game::{Index, Rules, Side, Tier};
use crate::games::cube::referee::{CubeReferee, Scene};
use crate::games::cube::{Ending, Man, Piece};
use crate::tablebase::{OpenTable, Prober, Shelf};
use crate::verify::counter::Counter;
use crate::verify::{Findings, WrongEntry, draw, header_faults};

const CACHE_BYTES: usize = 64 << 20;
/// One position in so many is turned to try the index. It shares no factor with any board's size.
const POSITIONS_A_TURN: usize = 13;
const SIDES: [Side; 2] = [Side::White, Side::Black];

/// Proves every entry of an ending, its index and its header.
pub fn prove(
    shelf: &Shelf,
    ending: Ending,
    memory: u64,
    progress: &dyn Progress,
) -> Result<Findings> {
    let (referee, open) = (CubeReferee::new(ending.geometry()), shelf.table(ending)?);
    let start = || Prover::new(&referee, &open, shelf);
    let threads = if ending.material().men() == 2 {
        let mut prover = start();
        prover.prove_bare_kings()?;
        vec![prover]
    } else {
        let rows = Rows::new(&referee, ending);
        let fits = Grid::bytes(&rows) <= memory;
        let grid = fits.then(|| Grid::new(&rows, &open, progress)).transpose()?;
        if !fits {
            let (name, size) = (ending.name(), Grid::bytes(&rows).div_ceil(1 << 20));
            progress.notice(&format!("note: {name} is proved far faster with --memory {size}M"));
        }
        progress.begin(&format!("proving {}", ending.name()), Some(rows.count() as u64));
        let prove =
            |prover: &mut Prover, row| prover.prove_row(&rows, grid.as_ref(), row).map(|()| 1);
        share(0..rows.count(), ROWS_A_BATCH, progress, start, prove)?
    };
    let (findings, counters): (Vec<_>, Vec<_>) =
        threads.into_iter().map(|thread| (thread.findings, thread.counter)).unzip();
    let mut findings = Findings::total(findings);
    findings.faults.extend(header_faults(&open.table, &Counter::total(counters, |()| 0))?);
    if findings.wrong == 0 {
        open.table.check(progress)?;
    }
    Ok(findings)
}

/// Holds random entries against their children.
pub fn sample(
    shelf: &Shelf,
    ending: Ending,
    entries: u64,
    seed: u64,
    progress: &dyn Progress,
) -> Result<Findings> {
    let (referee, open) = (CubeReferee::new(ending.geometry()), shelf.table(ending)?);
    progress.begin(&format!("sampling {}", ending.name()), Some(entries));
    let start = || Prover::new(&referee, &open, shelf);
    let threads = share(0..entries, 64, progress, start, |prover, nth| {
        if let Some((_, position)) = draw(ending, &open.index, seed, nth) {
            let (scene, mover) = (Scene::new(position.men()), position.side());
            prover.try_turn(&scene, mover, nth as usize);
            prover.judge_by_probes(&scene, mover)?;
            prover.findings.entries += 1;
        }
        Ok(1)
    })?;
    Ok(Findings::total(threads.into_iter().map(|thread| thread.findings)))
}

/// One thread's part of the proof.
struct Prover<'a> {
    referee: &'a CubeReferee,
    open: &'a OpenTable<Ending>,
    prober: Prober,
    findings: Findings,
    counter: Counter<()>,
}

impl<'a> Prover<'a> {
    fn new(referee: &'a CubeReferee, open: &'a OpenTable<Ending>, shelf: &Shelf) -> Self {
        let (prober, counter) = (shelf.prober(CACHE_BYTES), Counter::new(SIDES.len()));
        Self { referee, open, prober, findings: Findings::default(), counter }
    }

    fn prove_bare_kings(&mut self) -> Result<()> {
        let (cells, mut slots) = (self.referee.cells, std::collections::HashSet::new());
        for kings in (0..cells).flat_map(|white| (0..cells).map(move |black| [white, black])) {
            let king = |side| Man { side, piece: Piece::King, cell: kings[side as usize] };
            let scene = Scene::new(SIDES.map(king));
            if kings[0] != kings[1] && !self.referee.in_check(&scene, Side::White) {
                for mover in SIDES {
                    let stored = self.judge_by_probes(&scene, mover)?;
                    self.counter.add(mover as usize, stored, 1, ());
                    slots.insert(self.open.index.slot(&self.referee.position(&scene, mover)));
                }
            }
        }
        self.findings.entries = slots.len() as u64;
        Ok(())
    }

    fn prove_row(&mut self, rows: &Rows, grid: Option<&Grid>, row: usize) -> Result<()> {
        let Some(fixed) = rows.scene(row) else { return Ok(()) };
        let weight = rows.weight(row);
        for mover in SIDES {
            let copied =
                grid.map(|it| (it.row(row, mover), it.best_quiet_moves(row, &fixed, mover)));
            for scene in rows.scenes(fixed) {
                let cell = usize::from(scene.men()[rows.last()].cell);
                let stored = match &copied {
                    Some((appeals, best)) => {
                        let Some(stored) = grid::value(appeals[cell]) else { continue };
                        self.judge(&scene, mover, stored, grid::value(best[cell]))?;
                        stored.into()
                    }
                    None if self.referee.in_check(&scene, mover.opponent()) => continue,
                    None => self.judge_by_probes(&scene, mover)?,
                };
                self.counter.add(mover as usize, stored, weight, ());
                self.findings.entries += u64::from(rows.is_least(row, &scene));
                if (row + cell).is_multiple_of(POSITIONS_A_TURN) {
                    self.try_turn(&scene, mover, (row + cell) / POSITIONS_A_TURN);
                }
            }
        }
        Ok(())
    }

    fn try_turn(&mut self, scene: &Scene, mover: Side, nth: usize) {
        let turned = scene.turned(&self.referee.turns[nth % self.referee.turns.len()]);
        let [listed, image] = [scene, &turned].map(|scene| self.referee.position(scene, mover));
        if self.open.index.slot(&listed) != self.open.index.slot(&image) {
            self.findings.fault(|| format!("the index misplaces `{image}`"));
        }
    }

    /// Judges a position with a look-up for each move, and gives its stored value.
    fn judge_by_probes(&mut self, scene: &Scene, mover: Side) -> Result<Code> {
        let (referee, ending) = (self.referee, self.open.tier);
        let mut stored =
            |scene: &Scene, mover| self.prober.entry(ending, &referee.position(scene, mover));
        let mut best_quiet = None;
        for after in referee.quiet_moves(*scene, mover) {
            let value = stored(&after, mover.opponent())?.value();
            best_quiet = Some(best_quiet.map_or(value, |best: Value| best.min(value)));
        }
        let stored = stored(scene, mover)?;
        self.judge(scene, mover, stored.value(), best_quiet).map(|()| stored)
    }

    /// `best_quiet` is the least value that a move without a capture leaves to the opponent.
    #[inline(always)]
    fn judge(
        &mut self,
        scene: &Scene,
        mover: Side,
        stored: Value,
        best_quiet: Option<Value>,
    ) -> Result<()> {
        let (referee, mut least, mut failure) = (self.referee, best_quiet, None);
        referee.captures(scene, mover, |after| {
            match self.prober.value(&referee.position(&after, mover.opponent())) {
                Ok(value) => least = Some(least.map_or(value, |least| least.min(value))),
                Err(error) => failure = Some(error),
            }
        });
        failure.map_or(Ok(()), Err)?;
        let derived = match least {
            Some(value) => value.before_move(true),
            None if referee.in_check(scene, mover) => Value::Loss(0),
            None => Value::Draw,
        };
        if derived != stored {
            let position = referee.position(scene, mover);
            self.findings.wrong_entry(|| WrongEntry {
                position: position.to_string(),
                stored,
                derived,
            });
        }
        Ok(())
    }
}
