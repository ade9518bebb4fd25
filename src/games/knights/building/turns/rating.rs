//! Finding the best turn of many starts at once, with a crowd of positions for each jump.

use std::ops::Range;

use super::ends::Ends;
use crate::base::{CpuPath, Score};
use crate::games::knights::Squares;
use crate::games::knights::generator::arena::Arena;
use crate::games::knights::generator::crowd::Crowd;

/// The most starts that are rated together.
pub const MOST_STARTS: usize = 256;

/// One thread's crowds.
pub struct Rater {
    arena: Arena,
    cpu: CpuPath,
    /// From the starts to the ends.
    crowds: Vec<Crowd>,
    best: [Score; MOST_STARTS],
}

impl Rater {
    /// The most memory that it touches.
    pub const BYTES: usize = 3 * Crowd::BYTES;

    pub fn new(arena: Arena, cpu: CpuPath) -> Self {
        let crowds = (0..=arena.jumps).map(|_| Crowd::default()).collect();
        Self { arena, cpu, crowds, best: [Score::WORST; _] }
    }

    /// The best end of each of up to [`MOST_STARTS`] open starts, as `[me, you]` with me to move.
    /// It is [`Score::WORST`] for one that has no settled end.
    pub fn rate(&mut self, starts: &[[Squares; 2]], ends: &mut Ends) -> &[Score] {
        let Self { arena, cpu, crowds, best } = self;
        best.fill(Score::WORST);
        crowds[0].start(starts);
        cpu.call(
            #[inline(always)]
            |bits| match arena.jumps {
                3 => crowds[0].keep_hopeful(bits, &Arena { jumps: 3, ..*arena }, 3),
                _ => crowds[0].keep_hopeful(bits, &Arena { jumps: 2, ..*arena }, 2),
            },
        );
        Descent { arena: *arena, cpu: *cpu, ends, best }.follow(crowds);
        &best[..starts.len()]
    }
}

struct Descent<'a, 'e, 't> {
    arena: Arena,
    cpu: CpuPath,
    ends: &'a mut Ends<'e, 't>,
    best: &'a mut [Score; MOST_STARTS],
}

impl Descent<'_, '_, '_> {
    /// Follows every turn of the first crowd to its end.
    fn follow(&mut self, crowds: &mut [Crowd]) {
        let Some((crowd, later)) = crowds.split_first_mut() else { return };
        let Some(left) = later.len().checked_sub(1) else {
            return self.ends.rate(crowd.columns(), self.best);
        };
        for part in crowd.parts() {
            match (self.arena.jumps, left) {
                (3, 2) => self.jump::<3, 2>(crowd, part, &mut later[0]),
                (3, 1) => self.jump::<3, 1>(crowd, part, &mut later[0]),
                (3, _) => self.jump::<3, 0>(crowd, part, &mut later[0]),
                (_, 1) => self.jump::<2, 1>(crowd, part, &mut later[0]),
                _ => self.jump::<2, 0>(crowd, part, &mut later[0]),
            }
            self.follow(later);
        }
    }

    /// Makes the jumps of a part of a crowd, after which `LEFT` remain of `JUMPS`.
    fn jump<const JUMPS: u32, const LEFT: u32>(
        &mut self,
        crowd: &Crowd,
        part: Range<usize>,
        next: &mut Crowd,
    ) {
        let arena = self.arena;
        self.cpu.call(
            #[inline(always)]
            |bits| {
                let arena = &Arena { jumps: JUMPS, ..arena };
                next.jump(bits, crowd, part);
                // A bare board ends the game at once, and has no table.
                if self.ends.knights() <= JUMPS {
                    let [mine, _, starts] = next.columns();
                    for (_, &start) in mine.iter().zip(starts).filter(|it| *it.0 == 0) {
                        self.best[start as usize] = self.best[start as usize].max(Score::DRAW);
                    }
                }
                match LEFT {
                    0 => next.keep_safe(bits, arena),
                    _ => next.keep_hopeful(bits, arena, LEFT),
                }
            },
        );
    }
}
