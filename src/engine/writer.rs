//! From solved shards to the table's file, which is written once and never copied.
//!
//! A shard's place in the file is known only when all are packed. So each rank packs its shards and
//! keeps the bytes that fit in its memory. It packs the others a second time once the places are
//! known. Rank 0 alone writes, since machines that write to one page of an NFS file can undo each
//! other's bytes.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::{Arc, Mutex};

use bincode::{Decode, Encode};

use super::cluster::{Cluster, gather};
use super::exchange::{Port, split_address};
use super::run::Run;
use super::shard::{ShardState, Step};
use crate::base::{Code, Error, Result, lock};
use crate::store::{
    AtomicFile, Header, PackedShard, Packer, ShardRecord, Summary, pack_shard, table_path,
};

/// Packed shards are large, so few may wait for the network.
const SHARDS_WAITING: usize = 2;

/// Gives a shard's codes, which start as draws, and the weight of each. Both lie plane after plane.
/// It may be asked twice for one shard.
pub type Fill<'a, S> = dyn Fn(usize, &mut S, &mut [Code], &mut [u8]) -> Result<()> + Sync + 'a;

/// What a rank has packed.
#[derive(Default, Encode, Decode)]
struct Packed {
    records: Vec<(u32, ShardRecord)>,
    summary: Summary,
    interrupted: bool,
}

/// Where a table's values lie.
#[derive(Default)]
pub struct Layout {
    /// The slots of each shard. One that has none is left out of the file.
    pub slots: Vec<Range<u64>>,
    /// See [`Header::directory`].
    pub directory: Arc<[u8]>,
}

impl From<Vec<Range<u64>>> for Layout {
    fn from(slots: Vec<Range<u64>>) -> Self {
        Self { slots, ..Self::default() }
    }
}

/// Writes a table. If it is interrupted, it saves the run at `step`.
/// `share` is the part of the tier's time that this takes.
pub fn write_table<S: ShardState>(
    run: &Run<S>,
    cluster: &dyn Cluster,
    (step, share): (Step, f64),
    Layout { slots, directory }: Layout,
    fill: &Fill<S>,
) -> Result<()> {
    run.job.progress.detail(&format!("{}, compressing", run.job.name));
    let writer = Writer { run, slots: &slots, fill, kept: Mutex::default() };
    let all = gather(cluster, &writer.pack_all(cluster, share)?)?;
    if all.iter().any(|packed| packed.interrupted) {
        run.save(cluster, step)?;
        return Err(Error::Interrupted);
    }
    let mut summary = Summary { digest: 0, planes: vec![Vec::new(); run.job.planes] };
    let mut records = Vec::new();
    for packed in all {
        summary.merge(&packed.summary);
        records.extend(packed.records);
    }
    records.sort_by_key(|&(shard, _)| shard);
    let (numbers, shards): (Vec<_>, _) = records.into_iter().unzip();
    writer.write(
        cluster,
        &Header { name: run.job.name.clone(), summary, shards, directory },
        &numbers,
    )
}

struct Writer<'a, S> {
    run: &'a Run<'a, S>,
    slots: &'a [Range<u64>],
    fill: &'a Fill<'a, S>,
    /// The packed shards that there was memory for.
    kept: Mutex<HashMap<usize, Vec<u8>>>,
}

/// One thread's means of packing.
struct Buffers {
    packer: Packer,
    codes: Vec<Code>,
    weights: Vec<u8>,
}

