//! Saving a tier's working state, and going on from it with any number of threads and ranks.
//!
//! Each rank writes a file with a section for each of its shards. Once all are on the disk, rank 0
//! renames a manifest into place, which names the sections and gives their checksums. Only a
//! failed checksum or a lost file condemns a checkpoint: any other failure to read it is an error.

use std::fs::{self, File};
use std::hash::Hasher as _;
use std::io::{self, BufRead, BufReader, BufWriter, ErrorKind, Read, Seek, SeekFrom, Write};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use bincode::{Decode, Encode};

use super::cluster::{Cluster, from_leader, gather};
use super::exchange::Exchange;
use super::job::Job;
use super::method::Method;
use super::shard::{Shard, ShardState, Step, Tag};
use super::workspace::is_listed;
use crate::base::{Error, Hasher, Result, hash, lock, names_in, sync_and_close};
use crate::store::{decode, encode, write_record};

/// Raise this whenever the engine, a method or a kernel changes what saved state means.
const STATE_VERSION: u32 = 4;
const MANIFEST: &str = "checkpoint";
const MOST_MANIFEST_BYTES: u64 = 1 << 28;
const STATE_PREFIX: &str = "state-";
const INBOX: u32 = 0;

#[derive(Encode, Decode)]
struct Manifest {
    version: u32,
    method: Method,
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
    rank: u32,
    offset: u64,
    len: u64,
    checksum: u64,
}

/// Why a checkpoint is of no use.
#[derive(Clone, Copy, Encode, Decode)]
enum Flaw {
    Missing,
    Damaged,
    OtherRelease,
    OtherMethod,
    OtherTables,
}

/// The method that made the checkpoint in this scratch folder, if there is a sound one.
pub fn saved_method(scratch: &Path) -> Result<Option<Method>> {
    Ok(read_manifest(scratch)?.ok().map(|manifest| manifest.method))
}

/// Does the work on a tier, which may go on from a checkpoint.
///
/// The passes trust state that has passed its checksum, since only doing its work again could tell
/// whether it is true. State that was false when it was saved may fail their checks of bounds, and
/// would do so at every start. So the user must be told how to get past it.
pub fn resuming<R>(job: &Job, work: impl FnOnce() -> Result<R>) -> Result<R> {
    if !is_listed(&job.scratch.join(MANIFEST)) {
        return work();
    }
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|_| Err(false_state(job)))
}

/// The error for saved state that has passed its checksum, and yet cannot be right.
pub fn false_state(job: &Job) -> Error {
    Error::damaged(job.scratch, "the build has failed after going on from its checkpoint")
}

fn read_manifest(scratch: &Path) -> Result<Result<Manifest, Flaw>> {
    let (path, mut bytes) = (scratch.join(MANIFEST), Vec::new());
    match File::open(&path).and_then(|file| file.take(MOST_MANIFEST_BYTES).read_to_end(&mut bytes))
    {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Err(Flaw::Missing)),
        read => read.map_err(Error::io(&path))?,
    };
    Ok(match bytes.split_first_chunk() {
        Some((checksum, record)) if *checksum == hash(record).to_le_bytes() => {
            let manifest = decode::<Manifest>(record);
            manifest.filter(|found| found.version == STATE_VERSION).ok_or(Flaw::OtherRelease)
        }
        _ => Err(Flaw::Damaged),
    })
}

/// The checkpoints of one job.
pub struct Checkpoints<'a> {
    pub job: &'a Job<'a>,
    /// Stands for all that the method's state depends on, such as its shards and the tables below.
    pub fingerprint: u64,
}

