//! One thread's work on one plane of a row: rating its captures, or settling one distance.

use std::collections::BTreeMap;

use super::news::Item;
use super::rows::{Row, Rows};
use crate::base::{Outcome, Score, lock, ones};
use crate::engine::parts::LowerTables;
use crate::game::Side;
use crate::games::cube::Man;
use crate::games::cube::cells::{ByCell, Set, members};
use crate::games::cube::placement::{MOST_OTHERS, turned};
use crate::games::cube::setting::{Captures, Remainder, Setting};

/// By distance, the lanes in which a capture then counts.
pub type Timers = BTreeMap<u32, Vec<Item>>;

pub struct Worker<'a> {
    rows: &'a Rows,
    pub exits: Exits<'a>,
    /// For each setting, the lanes that have a move to the news, and a bit if there are any.
    marks: Vec<Set>,
    marked: Vec<u64>,
}

/// Looks captures up in the tables below.
pub struct Exits<'a> {
    rows: &'a Rows,
    pub below: LowerTables<'a>,
    /// By distance.
    timers: Vec<Vec<Item>>,
}

impl Exits<'_> {
    /// The worth of a capture for the player who makes it.
    #[inline(always)]
    fn worth(&mut self, Remainder { victim, kings, placement }: Remainder) -> Score {
        self.rows.kernel.captures[victim].score(kings, placement, &mut self.below)
    }

    #[inline(always)]
    fn set_timer(&mut self, distance: u32, setting: u16, lanes: Set) {
        if self.timers.len() <= distance as usize {
            self.timers.resize(distance as usize + 1, Vec::new());
        }
        let items = &mut self.timers[distance as usize];
        match items.last_mut() {
            Some(last) if last.setting == setting => last.lanes |= lanes,
            _ => items.push(Item { setting, lanes }),
        }
    }

    /// The timers that have been set since the last call.
    pub fn take_timers(&mut self) -> Timers {
        (0..).zip(std::mem::take(&mut self.timers)).filter(|(_, items)| !items.is_empty()).collect()
    }
}

/// Sets a timer for each capture that wins.
struct Winning<'a, 'e> {
    exits: &'a mut Exits<'e>,
    setting: u16,
    /// By the victim, the man who is then free, and the cell of the third: the lanes that win.
    known: Vec<ByCell<Option<Set>>>,
}

impl Captures for Winning<'_, '_> {
    #[inline(always)]
    fn wanted(&mut self, victim: usize, after: &Setting) -> Set {
        let third = after.men().next().map_or(0, |(_, man)| man.cell);
        *self.known[victim * MOST_OTHERS + after.free][third].get_or_insert_with(|| {
            let wins = |&cell: &_| self.exits.worth(after.remainder(victim, cell)) > Score::DRAW;
            members(after.lanes()).filter(wins).map(|cell| 1 << cell).sum()
        })
    }

    #[inline(always)]
    fn found(&mut self, lanes: Set, left: Remainder) {
        if let Some((Outcome::Win, distance)) = self.exits.worth(left).decided() {
            self.exits.set_timer(distance, self.setting, lanes);
        }
    }
}

/// Finds the lanes in which a capture is better than losing now.
struct Saving<'a, 'e> {
    exits: &'a mut Exits<'e>,
    setting: u16,
    distance: u32,
    saved: Set,
}

impl Captures for Saving<'_, '_> {
    #[inline(always)]
    fn found(&mut self, lanes: Set, left: Remainder) {
        match self.exits.worth(left).decided() {
            Some((Outcome::Loss, distance)) if distance <= self.distance => return,
            Some((Outcome::Loss, distance)) => self.exits.set_timer(distance, self.setting, lanes),
            _ => {}
        }
        self.saved |= lanes;
    }
}

impl<'a> Worker<'a> {
    pub fn new(rows: &'a Rows, below: LowerTables<'a>) -> Self {
        let (exits, settings) = (Exits { rows, below, timers: Vec::new() }, rows.settings.len());
        Self { rows, exits, marks: vec![0; settings], marked: vec![0; settings.div_ceil(64)] }
    }

    /// Sets the timers of the captures that win.
    #[inline(always)]
    pub fn seed(&mut self, row: &Row, mover: Side) {
        let known = vec![ByCell::new(|_| None); MOST_OTHERS * MOST_OTHERS];
        let mut winning = Winning { exits: &mut self.exits, setting: 0, known };
        for (number, &lanes) in lock(&row.open)[mover as usize].iter().enumerate() {
            if let Some(setting) = self.rows.settings.get(row.kings, number).filter(|_| lanes != 0)
            {
                winning.setting = number as u16;
                setting.captures(mover, lanes, &mut winning);
            }
        }
    }

    /// Has the next [`Worker::settle`] look at these lanes.
    #[inline(always)]
    pub fn mark(&mut self, setting: usize, lanes: Set) {
        self.marks[setting] |= lanes;
        self.marked[setting / 64] |= 1 << (setting % 64);
    }

