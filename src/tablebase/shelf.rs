//! A folder of tables, opened as they are needed and shared by all threads.

use std::any::Any;
use std::collections::HashMap;
use std::path::Path;
use std::sync::{Arc, Mutex};

use super::{Loaded, OpenTable};
use crate::base::{Error, Result, lock};
use crate::game::Tier;
use crate::store::{Access, Folder};

type AnyTable = Arc<dyn Any + Send + Sync>;

/// A folder, and those of its tables that have been opened so far. Clones share them.
#[derive(Clone)]
pub struct Shelf {
    folder: Folder,
    loaded: Arc<Loaded>,
    open: Arc<Mutex<HashMap<String, AnyTable>>>,
}

impl Shelf {
    /// Opens a folder, which need not exist yet.
    pub fn open(folder: &Path, access: Access) -> Result<Self> {
        if !matches!(access, Access::Given(_)) && folder.exists() && !folder.is_dir() {
            let folder = folder.display();
            return Err(Error::input(format!("{folder} is a file; name the folder of the tables")));
        }
        Ok(Self {
            folder: Folder { path: folder.into(), access },
            loaded: Arc::default(),
            open: Arc::default(),
        })
    }

    /// The folder.
    pub fn folder(&self) -> &Folder {
        &self.folder
    }

    /// The tables that have been unpacked into memory.
    #[inline(always)]
    pub fn loaded(&self) -> &Loaded {
        &self.loaded
    }

    /// One table. A failure is not remembered, so one that is built or mended later is picked up.
    pub fn table<T: Tier>(&self, tier: T) -> Result<Arc<OpenTable<T>>> {
        let open = || lock(&self.open);
        let known = open().get(&tier.name()).cloned();
        let known = known.and_then(|table| table.downcast::<OpenTable<T>>().ok());
        if let Some(table) = known.filter(|known| known.table.is_unchanged()) {
            return Ok(table);
        }
        let table = Arc::new(OpenTable::open(&self.folder.path, tier, self.folder.access.clone())?);
        open().insert(tier.name(), table.clone());
        Ok(table)
    }

    /// Lets go of a table, so that the next probe opens its file anew.
    pub(super) fn forget(&self, name: &str) {
        lock(&self.open).remove(name);
    }
}
