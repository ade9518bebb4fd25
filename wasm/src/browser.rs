//! What the module gets from JavaScript: the site's files and a clock, and where its replies go.

use std::io;
use std::time::Duration;

use knightbreak::unstable::api::{Build, Host};
use knightbreak::unstable::catalog::TableId;
use knightbreak::{Storage, Tablebase};

#[link(wasm_import_module = "browser")]
unsafe extern "C" {
    /// Negative if the site has no such file.
    fn file_length(name: *const u8, name_length: usize) -> f64;
    /// Fills `into`, or else notes that these bytes are wanted and gives false.
    fn file_read(name: *const u8, name_length: usize, at: f64, into: *mut u8, count: usize)
    -> bool;
    fn take_reply(status: u16, json: *const u8, length: usize);
    safe fn milliseconds() -> f64;
}

/// Hands over an answer or a refusal.
pub fn reply(status: u16, json: &[u8]) {
    // SAFETY: it only reads the slice, and only during the call.
    unsafe { take_reply(status, json.as_ptr(), json.len()) }
}

/// The site's files, as far as they have been fetched.
pub struct Files;

impl Storage for Files {
    fn length(&self, file: &str) -> io::Result<Option<u64>> {
        // SAFETY: it only reads the name.
        let length = unsafe { file_length(file.as_ptr(), file.len()) };
        Ok((length >= 0.0).then_some(length as u64))
    }

    fn read(&self, file: &str, offset: u64, bytes: &mut [u8]) -> io::Result<()> {
        let (into, count) = (bytes.as_mut_ptr(), bytes.len());
        // SAFETY: it reads the name, and writes no more than `count` bytes.
        let is_there = unsafe { file_read(file.as_ptr(), file.len(), offset as f64, into, count) };
        if is_there { Ok(()) } else { Err(io::ErrorKind::WouldBlock.into()) }
    }
}

/// A host that cannot build.
pub struct Browser(Tablebase);

impl Default for Browser {
    fn default() -> Self {
        Self(Tablebase::with_storage(Files))
    }
}

impl Host for Browser {
    fn tablebase(&self) -> &Tablebase {
        &self.0
    }

    fn build(&self, _: TableId) -> Option<Build> {
        None
    }

    fn deadline(&self, time: Duration) -> Box<dyn Fn() -> bool + Sync> {
        let end = milliseconds() + time.as_secs_f64() * 1000.0;
        Box::new(move || milliseconds() >= end)
    }
}
