//! Finding a tier's table in a folder, and opening it.

use std::path::Path;
use std::sync::Arc;

use crate::base::{Error, Result};
use crate::game::{Index, Tier};
use crate::store::{Access, Folder, Place, Table, table_path};

/// A table together with its index.
pub struct OpenTable<T: Tier> {
    /// The tier that it holds.
    pub tier: T,
    /// The perfect hash.
    pub index: Arc<T::Index>,
    /// The values.
    pub table: Table,
}

impl<T: Tier> OpenTable<T> {
    /// Opens a tier's table in a folder.
    pub fn open(folder: &Path, tier: T, access: Access) -> Result<Self> {
        let table = open_table(folder, tier, access)?;
        let index = tier.index_from(table.directory())?;
        let index = Arc::new(index.ok_or_else(|| false_directory(&table))?);
        table.expect_shape(tier.planes(), index.slots())?;
        Ok(Self { tier, index, table })
    }

    /// Where the entry of a position that the tier stores lies.
    #[inline(always)]
    pub fn place(&self, position: &T::Position) -> Result<Place> {
        let slot = self.index.slot(position);
        if slot.index >= self.table.slots() {
            return Err(false_directory(&self.table));
        }
        Ok(self.table.place(slot))
    }
}

/// The error for a table whose directory has led to no slot of its own.
#[cold]
pub fn false_directory(table: &Table) -> Error {
    Error::damaged(table.path(), "its directory is not that of its positions")
}

/// The tier in the kind of table that a folder has for it, or `None` if it has neither. A kind
/// with its tables below comes first, and then the usual kind, which is quicker to probe.
pub fn held_in<T: Tier>(folder: &Folder, tier: T) -> Option<T> {
    let is_there = |tier: &T| folder.has(&tier.name());
    let present = || std::iter::once(tier).chain(tier.in_other_kind()).filter(is_there);
    present().find(|tier| tier.below().iter().all(is_there)).or_else(|| present().next())
}

/// Opens a tier's file alone, which saves preparing its index.
pub fn open_table<T: Tier>(folder: &Path, tier: T, access: Access) -> Result<Table> {
    let (name, path) = (tier.name(), table_path(folder, &tier.name()));
    Table::open(&path, &name, access)?.ok_or_else(|| Error::MissingTable {
        path,
        game: tier.game(),
        buildable: tier.is_buildable(),
    })
}