impl<S: ShardState> Writer<'_, S> {
    fn buffers(&self) -> Buffers {
        Buffers { packer: Packer::new(self.run.job.cpu), codes: Vec::new(), weights: Vec::new() }
    }

    fn own_shards(&self) -> impl Iterator<Item = usize> + Send {
        let slots = self.slots;
        self.run.exchange.own_shards(slots.len()).filter(|&shard| !slots[shard].is_empty())
    }

    fn pack(&self, shard: usize, buffers: &mut Buffers) -> Result<(PackedShard, Summary)> {
        let (job, Range { start, end }) = (self.run.job, self.slots[shard].clone());
        let (len, Buffers { packer, codes, weights }) = ((end - start) as usize, buffers);
        codes.clear();
        codes.resize(len * job.planes, Code::DRAW);
        weights.clear();
        weights.resize(len * job.planes, 0);
        (self.fill)(shard, &mut lock(&self.run.shards[shard]).state, codes, weights)?;
        let mut summary = Summary::default();
        for plane in 0..job.planes {
            summary.add(
                job.cpu,
                plane,
                start,
                &codes[plane * len..][..len],
                &weights[plane * len..][..len],
            );
        }
        let packed = pack_shard(&job.name, start, job.planes, codes, packer);
        Ok((packed.map_err(Error::io(job.scratch))?, summary))
    }

    fn pack_all(&self, cluster: &dyn Cluster, share: f64) -> Result<Packed> {
        let Run { job, exchange, .. } = self.run;
        let waiting = Mutex::new(self.own_shards());
        let done = Mutex::new(Packed::default());
        let work = |_, _: &Port| {
            let mut buffers = self.buffers();
            while !job.progress.interrupted() && !exchange.has_failed() {
                let Some(shard) = lock(&waiting).next() else { break };
                let (PackedShard { record, mut bytes }, summary) =
                    self.pack(shard, &mut buffers)?;
                if exchange.store.reserve(bytes.len() as u64) {
                    bytes.shrink_to_fit();
                    lock(&self.kept).insert(shard, bytes);
                }
                exchange.store.hold_cap();
                self.run.advance(share / self.slots.len() as f64);
                let done = &mut *lock(&done);
                done.records.push((shard as u32, record));
                done.summary.merge(&summary);
            }
            Ok(())
        };
        exchange.round((cluster, job.pool), SHARDS_WAITING, &work, &mut |_| Ok(()))?;
        let interrupted = lock(&waiting).next().is_some();
        Ok(Packed { interrupted, ..std::mem::take(&mut *lock(&done)) })
    }

    /// `numbers` has the number of each shard of the header.
    fn write(&self, cluster: &dyn Cluster, header: &Header, numbers: &[u32]) -> Result<()> {
        let Run { job, exchange, .. } = self.run;
        let (path, header_bytes) = (table_path(job.folder, &job.name), header.to_bytes());
        let mut offsets = vec![header_bytes.len() as u64];
        for record in &header.shards {
            offsets.push(offsets[offsets.len() - 1] + u64::from(record.bytes));
        }
        let file =
            (exchange.rank == 0).then(|| AtomicFile::create(&path, job.scratch)).transpose()?;
        let put = |shard: usize, bytes: &[u8]| {
            let at = numbers.partition_point(|&number| number < shard as u32);
            assert_eq!(bytes.len(), header.shards[at].bytes as usize, "packing is repeatable");
            file.iter().try_for_each(|file| file.write_at(bytes, offsets[at]))
        };

        let waiting = Mutex::new(self.own_shards());
        let work = |_, port: &Port| {
            let mut buffers = self.buffers();
            while !exchange.has_failed() {
                let Some(shard) = lock(&waiting).next() else { break };
                let kept = lock(&self.kept).remove(&shard);
                let bytes = kept
                    .map_or_else(|| Ok::<_, Error>(self.pack(shard, &mut buffers)?.0.bytes), Ok)?;
                match exchange.rank {
                    0 => put(shard, &bytes)?,
                    _ => port.send(0, [shard as u32, 0], &bytes),
                }
            }
            Ok(())
        };
        exchange.round((cluster, job.pool), SHARDS_WAITING, &work, &mut |packet| {
            let (bytes, [shard, _]) = split_address(packet);
            put(shard as usize, bytes)
        })?;
        file.map_or(Ok(()), |file| file.write_at(&header_bytes, 0).and_then(|()| file.commit()))
    }
}
