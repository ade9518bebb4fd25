//! The only use of MPI.

use std::time::Duration;

use crossbeam::channel::{Receiver, TryRecvError};
use mpi::Threading;
use mpi::datatype::{Equivalence, PartitionMut};
use mpi::environment::Universe;
use mpi::topology::SimpleCommunicator;
use mpi::traits::{Communicator, CommunicatorCollectives, Destination, Source};

use super::cluster::{Cluster, Packet};
use crate::base::{Error, Result};

/// Packets for one rank travel together, since each message waits for a nap or two on its way. The
/// messages for all ranks share the first room, but none has less than the second.
const ROOM_FOR_MESSAGES: usize = 2 << 20;
const LEAST_MESSAGE: usize = 128 << 10;
/// MPI's counts have 32 bits, so one gathering moves at most this much from all ranks together.
const GATHER_BYTES: usize = 1 << 30;
/// MPI waits by spinning, which would take a core from the threads. So this thread polls and naps.
const NAP: Duration = Duration::from_micros(500);
/// While the threads wait for the network, or have finished, polling takes nothing from them.
const SHORT_NAP: Duration = Duration::from_micros(20);
/// Where launchers tell how many processes they started.
const LAUNCHER_SIZES: [&str; 3] = ["OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "SLURM_STEP_NUM_TASKS"];

/// The ranks of an MPI job. Dropping it waits for all of them.
pub struct Mpi {
    world: SimpleCommunicator,
    _universe: Universe,
}

impl Mpi {
    /// Joins the job. Only the calling thread may use the result.
    pub fn start() -> Result<Self> {
        let (universe, _) = mpi::initialize_with_threading(Threading::Funneled)
            .filter(|(_, threading)| *threading >= Threading::Funneled)
            .ok_or_else(|| Error::input("this MPI does not allow threads; use one that does"))?;
        let world = universe.world();
        let launched =
            LAUNCHER_SIZES.iter().find_map(|name| std::env::var(name).ok()?.parse::<i32>().ok());
        if let Some(launched) = launched.filter(|&launched| launched > 1 && world.size() == 1) {
            return Err(Error::input(format!(
                "the launcher started {launched} processes, but MPI sees this one alone; use the \
                 `mpirun` of the MPI that this binary was built with, or `srun --mpi=pmix`"
            )));
        }
        Ok(Self { world, _universe: universe })
    }

    /// Ends every rank at once.
    pub fn abort(&self, code: i32) -> ! {
        self.world.abort(code)
    }
}

impl Cluster for Mpi {
    fn rank(&self) -> usize {
        self.world.rank() as usize
    }

    fn ranks(&self) -> usize {
        self.world.size() as usize
    }

    fn all_gather(&self, mine: &[u8]) -> Vec<Vec<u8>> {
        let mut lengths = vec![0u64; self.ranks()];
        self.world.all_gather_into(&(mine.len() as u64), &mut lengths[..]);
        let (mut all, piece) = (vec![Vec::new(); self.ranks()], GATHER_BYTES / self.ranks());
        for done in (0..lengths.iter().copied().max().unwrap_or(0) as usize).step_by(piece) {
            let count = |length: u64| (length as usize).saturating_sub(done).min(piece) as i32;
            let counts: Vec<i32> = lengths.iter().map(|&length| count(length)).collect();
            let starts: Vec<i32> = counts
                .iter()
                .scan(0, |end, count| Some(std::mem::replace(end, *end + count)))
                .collect();
            let mut bytes = vec![0u8; counts.iter().sum::<i32>() as usize];
            let sent = &mine[done.min(mine.len())..][..counts[self.rank()] as usize];
            let mut received = PartitionMut::new(&mut bytes[..], &counts[..], &starts[..]);
            self.world.all_gather_varcount_into(sent, &mut received);
            for ((one, &start), &count) in all.iter_mut().zip(&starts).zip(&counts) {
                one.extend_from_slice(&bytes[start as usize..][..count as usize]);
            }
        }
        all
    }

    /// A message is packets, each after its length. An empty one says that its sender is done.
    fn exchange(
        &self,
        outgoing: Receiver<Packet>,
        deliver: &mut dyn FnMut(&[u8]),
        abandoned: &dyn Fn() -> bool,
    ) {
        let (world, outgoing) = (&self.world, &outgoing);
        let mut round = Round { world, outgoing, deliver, threads_done: false, peers_done: 0 };
        let message_bytes = (ROOM_FOR_MESSAGES / self.ranks()).max(LEAST_MESSAGE);
        let mut messages = vec![Vec::new(); self.ranks()];
        loop {
            match outgoing.try_recv() {
                Ok(Packet { rank, bytes }) => {
                    messages[rank].extend((bytes.len() as u32).to_le_bytes());
                    messages[rank].extend(bytes);
                    if messages[rank].len() >= message_bytes {
                        round.send(rank, &messages[rank]);
                        messages[rank].clear();
                    }
                }
                Err(TryRecvError::Empty) => round.receive_or_nap(),
                Err(TryRecvError::Disconnected) => break,
            }
        }
        round.threads_done = true;
        if abandoned() {
            return;
        }
        // Each rank starts with its neighbour, so that they do not all queue for rank 0.
        for rank in (self.rank() + 1..self.ranks()).chain(0..self.rank()) {
            if !messages[rank].is_empty() {
                round.send(rank, &messages[rank]);
            }
            round.send(rank, &[]);
        }
        while round.peers_done + 1 < self.ranks() && !abandoned() {
            round.receive_or_nap();
        }
    }
}

struct Round<'a> {
    world: &'a SimpleCommunicator,
    outgoing: &'a Receiver<Packet>,
    deliver: &'a mut dyn FnMut(&[u8]),
    threads_done: bool,
    peers_done: usize,
}

impl Round<'_> {
    /// It receives while it waits, or two ranks that send to each other would wait for ever.
    fn send(&mut self, rank: usize, message: &[u8]) {
        mpi::request::scope(|scope| {
            let mut request =
                self.world.process_at_rank(rank as i32).immediate_send(scope, message);
            while let Err(pending) = request.test() {
                request = pending;
                self.receive_or_nap();
            }
        });
    }

    fn nap(&self) {
        let threads_wait = self.threads_done || self.outgoing.is_full();
        std::thread::sleep(if threads_wait { SHORT_NAP } else { NAP });
    }

    fn receive_or_nap(&mut self) {
        // A probe that finds nothing may still fetch a message, which the next one then finds.
        let probe = || self.world.any_process().immediate_matched_probe();
        let Some((found, status)) = probe().or_else(probe) else { return self.nap() };
        let mut message = vec![0u8; status.count(u8::equivalent_datatype()) as usize];
        // The rest of a long message comes only when its sender wakes, so this wait must not spin.
        mpi::request::scope(|scope| {
            let mut request = found.immediate_matched_receive_into(scope, &mut message[..]);
            while let Err(pending) = request.test() {
                request = pending;
                self.nap();
            }
        });
        self.peers_done += usize::from(message.is_empty());
        let mut rest = &message[..];
        while let Some((length, after)) = rest.split_first_chunk() {
            let packet;
            (packet, rest) = after.split_at(u32::from_le_bytes(*length) as usize);
            (self.deliver)(packet);
        }
    }
}
