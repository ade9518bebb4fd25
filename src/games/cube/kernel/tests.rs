//! The kernel against the plain rules, on endings that are too large to solve in a test.

use std::collections::HashMap;
use std::sync::Arc;

use super::*;
use crate::base::{CpuPath, Score};
use crate::game::{Index, Rules, Slot, Tabulated, Tier};
use crate::games::cube::{Ending, EndingIndex, Position};

/// Every shape of groups, both ways of swapping colours after a capture, and pawns on both sides.
const ENDINGS: [&str; 7] = [
    "chess-KRBvKR",
    "chess-KNNvKQ",
    "chess-KQRRvK",
    "km1-KPPvKB",
    "km1-KRRRvK",
    "km2-KQNvKP",
    "km2-KRRvKQ",
];

/// Smaller endings in which neighbouring slots have different values, so a wrong read shows.
struct Noise;

impl Noise {
    fn code(table: usize, slot: Slot) -> Code {
        Code(fastrand::Rng::with_seed(slot.index << 3 | (2 * table + slot.plane) as u64).u16(..200))
    }
}

impl Lookup for Noise {
    fn get(&mut self, table: usize, slot: Slot) -> Score {
        Self::code(table, slot).score()
    }
}

/// Only nodes that are multiples of this are compared with the rules.
const STRIDE: u32 = 499;

#[derive(Default)]
struct Record {
    seeds: HashMap<u32, (u32, Score)>,
    entries: Vec<u32>,
    hits: Vec<(usize, u32)>,
}

impl Seeds for Record {
    fn add(&mut self, node: u32, open_moves: u32, exit: Score) {
        if node.is_multiple_of(STRIDE) {
            self.seeds.insert(node, (open_moves, exit));
        }
    }

    fn foregone(&mut self, _: usize, entry: u32, _: Score) {
        panic!("entry {entry} of an ending was not left to the engine");
    }
}

impl Post for Record {
    fn entry(&mut self, _: usize, entry: u32, _: Outcome) {
        self.entries.push(entry);
    }

    fn hit(&mut self, shard: usize, node: u32, _: Outcome) {
        self.hits.push((shard, node));
    }
}

struct Trial {
    kernel: EndingKernel,
    below: Vec<Arc<EndingIndex>>,
}

impl Trial {
    fn new(name: &str, cpu: CpuPath) -> Self {
        let ending = Ending::from_name(name).unwrap();
        let below: Vec<_> =
            ending.below().into_iter().map(EndingIndex::new).map(Arc::new).collect();
        Self { kernel: EndingKernel::new(ending, &below, cpu), below }
    }

    /// The shards with the most symmetric kings and with the least.
    fn shards(&self) -> [usize; 2] {
        let rows = || self.kernel.index.pairs.rows.iter().enumerate();
        let most = rows().max_by_key(|(_, row)| row.mirrors.len());
        let least = rows().min_by_key(|(_, row)| row.mirrors.len());
        [most, least].map(|found| found.unwrap().0 / self.kernel.rows_per_shard)
    }

    fn position(&self, shard: usize, node: u32) -> Option<Position> {
        let index = self.kernel.shards[shard].first + u64::from(node / 2);
        self.kernel.index.position(Slot { plane: node as usize % 2, index })
    }

    /// The slot after each quiet move, and the worth of the best capture or of having no move.
    fn children(&self, position: &Position) -> (Vec<Slot>, Score) {
        let (mut quiet, mut best) = (Vec::new(), Score::WORST);
        for chosen in position.moves() {
            let child = position.play(chosen);
            if !position.captures(chosen) {
                quiet.push(self.kernel.index.slot(&child));
                continue;
            }
            let value = child.value(&mut |ending, stored| {
                let table = self.below.iter().position(|index| index.ending == ending).unwrap();
                Ok(Noise::code(table, self.below[table].slot(stored)))
            });
            best = best.max(Code::from(value.unwrap()).score().before_their_move());
        }
        (quiet, position.ending().map_or(best, |value| Code::from(value).score()))
    }

    /// Every hit that follows when the node of a slot settles.
    fn hits_from(&self, slot: Slot) -> Vec<(usize, u32)> {
        let shard = self.kernel.shards.partition_point(|shard| shard.first <= slot.index) - 1;
        let node = 2 * (slot.index - self.kernel.shards[shard].first) as u32 + slot.plane as u32;
        let (mut record, mut local) = (Record::default(), Hits::default());
        self.kernel.announce(shard, &[node], Outcome::Win, &mut record);
        self.kernel.absorb(shard, &record.entries, Outcome::Win, &mut local);
        record.hits.extend(local[Outcome::Loss as usize].iter().map(|&node| (shard, node)));
        record.hits
    }
}

#[test]
fn seeds_match_the_plain_rules_on_every_cpu_path() {
    for (name, cpu) in ENDINGS.into_iter().zip(CpuPath::available().into_iter().cycle()) {
        let trial = Trial::new(name, cpu);
        for shard in trial.shards() {
            let mut record = Record::default();
            trial.kernel.seed(shard, &mut Noise, &mut record);
            assert!(!record.seeds.is_empty());
            for node in (0..trial.kernel.shards[shard].nodes).step_by(STRIDE as usize) {
                let position = trial.position(shard, node);
                let plain = position.map(|position| trial.children(&position));
                let plain = plain.map(|(quiet, exit)| (quiet.len() as u32, exit));
                assert_eq!(record.seeds.get(&node).copied(), plain, "{name}: {position:?}");
            }
        }
    }
}

#[test]
fn each_quiet_move_is_taken_back_exactly_once() {
    let mut random = fastrand::Rng::with_seed(4);
    for name in ENDINGS {
        let trial = Trial::new(name, CpuPath::available()[0]);
        for shard in trial.shards() {
            let nodes = std::iter::repeat_with(|| random.u32(..trial.kernel.shards[shard].nodes));
            let found = nodes.filter_map(|node| Some((node, trial.position(shard, node)?)));
            for (node, position) in found.take(100) {
                let (children, _) = trial.children(&position);
                for &child in &children {
                    let moves = children.iter().filter(|&&other| other == child).count();
                    let hits =
                        trial.hits_from(child).into_iter().filter(|&hit| hit == (shard, node));
                    assert_eq!(hits.count(), moves, "{name}: {position}");
                }
            }
        }
    }
}
