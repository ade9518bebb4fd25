//! One distance of the tier below, turned so that a panel can gather what its captures lead to.
//!
//! The owner of each lower panel transposes its log, and sends each lane to the ranks that need it.
//! So a rank holds a part of one distance at a time, and never the tier. The feed is not saved in
//! checkpoints, since it is soon made again.

use std::sync::{Mutex, OnceLock};

use rayon::prelude::*;

use super::groups::{Groups, PADDING, read_row, write_row};
use super::sets::{Captures, MIRROR};
use super::stage::{Stage, step_of};
use super::state::State;
use super::tile::{TileRows, Transposer};
use super::vector::{LANES, Lanes};
use crate::base::{CpuPath, Result, lock};
use crate::engine::cluster::{Cluster, owner};
use crate::engine::exchange::{Port, split_address};
use crate::engine::run::Run;

const PACKETS_WAITING: usize = 4;

/// For each lane of one lower panel, the blocks of movers that settled against it, each as lanes.
struct Columns {
    starts: [u32; LANES + 1],
    blocks: Vec<u32>,
    movers: Vec<Lanes>,
}

/// One layer's children at one distance, by lower panel.
pub struct Feed(Vec<OnceLock<Box<Columns>>>);

impl Feed {
    /// Makes the feed of each layer. All ranks must call it together.
    pub fn of_distance(
        run: &Run<State>,
        cluster: &dyn Cluster,
        stage: &Stage,
        audience: &Audience,
        distance: u32,
    ) -> Result<Vec<Self>> {
        let (job, exchange) = (run.job, &run.exchange);
        let panels = stage.captures.as_ref().map_or(0, |captures| captures.lower_panels);
        let empty = |_| Self((0..panels).map(|_| OnceLock::new()).collect());
        let feeds: Vec<_> = (0..stage.game.jumps()).map(empty).collect();
        let step = step_of(stage.game.men() - 1, distance);
        let waiting = Mutex::new(exchange.own_shards(panels));
        let work = |_, port: &Port| {
            let mut sorter = Sorter::new(job.cpu);
            while let Some(panel) = { lock(&waiting).next() } {
                let shard = lock(&run.shards[panel]);
                let Some(log) = shard.state.log.get(&step) else { continue };
                exchange.store.read(log, |record| {
                    let (layer, columns) = (record[0], sorter.columns(&record[1..]));
                    for rank in (0..exchange.ranks).filter(|&rank| rank != exchange.rank) {
                        let bytes = columns.to_bytes(job.cpu, audience.lanes(rank, panel));
                        port.send(rank, [panel as u32, layer.into()], &bytes);
                    }
                    feeds[usize::from(layer)].0[panel].get_or_init(|| columns);
                    Ok(())
                })?;
            }
            Ok(())
        };
        let mut packets = Vec::new();
        let mut keep = |packet: &[u8]| {
            packets.push(packet.to_vec());
            Ok(())
        };
        exchange.round((cluster, job.pool), PACKETS_WAITING, &work, &mut keep)?;
        let cpu = job.cpu;
        job.pool.install(|| {
            packets.into_par_iter().for_each(|packet| {
                let (bytes, [panel, layer]) = split_address(&packet);
                feeds[layer as usize].0[panel as usize]
                    .get_or_init(|| Columns::from_bytes(cpu, bytes));
            });
        });
        Ok(feeds)
    }

    /// The blocks of movers that settled against a waiting set, by the row of that set. If the row is
    /// a mirror image, so must the blocks be.
    #[inline(always)]
    pub fn against(&self, row: u32) -> (&[u32], &[Lanes]) {
        let Some(columns) = self.0[(row / (2 * MIRROR)) as usize].get() else { return (&[], &[]) };
        let lane = row as usize % LANES;
        let range = columns.starts[lane] as usize..columns.starts[lane + 1] as usize;
        (&columns.blocks[range.clone()], &columns.movers[range])
    }

    pub fn is_empty(&self) -> bool {
        self.0.iter().all(|columns| columns.get().is_none())
    }
}

