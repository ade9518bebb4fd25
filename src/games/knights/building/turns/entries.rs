//! Open starts with a code each, as shards send and keep them.

use super::shards::Shards;
use crate::base::{Bits, Code};
use crate::engine::parts::{Port, Step};
use crate::games::knights::{Board, Squares};

/// Two sets, of which mine plays upward, and a value.
#[derive(Clone, Copy)]
pub struct Entry {
    pub me: Squares,
    pub you: Squares,
    pub code: Code,
}

/// An entry's bytes: the code, and then each set with a bit for each square where it may stand.
#[derive(Clone, Copy)]
pub struct Packing {
    grounds: [Squares; 2],
    squares: u32,
    pub bytes: usize,
}

impl Packing {
    pub fn on(board: Board) -> Self {
        let grounds = [board.far(), board.home()].map(|goal| board.all() & !goal);
        let squares = grounds[0].count();
        Self { grounds, squares, bytes: (2 * squares + u16::BITS).div_ceil(8) as usize }
    }

    #[inline(always)]
    pub fn push(&self, bits: impl Bits, entry: Entry, bytes: &mut Vec<u8>) {
        let me = u128::from(entry.me.among(bits, self.grounds[0]));
        let you = u128::from(entry.you.among(bits, self.grounds[1]));
        let packed = (you << self.squares | me) << u16::BITS | u128::from(entry.code.0);
        bytes.extend_from_slice(&packed.to_le_bytes()[..self.bytes]);
    }

    #[inline(always)]
    pub fn read(&self, bits: impl Bits, bytes: &[u8]) -> Entry {
        let mut padded = [0; 16];
        padded[..self.bytes].copy_from_slice(bytes);
        let packed = u128::from_le_bytes(padded);
        let sets = packed >> u16::BITS;
        Entry {
            me: self.grounds[0].chosen(bits, sets as u64),
            you: self.grounds[1].chosen(bits, (sets >> self.squares) as u64),
            code: Code(packed as u16),
        }
    }
}

/// One thread's batches for all shards, during one round.
pub struct Post<'a> {
    port: &'a Port<'a>,
    shards: &'a Shards,
    packing: Packing,
    /// The step at which they are read.
    due: Step,
    batch_bytes: usize,
    batches: Vec<Vec<u8>>,
}

impl<'a> Post<'a> {
    pub fn new(port: &'a Port<'a>, shards: &'a Shards, due: Step, batch_bytes: usize) -> Self {
        let (packing, batches) = (Packing::on(shards.board()), vec![Vec::new(); shards.len()]);
        Self { port, shards, packing, due, batch_bytes, batches }
    }

    /// Sends the value of a start with me to move to its slot, and to that of any twin.
    #[inline(always)]
    pub fn settle(&mut self, bits: impl Bits, Entry { me, you, code }: Entry) {
        let board = self.shards.board();
        let (me, you) = board.unmirrored(board.flip(you), board.flip(me));
        let shard = self.shards.owner(bits, you);
        self.push(bits, shard, Entry { me, you, code });
        if you == board.mirror(you) {
            self.push(bits, shard, Entry { me: board.mirror(me), you, code });
        }
    }

    #[inline(always)]
    fn push(&mut self, bits: impl Bits, shard: usize, entry: Entry) {
        if self.batches[shard].len() + self.packing.bytes > self.batch_bytes {
            self.send(shard);
        }
        if self.batches[shard].is_empty() {
            self.batches[shard].reserve_exact(self.batch_bytes);
        }
        self.packing.push(bits, entry, &mut self.batches[shard]);
    }

    /// Has a shard woken at a step, though nothing may be sent to it.
    pub fn wake(&self, shard: usize, step: Step) {
        self.port.post(shard, step, &[], 0);
    }

    /// Sends what is left.
    pub fn flush(mut self) {
        (0..self.batches.len()).for_each(|shard| self.send(shard));
    }

    #[inline(never)]
    fn send(&mut self, shard: usize) {
        let batch = &mut self.batches[shard];
        if !batch.is_empty() {
            self.port.post(shard, self.due, batch, batch.len() / self.packing.bytes);
            batch.clear();
        }
    }
}
