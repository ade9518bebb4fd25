//! One step of one panel: from the positions that the other side starts a turn with at one distance,
//! back through each jump of the turn before, to those that this side starts a turn with.

use super::capture::Capturer;
use super::feed::Feed;
use super::groups::{Groups, PADDING, write_group};
use super::jump::{Jumper, Settled, is_worth_pruning};
use super::mailer::Mailer;
use super::opening;
use super::panel::Panel;
use super::stage::{Stage, step_of};
use super::state::{Layer, Layers, Safe, State};
use super::tile::{TileRows, Transposer};
use super::vector::{LANES, Lanes};
use crate::base::{AnyBits, CpuPath, Outcome, Result};
use crate::engine::exchange::Exchange;

/// One thread's means of solving the panels of a stage.
pub struct Worker<'a> {
    cpu: CpuPath,
    stage: &'a Stage,
    exchange: &'a Exchange,
    jumper: Jumper<'a>,
    capturer: Option<Capturer<'a>>,
    transposer: Box<Transposer>,
    tile: Box<TileRows>,
    calm: Box<TileRows>,
    /// The record for the log that is being written.
    record: Vec<u8>,
}

/// A panel in a thread's hands.
struct Work<'a> {
    number: usize,
    panel: &'a Panel,
    state: &'a mut State,
}

impl<'a> Worker<'a> {
    pub fn new(cpu: CpuPath, stage: &'a Stage, exchange: &'a Exchange) -> Self {
        Self {
            cpu,
            stage,
            exchange,
            jumper: Jumper::new(cpu, &stage.sets),
            capturer: stage.captures.as_ref().map(|captures| Capturer::new(cpu, captures)),
            transposer: Transposer::new(),
            tile: TileRows::new(),
            calm: TileRows::new(),
            record: Vec::new(),
        }
    }

    /// Sets a panel up and does its passes of distance 0 and 1, which have these feeds. Those settle
    /// so many rows that it pays to park the panel only after them.
    pub fn open(
        &mut self,
        number: usize,
        state: &mut State,
        feeds: [&[Feed]; 2],
        mailer: &mut Mailer,
    ) -> Result<()> {
        let (cpu, Stage { game, sets, .. }) = (self.cpu, self.stage);
        let (panel, jumps) = (&*sets.panel(number), game.jumps());
        let (tactics, work) = (&*game.tactics(panel), &mut Work { number, panel, state });
        let (mut layers, mut wins_in_two) = opening::parents(cpu, sets, (panel, tactics), jumps);
        let mut safe = Vec::new();
        for (nth, layer) in layers.iter_mut().enumerate() {
            let rules = (panel, (nth == 0).then_some(tactics));
            safe.push(opening::children(cpu, sets, rules, &mut self.jumper.children, layer));
        }

        mailer.send(number, &wins_in_two[jumps - 1], step_of(game.men(), 2));
        if let Some(third) = layers.get_mut(2) {
            self.jumper.settled = std::mem::take(&mut wins_in_two[1]);
            self.jump_back(work, (0, 2), third, None, &feeds[0][2])?;
            mailer.send(number, &self.jumper.settled, step_of(game.men(), 3));
        }
        self.turn_back(work, 1, (layers, Some(safe)), feeds[1], mailer)
    }

    /// Does a panel's pass of a later distance.
    pub fn pass(
        &mut self,
        number: usize,
        state: &mut State,
        distance: u32,
        feeds: &[Feed],
        mailer: &mut Mailer,
    ) -> Result<()> {
        let step = step_of(self.stage.game.men(), distance);
        let has_mail = self.exchange.first_due(number) == Some(step);
        if !has_mail && (state.layers.is_empty() || feeds.iter().all(Feed::is_empty)) {
            return Ok(());
        }
        let store = &self.exchange.store;
        let layers = state.layers.take(store)?.map_or(Vec::new(), |layers| layers.0);
        let safe = match self.stage.outcome(distance) {
            Outcome::Loss => state.safe.take(store)?.map(|safe| safe.0),
            Outcome::Win => None,
        };
        let work = &mut Work { number, panel: &self.stage.sets.panel(number), state };
        self.turn_back(work, distance, (layers, safe), feeds, mailer)
    }

