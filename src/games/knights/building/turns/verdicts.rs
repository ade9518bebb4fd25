//! Deciding whether a rated start is settled, and keeping it until it is.
//!
//! In a game of J jumps a turn, every distance up to n × J is settled before step n. So no
//! unsettled end can better a win through one of those. A start with no unsettled end is settled too.
//!
//! A start that waits is an entry with its best settled end, then the length of a list of gaps, and
//! then that list: the places of its unsettled ends in the shard.

use super::ends::{UNSETTLED, Unsettled};
use super::entries::{Entry, Packing, Post};
use super::state::State;
use crate::base::{AnyBits, Code, MAX_DISTANCE, Result, Score};
use crate::engine::parts::{GapList, Records, Run, Step, numbers};
use crate::games::knights::Squares;
use crate::games::knights::generator::arena::{Arena, Node};

const RECORD_BYTES: usize = 32 << 10;

/// What becomes of the starts of one shard at one step.
pub struct Verdicts<'a, 'p> {
    run: &'a Run<'a, State>,
    arena: Arena,
    post: &'a mut Post<'p>,
    packing: Packing,
    /// The least end that is sure to be best.
    sure: Score,
    /// The unsettled ends of the start that is being judged.
    ends: GapList,
    /// Those that wait: the record that is being filled, and the full ones.
    record: Vec<u8>,
    waiting: Result<Records>,
    best_waiting: Score,
    longest: u32,
}

impl<'a, 'p> Verdicts<'a, 'p> {
    /// `step` is `None` once the core is solved.
    pub fn new(
        run: &'a Run<'a, State>,
        arena: Arena,
        step: Option<Step>,
        post: &'a mut Post<'p>,
    ) -> Self {
        Self {
            run,
            arena,
            post,
            packing: Packing::on(arena.board),
            sure: step.map_or(Score::WORST, |step| Score::win(step * arena.jumps + 1)),
            ends: GapList::default(),
            record: Vec::new(),
            waiting: Ok(Records::default()),
            best_waiting: Score::DRAW,
            longest: 0,
        }
    }

    /// Judges starts by their best settled ends and by their unsettled ones, which it takes.
    pub fn judge_all(
        &mut self,
        starts: &[[Squares; 2]],
        best: &[Score],
        unsettled: &mut Vec<Unsettled>,
    ) {
        unsettled.sort_unstable();
        unsettled.dedup();
        let mut unsettled = unsettled.drain(..).peekable();
        self.run.job.cpu.call(
            #[inline(always)]
            |bits| {
                for (nth, (&start, &best)) in starts.iter().zip(best).enumerate() {
                    while let Some(end) = unsettled.next_if(|end| end.start() == nth) {
                        self.ends.push(end.place());
                    }
                    self.judge(bits, start, best);
                }
            },
        );
    }

    /// Judges a record of waiting starts again, by the shard's codes.
    pub fn review(&mut self, mut record: &[u8], codes: &[Code]) {
        self.run.job.cpu.call(
            #[inline(always)]
            |bits| {
                while let Some((entry, rest)) = record.split_at_checked(self.packing.bytes)
                    && let Some((&length, rest)) = rest.split_first_chunk()
                {
                    let ends;
                    let Entry { me, you, code } = self.packing.read(bits, entry);
                    (ends, record) = rest.split_at(u32::from_le_bytes(length) as usize);
                    let mut best = code.score();
                    for place in numbers(ends) {
                        match codes.get(place as usize).copied().unwrap_or(UNSETTLED) {
                            UNSETTLED => self.ends.push(place),
                            end => best = best.max(end.score().times(-1)),
                        }
                    }
                    self.judge(bits, [me, you], best);
                }
            },
        );
    }

    /// Sends the value of a start with me to move, or has it wait.
    #[inline(always)]
    fn judge(&mut self, bits: AnyBits, [me, you]: [Squares; 2], best: Score) {
        if best < self.sure && !self.ends.bytes().is_empty() {
            self.best_waiting = self.best_waiting.max(best);
            self.packing.push(bits, Entry { me, you, code: best.value().into() }, &mut self.record);
            self.record.extend((self.ends.bytes().len() as u32).to_le_bytes());
            self.record.extend(self.ends.bytes());
            if self.record.len() >= RECORD_BYTES {
                self.close_record();
            }
        } else {
            let node = Node { me, you, left: self.arena.jumps, attacking: false };
            let score = match best {
                Score::WORST => Score::loss(self.arena.holds_out(node)),
                _ => best.after_moves(node.left),
            };
            let code = score.decided().map_or(Code::DRAW, |(outcome, distance)| {
                self.longest = self.longest.max(distance);
                Code::new(outcome, distance.min(MAX_DISTANCE))
            });
            self.post.settle(bits, Entry { me, you, code });
        }
        self.ends.clear();
    }

    #[inline(never)]
    fn close_record(&mut self) {
        if let (Ok(waiting), [_, ..]) = (&mut self.waiting, &self.record[..])
            && let Err(error) = self.run.exchange.store.push(waiting, &self.record)
        {
            self.waiting = Err(error);
        }
        self.record.clear();
    }

    /// The starts that still wait.
    pub fn finish(mut self, shard: usize) -> Result<Records> {
        self.run.job.expect_storable(self.longest)?;
        // No news may come by the time that the quickest waiting win is sure.
        if let Some((_, distance)) = self.best_waiting.decided() {
            self.post.wake(shard, (distance - 1).div_ceil(self.arena.jumps));
        }
        self.close_record();
        self.waiting
    }
}
