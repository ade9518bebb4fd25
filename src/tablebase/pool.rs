//! Probers on loan, so that callers need not keep one for each thread.

use std::cell::Cell;
use std::sync::Mutex;

use super::{Prober, Shelf};

/// The cache of each prober.
const CACHE_BYTES: usize = 2 << 20;
const PROBERS: usize = 256;

thread_local! {
    /// The prober that this thread last found free. Busy threads soon settle on different ones, and
    /// then write to no line of memory that another reads.
    static USUAL: Cell<usize> = const { Cell::new(0) };
}

/// Room for one prober, on lines of memory of its own.
#[derive(Default)]
#[repr(align(128))]
struct Seat(Mutex<Option<Box<Prober>>>);

/// Probers of one shelf, each made when more threads than ever before probe at once.
pub struct Pool(Box<[Seat]>);

impl Default for Pool {
    fn default() -> Self {
        Self((0..PROBERS).map(|_| Seat::default()).collect())
    }
}

impl Pool {
    /// Does the work with a prober of the shelf. It never waits for one.
    pub fn lend<R>(&self, shelf: &Shelf, work: impl FnOnce(&mut Prober) -> R) -> R {
        let usual = USUAL.get();
        for at in (usual..PROBERS).chain(0..usual) {
            if let Ok(mut prober) = self.0[at].0.try_lock() {
                USUAL.set(at);
                return work(prober.get_or_insert_with(|| Box::new(shelf.prober(CACHE_BYTES))));
            }
        }
        work(&mut shelf.prober(0))
    }
}
