//! What the author of Kubus Magikus says of the game. `docs/cube-results.md` quotes these figures.

use std::collections::HashSet;

use knightbreak::Side;
use knightbreak::unstable::game::Rules;
use knightbreak::unstable::games::cube::{self, Geometry, Man, Piece};

const CENTRE: u8 = 62;
const VARIANTS: [Geometry; 2] = [Geometry::Km1, Geometry::Km2];

/// The cells that a piece can ever get to from this one.
fn region(geometry: Geometry, piece: Piece, start: u8) -> Vec<u8> {
    let (mut cells, mut next) = (vec![start], 0);
    while let Some(&from) = cells.get(next) {
        for to in geometry.steps(piece).into_iter().filter_map(|step| geometry.step(from, step)) {
            if !cells.contains(&to) {
                cells.push(to);
            }
        }
        next += 1;
    }
    cells.sort();
    cells
}

fn region_sizes(geometry: Geometry, piece: Piece) -> Vec<usize> {
    let regions: HashSet<_> = (0..125).map(|cell| region(geometry, piece, cell)).collect();
    let mut sizes: Vec<_> = regions.iter().map(Vec::len).collect();
    sizes.sort();
    sizes
}

#[test]
fn rays() {
    let pieces = [Piece::Rook, Piece::Bishop, Piece::Knight, Piece::Queen, Piece::King];
    let counts = VARIANTS.map(|geometry| pieces.map(|piece| geometry.steps(piece).len()));
    assert_eq!(counts, [[6, 12, 8, 18, 18], [6, 8, 12, 14, 14]]);
}

#[test]
fn rays_of_the_pawn() {
    let rays = |geometry| {
        let man = |side, piece, cell| Man { side, piece, cell };
        let (white, black) = (Side::White, Side::Black);
        let men = [
            man(white, Piece::King, 0),
            man(black, Piece::King, 124),
            man(white, Piece::Pawn, CENTRE),
        ];
        let reaches = |to, victim: Option<Man>| {
            let position = cube::Position::from_men(geometry, men.into_iter().chain(victim), white);
            position.moves().iter().any(|chosen| (chosen.from, chosen.to) == (CENTRE, to))
        };
        let cells = || (1..124).filter(|&cell| cell != CENTRE);
        let captures = cells().filter(|&to| reaches(to, Some(man(black, Piece::Rook, to))));
        (cells().filter(|&to| reaches(to, None)).count(), captures.count())
    };
    assert_eq!(VARIANTS.map(rays), [(6, 12), (6, 8)]);
}

#[test]
fn bishop_and_knight_swap_their_directions() {
    assert_eq!(Geometry::Km1.steps(Piece::Bishop), Geometry::Km2.steps(Piece::Knight));
    assert_eq!(Geometry::Km1.steps(Piece::Knight), Geometry::Km2.steps(Piece::Bishop));
}

#[test]
fn density_of_the_men() {
    let men = |geometry| cube::Position::start(geometry).unwrap().men().count() as f64;
    assert_eq!(VARIANTS.map(|it| men(it) / f64::from(it.cells())), [0.32, 0.4]);
}

#[test]
fn colours_of_the_cube() {
    assert_eq!(region_sizes(Geometry::Km1, Piece::Bishop), [62, 63]);
    assert_eq!(region_sizes(Geometry::Km2, Piece::Bishop), [30, 30, 30, 35]);
}

#[test]
fn colours_of_the_bishops_at_the_start() {
    for (geometry, bishops) in VARIANTS.into_iter().zip([2, 4]) {
        for side in [Side::White, Side::Black] {
            let men = cube::Position::start(geometry).unwrap().men();
            let own = men.filter(|man| (man.side, man.piece) == (side, Piece::Bishop));
            let colours: Vec<_> = own.map(|man| region(geometry, man.piece, man.cell)).collect();
            assert_eq!(
                (colours.len(), HashSet::<_>::from_iter(&colours).len()),
                (bishops, bishops)
            );
        }
    }
}

#[test]
fn the_knight_takes_the_nearest_cells_that_the_queen_misses() {
    for geometry in VARIANTS {
        let from_centre = |piece| {
            let steps = geometry.steps(piece).into_iter();
            steps.map(|step| geometry.step(CENTRE, step).unwrap()).collect::<HashSet<_>>()
        };
        let touches = |&cell: &u8| geometry.coordinates(cell).iter().all(|at| (1..=3).contains(at));
        let touching: HashSet<_> =
            (0..125).filter(touches).filter(|&cell| cell != CENTRE).collect();
        assert_eq!(&touching - &from_centre(Piece::Queen), from_centre(Piece::Knight));
    }
}

#[test]
fn bishops_can_take_only_protected_men_on_the_first_move() {
    for (geometry, captures) in VARIANTS.into_iter().zip([&["2c15c4"][..], &["2c24a4", "2c24e4"]]) {
        let start = cube::Position::start(geometry).unwrap();
        let mut found = Vec::new();
        for chosen in start.moves().into_iter().filter(|&chosen| start.captures(chosen)) {
            assert_eq!(start.man_at(chosen.from).unwrap().piece, Piece::Bishop);
            assert!(start.play(chosen).moves().iter().any(|reply| reply.to == chosen.to));
            found.push(chosen.to_string());
        }
        assert_eq!(found, captures);
    }
}

#[test]
fn black_is_white_reflected_through_the_centre() {
    for start in VARIANTS.map(|geometry| cube::Position::start(geometry).unwrap()) {
        for man in start.men() {
            let opposite = start.man_at(2 * CENTRE - man.cell).unwrap();
            assert_eq!((opposite.piece, opposite.side), (man.piece, man.side.opponent()));
        }
    }
}
