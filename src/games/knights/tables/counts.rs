//! Counts of calm positions by formula, for tiers of any size.
//!
//! Once both home ranks are fixed, each side has a fixed set of middle squares that keep the calm.

use super::combinations::choose;
use crate::games::knights::{Board, Squares, leaps};

/// One choice of both home ranks: the middle squares open to each side, and its knights to place.
struct Homes {
    my_squares: Squares,
    your_squares: Squares,
    mine: u32,
    yours: u32,
}

fn homes(board: Board, knights: u32, your_home: Squares) -> impl Iterator<Item = Homes> {
    board.homes().filter_map(move |my_home| {
        Some(Homes {
            my_squares: board.middle() & !board.hot(board.flip(your_home)),
            your_squares: board.middle() & !leaps(board.home() & !my_home),
            mine: knights.checked_sub(my_home.count())?,
            yours: knights.checked_sub(your_home.count())?,
        })
    })
}

fn ways(places: u32, knights: u32) -> u128 {
    choose(places, knights).into()
}

/// The calm positions, for one side to move and one count of jumps left.
pub fn calm(board: Board, knights: u32) -> u128 {
    let count = |homes: Homes| -> u128 {
        let shared = (homes.my_squares & homes.your_squares).count();
        let only_yours = homes.your_squares.count() - shared;
        (0..=homes.yours.min(shared))
            .map(|taken| {
                ways(shared, taken)
                    * ways(only_yours, homes.yours - taken)
                    * ways(homes.my_squares.count() - taken, homes.mine)
            })
            .sum()
    };
    board.homes().flat_map(|home| homes(board, knights, home)).map(count).sum()
}

/// Those of them in which your set is its own mirror image.
pub fn calm_with_symmetric_side(board: Board, knights: u32) -> u128 {
    let centre_file =
        (board.width() % 2 == 1).then(|| 0x0101_0101_0101_0101 << (board.width() / 2));
    let symmetric_ways = |places: Squares, knights: u32| -> u128 {
        let singles = (places & Squares(centre_file.unwrap_or(0))).count();
        let pairs = (places.count() - singles) / 2;
        (0..=knights / 2).map(|n| ways(pairs, n) * ways(singles, knights - 2 * n)).sum()
    };
    let count = |homes: Homes| -> u128 {
        let places = homes.your_squares & board.mirror(homes.your_squares);
        let (shared, only_yours) = (places & homes.my_squares, places & !homes.my_squares);
        (0..=homes.yours.min(shared.count()))
            .map(|taken| {
                symmetric_ways(shared, taken)
                    * symmetric_ways(only_yours, homes.yours - taken)
                    * ways(homes.my_squares.count() - taken, homes.mine)
            })
            .sum()
    };
    let symmetric_homes = board.homes().filter(|&home| board.mirror(home) == home);
    symmetric_homes.flat_map(|home| homes(board, knights, home)).map(count).sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_formula_gives_the_known_totals() {
        let total = |width, height, most| -> u128 {
            (1..=most).map(|knights| calm(Board::new(width, height).unwrap(), knights)).sum()
        };
        assert_eq!(total(4, 4, 4), 5_398);
        assert_eq!(total(5, 5, 10), 37_600_370);
        assert_eq!(total(6, 6, 18), 1_108_779_046_680);
        assert_eq!(total(7, 7, 7), 2_654_755_391_348);
    }
}
