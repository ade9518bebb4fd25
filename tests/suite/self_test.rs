//! The one self-test that every game must pass. It knows a game through the traits alone.

use std::collections::HashSet;
use std::sync::Arc;

use knightbreak::unstable::base::*;
use knightbreak::unstable::catalog::TableId;
use knightbreak::unstable::engine::counters::*;
use knightbreak::unstable::game::*;
use knightbreak::unstable::games::Family;
use knightbreak::unstable::games::cube::{self, Ending};
use knightbreak::unstable::games::knights::{self, KnightTier};
use knightbreak::{Position, Tablebase};

use crate::support::shared_tables;

const SAMPLES: usize = 400;

#[test]
fn knight_break_passes() {
    for name in ["4x4-k3", "3x6j2-k2", "3x6j3-k3"] {
        let tier = KnightTier::from_name(name).unwrap();
        let kernel = |below, cpu| knights::KnightKernel::new(tier, below, cpu).unwrap();
        self_test(tier, kernel);
    }
}

#[test]
fn km1_passes() {
    endings_pass(["km1-KQvK", "km1-KRRvK"]);
}

#[test]
fn km2_passes() {
    endings_pass(["km2-KPvK", "km2-KRvKP"]);
}

#[test]
fn chess_passes() {
    endings_pass(["chess-KRvK", "chess-KQvKR"]);
}

fn endings_pass(names: [&str; 2]) {
    for ending in names.map(|name| Ending::from_name(name).unwrap()) {
        let kernel = |below: Vec<_>, cpu| cube::EndingKernel::new(ending, &below, cpu);
        self_test(ending, kernel);
    }
}

/// Tries each tier of a game that has no kernel and no symmetries of its own.
#[cfg_attr(not(feature = "hexapawn"), allow(dead_code))]
pub fn self_test_of_plain_game<F>(game: F)
where
    F: Family<Tier: Tier<Position: Into<Position>> + Into<TableId>>,
{
    for tier in game.tiers() {
        assert_eq!(TableId::from_name(&tier.name()), Some(tier.into()));
        let below = tier.below().iter().map(|below| Arc::new(below.index().unwrap())).collect();
        the_index_inverts_and_weighs_its_slots(
            tier,
            &GenericKernel::new(tier, below, None).unwrap(),
        );
        values_follow_from_moves(tier);
    }
}

/// Tries one tier. `kernel` prepares its own kernel.
fn self_test<T, K: Kernel>(tier: T, kernel: impl Fn(Vec<Arc<T::Index>>, CpuPath) -> K)
where
    T: Tier<Position: Into<Position>> + Into<TableId>,
{
    assert_eq!(TableId::from_name(&tier.name()), Some(tier.into()));
    let below = tier.below().iter().map(|below| Arc::new(below.index().unwrap())).collect();
    let kernel = kernel(below, CpuPath::chosen().unwrap());
    the_index_inverts_and_weighs_its_slots(tier, &kernel);
    moves_and_unmoves_agree(&tier.name(), &kernel);
    values_follow_from_moves(tier);
}

fn values_follow_from_moves<T>(tier: T)
where
    T: Tier<Position: Into<Position>>,
{
    let tablebase = Tablebase::open(shared_tables(&[&tier.game()])).unwrap();
    let (numbering, mut random) = (tier.numbering(), fastrand::Rng::with_seed(1));
    let draw =
        || numbering.position(random.usize(..tier.planes()), random.u128(..numbering.numbers()));
    for position in std::iter::repeat_with(draw).take(100 * SAMPLES).flatten().take(SAMPLES) {
        children_are_legal_and_read_back(tier, &position);
        let value = tablebase.probe(&position.into()).unwrap();
        let best =
            tablebase.analyse(&position.into()).unwrap().moves.first().map(|best| best.value);
        assert_eq!(Some(value), best.or(position.ending()), "{position} against its moves");
        for image in position.images().into_iter().chain([position.colours_swapped()]) {
            assert_eq!(image.moves().len(), position.moves().len(), "{image} and {position}");
            assert_eq!(tablebase.probe(&image.into()).unwrap(), value, "{image} and {position}");
        }
    }
}

fn children_are_legal_and_read_back<T>(tier: T, position: &T::Position)
where
    T: Tier<Position: Into<Position>>,
{
    let moves = position.moves();
    assert_eq!(moves.is_empty(), position.ending().is_some(), "{position}");
    assert_eq!(position.colours_swapped().colours_swapped(), *position);
    let children: HashSet<_> = moves.iter().map(|&chosen| position.play(chosen)).collect();
    assert_eq!(children.len(), moves.len(), "{position} has a move twice");
    for chosen in moves {
        assert_eq!(position.read_move(&chosen.to_string()).unwrap(), chosen);
    }
    for child in children {
        // Reading refuses a position that is not legal.
        assert_eq!(Position::parse(&child.to_string(), Some(&tier.game())).unwrap(), child.into());
    }
}

/// Whether the tier has an entry for this very position.
fn is_stored<T: Tier>(tier: T, position: &T::Position) -> bool {
    let mut stored = false;
    let mut note = |read: T, entry: &T::Position| {
        stored |= read == tier && entry == position;
        Ok(Code::DRAW)
    };
    position.value(&mut note).unwrap();
    stored
}

