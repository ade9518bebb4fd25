//! Seeded positions for tests, all with White to move.

use crate::game::{Rules, Side};
use crate::games::knights::{Board, LegalIndex, Position, Variant};

/// Random legal positions on boards of all sizes, of which about half are calm.
pub fn scattered(seed: u64, most_knights: u32) -> impl Iterator<Item = Position> {
    let mut random = fastrand::Rng::with_seed(seed);
    std::iter::repeat_with(move || {
        let board = Board::new(random.u32(Board::WIDTHS), random.u32(Board::HEIGHTS))?;
        let knights = random.u32(1..=board.most_knights().min(most_knights));
        let index = LegalIndex::new(board, knights);
        let tries = if random.bool() { 1 } else { 300 };
        let (white, black) = (1..=tries).find_map(|tried| {
            let (me, you) = index.sets(random.u128(..index.count()));
            (board.is_calm(me, you) || tried == tries).then_some((me, you))
        })?;
        let jumps = random.u32(1..=3);
        let jumps_left = random.u32(1..=jumps + 2).min(jumps);
        Some(Position { board, jumps, jumps_left, side: Side::White, white, black })
    })
    .flatten()
}

/// Calm positions from random play of the full game, which are crowded as scattered ones never are.
pub fn crowded(seed: u64) -> impl Iterator<Item = Position> {
    let mut random = fastrand::Rng::with_seed(seed);
    let start = "8x8r4j3".parse::<Variant>().unwrap().start().unwrap();
    std::iter::repeat_with(move || {
        let end = (0..random.u32(3..40)).try_fold(start, |now, _| {
            let next = now.moves().into_iter().map(|jump| now.play(jump));
            random
                .choice(next.filter(|it| it.board.is_calm(it.white, it.black)).collect::<Vec<_>>())
        })?;
        Some(if end.side == Side::White { end } else { end.colours_swapped() })
    })
    .flatten()
}
