//! From settled positions back to those that have a quiet move to them.
//!
//! A row that has mirrors holds several images of a position, of which only one is a node. A move
//! may lead to any of them, so moves are taken back from them all, and each counted move then gives
//! exactly one hit. Hits on other images and on illegal positions fall on nodes that were not seeded.

use super::EndingKernel;
use super::links::KingMove;
use crate::base::Outcome;
use crate::engine::counters::Post;
use crate::games::cube::Ending;
use crate::games::cube::cells::{members, only};
use crate::games::cube::kings::KingPair;
use crate::games::cube::placement::{Placement, turned};

/// So few positions that their images stay in the cache while each man's moves are taken back.
const BATCH: usize = 1024;

/// A placement and its number.
type Image = (u32, Placement);

impl EndingKernel {
    /// Hits the nodes from which a king's move leads to one of these.
    pub(super) fn unmove_kings(
        &self,
        shard: usize,
        nodes: &[u32],
        outcome: Outcome,
        post: &mut impl Post,
    ) {
        let (numbers, row_length) = (&self.index.placements, self.index.placements.count());
        let (mut rest, mut images) = (nodes, [Vec::new(), Vec::new()]);
        let arrivals = &self.arrivals[shard * self.rows_per_shard..];
        for ((first, row), arrivals) in self.rows(shard).zip(arrivals) {
            for batch in split_below(&mut rest, 2 * (first + row_length)).chunks(BATCH) {
                for &node in batch {
                    let last_mover = 1 - node as usize % 2;
                    self.add_images(row, node / 2 - first, &mut images[last_mover]);
                }
                for (moves, images) in arrivals.iter().zip(&mut images) {
                    for &KingMove { shard, first_node, back } in moves {
                        for &(number, placement) in &*images {
                            let number =
                                back.map_or(number, |back| numbers.number(turned(placement, back)));
                            post.hit(shard, first_node + 2 * number, outcome);
                        }
                    }
                    images.clear();
                }
            }
        }
    }

    /// Lists the nodes from which another man's move leads to one of these entries.
    pub(super) fn unmove_others(&self, shard: usize, entries: &[u32], parents: &mut Vec<u32>) {
        let (men, row_length) = (self.index.placements.men(), self.index.placements.count());
        let (mut rest, mut images) = (entries, Vec::new());
        for plane in 0..2 {
            let last_mover = Ending::side_to_move(plane).opponent();
            for (first, row) in self.rows(shard) {
                let first_entry = plane as u32 * self.shards[shard].len + first;
                for batch in split_below(&mut rest, first_entry + row_length).chunks(BATCH) {
                    images.clear();
                    for &entry in batch {
                        self.add_images(row, entry - first_entry, &mut images);
                    }
                    for man in (0..men.len()).filter(|&man| men[man].0 == last_mover) {
                        self.unmove_man(row, man, 2 * first + last_mover as u32, &images, parents);
                    }
                }
            }
        }
    }

    fn unmove_man(
        &self,
        row: &KingPair,
        man: usize,
        first_node: u32,
        images: &[Image],
        parents: &mut Vec<u32>,
    ) {
        let numbers = &self.index.placements;
        let ((_, piece), terms) = (numbers.men()[man], numbers.terms_if_alone(man));
        for &(number, mut placement) in images {
            let to = placement[man];
            let bar = |barred, &cell| barred | only(cell) | self.board.shadow(to, cell);
            let barred = row.kings.iter().chain(&placement[..numbers.men().len()]).fold(0, bar);
            let origins = members(self.board.strides(piece, to) & !barred);
            if let Some(terms) = terms {
                let others = first_node + 2 * (number - terms[to]);
                origins.for_each(|from| parents.push(others + 2 * terms[from]));
            } else {
                origins.for_each(|from| {
                    placement[man] = from;
                    parents.push(first_node + 2 * numbers.number(placement));
                });
            }
        }
    }

    /// Adds the placement that has this number, and each other image of it in the row.
    #[inline(always)]
    fn add_images(&self, row: &KingPair, number: u32, images: &mut Vec<Image>) {
        let (start, placement) = (images.len(), self.placements[number as usize]);
        images.push((number, placement));
        for mirror in &row.mirrors {
            let placement = turned(placement, mirror);
            let number = self.index.placements.number(placement);
            if images[start..].iter().all(|&(known, _)| known != number) {
                images.push((number, placement));
            }
        }
    }
}

/// Takes from the front of a rising list all that are below a limit.
fn split_below<'a>(rising: &mut &'a [u32], limit: u32) -> &'a [u32] {
    let below;
    (below, *rising) = rising.split_at(rising.partition_point(|&item| item < limit));
    below
}
