//! Locking without poison.

use std::sync::{Mutex, MutexGuard, PoisonError};

/// A thread's panic reaches the caller anyway, so a poisoned lock adds nothing.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