/// For each rank and each lower panel, the lanes that the captures of the rank's panels lead to.
#[derive(Default)]
pub struct Audience(Vec<Vec<Lanes>>);

impl Audience {
    pub fn new(captures: &Captures, panels: usize, ranks: usize) -> Self {
        let mut wanted = vec![vec![Lanes::NONE; captures.lower_panels]; ranks];
        for panel in 0..panels {
            for &row in captures.rests(panel) {
                wanted[owner(panel, ranks)][(row / (2 * MIRROR)) as usize].insert(row as usize);
            }
        }
        Self(wanted)
    }

    fn lanes(&self, rank: usize, lower_panel: usize) -> Lanes {
        self.0[rank][lower_panel]
    }
}

impl Columns {
    /// Each item of these lanes as its block, and then a row whose place is the lane.
    fn to_bytes(&self, cpu: CpuPath, wanted: Lanes) -> Vec<u8> {
        let (mut bytes, mut row) = (Vec::new(), PADDING);
        cpu.call(
            #[inline(always)]
            |bits| {
                for lane in (0..LANES).filter(|&lane| wanted.has(lane)) {
                    for item in self.starts[lane] as usize..self.starts[lane + 1] as usize {
                        let len = write_row(bits, lane as u8, self.movers[item], &mut row);
                        bytes.extend_from_slice(&self.blocks[item].to_le_bytes());
                        bytes.extend_from_slice(&row[..len]);
                    }
                }
            },
        );
        bytes.extend(PADDING);
        bytes
    }

    fn from_bytes(cpu: CpuPath, mut bytes: &[u8]) -> Box<Self> {
        let mut items = Items::default();
        cpu.call(
            #[inline(always)]
            |bits| {
                while let Some((block, rest)) = bytes.split_first_chunk()
                    && bytes.len() > PADDING.len()
                {
                    bytes = rest;
                    let (lane, movers) = read_row(bits, &mut bytes);
                    items.push(lane, u32::from_le_bytes(*block), movers);
                }
            },
        );
        items.by_lane()
    }
}

/// The items of [`Columns`], in any order.
#[derive(Default)]
struct Items {
    keys: Vec<(u8, u32)>,
    movers: Vec<Lanes>,
}

impl Items {
    #[inline(always)]
    fn push(&mut self, lane: u8, block: u32, movers: Lanes) {
        self.keys.push((lane, block));
        self.movers.push(movers);
    }

    /// Sorts them by counting, and is then empty.
    fn by_lane(&mut self) -> Box<Columns> {
        let mut starts = [0; LANES + 1];
        self.keys.iter().for_each(|&(lane, _)| starts[usize::from(lane) + 1] += 1);
        (0..LANES).for_each(|lane| starts[lane + 1] += starts[lane]);
        let (len, mut next) = (self.keys.len(), starts);
        let (mut blocks, mut movers) = (vec![0; len], vec![Lanes::NONE; len]);
        for ((lane, block), lanes) in self.keys.drain(..).zip(self.movers.drain(..)) {
            let at = &mut next[usize::from(lane)];
            (blocks[*at as usize], movers[*at as usize]) = (block, lanes);
            *at += 1;
        }
        Box::new(Columns { starts, blocks, movers })
    }
}

/// One thread's means of turning logs into columns.
struct Sorter {
    cpu: CpuPath,
    transposer: Box<Transposer>,
    tile: Box<TileRows>,
    items: Items,
}

impl Sorter {
    fn new(cpu: CpuPath) -> Self {
        Self { cpu, transposer: Transposer::new(), tile: TileRows::new(), items: Items::default() }
    }

    fn columns(&mut self, record: &[u8]) -> Box<Columns> {
        self.cpu.call(
            #[inline(always)]
            |bits| {
                let mut groups = Groups::new(record);
                while let Some(block) = groups.next_block() {
                    groups.transpose(bits, &mut self.transposer, &mut self.tile);
                    for (lane, movers) in self.tile.iter() {
                        self.items.push(lane as u8, block, movers);
                    }
                }
            },
        );
        self.items.by_lane()
    }
}
