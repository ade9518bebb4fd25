//! About how many open starts a tier has. No formula counts them, so sieges are sampled.
//!
//! Nearly all open starts belong to the few sets that stand well back. So the sets are sorted by
//! how many knights they have in each of four zones, and each such class is sampled on its own.

use std::ops::ControlFlow::Continue;

use fastrand::Rng;

use super::siege::{Row, Siege};
use crate::base::Portable;
use crate::games::knights::generator::arena::Arena;
use crate::games::knights::tables::combinations::unrank;
use crate::games::knights::tables::subsets::count_subsets;
use crate::games::knights::{KnightTier, Squares};

const SETS_A_TIER: usize = 1500;
const ROWS_A_CLASS: u32 = 3;
/// With so few knights there are few rows, and all are counted.
const FEW_KNIGHTS: u32 = 7;

/// A sample of a tier's sieges. It depends on the tier alone, and takes a few milliseconds.
pub struct Estimate {
    /// The open starts and the sieges that have any, with the mirror removed.
    pub starts: f64,
    pub sieges: f64,
    /// Your set and one of its rows, after the starts that it and those before it stand for.
    drawn: Vec<(f64, Squares, Row)>,
}

impl Estimate {
    pub fn of(tier: KnightTier) -> Self {
        let (arena, random) = (Arena::new(tier.board, tier.jumps), &mut Rng::with_seed(1));
        let ranks =
            [0xffff << 8, 0xffff << 24, !0 << 40].map(|ranks| Squares(ranks) & tier.board.middle());
        let zones = [ranks[0], ranks[1], ranks[2], tier.board.far()];
        let classes = classes(tier, zones);
        let draws = (SETS_A_TIER / classes.len().max(1)).max(2);
        let mut all = Self { starts: 0.0, sieges: 0.0, drawn: Vec::new() };
        for counts in classes {
            let sets: u64 =
                zones.iter().zip(counts).map(|(&zone, n)| count_subsets(zone, n)).product();
            let draws = sets.min(draws as u64);
            for _ in 0..draws {
                let you =
                    zones.iter().zip(counts).map(|(&zone, n)| any_subset(zone, n, random)).sum();
                if let Some((starts, row)) =
                    sample_rows(Siege::new(&arena, you), tier.knights, random)
                {
                    let weight = sets as f64 / 2.0 / draws as f64;
                    (all.starts, all.sieges) = (all.starts + weight * starts, all.sieges + weight);
                    all.drawn.push((all.starts, you, row));
                }
            }
        }
        all
    }

    /// Some open starts, spread about evenly over all, as `[me, you]` with you to move.
    pub fn some_starts(&self, count: u32) -> impl Iterator<Item = [Squares; 2]> {
        let mut random = Rng::with_seed(2);
        (0..count).filter_map(move |nth| {
            let place = self.starts * (f64::from(nth) + 0.5) / f64::from(count);
            let &(_, you, row) = self.drawn.get(self.drawn.partition_point(|it| it.0 < place))?;
            Some([row.guards | any_subset(row.free, row.spare(you.count()), &mut random), you])
        })
    }
}

/// The ways to share the knights among the zones. More than a rank of them next to my home rank
/// would attack some square of it twice.
fn classes(tier: KnightTier, zones: [Squares; 4]) -> Vec<[u32; 4]> {
    let mut classes = Vec::new();
    for front in 0..=tier.board.width() {
        for middle in 0..=zones[1].count() {
            for back in 0..=zones[2].count() {
                let home = tier.knights.checked_sub(front + middle + back);
                let home = home.filter(|&home| home <= tier.board.width());
                classes.extend(home.map(|home| [front, middle, back, home]));
            }
        }
    }
    classes
}

fn any_subset(places: Squares, size: u32, random: &mut Rng) -> Squares {
    places.chosen(Portable, unrank(random.u64(..count_subsets(places, size)), size))
}

/// About how many starts a siege has, and a row that is drawn by its size, if any is found.
fn sample_rows(siege: Siege, knights: u32, random: &mut Rng) -> Option<(f64, Row)> {
    let (mut total, mut drawn, mut dice) = (0.0, None, random.fork());
    let mut add = |row: Row, like_it: f64| {
        let starts = like_it * row.len(knights) as f64;
        if starts > 0.0 && (row.guards & !siege.ground()).is_empty() {
            total += starts;
            drawn = if dice.f64() * total <= starts { Some(row) } else { drawn };
        }
    };
    if knights <= FEW_KNIGHTS || siege.is_overwhelming() {
        let _ = siege.rows::<()>(|row, _| {
            add(row, 1.0);
            Continue(())
        });
    } else {
        add(siege.row(Squares::NONE, Squares::NONE), 1.0);
        let possible = siege.possible_holes();
        for count in (1..=possible.count()).flat_map(|count| [count; ROWS_A_CLASS as usize]) {
            let holes = any_subset(possible, count, random);
            let rows = count_subsets(possible, count) << siege.guards_and_choices(holes).1.count();
            add(siege.row(holes, Squares(random.u64(..))), rows as f64 / f64::from(ROWS_A_CLASS));
        }
    }
    Some((total, drawn?))
}