    /// Takes every layer back by a jump, and parks them. Only a pass that finds losses has `safe`.
    fn turn_back(
        &mut self,
        work: &mut Work,
        distance: u32,
        (mut layers, mut safe): (Vec<Layer>, Option<Vec<Vec<Lanes>>>),
        feeds: &[Feed],
        mailer: &mut Mailer,
    ) -> Result<()> {
        let (store, game) = (&self.exchange.store, &self.stage.game);
        if layers.is_empty() {
            // All its own positions have settled, but those that it gets must still be logged.
            return self.jump_back(work, (distance, 0), &mut Layer::default(), None, &feeds[0]);
        }
        for (nth, layer) in layers.iter_mut().enumerate() {
            let mut safe = safe.as_mut().map(|safe| &mut safe[nth]);
            self.jump_back(work, (distance, nth), layer, safe.as_deref_mut(), &feeds[nth])?;
            if let Some(safe) = safe.filter(|_| distance == 1 || is_worth_pruning(layer)) {
                self.jumper.prune(work.panel, layer, safe);
            }
        }
        let due = step_of(game.men(), distance + game.jumps() as u32);
        mailer.send(work.number, &self.jumper.settled, due);

        if layers.iter().all(|layer| layer.live == 0) {
            work.state.safe.discard(store);
            return Ok(());
        }
        work.state.layers.put(store, Layers(layers))?;
        safe.map_or(Ok(()), |safe| work.state.safe.put(store, Safe(safe)))
    }

    /// Collects and logs the children of one layer that have settled, and settles their parents.
    fn jump_back(
        &mut self,
        work: &mut Work,
        (distance, nth): (u32, usize),
        layer: &mut Layer,
        safe: Option<&mut Vec<Lanes>>,
        feed: &Feed,
    ) -> Result<()> {
        let (store, step) = (&self.exchange.store, step_of(self.stage.game.men(), distance));
        self.jumper.begin(layer);
        self.record.clear();
        self.record.push(nth as u8);
        if nth == 0 {
            let mail = self.exchange.collect(work.number, step);
            store.drain(mail, |batch| self.take_mail(work.panel, batch))?;
        } else {
            let mut settled = std::mem::take(&mut self.jumper.settled);
            self.take_own(work.panel, &settled);
            std::mem::swap(&mut self.jumper.settled, &mut settled);
        }
        if self.record.len() > 1 {
            self.record.extend(PADDING);
            store.push(work.state.log.entry(step).or_default(), &self.record)?;
        }
        if let Some(capturer) = self.capturer.as_mut().filter(|_| layer.live > 0) {
            let waiting = (work.number, self.stage.sets.waiting(work.number));
            capturer.collect(feed, waiting, &layer.capturable, &mut self.jumper.children);
        }
        match safe {
            Some(safe) => self.jumper.find_losses(layer, safe, (distance, nth) == (1, 0)),
            None => self.jumper.find_wins(layer),
        }
        Ok(())
    }

    fn take_mail(&mut self, panel: &Panel, batch: &[u8]) {
        self.cpu.call(
            #[inline(always)]
            |bits| {
                let mut groups = Groups::new(batch);
                while let Some(block) = groups.next_block() {
                    groups.transpose(bits, &mut self.transposer, &mut self.tile);
                    self.take_tile(bits, panel, block);
                }
            },
        );
    }

    /// In mid-turn the children are the parents of the layer before.
    fn take_own(&mut self, panel: &Panel, settled: &Settled) {
        self.cpu.call(
            #[inline(always)]
            |bits| {
                for (block, rows, lanes) in settled.by_block() {
                    self.tile.fill(
                        rows.iter().map(|&row| row as usize % LANES).zip(lanes.iter().copied()),
                    );
                    self.take_tile(bits, panel, block);
                }
            },
        );
    }

    #[inline(always)]
    fn take_tile(&mut self, bits: AnyBits, panel: &Panel, block: u32) {
        let mut children = self.jumper.children.collector();
        for (place, lanes) in self.tile.iter() {
            children.add(block * LANES as u32 + place as u32, lanes);
        }
        let mut logged = &self.tile;
        if self.stage.is_last {
            let goals = &self.stage.sets.goals.as_chunks::<LANES>().0[block as usize];
            self.calm.fill(self.tile.iter().map(|(at, lanes)| (at, lanes & panel.calm(goals[at]))));
            logged = &self.calm;
        }
        write_group(bits, block, logged, &mut self.record);
    }
}
