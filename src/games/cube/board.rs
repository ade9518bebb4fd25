//! Tables of the cells that men reach, worked out once for each geometry.

use std::iter::successors;

use once_cell::race::OnceBox;

use super::cells::{ByCell, Set, members, only};
use super::geometry::Step;
use super::{Cell, Geometry, Piece};

/// More than any queen has directions. The last stands for no direction, and its rays are empty.
const HEADINGS: usize = 32;

/// The lines and leaps of one geometry.
pub struct Board {
    reach: [ByCell<Set>; 6],
    pawn_steps: ByCell<Set>,
    /// The queen's direction that leads from one cell to another.
    headings: ByCell<ByCell<u8>>,
    /// The cells beyond a cell, by direction.
    rays: [ByCell<Set>; HEADINGS],
}

impl Board {
    /// The shared tables of a geometry.
    #[inline]
    pub fn of(geometry: Geometry) -> &'static Self {
        // It takes no lock, which a fork could leave held for ever.
        static BOARDS: [OnceBox<Board>; Geometry::ALL.len()] = [const { OnceBox::new() }; _];
        BOARDS[geometry as usize].get_or_init(|| Box::new(Self::new(geometry)))
    }

    fn new(geometry: Geometry) -> Self {
        let along = |steps: &[Step], slides: bool| {
            ByCell::new(|from| {
                let ray = |&step| {
                    successors(geometry.step(from, step), move |&at| geometry.step(at, step))
                        .take(if slides { usize::MAX } else { 1 })
                };
                steps.iter().flat_map(ray).map(only).sum::<Set>()
            })
        };
        let lines = geometry.steps(Piece::Queen);
        let rays: [_; HEADINGS] =
            std::array::from_fn(|heading| along(lines.get(heading..=heading).unwrap_or(&[]), true));
        let headings = ByCell::new(|from| {
            let mut headings = ByCell::new(|_| HEADINGS as u8 - 1);
            for (heading, rays) in (0..).zip(&rays) {
                members(rays[from]).for_each(|to| headings[to] = heading);
            }
            headings
        });
        Self {
            reach: Piece::ALL.map(|piece| along(&geometry.steps(piece), piece.slides())),
            pawn_steps: along(&geometry.steps(Piece::Rook), false),
            headings,
            rays,
        }
    }

    /// The cells that a piece attacks on an empty board. From each, it would attack `from`.
    #[inline(always)]
    pub fn reach(&self, piece: Piece, from: Cell) -> Set {
        self.reach[piece as usize][from]
    }

    /// The cells that a piece moves to on an empty board. From each, it could move back.
    #[inline(always)]
    pub fn strides(&self, piece: Piece, from: Cell) -> Set {
        if piece == Piece::Pawn { self.pawn_steps[from] } else { self.reach(piece, from) }
    }

    /// The cells that a man on `blocker` hides from one on `from`. Only sliders reach any of them.
    #[inline(always)]
    pub fn shadow(&self, from: Cell, blocker: Cell) -> Set {
        self.rays_towards(from, blocker)[blocker]
    }

    /// The cells strictly between two on one of the queen's lines. Other pairs have none.
    #[inline(always)]
    pub fn between(&self, from: Cell, to: Cell) -> Set {
        let rays = self.rays_towards(from, to);
        rays[from] & !rays[to] & !only(to)
    }

    #[inline(always)]
    fn rays_towards(&self, from: Cell, to: Cell) -> &ByCell<Set> {
        &self.rays[usize::from(self.headings[from][to]) % HEADINGS]
    }
}
