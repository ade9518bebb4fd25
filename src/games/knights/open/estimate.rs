//! About how many open starts a tier has. No formula counts them, so sieges are sampled.
//!
//! Nearly all open starts belong to the few sets that stand well back. So the sets are sorted by
//! how many knights they have in each of three zones, and each such class is sampled on its own.

use fastrand::Rng;

use super::siege::Siege;
use crate::base::{Bits, Portable};
use crate::games::knights::KnightTier;
use crate::games::knights::combinations::unrank;
use crate::games::knights::generator::arena::Arena;
use crate::games::knights::subsets::count_subsets;

const SETS_A_CLASS: u32 = 16;
const ROWS_A_SET: u32 = 3;

/// The size of a tier, with the mirror removed.
#[derive(Clone, Copy, Default)]
pub struct Estimate {
    pub starts: f64,
    pub sieges: f64,
}

/// It depends on the tier alone, and takes about a millisecond.
pub fn estimate(tier: KnightTier) -> Estimate {
    let (arena, mut random) = (Arena::new(tier.board, tier.jumps), Rng::with_seed(1));
    let zones = [0xffff << 8, 0xffff << 24, !0 << 40].map(|ranks: u64| ranks & arena.all);
    let mut total = Estimate::default();
    // More knights than files next to my home rank would attack some square of it twice.
    for front in 0..=tier.knights.min(tier.board.width()) {
        for middle in 0..=tier.knights - front {
            let counts = [front, middle, tier.knights - front - middle];
            let ways = [0, 1, 2].map(|zone| count_subsets(zones[zone], counts[zone]));
            let weight = ways.iter().product::<u64>() as f64 / 2.0 / f64::from(SETS_A_CLASS);
            for _ in (0..SETS_A_CLASS).filter(|_| weight > 0.0) {
                let mut draw = |zone: usize| {
                    Portable.deposit(unrank(random.u64(..ways[zone]), counts[zone]), zones[zone])
                };
                let you = draw(0) | draw(1) | draw(2);
                let starts = starts_of(Siege::new(&arena, you), tier.knights, &mut random);
                total.starts += weight * starts;
                total.sieges += weight * starts.min(1.0);
            }
        }
    }
    total
}

/// The row with no holes exactly, and the others from a few that are drawn at random.
fn starts_of(siege: Siege, knights: u32, random: &mut Rng) -> f64 {
    if siege.is_overwhelming() {
        return 0.0;
    }
    let like_one_row = |holes, empty| {
        let (row, choices) = (siege.row(holes, empty), siege.guards_and_choices(holes).1);
        let len = if row.guards & !siege.ground() == 0 { row.len(knights) } else { 0 };
        len as f64 * f64::from(1 << choices.count_ones())
    };
    let possible = siege.possible_holes();
    let mut starts = like_one_row(0, 0);
    for holes in 1..=possible.count_ones() {
        let ways = count_subsets(possible, holes);
        for _ in 0..ROWS_A_SET {
            let holes = Portable.deposit(unrank(random.u64(..ways), holes), possible);
            starts += like_one_row(holes, random.u64(..)) * ways as f64 / f64::from(ROWS_A_SET);
        }
    }
    starts
}
