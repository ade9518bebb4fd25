//! Running as one rank of an MPI job.

use super::{Context, Exit};
use crate::base::{Error, Result};
use crate::engine::Cluster;

/// Does the work as one rank. A failure ends every rank, since the others would wait for ever.
#[cfg(feature = "mpi")]
pub fn run(context: &Context, work: impl FnOnce(&dyn Cluster) -> Result<Exit>) -> Result<Exit> {
    let cluster = crate::engine::Mpi::start()?;
    let print_panic = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        print_panic(panic);
        std::process::abort();
    }));
    let worked = super::stop_file::watch(&context.folder).and_then(|()| work(&cluster));
    if cluster.rank() == 0 {
        super::stop_file::remove(&context.folder);
    }
    match worked {
        Ok(exit) => Ok(exit),
        // All ranks agree on an interruption, so they can leave in good order.
        Err(Error::Interrupted) if cluster.rank() > 0 => Ok(Exit::Interrupted),
        Err(Error::Interrupted) => Err(Error::Interrupted),
        Err(error) => match context.report_from(&format!("rank {}: ", cluster.rank()), &error) {
            Exit::Done => Ok(Exit::Done),
            exit => cluster.abort(exit as i32),
        },
    }
}

/// Says how to get a binary that can.
#[cfg(not(feature = "mpi"))]
pub fn run(_: &Context, _: impl FnOnce(&dyn Cluster) -> Result<Exit>) -> Result<Exit> {
    Err(Error::input(
        "this binary was built without MPI; install an MPI and libclang (on Debian: `apt install \
         libopenmpi-dev openmpi-bin libclang-dev`), then `cargo install --locked --path . --features mpi`",
    ))
}
