//! Answers that a static site has ready, because they need whole tables: the counts and the listing.
//!
//! A file of one is a checksum of 8 bytes, and then the JSON.

use std::path::Path;

use crate::base::{Error, Result, hash};
use crate::catalog::Game;
use crate::store::Storage;

/// An answer that is written with the site.
#[derive(Clone, Copy)]
pub enum Written {
    /// That of `/api/tables`.
    Listing,
    /// That of `/api/stats`.
    Counts(Game),
}

impl Written {
    /// The name of its file.
    pub fn file(self) -> String {
        match self {
            Self::Listing => "tables.answer".into(),
            Self::Counts(game) => format!("{game}.answer").replace(':', "-"),
        }
    }

    /// The bytes of a file that holds this JSON.
    pub fn sealed(json: &[u8]) -> Vec<u8> {
        [&hash(json).to_le_bytes(), json].concat()
    }

    /// Its JSON, checked.
    pub fn read(self, storage: &dyn Storage) -> Result<Vec<u8>> {
        let file = self.file();
        let path = Path::new(&file);
        let length = storage.length(&file).map_err(Error::io(path))?.ok_or_else(|| match self {
            Self::Listing => Error::damaged(path, "it is missing"),
            Self::Counts(game) => {
                Error::MissingTable { path: path.into(), game: game.to_string(), buildable: true }
            }
        })?;
        let mut bytes = vec![0; length as usize];
        storage.read(&file, 0, &mut bytes).map_err(Error::io(path))?;
        let json = bytes.get(size_of::<u64>()..).filter(|json| Self::sealed(json) == bytes);
        json.map(Vec::from).ok_or_else(|| Error::damaged(path, "it fails its checksum"))
    }
}
