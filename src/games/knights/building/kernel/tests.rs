//! The kernel's moves against the plain rules, and its un-moves against its moves.

use std::sync::Arc;

use super::edges::{EdgeTable, MoveList};
use crate::base::*;
use crate::engine::counters::*;
use crate::game::*;
use crate::games::knights::{Board, KnightTier, Position, Squares};

#[test]
fn edges_are_the_plain_moves_on_every_board() {
    let mut random = fastrand::Rng::with_seed(6);
    for board in Board::every() {
        let table = EdgeTable::new(board);
        let mut list = MoveList::new(&table);
        for knights in 1..=board.most_knights() {
            let legal = KnightTier::new(board, 1, knights).numbering();
            let position: Position = legal.position(0, random.u128(..legal.numbers())).unwrap();
            let mut plain: Vec<Squares> =
                position.moves().iter().map(|m| Squares::at(m.from) | Squares::at(m.to)).collect();
            plain.sort_unstable();
            let edges = table.leaving(position.white);
            assert!(table.ends(edges).eq(plain.iter().copied()), "{position}");
            list.fill([edges, edges].into_iter());
            assert!(
                list.iter().eq((0..2).flat_map(|at| plain.iter().map(move |&ends| (at, ends))))
            );
        }
    }
}

struct AllDrawn;

impl Lookup for AllDrawn {
    fn get(&mut self, _: usize, _: Slot) -> Score {
        Score::DRAW
    }
}

/// What a shard was seeded with.
#[derive(Clone, Default)]
struct Seeded {
    /// Each node, with its count of open moves.
    nodes: Vec<(u32, u32)>,
    /// Each foregone entry, with its plane.
    foregone: Vec<(usize, u32)>,
}

impl Seeds for Seeded {
    fn add(&mut self, node: u32, open_moves: u32, _: Score) {
        self.nodes.push((node, open_moves));
    }

    fn foregone(&mut self, plane: usize, entry: u32, _: Score) {
        self.foregone.push((plane, entry));
    }
}

/// By shard.
struct Mail {
    entries: Vec<Vec<u32>>,
    hits: Vec<Vec<u32>>,
}

impl Post for Mail {
    fn entry(&mut self, shard: usize, entry: u32, _: Outcome) {
        self.entries[shard].push(entry);
    }

    fn hit(&mut self, shard: usize, node: u32, _: Outcome) {
        self.hits[shard][node as usize] += 1;
    }
}

/// Settles every node, after which each must have had one hit for each move that it counted.
fn assert_moves_are_un_moved(tier: KnightTier) {
    let below = tier.below().iter().map(|lower| Arc::new(lower.index().unwrap())).collect();
    let kernel = super::KnightKernel::new(tier, below, CpuPath::chosen().unwrap()).unwrap();
    let shards = kernel.shards();
    let hits = shards.iter().map(|shard| vec![0; shard.nodes as usize]).collect();
    let mut mail = Mail { entries: vec![Vec::new(); shards.len()], hits };
    let mut seeds = vec![Seeded::default(); shards.len()];
    for (shard, seeds) in seeds.iter_mut().enumerate() {
        kernel.seed(shard, &mut AllDrawn, seeds);
        let nodes: Vec<u32> = seeds.nodes.iter().map(|&(node, _)| node).collect();
        kernel.announce(shard, &nodes, Outcome::Win, &mut mail);
    }
    for (shard, size) in shards.iter().enumerate() {
        let entries = &mut mail.entries[shard];
        entries.sort_unstable();
        let mut hits = Hits::default();
        kernel.absorb(shard, entries, Outcome::Win, &mut hits);
        hits.iter().flatten().for_each(|&node| mail.hits[shard][node as usize] += 1);
        for &(node, open_moves) in &seeds[shard].nodes {
            assert_eq!(mail.hits[shard][node as usize], open_moves, "{tier:?} {shard} {node}");
        }

        // Each entry is announced, foregone or described, and only one of these.
        for &(plane, entry) in &seeds[shard].foregone {
            assert_eq!((entry / size.len) as usize, plane, "{tier:?}");
            entries.push(entry);
        }
        entries.sort_unstable();
        let mut codes = vec![Code::DRAW; size.len as usize * tier.planes()];
        let mut weights = vec![0; codes.len()];
        kernel.describe(shard, &mut codes, &mut weights);
        let undescribed = (0..).zip(codes).filter(|&(_, code)| code == Code::DRAW);
        assert!(undescribed.map(|(entry, _)| entry).eq(entries.iter().copied()), "{tier:?}");
    }
}

#[test]
fn moves_and_un_moves_agree_on_every_board() {
    for board in Board::every() {
        for jumps in 1..=3 {
            let tiers =
                (1..=board.most_knights()).map(|knights| KnightTier::new(board, jumps, knights));
            let small = tiers.take_while(|tier| tier.knights <= 2 || tier.size().slots < 20_000);
            small.for_each(assert_moves_are_un_moved);
        }
    }
}
