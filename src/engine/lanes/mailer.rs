//! Settled positions at the start of a turn, on their way to the panels of the turn before.
//!
//! The mover's block of a tile is the lanes of the panel that it goes to, and the tile's own lanes
//! are a block of rows there. So a tile travels as it is, and its receiver transposes it.

use super::groups::{PADDING, write_group};
use super::jump::Settled;
use super::tile::TileRows;
use super::vector::LANES;
use crate::base::CpuPath;
use crate::engine::exchange::Port;
use crate::engine::shard::Step;

#[derive(Clone, Default)]
struct Batch {
    bytes: Vec<u8>,
    rows: usize,
}

/// One thread's batches for one round: for each step that is due, one for each panel.
pub struct Mailer<'a> {
    cpu: CpuPath,
    port: &'a Port<'a>,
    panels: usize,
    /// A batch is sent once it has this many bytes.
    batch_bytes: usize,
    batches: Vec<(Step, Vec<Batch>)>,
    tile: Box<TileRows>,
    group: Vec<u8>,
}

impl<'a> Mailer<'a> {
    pub fn new(cpu: CpuPath, port: &'a Port<'a>, panels: usize, batch_bytes: usize) -> Self {
        let (batches, tile, group) = (Vec::new(), TileRows::new(), Vec::new());
        Self { cpu, port, panels, batch_bytes, batches, tile, group }
    }

    /// Sends what has settled in a panel, to be read at a later step.
    pub fn send(&mut self, panel: usize, settled: &Settled, due: Step) {
        let known = self.batches.iter().position(|&(step, _)| step == due);
        let at = known.unwrap_or_else(|| {
            self.batches.push((due, vec![Batch::default(); self.panels]));
            self.batches.len() - 1
        });
        for (block, rows, lanes) in settled.by_block() {
            self.group.clear();
            self.cpu.call(
                #[inline(always)]
                |bits| {
                    self.tile.fill(
                        rows.iter().map(|&row| row as usize % LANES).zip(lanes.iter().copied()),
                    );
                    write_group(bits, 2 * panel as u32 + block % 2, &self.tile, &mut self.group);
                },
            );
            let (receiver, batch) =
                (block as usize / 2, &mut self.batches[at].1[block as usize / 2]);
            batch.rows += rows.len();
            if batch.bytes.len() + self.group.len() < self.batch_bytes {
                batch.bytes.extend_from_slice(&self.group);
            } else {
                batch.post(self.port, receiver, due, &mut self.group);
            }
        }
    }

    /// Sends all that is left.
    pub fn flush(mut self) {
        for (due, batches) in self.batches {
            for (receiver, mut batch) in
                batches.into_iter().enumerate().filter(|(_, it)| it.rows > 0)
            {
                self.group.clear();
                batch.post(self.port, receiver, due, &mut self.group);
            }
        }
    }
}

impl Batch {
    /// Sends the batch behind one more group, which saves it from growing to hold that.
    fn post(&mut self, port: &Port, receiver: usize, due: Step, group: &mut Vec<u8>) {
        group.append(&mut self.bytes);
        group.extend(PADDING);
        port.post(receiver, due, group, std::mem::take(&mut self.rows));
    }
}
