//! What the threads of a search share, and how they answer one question together.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::{Mutex, MutexGuard, OnceLock};

use super::endings::Endings;
use super::memo::Memo;
use crate::base::{CpuPath, Error, Progress, Result, lock};
use crate::games::knights::generator::arena::{Arena, Node};

const CLAIMS: usize = 4096;

/// A search has ended without an answer. Nothing may be concluded from it.
#[derive(Clone, Copy, Debug)]
pub struct Stopped;

/// The state that threads share.
pub struct Team<'a> {
    pub arena: Arena,
    pub cpu: CpuPath,
    pub memo: &'a Memo,
    pub endings: &'a Endings,
    pub progress: &'a dyn Progress,
    /// The clock: whether it is time to stop.
    pub is_time: &'a (dyn Fn() -> bool + Sync),
    pub signals: Signals,
}

/// What threads tell each other.
#[derive(Default)]
pub struct Signals {
    answered: AtomicBool,
    failed: AtomicBool,
    failure: Mutex<Option<Error>>,
    stage: Mutex<Stage>,
    /// A mark for each node that some thread is searching. A clash only changes the order of work.
    claims: OnceLock<Vec<AtomicU64>>,
}

/// The question in hand, and how far it has got through the attacker's first turns.
#[derive(Default)]
struct Stage {
    name: String,
    done: u64,
    turns: u64,
}

/// Marks a node as being searched, until it is dropped.
pub struct Claim<'a>(Option<&'a AtomicU64>);

impl Drop for Claim<'_> {
    fn drop(&mut self) {
        if let Some(mark) = self.0 {
            mark.store(0, Relaxed);
        }
    }
}

impl<'a> Team<'a> {
    /// Puts one question to these workers. The first answer stops the others.
    /// `search` is told whether its worker is the one that reports progress.
    pub fn ask<W: Send, Finding: Send + Sync>(
        &self,
        workers: &mut [W],
        stage: String,
        search: impl Fn(&mut W, bool) -> Result<Finding, Stopped> + Sync,
    ) -> Result<Finding, Stopped> {
        let Some((first, others)) = workers.split_first_mut() else { return Err(Stopped) };
        if !others.is_empty() {
            self.signals.claims.get_or_init(|| (0..CLAIMS).map(|_| AtomicU64::new(0)).collect());
        }
        self.progress.begin(&stage, None);
        *self.stage() = Stage { name: stage, ..Stage::default() };
        let answer = OnceLock::new();
        let run = |worker: &mut W, reports| {
            if let Ok(found) = search(worker, reports) {
                answer.get_or_init(|| found);
                self.signals.answered.store(true, Relaxed);
            }
        };
        std::thread::scope(|scope| {
            for worker in others {
                // A thread that the system refuses costs only time.
                std::thread::Builder::new().spawn_scoped(scope, || run(worker, false)).ok();
            }
            run(first, true);
        });
        self.signals.answered.store(false, Relaxed);
        answer.into_inner().ok_or(Stopped).inspect_err(|_| self.tell_how_far())
    }

    /// Runs work that is compiled for the processor's own instructions, as far as it is inlined.
    #[inline(always)]
    pub fn tuned<R>(&self, work: impl FnOnce() -> R) -> R {
        self.cpu.call(
            #[inline(always)]
            |_| work(),
        )
    }

    /// Tells that the question has come down to searching this many turns.
    pub fn begin(&self, turns: usize) {
        let mut stage = self.stage();
        (stage.done, stage.turns) = (0, turns as u64);
        self.progress.begin(&stage.name, Some(stage.turns));
    }

    /// Tells that one more of those turns does not win.
    pub fn advance(&self) {
        self.stage().done += 1;
        self.progress.advance(1);
    }

    /// Tells how far a question that was stopped has got.
    fn tell_how_far(&self) {
        let Stage { name, done, turns } = &*self.stage();
        if done < turns {
            self.progress.notice(&format!("{name}: {done} of {turns} turns are ruled out so far"));
        }
    }

    fn stage(&self) -> MutexGuard<'_, Stage> {
        lock(&self.signals.stage)
    }

    /// Claims a node for the caller, unless another thread is searching it.
    #[inline(always)]
    pub fn claim(&self, node: Node, depth: u32) -> Option<Claim<'_>> {
        let Some(claims) = self.signals.claims.get() else { return Some(Claim(None)) };
        let mark = node.scatter() ^ u64::from(depth);
        let slot = &claims[mark as usize % CLAIMS];
        match slot.compare_exchange(0, mark, Relaxed, Relaxed) {
            Ok(_) => Some(Claim(Some(slot))),
            Err(other) => (other != mark).then_some(Claim(None)),
        }
    }

    /// Says whether to stop.
    pub fn poll(&self) -> Result<(), Stopped> {
        let is_over = self.signals.answered.load(Relaxed) || self.signals.failed.load(Relaxed);
        if is_over || self.progress.interrupted() || (self.is_time)() {
            Err(Stopped)
        } else {
            Ok(())
        }
    }

    /// Stops all threads because of an error.
    pub fn fail(&self, error: Error) -> Stopped {
        lock(&self.signals.failure).get_or_insert(error);
        self.signals.failed.store(true, Relaxed);
        Stopped
    }

    /// The error that stopped the threads, if one did.
    pub fn failure(&self) -> Result<()> {
        lock(&self.signals.failure).take().map_or(Ok(()), Err)
    }
}
