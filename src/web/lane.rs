//! Runs one kind of work on a bounded share of the threads, so that no kind starves another.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use axum::http::StatusCode;
use tokio::sync::Semaphore;
use tokio::time::timeout;

use super::limits::Budget;
use super::reply::Refusal;
use crate::base::{ErrorData, Progress, Result};

/// A queue with its own threads.
pub struct Lane {
    /// Its limits.
    pub budget: Budget,
    admitted: Semaphore,
    running: Arc<Semaphore>,
}

/// Set once nobody waits for the answer: time is up, or the client has gone.
#[derive(Default)]
struct Abandoned(AtomicBool);

impl Progress for Abandoned {
    fn interrupted(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}

struct AbandonOnDrop(Arc<Abandoned>);

impl Drop for AbandonOnDrop {
    fn drop(&mut self) {
        self.0.0.store(true, Ordering::Relaxed);
    }
}

impl Lane {
    pub fn new(budget: Budget) -> Self {
        let admitted = Semaphore::new(budget.running + budget.waiting);
        Self { budget, admitted, running: Arc::new(Semaphore::new(budget.running)) }
    }

    /// Runs the work when a thread is free. Work that may be long must heed its [`Progress`].
    pub async fn run<T: Send + 'static>(
        &self,
        work: impl FnOnce(&dyn Progress) -> Result<T> + Send + 'static,
    ) -> Result<T, Refusal> {
        let Budget { name, wait, time, .. } = self.budget;
        let busy = || Refusal::busy(format!("too many {name} are under way; try again shortly"));
        let _place = self.admitted.try_acquire().map_err(|_| busy())?;
        let Ok(Ok(thread)) = timeout(wait, self.running.clone().acquire_owned()).await else {
            return Err(busy());
        };

        let abandoned = Arc::<Abandoned>::default();
        let _waiting = AbandonOnDrop(abandoned.clone());
        let task = tokio::task::spawn_blocking(move || {
            // The thread counts as taken until the work really ends, wanted or not.
            let _thread = thread;
            work(&*abandoned)
        });
        match timeout(time, task).await {
            Ok(Ok(result)) => Ok(result?),
            Ok(Err(_)) => Err(Refusal::new(
                StatusCode::INTERNAL_SERVER_ERROR,
                ErrorData::new(
                    "bug",
                    "the server failed on this request; please report it as a bug",
                ),
            )),
            Err(_) => {
                let seconds = time.as_secs();
                let message = format!(
                    "{name} may take {seconds} s, and this took longer; try again, or use the \
                     command line"
                );
                let data = ErrorData::new("too_slow", message).with("seconds", seconds);
                Err(Refusal::new(StatusCode::SERVICE_UNAVAILABLE, data))
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    const NEVER: Duration = Duration::from_secs(3600);

    fn until_abandoned(progress: &dyn Progress) -> Result<()> {
        loop {
            progress.go_on()?;
            std::thread::sleep(Duration::from_millis(1));
        }
    }

    #[tokio::test]
    async fn work_past_its_time_is_refused_and_gives_its_thread_back() {
        let time = Duration::from_millis(10);
        let lane = Lane::new(Budget { name: "tests", running: 1, waiting: 0, wait: NEVER, time });
        let refusal = lane.run(until_abandoned).await.unwrap_err();
        assert_eq!(refusal.data.code, "too_slow");
        assert!(lane.running.acquire().await.is_ok());
    }

    #[tokio::test]
    async fn a_full_lane_refuses_at_once_until_a_client_goes() {
        let budget = Budget { name: "tests", running: 1, waiting: 1, wait: NEVER, time: NEVER };
        let lane = Lane::new(budget);
        tokio::select! {
            biased;
            _ = lane.run(until_abandoned) => panic!("the running work ended"),
            _ = lane.run(until_abandoned) => panic!("the waiting work ended"),
            third = lane.run(|_| Ok(())) => {
                assert_eq!(third.unwrap_err().status, StatusCode::SERVICE_UNAVAILABLE);
            }
        }
        assert_eq!(lane.run(|_| Ok(7)).await.unwrap(), 7);
    }
}