impl Checkpoints<'_> {
    /// Saves the state between two rounds. The last checkpoint stays until this one is whole.
    pub fn save<S: ShardState>(
        &self,
        cluster: &dyn Cluster,
        exchange: &Exchange,
        shards: &[Mutex<Shard<S>>],
        step: Step,
    ) -> Result<()> {
        let serial = from_leader(cluster, &fastrand::u64(..))?;
        let path = self.state_path(serial, cluster.rank() as u32);
        let written = write_state(exchange, shards, &path);
        if written.is_err() {
            fs::remove_file(&path).ok();
        }
        let mut sections = gather(cluster, &written?)?.concat();
        if cluster.rank() == 0 {
            sections.sort_by_key(|section| section.shard);
            let (version, method, fingerprint) = (STATE_VERSION, self.job.method, self.identity());
            let manifest = Manifest { version, method, fingerprint, serial, step, sections };
            write_record(self.job.scratch, MANIFEST, 0, &manifest)?;
            self.remove_states_but(Some(serial));
        }
        // No rank may report that it has stopped before the manifest is in place.
        gather(cluster, &()).map(drop)
    }

    /// Loads the last checkpoint and gives its step. After `None`, the shards may hold a part of it.
    pub fn restore<S: ShardState>(
        &self,
        cluster: &dyn Cluster,
        exchange: &Exchange,
        shards: &[Mutex<Shard<S>>],
    ) -> Result<Option<Step>> {
        // Rank 0 alone reads it, since another machine may still show an older one.
        let found = match cluster.rank() {
            0 => read_manifest(self.job.scratch)?.and_then(|manifest| self.accept(manifest)),
            _ => Err(Flaw::Missing),
        };
        let mut found = from_leader(cluster, &found)?;
        if let Ok(manifest) = &found {
            names_in(self.job.scratch);
            let mut sound = true;
            for at in exchange.own_shards(shards.len()) {
                sound =
                    sound && self.read_section(manifest, exchange, at, &mut lock(&shards[at]))?;
            }
            if gather(cluster, &sound)?.contains(&false) {
                found = Err(Flaw::Damaged);
            }
        }
        if cluster.rank() == 0 {
            self.tell_and_tidy(&found)?;
        }
        Ok(found.ok().map(|manifest| manifest.step))
    }

    fn identity(&self) -> u64 {
        hash(&encode(&(&self.job.name, self.fingerprint)))
    }

    fn accept(&self, manifest: Manifest) -> Result<Manifest, Flaw> {
        if manifest.method != self.job.method {
            Err(Flaw::OtherMethod)
        } else if manifest.fingerprint != self.identity() {
            Err(Flaw::OtherTables)
        } else {
            Ok(manifest)
        }
    }

    fn tell_and_tidy(&self, found: &Result<Manifest, Flaw>) -> Result<()> {
        let Job { name, scratch, progress, .. } = self.job;
        let flaw = match found {
            Ok(_) => {
                progress.notice(&format!("Going on with {name} from its checkpoint."));
                None
            }
            Err(Flaw::Missing) => None,
            Err(Flaw::Damaged) => Some("is damaged"),
            Err(Flaw::OtherRelease) => Some("is from another release"),
            Err(Flaw::OtherMethod) => Some("is from another method"),
            Err(Flaw::OtherTables) => Some("rests on other tables"),
        };
        if let Some(flaw) = flaw {
            progress.notice(&format!("The checkpoint of {name} {flaw}; starting it anew."));
            let path = scratch.join(MANIFEST);
            fs::remove_file(&path).map_err(Error::io(&path))?;
        }
        self.remove_states_but(found.as_ref().ok().map(|manifest| manifest.serial));
        Ok(())
    }

    fn state_path(&self, serial: u64, rank: u32) -> PathBuf {
        self.job.scratch.join(format!("{STATE_PREFIX}{serial:016x}-{rank}"))
    }

    fn remove_states_but(&self, serial: Option<u64>) {
        let kept = serial.map(|serial| format!("{STATE_PREFIX}{serial:016x}-"));
        for file in fs::read_dir(self.job.scratch).into_iter().flatten().flatten() {
            let name = file.file_name().to_string_lossy().into_owned();
            if name.starts_with(STATE_PREFIX)
                && kept.as_ref().is_none_or(|kept| !name.starts_with(kept))
            {
                fs::remove_file(file.path()).ok();
            }
        }
    }

    /// False means damage. The section is checked before any length in it is believed.
    fn read_section<S: ShardState>(
        &self,
        manifest: &Manifest,
        exchange: &Exchange,
        at: usize,
        shard: &mut Shard<S>,
    ) -> Result<bool> {
        let Some(section) = manifest.sections.get(at) else { return Ok(false) };
        let path = self.state_path(manifest.serial, section.rank);
        let failed = Error::io(&path);
        let open = || -> io::Result<_> {
            let mut file = File::open(&path)?;
            let bytes = file.metadata()?.len();
            let start = file.seek(SeekFrom::Start(section.offset.min(bytes)))?;
            Ok(BufReader::with_capacity(1 << 16, file.take(section.len.min(bytes - start))))
        };
        match open().and_then(checksum_of) {
            Ok(checksum) if checksum == section.checksum => {}
            Err(error) if error.kind() != ErrorKind::NotFound => return Err(failed(error)),
            _ => return Ok(false),
        }

        let (mut file, mut record) = (open().map_err(&failed)?, Vec::new());
        let inbox = &mut *lock(&exchange.inboxes[at]);
        shard.next_step = section.next_step;
        while !file.fill_buf().map_err(&failed)?.is_empty() {
            let (mut heading, left) =
                ([[0; 4]; 3], file.buffer().len() as u64 + file.get_ref().limit());
            let Some(left) = left.checked_sub(size_of_val(&heading) as u64) else {
                return Ok(false);
            };
            file.read_exact(heading.as_flattened_mut()).map_err(&failed)?;
            let [kind, step, len] = heading.map(u32::from_le_bytes);
            if u64::from(len) > left {
                return Ok(false);
            }
            record.resize(len as usize, 0);
            file.read_exact(&mut record).map_err(&failed)?;
            let records = match kind {
                INBOX => inbox.entry(step).or_default(),
                _ => shard.state.records(Tag { kind, step }),
            };
            exchange.store.push(records, &record)?;
        }
        Ok(true)
    }
}

