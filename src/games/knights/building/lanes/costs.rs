//! What the lanes take for a tier, from counts of its sets and of the rows that their panels have.
//!
//! The factors are fitted to builds of some twenty tiers. No value in a table depends on them.

use crate::engine::counters::shard_target;
use crate::engine::lanes::{Costs, LANES};
use crate::game::Tier;
use crate::games::knights::tables::combinations::choose;
use crate::games::knights::{Board, KnightTier, Squares, leaps, squares};

/// Rows have 31 bits, and the list of all their neighbours is counted in 32.
const MOST_SETS: f64 = (1 << 27) as f64;

/// The counts that the costs of one stage grow with.
struct Stage {
    /// Legal sets, and those with a knight on the far rank.
    legal: f64,
    capturing: f64,
    /// The jumps of an average set.
    jumps: f64,
    /// Rows in which the mover does not win at once: of all panels, and of the largest.
    rows: f64,
    most_rows: f64,
}

impl Stage {
    fn of(tier: KnightTier) -> Self {
        let KnightTier { board, knights, .. } = tier;
        let (mut rows, mut most_rows) = (0.0, 0.0_f64);
        for home in board.homes() {
            let waiting = choose(board.middle().count(), knights.wrapping_sub(home.count()));
            let movers = choose((field(board) & !board.hot(board.flip(home))).count(), knights);
            // Half of the waiting sets are mirror images, and a panel at the end of a run is mixed.
            rows += movers as f64 * (waiting as f64 / 2.0 / LANES as f64 + (waiting.min(1) as f64));
            most_rows = most_rows.max(if waiting > 0 { movers as f64 } else { 0.0 });
        }
        let places = f64::from(field(board).count());
        let edges: u32 = squares(field(board)).map(|at| (leaps(at) & board.all()).count()).sum();
        let legal = placements(board, knights) as f64;
        Self {
            legal,
            capturing: f64::from(board.width()) * placements(board, knights - 1) as f64,
            jumps: f64::from(knights * edges) / places * (1.0 - f64::from(knights - 1) / places),
            rows: rows.min(legal * (legal / 2.0 / LANES as f64).ceil()),
            most_rows: legal.min(2.0 * most_rows),
        }
    }
}

/// The costs of a tier with all its stages, or `None` if it is past the lanes' limit.
pub fn costs(tier: KnightTier) -> Option<Costs> {
    let stage = |knights| Stage::of(KnightTier { knights, ..tier });
    let stages: Vec<_> = (1..=tier.knights).map(stage).collect();
    let most = |figure: &dyn Fn(&Stage) -> f64| stages.iter().map(figure).fold(0.0, f64::max);
    if most(&|stage| stage.legal + stage.capturing) > MOST_SETS {
        return None;
    }
    let (entries, layers) = (tier.size().entries() as f64, f64::from(tier.jumps));
    let shard_entries = shard_target(3 * entries as u128) as f64 / 2.0;
    let lower_rows = stages.iter().rev().skip(1).map(|stage| stage.rows).fold(0.0, f64::max);
    let tables = most(&|it| (70.0 + 4.0 * it.jumps) * it.legal + 60.0 * it.capturing);
    // A row in a pass, or else while it is sorted into slots, with each bit of its codes twice.
    let row_bytes = (200.0 + 150.0 * layers).max(480.0);
    let in_hand = |it: &Stage| row_bytes * it.most_rows + 5.0 * (it.legal + it.capturing);
    let visits: f64 = stages.iter().map(|it| it.rows * it.jumps).sum();
    // Games on narrow and crowded boards last longer, so each row is visited in more passes.
    let length = (900.0 + 2000.0 * tier.crowding()) / f64::from(tier.board.width().pow(2));
    let visit_nanos = if tier.jumps == 1 { length } else { 0.85 * length };
    let set_up: f64 = stages.iter().map(|it| it.legal * it.jumps + 10.0 * it.capturing).sum();
    // Long games have more distances to log.
    let row_state =
        (36.0 * f64::from(tier.board.height()) / f64::from(tier.board.width())).clamp(36.0, 58.0);
    Some(Costs {
        shards: most(&|stage| stage.legal / 2.0 / LANES as f64).max(entries / shard_entries).ceil(),
        shared_bytes: tables,
        feed_bytes: 20.0 * layers * lower_rows,
        feed_readers: f64::from(field(tier.board).count() + 1 - tier.knights),
        thread_bytes: most(&in_hand) + 5.0 * shard_entries,
        state_bytes: (row_state * layers.sqrt() * most(&|stage| stage.rows)).max(entries),
        core_seconds: (visit_nanos * visits + 100.0 * set_up + 4.0 * entries) / 1e9,
    })
}

/// The squares where a knight may stand while the game goes on.
pub fn field(board: Board) -> Squares {
    board.all() & !board.far()
}

/// The ways to place so many knights there.
pub fn placements(board: Board, knights: u32) -> u64 {
    choose(field(board).count(), knights)
}
