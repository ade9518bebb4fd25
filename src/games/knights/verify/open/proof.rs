//! The proof of one tier of open starts.
//!
//! It lists the open starts itself and asks the index for each, as a probe would. The slots that it
//! meets must add up to the table's digest, which shows that it met each exactly once.

use super::defences::Defences;
use super::lines::{Line, harmless_sets, lines_of};
use crate::base::{AnyBits, Code, CpuPath, Error, Progress, Result, Value, share};
use crate::game::{Index, Side, Slot, Tier};
use crate::games::knights::tables::combinations::Ranker;
use crate::games::knights::tables::open::siege::Row;
use crate::games::knights::tables::subsets::subsets;
use crate::games::knights::{KnightReferee, KnightState, KnightTier, Position, Squares};
use crate::store::{Reader, Summary};
use crate::tablebase::Shelf;
use crate::verify::counter::Counter;
use crate::verify::unpacked::Unpacked;
use crate::verify::{Findings, WrongEntry, conclude, draw};

const CACHE_BYTES: usize = 16 << 20;
const ROW_BITS: u32 = 13;

/// Proves every entry of a tier, its index and its header.
pub fn prove(
    shelf: &Shelf,
    tier: KnightTier,
    memory: u64,
    progress: &dyn Progress,
) -> Result<Findings> {
    let rules = &Rules::of(tier)?;
    let (referee, tables) = (&rules.referee, Unpacked::with_below(shelf, tier, memory, progress)?);
    let table = &tables[0].open.table;
    progress.begin(&format!("proving {}", tier.name()), Some(table.slots()));

    // The squares are chosen in two parts, so that threads need not take every set from a queue.
    let ground = referee.ground(Side::Black);
    let near = ground & 0xff_ff00;
    let parts = (0..=tier.knights).flat_map(|knights| subsets(near, knights));
    let start = || (Prover::new(rules, &tables), Vec::new());
    let threads = share(parts, 1, progress, start, |(prover, whites), part| {
        for black in subsets(ground & !near, tier.knights - part.count_ones()).map(|it| it | part) {
            if black > referee.mirrored(black) || !rules.has_room(black) {
                continue;
            }
            whites.clear();
            harmless_sets(referee, &rules.white_lines, black, whites);
            let before = prover.findings.entries;
            prover.prove_all(whites, black)?;
            progress.advance(prover.findings.entries - before);
            progress.go_on()?;
        }
        Ok(0)
    })?;

    conclude(
        table,
        threads.into_iter().map(|(it, _)| (it.findings, it.counter, it.digest)),
        progress,
    )
}

/// Holds random entries against the ends of their turns.
pub fn sample(
    shelf: &Shelf,
    tier: KnightTier,
    entries: u64,
    seed: u64,
    progress: &dyn Progress,
) -> Result<Findings> {
    let (rules, tables) = (&Rules::of(tier)?, Unpacked::with_below(shelf, tier, 0, progress)?);
    let index = &tables[0].open.index;
    progress.begin(&format!("sampling {}", tier.name()), Some(entries));
    let start = || Prover::new(rules, &tables);
    let threads = share(0..entries, 64, progress, start, |prover, nth| {
        let Some((slot, position)) = draw(tier, index, seed, nth) else { return Ok(1) };
        let Position { white: Squares(white), black: Squares(black), .. } = position;
        let stands = |line: &Line| line.knights & !white | line.clear & black == 0;
        if rules.white_lines.iter().any(stands) || index.slot(&position) != slot {
            prover.findings.fault(|| format!("the index misplaces `{position}`"));
        } else {
            let code = prover.read(0, slot.index)?;
            prover.findings.entries += 1;
            prover.face(black);
            prover.judge(white, black, code)?;
        }
        Ok(1)
    })?;
    Ok(Findings::total(threads.into_iter().map(|thread| thread.findings)))
}

/// What all threads share. White is always to move at a start.
struct Rules {
    referee: KnightReferee,
    white_lines: Vec<Line>,
    black_lines: Vec<Line>,
    cpu: CpuPath,
}

