//! One jump backward, for whole rows at a time: from settled children to the parents that they settle.
//!
//! A parent wins if any child does, and loses if no child is safe. When few children have changed
//! they push their lanes to their parents. When many have, each live parent pulls from its children.

use super::panel::Panel;
use super::rows::{ABSENT, Directory, PlaceMap, Places, RowSet};
use super::sets::Sets;
use super::state::Layer;
use super::vector::{LANES, Lanes};
use crate::base::{CpuPath, ones};

/// Rows with the lanes that have just settled, in the order of the rows.
#[derive(Default)]
pub struct Settled {
    pub rows: Vec<u32>,
    pub lanes: Vec<Lanes>,
}

impl Settled {
    pub fn clear(&mut self) {
        self.rows.clear();
        self.lanes.clear();
    }

    #[inline(always)]
    pub fn push(&mut self, row: u32, lanes: Lanes) {
        if lanes.any() {
            self.rows.push(row);
            self.lanes.push(lanes);
        }
    }

    /// Each block that has rows here, with those rows and their lanes.
    pub fn by_block(&self) -> impl Iterator<Item = (u32, &[u32], &[Lanes])> {
        let (mut rows, mut lanes) = (&self.rows[..], &self.lanes[..]);
        std::iter::from_fn(move || {
            let block = rows.first()? / LANES as u32;
            let len =
                rows[..rows.len().min(LANES)].partition_point(|row| row / LANES as u32 == block);
            Some((block, rows.split_off(..len)?, lanes.split_off(..len)?))
        })
    }

    /// Closes these lanes of a parent, and lists them.
    #[inline(always)]
    fn settle(&mut self, row: u32, lanes: Lanes, open: &mut Lanes, live: &mut usize) {
        *open = open.without(lanes);
        *live -= usize::from(!open.any());
        self.push(row, lanes);
    }
}

/// One thread's means of working on a layer.
pub struct Jumper<'a> {
    cpu: CpuPath,
    sets: &'a Sets,
    parents: Directory,
    /// Open from the start of a layer's pass, to collect the children that have settled.
    pub children: Directory,
    map: PlaceMap,
    /// Each of those children, with its place.
    changed: Vec<(u32, u32)>,
    /// The result of the last jump.
    pub settled: Settled,
}

impl<'a> Jumper<'a> {
    pub fn new(cpu: CpuPath, sets: &'a Sets) -> Self {
        let [parents, children] = [(); 2].map(|()| Directory::new(sets));
        let (map, changed, settled) = (PlaceMap::new(sets), Vec::new(), Settled::default());
        Self { cpu, sets, parents, children, map, changed, settled }
    }

    pub fn begin(&mut self, layer: &Layer) {
        self.cpu.call(
            #[inline(always)]
            |_| self.children.open(&layer.children),
        );
    }

    /// Settles the parents of the collected children, which the mover wins.
    pub fn find_wins(&mut self, layer: &mut Layer) {
        self.cpu.call(
            #[inline(always)]
            |_| {
                self.list_changed(layer, |_, _| {});
                let Layer { parents, open, live, children: rows, .. } = &mut *layer;
                let (sets, children, settled) = (self.sets, &self.children, &mut self.settled);
                if 3 * self.changed.len() < *live {
                    push(sets, &self.changed, &children.collected, &mut self.parents, parents);
                    self.parents.for_each_marked(
                        parents,
                        #[inline(always)]
                        |row, place, reached| {
                            let won = std::mem::take(reached) & open[place];
                            if won.any() {
                                settled.settle(row, won, &mut open[place], live);
                            }
                        },
                    );
                    return self.parents.close(parents);
                }
                self.map.open(rows);
                parents.for_each(
                    #[inline(always)]
                    |row, place| {
                        if open[place].any() {
                            let won = self.map.gather(sets, row, &children.collected) & open[place];
                            settled.settle(row, won, &mut open[place], live);
                        }
                    },
                );
                self.map.close(rows);
            },
        );
        self.end(layer);
    }

