//! Captures that settle in a pass, pushed up from the tier below.
//!
//! A capture is a jump onto a square that the waiting side holds, so its child is a row that shares
//! that square with the lane. The child is worth what both sets are without it. For the first man of
//! every lane, then the second and so on, the columns of what is left are gathered and transposed.
//! That gives rows of the tier below, which go to the rows that have the captured square put back.

use super::feed::Feed;
use super::rows::Directory;
use super::sets::{Captures, MIRROR};
use super::tile::{TileRows, Transposer};
use super::vector::{LANES, Lanes};
use crate::base::{CpuPath, prefetch};

/// One thread's means of gathering captures.
pub struct Capturer<'a> {
    cpu: CpuPath,
    captures: &'a Captures,
    /// For each block below, the columns that lanes have in it: the lane, and the column's place.
    wanted: Vec<Vec<(u8, u32)>>,
    blocks_wanted: Vec<u32>,
    transposer: Box<Transposer>,
    tile: Box<TileRows>,
}

impl<'a> Capturer<'a> {
    pub fn new(cpu: CpuPath, captures: &'a Captures) -> Self {
        Self {
            cpu,
            captures,
            wanted: vec![Vec::new(); 2 * captures.lower_panels],
            blocks_wanted: Vec::new(),
            transposer: Transposer::new(),
            tile: TileRows::new(),
        }
    }

    /// Adds the feed's captures to the children of a panel, whose lanes have the sets `waiting`.
    pub fn collect(
        &mut self,
        feed: &Feed,
        (panel, waiting): (usize, &[u64]),
        capturable: &[Lanes],
        children: &mut Directory,
    ) {
        let (men, rests) = (self.captures.men, self.captures.rests(panel));
        let mut men_left = [0; LANES];
        men_left[..waiting.len()].copy_from_slice(waiting);
        for man in 0..men {
            let mut victims_on = [Lanes::NONE; 64];
            let mut columns: [&[Lanes]; LANES] = [&[]; _];
            for (lane, left) in men_left[..waiting.len()].iter_mut().enumerate() {
                let square = left.trailing_zeros() as usize;
                *left &= *left - 1;
                if capturable[square].has(lane) {
                    victims_on[square].insert(lane);
                    let rest = rests[lane * men + man];
                    let blocks;
                    (blocks, columns[lane]) = feed.against(rest);
                    self.want(lane as u8, blocks, rest / MIRROR % 2);
                }
            }
            if !self.blocks_wanted.is_empty() {
                let victims = (0..).zip(victims_on).filter(|(_, lanes)| lanes.any());
                self.deliver(&columns, &Vec::from_iter(victims), children);
            }
        }
    }

    fn want(&mut self, lane: u8, blocks: &[u32], mirrored: u32) {
        for (place, block) in (0..).zip(blocks) {
            let wanted = &mut self.wanted[(block ^ mirrored) as usize];
            if wanted.is_empty() {
                self.blocks_wanted.push(block ^ mirrored);
            }
            wanted.push((lane, place));
        }
    }

    /// `victims` has each square of the captured man, with the lanes where he stands there.
    fn deliver(
        &mut self,
        columns: &[&[Lanes]; LANES],
        victims: &[(usize, Lanes)],
        children: &mut Directory,
    ) {
        self.blocks_wanted.sort_unstable();
        self.cpu.call(
            #[inline(always)]
            |bits| {
                let mut children = children.collector();
                for (nth, &block) in self.blocks_wanted.iter().enumerate() {
                    if let Some(&next) = self.blocks_wanted.get(nth + 1) {
                        for &(lane, place) in &self.wanted[next as usize] {
                            prefetch(columns[usize::from(lane)], place as usize);
                        }
                    }
                    for (lane, place) in self.wanted[block as usize].drain(..) {
                        self.transposer
                            .put(lane.into(), columns[usize::from(lane)][place as usize]);
                    }
                    let (filled, mirror) = (self.transposer.filled(), block % 2 * MIRROR);
                    self.transposer.finish(bits, &mut self.tile);
                    for &(square, victims) in victims {
                        if !(victims & filled).any() {
                            continue;
                        }
                        let restored = self.captures.restored(block, square);
                        (0..LANES).step_by(16).for_each(|line| prefetch(restored, line));
                        self.tile.for_each_within(
                            victims,
                            #[inline(always)]
                            |place, lanes| {
                                let row = restored[place] & !Captures::SYMMETRIC ^ mirror;
                                children.add(row, lanes);
                                if restored[place] & Captures::SYMMETRIC != 0 {
                                    children.add(row ^ MIRROR, lanes);
                                }
                            },
                        );
                    }
                }
            },
        );
        self.blocks_wanted.clear();
    }
}
