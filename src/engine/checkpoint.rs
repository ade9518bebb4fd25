//! Saving a tier's working state, and going on from it with any number of threads and ranks.
//!
//! Each rank writes a file with a section for each of its shards. Once all are on the disk, rank 0
//! renames a manifest into place, which names the sections and gives their checksums.

use std::fs::{self, File};
use std::io::{self, BufReader, BufWriter, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use bincode::{Decode, Encode};
use xxhash_rust::xxh3::{Xxh3, xxh3_64};

use super::cluster::{Cluster, from_leader, gather};
use super::shard::Step;
use super::solver::{Job, Solver};
use crate::base::{Error, Result, lock};
use crate::store::{encode, read_record, write_record};

/// Raise this whenever the engine or a kernel changes what saved state means.
const STATE_VERSION: u32 = 2;
const MANIFEST: &str = "checkpoint";
const MOST_MANIFEST_BYTES: u64 = 1 << 28;
const STATE_PREFIX: &str = "state-";

/// A record's tag is one of these, or else the step of a timer.
const COUNTERS: u32 = u32::MAX;
const NOTES: u32 = u32::MAX - 1;
const INBOX: u32 = u32::MAX - 2;
const LOG: u32 = u32::MAX - 3;

#[derive(Encode, Decode)]
struct Manifest {
    fingerprint: u64,
    /// Part of the name of each of its files.
    serial: u64,
    step: Step,
    /// By shard.
    sections: Vec<Section>,
}

/// One shard's records, each a tag, a length and its bytes.
#[derive(Clone, Encode, Decode)]
struct Section {
    shard: u32,
    next_step: Step,
    seeded: u32,
    rank: u32,
    offset: u64,
    len: u64,
    checksum: u64,
}

/// Stands for all that the state depends on: the code, the shards and the tables below.
fn fingerprint(job: &Job) -> u64 {
    let shards: Vec<_> = job.graph.shards().iter().map(|one| (one.len, one.nodes)).collect();
    let below: Vec<_> = job.below.iter().map(|table| table.summary().digest).collect();
    xxh3_64(&encode(&(STATE_VERSION, &job.name, shards, below)))
}

fn state_path(job: &Job, serial: u64, rank: u32) -> PathBuf {
    job.scratch.join(format!("{STATE_PREFIX}{serial:016x}-{rank}"))
}

/// Saves the state between two rounds of this step. The last checkpoint stays until this is whole.
pub fn save(solver: &Solver, cluster: &dyn Cluster, step: Step) -> Result<()> {
    let job = solver.job;
    let serial = from_leader(cluster, &fastrand::u64(..))?;
    let path = state_path(job, serial, cluster.rank() as u32);
    let written = write_state(solver, &path);
    if written.is_err() {
        fs::remove_file(&path).ok();
    }
    let mut sections = gather(cluster, &written?)?.concat();
    if cluster.rank() == 0 {
        sections.sort_by_key(|section| section.shard);
        let manifest = Manifest { fingerprint: fingerprint(job), serial, step, sections };
        write_record(job.scratch, MANIFEST, 0, &manifest)?;
        remove_states_but(job.scratch, Some(serial));
    }
    // No rank may report that it has stopped before the manifest is in place.
    gather(cluster, &()).map(drop)
}

fn write_state(solver: &Solver, path: &Path) -> Result<Vec<Section>> {
    let (depot, failed) = (&solver.exchange.depot, Error::io(path));
    let mut file = BufWriter::with_capacity(1 << 16, File::create(path).map_err(&failed)?);
    let (mut sections, mut offset) = (Vec::new(), 0);
    for shard in solver.own_shards() {
        let (state, inbox) = (lock(&solver.shards[shard]), lock(&solver.exchange.inboxes[shard]));
        let (mut hash, mut len) = (Xxh3::new(), 0);
        let mut write = |tag: u32, record: &[u8]| {
            let heading = [tag, record.len() as u32].map(u32::to_le_bytes);
            for bytes in [heading.as_flattened(), record] {
                hash.update(bytes);
                len += bytes.len() as u64;
                file.write_all(bytes).map_err(&failed)?;
            }
            Ok(())
        };
        if let Some(counters) = &state.counters {
            write(COUNTERS, &counters.to_bytes())?;
        }
        let piles =
            [(COUNTERS, &state.stowed), (NOTES, &state.notes), (INBOX, &inbox), (LOG, &state.log)];
        for (tag, pile) in
            piles.into_iter().chain(state.timers.iter().map(|(&step, pile)| (step, pile)))
        {
            depot.read(pile, |record| write(tag, record))?;
        }
        let (shard, rank, checksum) = (shard as u32, solver.exchange.rank as u32, hash.digest());
        let (next_step, seeded) = (state.next_step, state.seeded);
        sections.push(Section { shard, next_step, seeded, rank, offset, len, checksum });
        offset += len;
    }
    file.flush().and_then(|()| file.get_ref().sync_all()).map_err(&failed)?;
    Ok(sections)
}

fn remove_states_but(scratch: &Path, serial: Option<u64>) {
    let kept = serial.map(|serial| format!("{STATE_PREFIX}{serial:016x}-"));
    for file in fs::read_dir(scratch).into_iter().flatten().flatten() {
        let name = file.file_name().to_string_lossy().into_owned();
        if name.starts_with(STATE_PREFIX)
            && kept.as_ref().is_none_or(|kept| !name.starts_with(kept))
        {
            fs::remove_file(file.path()).ok();
        }
    }
}

/// Loads the last checkpoint and gives its step. After `None`, the solver is empty.
pub fn restore(solver: &mut Solver, cluster: &dyn Cluster) -> Result<Option<Step>> {
    let job = solver.job;
    let path = job.scratch.join(MANIFEST);
    let found = from_leader(cluster, &path.exists())?;
    let manifest = read_record::<Manifest>(job.scratch, MANIFEST, 0, MOST_MANIFEST_BYTES);
    let mut fault = match &manifest {
        None => Some("is damaged, or from another release"),
        Some(manifest) if manifest.fingerprint != fingerprint(job) => {
            Some("is from another release, or rests on other tables")
        }
        Some(_) => None,
    };
    if let (Some(manifest), None) = (&manifest, fault) {
        for shard in solver.own_shards() {
            if fault.is_none() && !read_section(solver, manifest, shard)? {
                fault = Some("is damaged");
            }
        }
    }
    let fault = gather(cluster, &fault.map(String::from))?.into_iter().flatten().next();
    if manifest.is_some() && fault.is_some() {
        // Some sections may have been loaded.
        *solver = Solver::new(job, cluster)?;
    }
    let manifest = manifest.filter(|_| fault.is_none());
    if cluster.rank() == 0 {
        if let Some(fault) = fault.filter(|_| found) {
            job.progress
                .notice(&format!("The checkpoint of {} {fault}; starting it anew.", job.name));
            fs::remove_file(&path).map_err(Error::io(&path))?;
        } else if found {
            job.progress.notice(&format!("Going on with {} from its checkpoint.", job.name));
        }
        remove_states_but(job.scratch, manifest.as_ref().map(|manifest| manifest.serial));
    }
    Ok(manifest.map(|manifest| manifest.step))
}

/// False means damage. The section is checked before any length in it is believed.
fn read_section(solver: &Solver, manifest: &Manifest, shard: usize) -> Result<bool> {
    let Some(section) = manifest.sections.get(shard) else { return Ok(false) };
    let path = state_path(solver.job, manifest.serial, section.rank);
    let open = || -> io::Result<_> {
        let mut file = File::open(&path)?;
        file.seek(SeekFrom::Start(section.offset))?;
        Ok(BufReader::with_capacity(1 << 16, file.take(section.len)))
    };
    if open().and_then(checksum_of).ok() != Some(section.checksum) {
        return Ok(false);
    }

    let (mut file, mut record) = (open().map_err(Error::io(&path))?, Vec::new());
    let (state, inbox) =
        (&mut *lock(&solver.shards[shard]), &mut *lock(&solver.exchange.inboxes[shard]));
    (state.next_step, state.seeded) = (section.next_step, section.seeded);
    let mut rest = section.len;
    while rest > 0 {
        let mut heading = [[0; 4]; 2];
        file.read_exact(heading.as_flattened_mut()).map_err(Error::io(&path))?;
        let [tag, len] = heading.map(u32::from_le_bytes);
        record.resize(len as usize, 0);
        file.read_exact(&mut record).map_err(Error::io(&path))?;
        rest -= 8 + u64::from(len);
        let pile = match tag {
            COUNTERS => &mut state.stowed,
            NOTES => &mut state.notes,
            INBOX => &mut *inbox,
            LOG => &mut state.log,
            step => state.timers.entry(step).or_default(),
        };
        solver.exchange.depot.push(pile, &record)?;
    }
    Ok(true)
}

fn checksum_of(mut source: impl io::BufRead) -> io::Result<u64> {
    let mut hash = Xxh3::new();
    while let bytes @ [_, ..] = source.fill_buf()? {
        hash.update(bytes);
        let len = bytes.len();
        source.consume(len);
    }
    Ok(hash.digest())
}
