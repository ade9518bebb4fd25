//! The explorer: its server, its page, and the data of a static site. `openapi.json` has the routes.

mod building;
mod connections;
mod counting;
mod lane;
mod limits;
mod listing;
mod page;
mod reply;
mod routes;
mod service;
mod site;

use std::future::poll_fn;
use std::io::{self, ErrorKind};
use std::net::{SocketAddr, TcpListener, ToSocketAddrs};
use std::path::Path;
use std::task::Poll;

use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
use tokio::signal::unix::{SignalKind, signal};

use crate::base::{Error, Result, is_ignored, quoted};
use crate::catalog::Tablebase;
use service::Service;
pub use site::write_site_data;

/// A server that holds its port, and is ready to run.
pub struct Server {
    listener: TcpListener,
    address: SocketAddr,
    service: Service,
}

impl Server {
    /// Takes an address such as `127.0.0.1:8044`, or a port alone for loopback.
    pub fn bind(address: &str, folder: &Path) -> Result<Self> {
        let service = Service::new(Tablebase::open(folder)?);
        let listener = listen(address)?;
        let address = listener.local_addr().map_err(cannot_serve)?;
        Ok(Self { listener, address, service })
    }

    /// Where it listens, with the port that the system chose if that was 0.
    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// Calls `ready`, and then serves until Ctrl-C or SIGTERM, unless that was ignored at the start.
    pub fn run(self, ready: impl FnOnce() -> Result<()>) -> Result<()> {
        allow_more_open_files();
        let runtime = tokio::runtime::Builder::new_multi_thread()
            .worker_threads(limits::half_the_cores())
            .max_blocking_threads(self.service.most_threads())
            .enable_all()
            .build()
            .map_err(cannot_serve)?;
        let served = runtime.block_on(async {
            self.listener.set_nonblocking(true).map_err(cannot_serve)?;
            let listener = self.listener.try_into().map_err(cannot_serve)?;
            let stops = [libc::SIGINT, libc::SIGTERM].into_iter().filter(|&it| !is_ignored(it));
            let stops: io::Result<Vec<_>> =
                stops.map(|it| signal(SignalKind::from_raw(it))).collect();
            let mut stops = stops.map_err(cannot_serve)?;
            ready()?;
            tokio::spawn(connections::accept(listener, routes::router(self.service)));
            poll_fn(|context| {
                let has_come = stops.iter_mut().any(|stop| stop.poll_recv(context).is_ready());
                if has_come { Poll::Ready(Ok(())) } else { Poll::Pending }
            })
            .await
        });
        runtime.shutdown_background();
        served
    }
}

fn listen(address: &str) -> Result<TcpListener> {
    let candidates: Vec<SocketAddr> = match address.trim().parse::<u16>() {
        Ok(port) => vec![([127, 0, 0, 1], port).into()],
        Err(_) => address.trim().to_socket_addrs().map(Vec::from_iter).unwrap_or_default(),
    };
    let port = candidates.first().map(SocketAddr::port).ok_or_else(|| {
        Error::input(format!(
            "{} is not an address; write it like 127.0.0.1:8044, or give a port alone",
            quoted(address)
        ))
    })?;
    TcpListener::bind(&candidates[..]).map_err(|error| {
        let cause = match error.kind() {
            ErrorKind::AddrInUse => format!("port {port} is in use"),
            ErrorKind::PermissionDenied => format!("port {port} needs privileges"),
            ErrorKind::AddrNotAvailable => "it is not an address of this machine".into(),
            _ => error.to_string(),
        };
        Error::input(format!(
            "cannot listen on {}: {cause}; choose another with --bind, where port 0 takes any \
             that is free",
            quoted(address)
        ))
    })
}

fn cannot_serve(error: io::Error) -> Error {
    Error::Resources(format!("cannot start the server: {error}"))
}

/// Each connection and each table holds a file open, and the usual soft limit is as low as 256.
fn allow_more_open_files() {
    const ENOUGH: u64 = 8192;
    let limit = getrlimit(Resource::Nofile);
    let current = limit.current.map(|now| now.max(limit.maximum.unwrap_or(ENOUGH).min(ENOUGH)));
    setrlimit(Resource::Nofile, Rlimit { current, ..limit }).ok();
}