impl Rules {
    fn of(tier: KnightTier) -> Result<Self> {
        let referee = KnightReferee::new(tier.board, tier.jumps);
        let [white_lines, black_lines] =
            [Side::White, Side::Black].map(|it| lines_of(&referee, it));
        Ok(Self { referee, white_lines, black_lines, cpu: CpuPath::chosen()? })
    }

    /// Whether White has enough squares from which a lone knight does not win.
    #[inline]
    fn has_room(&self, black: u64) -> bool {
        let referee = &self.referee;
        let mut winning = referee.winning_posts(Side::White, black);
        for _ in 1..referee.jumps_a_turn() {
            winning |= referee.attacked_by(winning & !black);
        }
        (referee.ground(Side::White) & !black & !winning).count_ones() >= black.count_ones()
    }

    fn start(&self, white: u64, black: u64) -> Position {
        let jumps_left = self.referee.jumps_a_turn();
        self.referee.position(KnightState {
            mover: white,
            waiter: black,
            side: Side::White,
            jumps_left,
        })
    }
}

/// The row that the index gave for an end, kept for the other ends that lie in it.
#[derive(Clone, Copy)]
struct KnownRow {
    black: u64,
    mirrored: bool,
    row: Row,
    first: u64,
}

/// One thread's part of the proof.
struct Prover<'a> {
    rules: &'a Rules,
    /// The tier's table, then those with one knight fewer each.
    tables: &'a [Unpacked<KnightTier>],
    reader: Reader,
    /// Most sets have few lines, and those are quicker in few words.
    narrow: Defences<'a, 8>,
    wide: Defences<'a, 32>,
    is_narrow: bool,
    rows: Vec<Option<KnownRow>>,
    ends: Vec<[u64; 2]>,
    findings: Findings,
    counter: Counter<()>,
    digest: u64,
}

impl<'a> Prover<'a> {
    fn new(rules: &'a Rules, tables: &'a [Unpacked<KnightTier>]) -> Self {
        Self {
            rules,
            tables,
            reader: Reader::new(CACHE_BYTES),
            narrow: Defences::new(&rules.referee),
            wide: Defences::new(&rules.referee),
            is_narrow: true,
            rows: vec![None; 1 << ROW_BITS],
            ends: Vec::new(),
            findings: Findings::default(),
            counter: Counter::new(1),
            digest: 0,
        }
    }

    fn face(&mut self, black: u64) {
        let lines = &self.rules.black_lines;
        self.is_narrow = self.narrow.face(lines, black);
        assert!(self.is_narrow || self.wide.face(lines, black), "no board has more lines");
    }

    /// Proves the starts that these sets make, and their mirror images.
    fn prove_all(&mut self, whites: &[u64], black: u64) -> Result<()> {
        let (rules, open) = (self.rules, &self.tables[0].open);
        let black_image = rules.referee.mirrored(black);
        if !whites.is_empty() {
            self.face(black);
        }
        for &white in whites {
            let white_image = rules.referee.mirrored(white);
            if black_image == black && white_image < white {
                continue;
            }
            let starts = [rules.start(white, black), rules.start(white_image, black_image)];
            let [own, twin] = starts.map(|start| open.index.slot(&start).index);
            if own.max(twin) >= open.table.slots() {
                self.findings.fault(|| format!("the index has no slot for `{}`", starts[0]));
                continue;
            }
            let code = self.meet(own)?;
            self.counter.add(0, code, 1, ());
            let derived = self.judge(white, black, code)?;
            // The rules are symmetric, so a twin with a slot of its own has the same value.
            if twin != own {
                let stored = self.meet(twin)?.value();
                self.compare(starts[1], stored, derived);
            }
        }
        Ok(())
    }

    /// Reads a slot of the tier, and notes that it has been met.
    fn meet(&mut self, slot: u64) -> Result<Code> {
        let code = self.read(0, slot)?;
        self.findings.entries += 1;
        self.digest = self.digest.wrapping_add(Summary::digest_of(0, slot, &[code]));
        Ok(code)
    }

    #[inline(always)]
    fn read(&mut self, table: usize, index: u64) -> Result<Code> {
        let (table, slot) = (&self.tables[table], Slot { plane: 0, index });
        table.get(slot).map_or_else(|| self.reader.get(&table.open.table, slot), Ok)
    }