fn write_state<S: ShardState>(
    exchange: &Exchange,
    shards: &[Mutex<Shard<S>>],
    path: &Path,
) -> Result<Vec<Section>> {
    let (store, failed) = (&exchange.store, Error::io(path));
    let mut file = BufWriter::with_capacity(1 << 16, File::create(path).map_err(&failed)?);
    let (mut sections, mut offset) = (Vec::new(), 0);
    for at in exchange.own_shards(shards.len()) {
        let (shard, mut hasher, mut len) = (lock(&shards[at]), Hasher::new(), 0);
        let mut write = |tag: Tag, record: &[u8]| {
            let record_len =
                u32::try_from(record.len()).map_err(io::Error::other).map_err(&failed)?;
            let heading = [tag.kind, tag.step, record_len].map(u32::to_le_bytes);
            for bytes in [heading.as_flattened(), record] {
                hasher.write(bytes);
                len += bytes.len() as u64;
                file.write_all(bytes).map_err(&failed)?;
            }
            Ok(())
        };
        shard.state.save(store, &mut write)?;
        for (&step, batches) in &*lock(&exchange.inboxes[at]) {
            store.read(batches, |batch| write(Tag { kind: INBOX, step }, batch))?;
        }
        let (next_step, rank, checksum) = (shard.next_step, exchange.rank as u32, hasher.finish());
        sections.push(Section { shard: at as u32, next_step, rank, offset, len, checksum });
        offset += len;
    }
    let file = file.into_inner().map_err(|error| failed(error.into_error()))?;
    sync_and_close(file).map_err(&failed)?;
    Ok(sections)
}

fn checksum_of(mut source: impl BufRead) -> io::Result<u64> {
    let mut hasher = Hasher::new();
    while let bytes @ [_, ..] = source.fill_buf()? {
        hasher.write(bytes);
        let len = bytes.len();
        source.consume(len);
    }
    Ok(hasher.finish())
}
