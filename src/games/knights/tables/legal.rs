//! The perfect hash over all legal positions of a tier.

use super::combinations::{Ranker, choose, unrank};
use crate::base::Portable;
use crate::games::knights::{Board, Squares};

/// Numbers every legal pair of sets with no gaps and no symmetry removed.
///
/// Positions are grouped by how many knights each side has at home. In a group, the digits of the
/// number are your home set, your middle set, my home set and my middle set, the last fastest.
pub struct LegalIndex {
    board: Board,
    knights: u32,
    /// The first number of each group, and then the total.
    starts: Vec<u128>,
}

impl LegalIndex {
    /// The hash for this many knights a side.
    pub fn new(board: Board, knights: u32) -> Self {
        let mut index = Self { board, knights, starts: vec![0] };
        let mut total = 0;
        for group in 0..(board.width() + 1).pow(2) {
            total += index.digits(group).iter().map(|&(base, _)| base).product::<u128>();
            index.starts.push(total);
        }
        index
    }

    /// The base and the number of knights of each digit.
    fn digits(&self, group: u32) -> [(u128, u32); 4] {
        let (width, middle) = (self.board.width(), self.board.middle().count());
        let (yours_home, mine_home) = (group / (width + 1), group % (width + 1));
        let yours_out = self.knights.wrapping_sub(yours_home);
        let mine_out = self.knights.wrapping_sub(mine_home);
        [
            (width, yours_home),
            (middle, yours_out),
            (width, mine_home),
            (middle.saturating_sub(yours_out), mine_out),
        ]
        .map(|(places, knights)| (choose(places, knights).into(), knights))
    }

    /// The number of legal positions, for one side to move and one count of jumps left.
    pub fn count(&self) -> u128 {
        self.starts[self.starts.len() - 1]
    }

    /// The number of a legal position.
    pub fn number(&self, me: Squares, you: Squares) -> u128 {
        let board = self.board;
        let group = (you & board.far()).count() * (board.width() + 1) + (me & board.home()).count();
        let sets = [
            (you, board.far()),
            (you, board.middle()),
            (me, board.home()),
            (me, board.middle() & !you),
        ];
        let digits = sets.map(|(set, places)| Ranker::get().rank(set.among(Portable, places)));
        let within = (self.digits(group).iter().zip(digits))
            .fold(0, |number, (&(base, _), digit)| number * base + u128::from(digit));
        self.starts[group as usize] + within
    }

    /// The sets `(me, you)` that have this number, which must be below [`LegalIndex::count`].
    pub fn sets(&self, number: u128) -> (Squares, Squares) {
        let group = self.starts.partition_point(|&start| start <= number) - 1;
        let mut rest = number - self.starts[group];
        let mut packed = [0; 4];
        for (set, (base, knights)) in packed.iter_mut().zip(self.digits(group as u32)).rev() {
            *set = unrank((rest % base) as u64, knights);
            rest /= base;
        }
        let board = self.board;
        let you =
            board.far().chosen(Portable, packed[0]) | board.middle().chosen(Portable, packed[1]);
        (Squares(packed[2]) | (board.middle() & !you).chosen(Portable, packed[3]), you)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_hash_is_a_bijection_on_every_board() {
        let mut random = fastrand::Rng::with_seed(4);
        for board in Board::every() {
            for knights in 1..=board.most_knights() {
                let index = LegalIndex::new(board, knights);
                let ends = [0, index.count() - 1];
                for number in (0..40).map(|_| random.u128(..index.count())).chain(ends) {
                    let (me, you) = index.sets(number);
                    assert_eq!([me.count(), you.count()], [knights; 2]);
                    assert_eq!(me & you | me & board.far() | you & board.home(), Squares::NONE);
                    assert_eq!((me | you) & !board.all(), Squares::NONE);
                    assert_eq!(index.number(me, you), number);
                }
            }
        }
    }

    #[test]
    fn it_counts_every_legal_position() {
        let total = |width, height, most| -> u128 {
            let board = Board::new(width, height).unwrap();
            (1..=most).map(|knights| LegalIndex::new(board, knights).count()).sum()
        };
        assert_eq!(total(4, 4, 4), 109_955);
        assert_eq!(total(8, 8, 4), 104_794_267_992);
        assert_eq!(total(6, 6, 18), 105_235_295_730_971);
        assert_eq!(total(7, 7, 7), 249_882_233_113_257);
    }
}