    /// Holds an entry against the value that its turns give, and gives that.
    fn judge(&mut self, white: u64, black: u64, code: Code) -> Result<Value> {
        let derived = self.rules.cpu.call(
            #[inline(always)]
            |bits| self.derive(bits, white),
        )?;
        self.compare(self.rules.start(white, black), code.value(), derived);
        Ok(derived)
    }

    fn compare(&mut self, start: Position, stored: Value, derived: Value) {
        if stored != derived {
            self.findings.wrong_entry(|| WrongEntry {
                position: start.to_string(),
                stored,
                derived,
            });
        }
    }

    #[inline(always)]
    fn derive(&mut self, bits: AnyBits, white: u64) -> Result<Value> {
        let jumps = self.rules.referee.jumps_a_turn();
        for replies in (1..=jumps).rev() {
            let enough = if replies == jumps { usize::MAX } else { 1 };
            match self.is_narrow {
                true => self.narrow.ends(white, replies, enough, &mut self.ends),
                false => self.wide.ends(white, replies, enough, &mut self.ends),
            }
            match self.ends.len() {
                0 => {}
                _ if replies < jumps => return Ok(Value::Loss(jumps + replies + 1)),
                _ => return self.best_end(bits),
            }
        }
        Ok(Value::Loss(jumps + 1))
    }

    /// The value of a start whose turns have the ends that have been listed.
    #[inline(always)]
    fn best_end(&mut self, bits: AnyBits) -> Result<Value> {
        let KnightTier { knights, jumps, .. } = self.tables[0].open.tier;
        // Each end becomes its table and its slot, so that the reads overlap.
        for at in 0..self.ends.len() {
            if let [white @ (1..), black] = self.ends[at] {
                let table = (knights - white.count_ones()) as usize;
                let index = self.locate(bits, table, white, black)?;
                self.tables[table].prefetch(Slot { plane: 0, index });
                self.ends[at] = [table as u64 + 1, index];
            }
        }
        let mut worst_for_black = Code::from(Value::Win(0)).score();
        for at in 0..self.ends.len() {
            let code = match self.ends[at] {
                [0, _] => Code::DRAW,
                [table, index] => self.read(table as usize - 1, index)?,
            };
            worst_for_black = worst_for_black.min(code.score());
        }
        Ok(match worst_for_black.value() {
            Value::Loss(distance) => Value::Win(distance + jumps),
            Value::Draw => Value::Draw,
            Value::Win(distance) => Value::Loss(distance + jumps),
        })
    }

    /// The slot of an open start with Black to move.
    #[inline(always)]
    fn locate(&mut self, bits: AnyBits, table: usize, white: u64, black: u64) -> Result<u64> {
        let (open, referee) = (&self.tables[table].open, &self.rules.referee);
        let board = open.tier.board;
        // Only a guess at what tells rows apart, since a row is believed only if it has the set.
        let telling =
            white & (referee.goal(Side::Black) | referee.winning_posts(Side::Black, white));
        let hash = (black ^ telling.rotate_right(24)).wrapping_mul(0xd6e8_feb8_6659_fd93);
        let known = &mut self.rows[(hash >> (64 - ROW_BITS)) as usize];
        loop {
            if let Some(KnownRow { mirrored, row, first, .. }) =
                known.filter(|it| it.black == black)
            {
                let white = std::hint::select_unpredictable(
                    mirrored,
                    board.mirror(Squares(white)),
                    Squares(white),
                );
                if white & !row.free == row.guards {
                    return Ok(first + row.offset(bits, Ranker::get(), white));
                }
            }
            let (kept_white, kept_black) = board.unmirrored(Squares(white), Squares(black));
            let found = open.index.open().row_of(bits, kept_white, kept_black);
            let (row, first) =
                found.filter(|(row, _)| kept_white & !row.free == row.guards).ok_or_else(|| {
                    Error::damaged(open.table.path(), "its directory lacks an open start")
                })?;
            *known = Some(KnownRow { black, mirrored: kept_black != Squares(black), row, first });
        }
    }
}
