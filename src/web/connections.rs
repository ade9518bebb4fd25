//! Accepts connections, within limits of number, size and time that `axum::serve` does not set.

use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tokio::time::{sleep, timeout};

use super::limits::{CONNECTIONS, HEAD_BYTES, LIFETIME, PATIENCE};
use super::reply::Refusal;

/// Connections past the limit that are told so. Any more are just closed.
const TURNED_AWAY: usize = 64;
/// Longer than any one request may wait and run.
const LAST_ANSWER: Duration = Duration::from_secs(30);

/// Serves for ever.
pub async fn accept(listener: TcpListener, router: Router) {
    let [places, doorstep] = [CONNECTIONS, TURNED_AWAY].map(Semaphore::new).map(Arc::new);
    let refuser = Router::new().fallback(async || {
        let refusal = format!("the server has its {CONNECTIONS} connections; try again shortly");
        ([("connection", "close")], Refusal::busy(refusal))
    });
    loop {
        let Ok((stream, _)) = listener.accept().await else {
            // Files have run out, most likely, and some will be closed soon.
            sleep(Duration::from_millis(20)).await;
            continue;
        };
        if let Ok(place) = places.clone().try_acquire_owned() {
            tokio::spawn(converse(stream, router.clone(), place));
        } else if let Ok(place) = doorstep.clone().try_acquire_owned() {
            tokio::spawn(timeout(Duration::from_secs(1), converse(stream, refuser.clone(), place)));
        }
    }
}

/// A failure here is the client's, and ends its connection alone.
async fn converse(stream: TcpStream, router: Router, _place: OwnedSemaphorePermit) {
    stream.set_nodelay(true).ok();
    let mut connection = pin!(
        http1::Builder::new()
            .timer(TokioTimer::new())
            .header_read_timeout(PATIENCE)
            .max_header_size(HEAD_BYTES)
            .max_buf_size(2 * HEAD_BYTES)
            .serve_connection(TokioIo::new(stream), TowerToHyperService::new(router))
    );
    if timeout(LIFETIME, connection.as_mut()).await.is_err() {
        connection.as_mut().graceful_shutdown();
        timeout(LAST_ANSWER, connection).await.ok();
    }
}
