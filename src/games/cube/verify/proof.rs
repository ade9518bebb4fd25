//! The proof of one ending of Kubus Magikus or of pawnless chess.
//!
//! It lists the legal positions itself, up to symmetry, and asks the index for each. That the index
//! gives other images the same slot is tried on a share of the positions, under every symmetry in turn.

use super::grid::{self, ILLEGAL, ROWS_A_BATCH};
use super::moves::{Grids, slot};
use super::rows::Rows;
use crate::base::{Code, CpuPath, Progress, Result, Value, share};
use crate::game::{Index, Rules, Side, Tier};
use crate::games::cube::cells::members;
use crate::games::cube::referee::{CubeReferee, Scene};
use crate::games::cube::{Ending, Man, Piece};
use crate::tablebase::{OpenTable, Prober, Shelf};
use crate::verify::counter::Counter;
use crate::verify::{Findings, WrongEntry, draw, header_faults};

const CACHE_BYTES: usize = 64 << 20;
/// One position in so many is turned to try the index. It shares no factor with any board's size.
const POSITIONS_A_TURN: usize = 59;
const SIDES: [Side; 2] = [Side::White, Side::Black];

/// Proves every entry of an ending, its index and its header.
pub fn prove(
    shelf: &Shelf,
    ending: Ending,
    memory: u64,
    progress: &dyn Progress,
) -> Result<Findings> {
    let (referee, open) = (CubeReferee::new(ending.geometry()), shelf.table(ending)?);
    let threads = if ending.material().men() == 2 {
        let mut prover = Prover::new(&referee, &open, shelf);
        prover.prove_bare_kings()?;
        vec![prover]
    } else if referee.cells <= 64 {
        prove_rows::<64>(&referee, &open, shelf, memory, progress)?
    } else {
        prove_rows::<128>(&referee, &open, shelf, memory, progress)?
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

/// Proves the rows of a board of at most `N` cells. Without memory for the grids, it only probes.
fn prove_rows<'a, const N: usize>(
    referee: &'a CubeReferee,
    open: &'a OpenTable<Ending>,
    shelf: &Shelf,
    memory: u64,
    progress: &dyn Progress,
) -> Result<Vec<Prover<'a>>> {
    let (rows, name, cpu) = (Rows::new(referee, open.tier), open.tier.name(), CpuPath::chosen()?);
    let bytes = Grids::<N>::bytes(&rows);
    let grids = || Grids::<N>::new(Rows::new(referee, open.tier), open, shelf, progress);
    let grids = (bytes <= memory).then(grids).transpose()?;
    if grids.is_none() {
        let size = bytes.div_ceil(1 << 20);
        progress.notice(&format!("note: {name} is proved far faster with --memory {size}M"));
    }
    progress.begin(&format!("proving {name}"), Some(rows.count() as u64));
    let prove = |prover: &mut Prover, row| {
        cpu.call(
            #[inline(always)]
            |_| prover.prove_row(&rows, grids.as_ref(), row).map(|()| 1),
        )
    };
    share(0..rows.count(), ROWS_A_BATCH, progress, || Prover::new(referee, open, shelf), prove)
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
            let mut men: Vec<_> = position.men().collect();
            men.sort_by_key(|man| (man.side as u8, man.piece as u8));
            let (scene, mover) = (Scene::new(men), position.side());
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

    #[inline(always)]
    fn prove_row<const N: usize>(
        &mut self,
        rows: &Rows,
        grids: Option<&Grids<N>>,
        row: usize,
    ) -> Result<()> {
        let Some(fixed) = rows.scene(row) else { return Ok(()) };
        let (weight, at) = (rows.weight(row), |cell| fixed.with(rows.last(), cell));
        let legal = SIDES.map(|mover| rows.legal(&fixed, mover) & rows.listed(&fixed));
        let least = rows.least(row, &fixed, legal[0] | legal[1]);
        for (mover, cells) in SIDES.into_iter().zip(legal).filter(|(_, cells)| *cells != 0) {
            self.findings.entries += u64::from((cells & least).count_ones());
            let mut unconfirmed = cells;
            if let Some(grids) = grids {
                let (stored, best) =
                    (grids.own.row(row, mover), grids.best_moves(row, &fixed, mover));
                unconfirmed = 0;
                for cell in members(cells) {
                    // A move turns an appeal round, and brings it one nearer to a draw.
                    let (stored, best) = (stored[usize::from(cell)], best[usize::from(cell)]);
                    if best != ILLEGAL && stored == best.signum() - best {
                        self.counter.add(mover as usize, grid::value(stored).into(), weight, ());
                    } else {
                        unconfirmed |= 1 << cell;
                    }
                }
            }
            for cell in members(unconfirmed) {
                let stored = self.judge_by_probes(&at(cell), mover)?;
                self.counter.add(mover as usize, stored, weight, ());
            }
            for cell in (row % POSITIONS_A_TURN..128)
                .step_by(POSITIONS_A_TURN)
                .filter(|cell| cells >> cell & 1 == 1)
            {
                self.try_turn(&at(cell as u8), mover, row / POSITIONS_A_TURN + cell);
            }
        }
        Ok(())
    }

    fn try_turn(&mut self, scene: &Scene, mover: Side, nth: usize) {
        let turned = scene.turned(&self.referee.turns[nth % self.referee.turns.len()]);
        let image = self.referee.position(&turned, mover);
        if slot(&self.open.index, scene.cells(), mover) != self.open.index.slot(&image) {
            self.findings.fault(|| format!("the index misplaces `{image}`"));
        }
    }

    /// Judges a position with a look-up for each move, and gives its stored value.
    fn judge_by_probes(&mut self, scene: &Scene, mover: Side) -> Result<Code> {
        let (referee, ending) = (self.referee, self.open.tier);
        let (mut values, mut captures) = (Vec::new(), Vec::new());
        for after in referee.quiet_moves(*scene, mover) {
            values.push(
                self.prober.entry(ending, &referee.position(&after, mover.opponent()))?.value(),
            );
        }
        referee.captures(scene, mover, |after| captures.push(after));
        for after in captures {
            values.push(self.prober.value(&referee.position(&after, mover.opponent()))?);
        }
        let derived = match values.into_iter().min() {
            Some(value) => value.before_move(true),
            None if referee.in_check(scene, mover) => Value::Loss(0),
            None => Value::Draw,
        };
        let position = referee.position(scene, mover);
        let code = self.prober.entry(ending, &position)?;
        let stored = code.value();
        if derived != stored {
            self.findings.wrong_entry(|| WrongEntry {
                position: position.to_string(),
                stored,
                derived,
            });
        }
        Ok(code)
    }
}
