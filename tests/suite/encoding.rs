//! Planes, actions and their values, against their plain description.

use knightbreak::unstable::game::{Numbering, Rules, Tier};
use knightbreak::unstable::games::knights::{Board, Encoding, KnightTier};
use knightbreak::{Sampler, Side, Tablebase};

use crate::support::{open_tables, shared_tables};

/// Steps in files and in ranks, as `docs/python.md` lists them.
const LEAPS: [(i32, i32); 8] =
    [(1, 2), (2, 1), (2, -1), (1, -2), (-1, -2), (-2, -1), (-2, 1), (-1, 2)];

#[test]
fn planes_come_back_and_actions_name_their_jumps_on_every_board() {
    let mut random = fastrand::Rng::with_seed(17);
    for board in Board::every() {
        let tier = KnightTier::new(board, 2, board.width());
        let (numbering, width, area) =
            (tier.numbering(), board.width() as i32, board.all().count() as i32);
        for _ in 0..20 {
            let white =
                numbering.position(random.usize(..2), random.u128(..numbering.numbers())).unwrap();
            for position in [white, white.colours_swapped()] {
                let encoding = Encoding::of_position(&position);
                let (mut planes, mut mask) =
                    (vec![9; 2 * area as usize], vec![9; 8 * area as usize]);
                encoding.write(&position, &mut planes);
                let read = encoding.read(&planes, position.side, position.jumps_left);
                assert_eq!(read.unwrap(), position);

                encoding.write_legal(&position, &mut mask);
                let legal: Vec<_> = encoding.legal(&position).zip(position.moves()).collect();
                for (action, &mark) in mask.iter().enumerate() {
                    let jump = encoding.jump(position.side, action);
                    let jump = jump.filter(|&jump| Encoding::allows(&position, jump));
                    let listed = legal.iter().find(|it| it.0 == action).map(|it| it.1);
                    assert_eq!((mark, jump), (listed.is_some().into(), listed), "{position}");
                }

                let square = |file: i32, rank: i32| match position.side {
                    Side::White => (8 * rank + file) as u8,
                    Side::Black => (8 * (board.height() as i32 - 1 - rank) + file) as u8,
                };
                let named = encoding.legal(&position).map(|action| {
                    let ((aside, ahead), place) =
                        (LEAPS[action / area as usize], action as i32 % area);
                    assert_eq!(planes[place as usize], 1);
                    let (file, rank) = (place % width, place / width);
                    (square(file, rank), square(file + aside, rank + ahead))
                });
                assert!(named.eq(position.moves().iter().map(|jump| (jump.from, jump.to))));
            }
        }
    }
}

/// A sample that is large for its game rates moves in batches, where the tables allow it.
#[test]
fn the_values_of_a_samples_moves_are_those_of_an_analysis() {
    let usual = ["4x4", "3x6j2", "3x6j3", "chess:KRvK"].map(|game| (game, shared_tables(&[game])));
    for (game, folder) in usual.into_iter().chain([("3x6j3", open_tables(&["3x6j3"]))]) {
        let tablebase = Tablebase::open(folder).unwrap();
        for size in [1, 3000] {
            let sampler = Sampler::new(game.parse().unwrap(), size).balanced().move_values();
            let sample = sampler.draw(&tablebase).unwrap();
            assert_eq!(sample.len() as u64, size);
            for row in sample {
                let rated = tablebase.analyse(&row.position).unwrap().moves;
                let value = |played| rated.iter().find(|it| it.played == played).unwrap().value;
                let plain: Vec<_> = row.position.moves().into_iter().map(value).collect();
                assert_eq!(row.move_values, plain, "{}", row.position);
            }
        }
    }
}
