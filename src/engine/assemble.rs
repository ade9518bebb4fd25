//! From solved shards to the table's file.
//!
//! Each rank packs its shards into a part, and rank 0 joins the parts in the order of the shards.

use std::fs::File;
use std::io::Write;
use std::os::unix::fs::FileExt;
use std::path::PathBuf;
use std::sync::Mutex;

use bincode::{Decode, Encode};
use xxhash_rust::xxh3::xxh3_64;

use super::cluster::{Cluster, gather};
use super::gaps;
use super::solver::{Job, Solver};
use crate::base::{Code, Error, Outcome, Result, lock};
use crate::store::{AtomicFile, Header, Packer, ShardRecord, Summary, pack_shard, table_path};

/// A shard in a part.
#[derive(Encode, Decode)]
struct Piece {
    shard: u32,
    record: ShardRecord,
    offset: u64,
    checksum: u64,
}

/// What a rank has packed.
#[derive(Default, Encode, Decode)]
struct Part {
    pieces: Vec<Piece>,
    bytes: u64,
    summary: Summary,
    interrupted: bool,
}

pub fn write_table(solver: &Solver, cluster: &dyn Cluster) -> Result<()> {
    let job = solver.job;
    job.progress.detail(&format!("{}, compressing", job.name));
    let path = part_path(job, cluster.rank());
    let output = Mutex::new((File::create(&path).map_err(Error::io(&path))?, Part::default()));
    let waiting = Mutex::new(solver.own_shards());
    let results = job.pool.broadcast(|thread| {
        if thread.index() < job.budget.threads {
            pack_shards(solver, &waiting, &output)
        } else {
            Ok(())
        }
    });
    results.into_iter().collect::<Result<()>>()?;
    let mut part = std::mem::take(&mut lock(&output).1);
    part.interrupted = lock(&waiting).next().is_some();
    // On a network file system, closing is what lets other machines see the bytes.
    drop(output);

    let parts = gather(cluster, &part)?;
    if parts.iter().any(|part| part.interrupted) {
        return Err(Error::Interrupted);
    }
    if cluster.rank() == 0 { join(job, &parts) } else { Ok(()) }
}

fn part_path(job: &Job, rank: usize) -> PathBuf {
    job.scratch.join(format!("part-{rank}"))
}

fn pack_shards(
    solver: &Solver,
    waiting: &Mutex<impl Iterator<Item = usize>>,
    output: &Mutex<(File, Part)>,
) -> Result<()> {
    let (job, depot) = (solver.job, &solver.exchange.depot);
    let path = part_path(job, solver.exchange.rank);
    let mut packer = Packer::new(job.cpu);
    let (mut codes, mut weights) = (Vec::new(), Vec::new());
    while !job.progress.interrupted() {
        let Some(shard) = lock(waiting).next() else { break };
        let size = job.graph.shards()[shard];
        let len = size.len as usize;
        codes.clear();
        codes.resize(len * job.planes, Code::DRAW);
        weights.clear();
        weights.resize(len * job.planes, 0);
        job.graph.describe(shard, &mut codes, &mut weights);
        let mut state = lock(&solver.shards[shard]);
        // What is still unsettled is drawn, so the counters have nothing more to say.
        state.drop_counters(depot);
        depot.read(&state.log, |record| {
            if let Some((distance, list)) = record.split_first_chunk() {
                let decided =
                    Outcome::BOTH.map(|outcome| Code::new(outcome, u32::from_le_bytes(*distance)));
                gaps::numbers(list)
                    .for_each(|note| codes[note as usize / 2] = decided[note as usize % 2]);
            }
            Ok(())
        })?;

        let mut summary = Summary::default();
        for plane in 0..job.planes {
            summary.add(
                job.cpu,
                plane,
                size.first,
                &codes[plane * len..][..len],
                &weights[plane * len..][..len],
            );
        }
        let packed = pack_shard(&job.name, size.first, job.planes, &codes, &mut packer)
            .map_err(Error::io(&path))?;
        let checksum = xxh3_64(&packed.bytes);
        depot.audit();
        let (file, part) = &mut *lock(output);
        file.write_all(&packed.bytes).map_err(Error::io(&path))?;
        part.pieces.push(Piece {
            shard: shard as u32,
            record: packed.record,
            offset: part.bytes,
            checksum,
        });
        part.bytes += packed.bytes.len() as u64;
        part.summary.merge(&summary);
    }
    Ok(())
}

fn join(job: &Job, parts: &[Part]) -> Result<()> {
    let (mut summary, mut pieces) = (Summary::default(), Vec::new());
    for (rank, part) in parts.iter().enumerate() {
        summary.merge(&part.summary);
        pieces.extend(part.pieces.iter().map(|piece| (rank, piece)));
    }
    pieces.sort_by_key(|(_, piece)| piece.shard);
    let shards = pieces.iter().map(|(_, piece)| piece.record).collect();

    let mut table = AtomicFile::create(&table_path(job.folder, &job.name), job.scratch)?;
    table.append(&Header { name: job.name.clone(), summary, shards }.to_bytes())?;
    let mut bytes = Vec::new();
    for (rank, piece) in pieces {
        // Opened anew each time, since there may be more parts than a process may hold open.
        let path = part_path(job, rank);
        bytes.resize(piece.record.bytes as usize, 0);
        let read = File::open(&path).and_then(|part| part.read_exact_at(&mut bytes, piece.offset));
        read.map_err(Error::io(&path))?;
        if xxh3_64(&bytes) != piece.checksum {
            return Err(Error::damaged(&path, "it is not what its rank wrote"));
        }
        table.append(&bytes)?;
    }
    table.commit()
}
