//! The counters on made-up graphs, which reach distances and shapes that no small game has.

use std::time::Duration;

use super::*;
use crate::base::*;
use crate::engine::budget::Budget;
use crate::engine::cluster::Alone;
use crate::engine::job::{Effort, Job};
use crate::engine::method::Method;
use crate::game::Slot;
use crate::store::{Access, Reader, Table, table_path};

const SHARD_LEN: u32 = 100;

/// Each node is an entry too, and every move passes the turn.
#[derive(Clone)]
struct Graph {
    children: Vec<Vec<u32>>,
    parents: Vec<Vec<u32>>,
    exits: Vec<Score>,
    shards: Vec<Shard>,
}

impl Graph {
    fn new(children: Vec<Vec<u32>>, exits: Vec<Score>) -> Self {
        let mut parents = vec![Vec::new(); children.len()];
        for (parent, children) in (0..).zip(&children) {
            children.iter().for_each(|&child| parents[child as usize].push(parent));
        }
        let shard = |first| Shard { first, len: SHARD_LEN, nodes: SHARD_LEN };
        let shards = (0..children.len() as u64).step_by(SHARD_LEN as usize).map(shard).collect();
        Self { children, parents, exits, shards }
    }

    /// Node `n` has one move, to node `n - 1`, and node 0 has only this exit.
    fn chain(nodes: u32, exit: Score) -> Self {
        let exits = (0..nodes).map(|node| if node == 0 { exit } else { Score::WORST }).collect();
        Self::new((0..nodes).map(|node| Vec::from_iter(node.checked_sub(1))).collect(), exits)
    }

    /// Minimax, repeated until nothing changes.
    fn solve_plainly(&self) -> Vec<Value> {
        let mut scores = vec![Score::DRAW; self.children.len()];
        loop {
            let best = |(children, &exit): (&Vec<u32>, &Score)| {
                children
                    .iter()
                    .map(|&child| scores[child as usize].before_their_move())
                    .fold(exit, Score::max)
            };
            let next: Vec<_> = self.children.iter().zip(&self.exits).map(best).collect();
            if next == scores {
                return scores.into_iter().map(Score::value).collect();
            }
            scores = next;
        }
    }

    fn solve(&self, state_memory: u64) -> Result<(Vec<Value>, Effort)> {
        let folder = tempfile::tempdir().unwrap();
        let budget = Budget { threads: 2, spare: state_memory as f64, resident_limit: u64::MAX };
        let job = Job {
            name: "graph".into(),
            planes: 1,
            method: Method::Counters,
            folder: folder.path(),
            scratch: folder.path(),
            budget,
            checkpoint_interval: Duration::MAX,
            cpu: CpuPath::chosen()?,
            pool: &rayon::ThreadPoolBuilder::new().num_threads(2).build().unwrap(),
            progress: &Silent,
            units: 0,
        };
        let effort = solve::solve(&job, &Alone, &AnyKernel::new(self.clone()), &[])?;
        let table =
            Table::open(&table_path(folder.path(), "graph"), "graph", Access::Mapped)?.unwrap();
        let mut reader = Reader::new(0);
        let value = |index| reader.get(&table, Slot { plane: 0, index }).unwrap().value();
        Ok(((0..table.slots()).map(value).collect(), effort))
    }
}

impl Kernel for Graph {
    fn shards(&self) -> &[Shard] {
        &self.shards
    }

    fn seed(&self, shard: usize, _: &mut impl Lookup, seeds: &mut impl Seeds) {
        for (node, global) in (0..SHARD_LEN).zip(self.shards[shard].first as usize..) {
            seeds.add(node, self.children[global].len() as u32, self.exits[global]);
        }
    }

    fn announce(&self, shard: usize, nodes: &[u32], outcome: Outcome, post: &mut impl Post) {
        for &node in nodes {
            post.entry(shard, node, outcome);
            for parent in &self.parents[self.shards[shard].first as usize + node as usize] {
                post.hit((parent / SHARD_LEN) as usize, parent % SHARD_LEN, outcome.opposite());
            }
        }
    }

    fn absorb(&self, _: usize, _: &[u32], _: Outcome, _: &mut Hits) {}

    fn describe(&self, _: usize, _: &mut [Code], weights: &mut [u8]) {
        weights.fill(1);
    }
}

#[test]
fn random_graphs_are_solved_like_plain_minimax_in_memory_and_on_disk() {
    for seed in 0..4 {
        let mut random = fastrand::Rng::with_seed(seed);
        let children =
            (0..2000).map(|_| (0..random.u32(..4)).map(|_| random.u32(..2000)).collect()).collect();
        // Exits far past all else leave many passes in which nothing happens.
        let exit = |_| match (random.u32(..20), random.u32(1..8).pow(3)) {
            (0, _) => Score::DRAW,
            (1, distance) => Score::win(distance),
            (2..=5, distance) => Score::loss(distance),
            _ => Score::WORST,
        };
        let graph = Graph::new(children, (0..2000).map(exit).collect());
        let plain = graph.solve_plainly();
        assert!(
            plain.contains(&Value::Draw) && plain.iter().any(|value| value.distance() > Some(300))
        );
        for memory in [u64::MAX / 2, 3000, 0] {
            let (values, effort) = graph.solve(memory).unwrap();
            assert_eq!(values, plain);
            assert_eq!(effort.spilled_bytes > 0, memory <= 3000);
        }
    }
}

#[test]
fn the_longest_distance_is_kept_and_a_longer_one_is_refused() {
    let (values, _) = Graph::chain(100, Score::win(MAX_DISTANCE - 99)).solve(1 << 20).unwrap();
    assert_eq!(values[98..], [Value::Win(MAX_DISTANCE - 1), Value::Loss(MAX_DISTANCE)]);
    let refusal = Graph::chain(100, Score::win(MAX_DISTANCE - 98)).solve(1 << 20).unwrap_err();
    assert!(refusal.to_string().contains("distance over 32766"), "{refusal}");
}