fn the_index_inverts_and_weighs_its_slots<T: Tier>(tier: T, kernel: &impl Kernel) {
    let (index, numbering) = (tier.index().unwrap(), tier.numbering());
    assert_eq!(u128::from(index.slots()), tier.size().slots);
    let mut weights = vec![Vec::new(); tier.planes()];
    for (number, shard) in kernel.shards().iter().enumerate() {
        assert_eq!(shard.first, weights[0].len() as u64, "shards must follow each other");
        let entries = tier.planes() * shard.len as usize;
        let mut described = vec![0; entries];
        kernel.describe(number, &mut vec![Code::DRAW; entries], &mut described);
        for (plane, part) in weights.iter_mut().zip(described.chunks(shard.len.max(1) as usize)) {
            plane.extend_from_slice(part);
        }
    }
    for (plane, weights) in weights.iter().enumerate() {
        assert_eq!(weights.len() as u64, index.slots());
        for at in (0..index.slots()).step_by(weights.len() / 50_000 + 1) {
            let slot = Slot { plane, index: at };
            match index.position(slot) {
                Some(position) => {
                    assert_eq!(index.slot(&position), slot, "{position}");
                    assert!(is_stored(tier, &position), "{position}");
                }
                None => assert_eq!(weights[at as usize], 0, "{slot:?} is unused"),
            }
        }
        // Where it is quick, every position is counted into its slot.
        if numbering.numbers() < 2_000_000 {
            let mut counted = vec![0; weights.len()];
            let positions = (0..numbering.numbers()).filter_map(|at| numbering.position(plane, at));
            for position in positions.filter(|position| is_stored(tier, position)) {
                counted[index.slot(&position).index as usize] += 1;
            }
            assert!(counted == *weights, "{} has wrong weights in plane {plane}", tier.name());
        }
    }
}

/// Stands in for the engine, and counts each node's moves down as hits come.
struct Ledger {
    /// For each shard and node, the moves that have not been taken back, if it was seeded.
    open: Vec<Vec<Option<i16>>>,
    entries: Vec<Vec<u32>>,
}

const UNCOUNTED: i16 = i16::MAX;

struct Seeded<'a>(&'a mut [Option<i16>]);

impl Seeds for Seeded<'_> {
    fn add(&mut self, node: u32, open_moves: u32, exit: Score) {
        assert!(open_moves < 255);
        // A node that wins by its exit cannot be lost, so its other moves need not be counted.
        let open = if exit > Score::DRAW { UNCOUNTED } else { open_moves as i16 };
        assert_eq!(self.0[node as usize].replace(open), None, "seeded twice");
    }

    // No counted move leads to it, so there is nothing to take back.
    fn foregone(&mut self, _: usize, _: u32, _: Score) {}
}

struct Drawn;

impl Lookup for Drawn {
    fn get(&mut self, _: usize, _: Slot) -> Score {
        Score::DRAW
    }
}

impl Post for Ledger {
    fn entry(&mut self, shard: usize, entry: u32, _: Outcome) {
        self.entries[shard].push(entry);
    }

    fn hit(&mut self, shard: usize, node: u32, outcome: Outcome) {
        if let Some(open) = &mut self.open[shard][node as usize]
            && *open != UNCOUNTED
        {
            *open -= i16::from(outcome == Outcome::Loss);
        }
    }
}

/// Settles every node with both outcomes, of which exactly one makes a move to it a losing one.
pub fn moves_and_unmoves_agree(name: &str, kernel: &impl Kernel) {
    let shards = kernel.shards();
    let open = shards.iter().map(|shard| vec![None; shard.nodes as usize]).collect();
    let mut ledger = Ledger { open, entries: vec![Vec::new(); shards.len()] };
    for (shard, open) in ledger.open.iter_mut().enumerate() {
        kernel.seed(shard, &mut Drawn, &mut Seeded(open));
    }
    assert!(ledger.open.iter().flatten().any(|&open| open > Some(0)));
    for outcome in Outcome::BOTH {
        for shard in 0..shards.len() {
            let seeded = (0..).zip(&ledger.open[shard]).filter(|(_, open)| open.is_some());
            let nodes: Vec<_> = seeded.map(|(node, _)| node).collect();
            kernel.announce(shard, &nodes, outcome, &mut ledger);
        }
        for shard in 0..shards.len() {
            let (mut entries, mut hits) =
                (std::mem::take(&mut ledger.entries[shard]), Hits::default());
            entries.sort_unstable();
            entries.dedup();
            kernel.absorb(shard, &entries, outcome, &mut hits);
            for &node in &hits[Outcome::Loss as usize] {
                ledger.hit(shard, node, Outcome::Loss);
            }
        }
    }
    for (shard, open) in ledger.open.iter().enumerate() {
        let wrong = open
            .iter()
            .enumerate()
            .find(|(_, open)| open.is_some_and(|left| left != 0 && left != UNCOUNTED));
        assert_eq!(wrong, None, "in shard {shard} of {name}, a node's hits differ from its moves");
    }
}
