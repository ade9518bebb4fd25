//! What the building layer adds to a table of any game.

use std::path::Path;

use super::{TableId, Tablebase, with_tier};
use crate::base::{Progress, Result};
use crate::engine::{AnyTier, Target, Workspace, scratch_path};
use crate::games::Buildable;
use crate::store::{self, Folder, Summary};

impl Target for TableId {
    fn tier(self) -> Box<dyn AnyTier> {
        with_tier!(self, tier => Box::new(tier))
    }

    fn rests_on(self) -> Vec<Self> {
        self.below()
    }

    fn other_kind(self) -> Option<Self> {
        self.other_kind()
    }

    fn can_be_searched(self) -> bool {
        matches!(self, Self::Knights(_))
    }
}

impl TableId {
    /// Counts what the header leaves out, if it leaves any out. See [`Buildable::CENSUS`].
    pub fn census(
        self,
        tablebase: &Tablebase,
        only_calm: bool,
        progress: &dyn Progress,
    ) -> Result<Option<Summary>> {
        let shelf = tablebase.shelf();
        with_tier!(self, tier: F => {
            F::CENSUS.map(|count| count(shelf, tier, only_calm, progress)).transpose()
        })
    }

    /// Brings the table's file into the present coding, and tells whether it was in an old one.
    pub(crate) fn recode(self, folder: &Path, progress: &dyn Progress) -> Result<bool> {
        let (name, open) = (self.name(), || self.open_file(&Folder::at(folder)));
        let scratch = scratch_path(folder, &name);
        if !open()?.has_old_coding() && !scratch.exists() {
            return Ok(false);
        }
        // The lock keeps off builds and other runs, and claiming it clears what a killed one left.
        let workspace = Workspace::claim(folder, &name, progress)?;
        let recoded = open().and_then(|table| match table.has_old_coding() {
            true => store::recode(&table, &scratch, progress).map(|()| true),
            false => Ok(false),
        });
        workspace.remove();
        recoded
    }
}