    /// The lanes that are won or lost at this distance.
    #[inline(always)]
    pub fn settle(&mut self, row: &Row, mover: Side, distance: u32) -> Vec<Item> {
        let open = &lock(&row.open)[mover as usize];
        match distance.checked_sub(1) {
            Some(before) => self.unmove(row, open, mover, before),
            None => (0..open.len()).for_each(|setting| self.mark(setting, Set::MAX)),
        }
        let mut items = Vec::new();
        for (first, word) in (0..).step_by(64).zip(&mut self.marked) {
            for setting in ones(std::mem::take(word)).map(|bit| first + bit) {
                let lanes = std::mem::take(&mut self.marks[setting]) & open[setting];
                if lanes != 0 {
                    items.push(Item { setting: setting as u16, lanes });
                }
            }
        }
        if distance.is_multiple_of(2) && !items.is_empty() {
            self.keep_lost(row, mover, distance, &mut items);
        }
        items.shrink_to_fit();
        items
    }

    /// Marks the lanes from which the mover has a quiet move to the news of a distance.
    #[inline(always)]
    fn unmove(&mut self, row: &Row, open: &[Set], mover: Side, distance: u32) {
        let (Rows { kernel, settings, strides, turns, rows }, plane) =
            (self.rows, mover.opponent() as usize);
        for step in &row.steps[mover as usize] {
            let Some(news) = rows[step.row].news(distance) else { continue };
            let (back, turn) = (&kernel.index.pairs.symmetries[step.back], &turns[step.back]);
            for &Item { setting, lanes } in &news.items[plane] {
                if step.back == 0 {
                    self.mark(setting.into(), lanes);
                    continue;
                }
                let parent = settings.number(turned(settings.placement(setting.into()), back));
                if open[parent] & !self.marks[parent] != 0 {
                    self.mark(parent, turn.of(lanes));
                }
            }
        }
        let Some(news) = row.news(distance) else { return };
        let men = kernel.index.placements.men();
        for &Item { setting: number, lanes } in
            news.items[plane].iter().filter(|_| men.iter().any(|man| man.0 == mover))
        {
            let Some(setting) = settings.get(row.kings, number.into()) else { continue };
            for (man, Man { piece, cell, .. }) in setting.men().filter(|it| it.1.side == mover) {
                let mut placement = setting.placement;
                for from in members(kernel.board.strides(piece, cell) & !setting.hidden(cell)) {
                    placement[man] = from;
                    self.mark(
                        settings.number(placement),
                        lanes & !kernel.board.between(cell, from),
                    );
                }
            }
            if men[setting.free].0 == mover && open[usize::from(number)] != 0 {
                self.mark(number.into(), strides.spread(&setting, lanes));
            }
        }
    }

    /// Keeps the lanes in which every move leads to a win for the other side, and none later.
    #[inline(always)]
    fn keep_lost(&mut self, row: &Row, mover: Side, distance: u32, items: &mut Vec<Item>) {
        let (Rows { kernel, settings, strides, turns, rows }, plane) =
            (self.rows, mover.opponent() as usize);
        // A step of the king at a time, so that one other row is in the cache.
        for step in &row.steps[mover as usize] {
            let (unwon, back) = (&rows[step.row].unwon()[plane], &turns[step.back]);
            let mut kept = 0;
            for at in 0..items.len() {
                let Item { setting, lanes } = items[at];
                // A step on to a man leads to an unused setting, or to a lane that is not legal.
                let ways_out = match step.back {
                    0 => unwon[usize::from(setting)],
                    _ => match unwon
                        [settings.number(turned(settings.placement(setting.into()), step.turn))]
                    {
                        0 => 0,
                        lanes => back.of(lanes),
                    },
                };
                items[kept] = Item { setting, lanes: lanes & !ways_out };
                kept += usize::from(lanes & !ways_out != 0);
            }
            items.truncate(kept);
        }
        let (unwon, men) = (&row.unwon()[plane], kernel.index.placements.men());
        let mut kept = 0;
        'items: for at in 0..items.len() {
            let Item { setting: number, mut lanes } = items[at];
            let Some(setting) = settings.get(row.kings, number.into()) else { continue };
            for (man, Man { piece, cell, .. }) in setting.men().filter(|it| it.1.side == mover) {
                let mut placement = setting.placement;
                for to in members(kernel.board.strides(piece, cell) & !setting.hidden(cell)) {
                    placement[man] = to;
                    lanes &= !unwon[settings.number(placement)] | kernel.board.between(cell, to);
                    if lanes == 0 {
                        continue 'items;
                    }
                }
            }
            if men[setting.free].0 == mover {
                lanes = strides.cut_off(&setting, lanes, unwon[usize::from(number)]);
            }
            if lanes == 0 {
                continue;
            }
            let mut saving = Saving { exits: &mut self.exits, setting: number, distance, saved: 0 };
            setting.captures(mover, lanes, &mut saving);
            // With no move at all, it is mate or else stalemate.
            let in_time = if distance == 0 { setting.checks(mover) } else { Set::MAX };
            lanes &= !saving.saved & in_time;
            items[kept] = Item { setting: number, lanes };
            kept += usize::from(lanes != 0);
        }
        items.truncate(kept);
    }
}