    /// Settles the parents that are left with no safe child, now that the collected ones are lost.
    /// With `all`, it also looks at parents whose children have not changed.
    pub fn find_losses(&mut self, layer: &mut Layer, safe: &mut [Lanes], all: bool) {
        self.cpu.call(
            #[inline(always)]
            |_| {
                self.list_changed(layer, |place, lost| {
                    *lost &= safe[place];
                    safe[place] = safe[place].without(*lost);
                });
                let Layer { parents, open, live, children: rows, .. } = &mut *layer;
                let (sets, children, settled) = (self.sets, &self.children, &mut self.settled);
                if !all && 8 * self.changed.len() < *live {
                    push(sets, &self.changed, &children.collected, &mut self.parents, parents);
                    self.parents.for_each_marked(
                        parents,
                        #[inline(always)]
                        |row, place, reached| {
                            let in_doubt = std::mem::take(reached) & open[place];
                            if in_doubt.any() {
                                let lost = children.unmatched(sets, row, safe, in_doubt);
                                settled.settle(row, lost, &mut open[place], live);
                            }
                        },
                    );
                    return self.parents.close(parents);
                }
                self.map.open(rows);
                parents.for_each(
                    #[inline(always)]
                    |row, place| {
                        if open[place].any() {
                            let lost = self.map.unmatched(sets, row, safe, open[place]);
                            settled.settle(row, lost, &mut open[place], live);
                        }
                    },
                );
                self.map.close(rows);
            },
        );
        self.end(layer);
    }

    /// Lists the children that have collected lanes, once `sift` has seen those.
    #[inline(always)]
    fn list_changed(&mut self, layer: &Layer, mut sift: impl FnMut(usize, &mut Lanes)) {
        self.settled.clear();
        self.children.for_each_marked(
            &layer.children,
            #[inline(always)]
            |row, place, lanes| {
                sift(place, lanes);
                if lanes.any() {
                    self.changed.push((row, place as u32));
                }
            },
        );
    }

    fn end(&mut self, layer: &Layer) {
        for (_, place) in self.changed.drain(..) {
            self.children.collected[place as usize] = Lanes::NONE;
        }
        self.children.close(&layer.children);
    }

    /// Drops the parents that have settled, and the children that no open position has a jump to.
    pub fn prune(&mut self, panel: &Panel, layer: &mut Layer, safe: &mut Vec<Lanes>) {
        let (sets, Layer { parents, open, children, capturable, .. }) = (self.sets, layer);
        self.cpu.call(
            #[inline(always)]
            |_| {
                parents.drop_empty(open);
                children.drop_empty(safe);
                if 4 * open.len() < safe.len() {
                    self.children.open(children);
                    let mut collector = self.children.collector();
                    parents.for_each(
                        #[inline(always)]
                        |row, place| collector.scatter(sets, row, open[place]),
                    );
                    for (safe, wanted) in safe.iter_mut().zip(&mut self.children.collected) {
                        *safe &= std::mem::take(wanted);
                    }
                    self.children.close(children);
                } else {
                    self.map.open(parents);
                    children.for_each(
                        #[inline(always)]
                        |row, place| safe[place] &= self.map.gather(sets, row, open),
                    );
                    self.map.close(parents);
                }
                children.drop_empty(safe);

                let mut reached = [Lanes::NONE; 64];
                children.for_each(
                    #[inline(always)]
                    |row, place| {
                        for square in ones(sets.squares[row as usize]) {
                            reached[square] |= safe[place];
                        }
                    },
                );
                *capturable = reached.iter().zip(&panel.men_on).map(|(&a, &b)| a & b).collect();
            },
        );
        // A copy, since shrinking in place would leave the allocator a hole behind each list.
        (*open, *safe) = (open.clone(), safe.clone());
        (parents.0, children.0) = (parents.0.clone(), children.0.clone());
    }
}

/// Whether so many parents have settled that [`Jumper::prune`] pays.
pub fn is_worth_pruning(layer: &Layer) -> bool {
    2 * layer.live < layer.open.len() - ABSENT
}

#[inline(always)]
fn push(
    sets: &Sets,
    changed: &[(u32, u32)],
    lanes: &[Lanes],
    directory: &mut Directory,
    parents: &RowSet,
) {
    directory.open(parents);
    let mut collector = directory.collector();
    for (nth, &(row, place)) in changed.iter().enumerate() {
        if let Some(&(later, _)) = changed.get(nth + 4) {
            sets.prefetch_neighbours(later);
        }
        collector.scatter(sets, row, lanes[place as usize]);
    }
}
