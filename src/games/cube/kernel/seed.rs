//! The starting state of nodes: quiet moves are counted, and captures looked up in smaller endings.

use super::EndingKernel;
use super::scene::Scene;
use crate::base::{Bits, Score, Task};
use crate::engine::counters::{Lookup, Seeds};
use crate::game::Side;
use crate::games::cube::Piece;
use crate::games::cube::cells::{Set, has};
use crate::games::cube::placement::MOST_OTHERS;

/// The seeding of one shard.
pub struct Seed<'a, L, S> {
    pub kernel: &'a EndingKernel,
    pub shard: usize,
    pub below: &'a mut L,
    pub seeds: &'a mut S,
}

impl<L: Lookup, S: Seeds> Task for Seed<'_, L, S> {
    #[inline(always)]
    fn run(self, _: impl Bits) {
        let Self { kernel, shard, below, seeds } = self;
        for (first, row) in kernel.rows(shard) {
            for (number, &placement) in (0..).zip(&kernel.placements) {
                if kernel.self_images(row, number, placement).is_none() {
                    continue;
                }
                let Some(scene) = Scene::new(kernel, row.kings, placement) else { continue };
                for mover in [Side::White, Side::Black] {
                    if scene.in_check(mover.opponent()) {
                        continue;
                    }
                    let (quiet_moves, exit) = kernel.moves(&scene, mover, below);
                    let stalemate =
                        quiet_moves == 0 && exit == Score::WORST && !scene.in_check(mover);
                    let exit = if stalemate { Score::DRAW } else { exit };
                    seeds.add(2 * (first + number) + mover as u32, quiet_moves, exit);
                }
            }
        }
    }
}

impl EndingKernel {
    /// The number of legal quiet moves, and the worth of the best legal capture.
    #[inline(always)]
    fn moves(&self, scene: &Scene, mover: Side, below: &mut impl Lookup) -> (u32, Score) {
        let men = self.index.placements.men();
        let flights = scene.flights(mover);
        let mut quiet_moves = (flights & !scene.occupied).count_ones();
        let mut best = self.best_capture(scene, mover, None, flights, below);
        for (man, &(side, piece)) in (0..MOST_OTHERS).zip(men) {
            if side == mover {
                let (from, attacks) = (scene.placement[man], scene.attacks[man]);
                let shelter = scene.shelter(mover, from);
                let strides =
                    if piece == Piece::Pawn { self.board.strides(piece, from) } else { attacks };
                quiet_moves += (strides & shelter & !scene.occupied).count_ones();
                best =
                    best.max(self.best_capture(scene, mover, Some(man), attacks & shelter, below));
            }
        }
        (quiet_moves, best)
    }

    /// The best capture on one of the targets by this man, or with `None` by the king.
    #[inline(always)]
    fn best_capture(
        &self,
        scene: &Scene,
        mover: Side,
        captor: Option<usize>,
        targets: Set,
        below: &mut impl Lookup,
    ) -> Score {
        let mut best = Score::WORST;
        if targets & scene.occupied == 0 {
            return best;
        }
        let victims = self.index.placements.men().iter().zip(&scene.placement).zip(&self.captures);
        for ((&(side, _), &cell), capture) in victims {
            if side != mover && has(targets, cell) {
                let (mut kings, mut placement) = (scene.kings, scene.placement);
                *captor.map_or(&mut kings[mover as usize], |man| &mut placement[man]) = cell;
                best = best.max(capture.score(kings, placement, below));
            }
        }
        best
    }
}
