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
use tokio_io_timeout::TimeoutWriter;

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
            tokio::spawn(converse(stream, router.clone(), PATIENCE, place));
        } else if let Ok(place) = doorstep.clone().try_acquire_owned() {
            tokio::spawn(timeout(
                Duration::from_secs(1),
                converse(stream, refuser.clone(), PATIENCE, place),
            ));
        }
    }
}

/// A failure here is the client's, and ends its connection alone.
async fn converse(
    stream: TcpStream,
    router: Router,
    patience: Duration,
    _place: OwnedSemaphorePermit,
) {
    stream.set_nodelay(true).ok();
    // A client that never reads fills the system's buffers, and then no write goes through.
    let mut stream = TimeoutWriter::new(stream);
    stream.set_timeout(Some(patience));
    let mut connection = pin!(
        http1::Builder::new()
            .timer(TokioTimer::new())
            .header_read_timeout(patience)
            .max_header_size(HEAD_BYTES)
            .max_buf_size(2 * HEAD_BYTES)
            .serve_connection(TokioIo::new(Box::pin(stream)), TowerToHyperService::new(router))
    );
    if timeout(LIFETIME, connection.as_mut()).await.is_err() {
        connection.as_mut().graceful_shutdown();
        timeout(LAST_ANSWER, connection).await.ok();
    }
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use super::*;

    #[tokio::test]
    async fn a_client_that_sends_requests_and_never_reads_is_dropped() {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let mut client = std::net::TcpStream::connect(listener.local_addr().unwrap()).unwrap();
        // Their answers are more than any buffer holds, so the server is never idle.
        client.write_all("GET / HTTP/1.1\r\n\r\n".repeat(500).as_bytes()).unwrap();
        let router = Router::new().fallback(async || vec![0u8; 1 << 20]);
        let place = Arc::new(Semaphore::new(1)).try_acquire_owned().unwrap();
        let (stream, _) = listener.accept().await.unwrap();
        let served = converse(stream, router, Duration::from_millis(100), place);
        assert!(timeout(LAST_ANSWER, served).await.is_ok());
    }
}
