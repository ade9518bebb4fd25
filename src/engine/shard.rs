//! What the engine knows of a shard: how far it has got, and how to save what a method keeps in it.

use super::records::{RecordStore, Records};
use crate::base::Result;

/// All shards go through the same rising steps. What a step does is the method's business.
pub type Step = u32;

/// Tells a shard's saved records apart. Kind 0 is the engine's own, for the inbox.
#[derive(Clone, Copy)]
pub struct Tag {
    pub kind: u32,
    pub step: Step,
}

/// Takes a shard's records for a checkpoint.
pub type Saver<'a> = dyn FnMut(Tag, &[u8]) -> Result<()> + 'a;

/// What a method keeps in each shard.
pub trait ShardState: Default + Send {
    /// Gives all of it as tagged records.
    fn save(&self, store: &RecordStore, saver: &mut Saver) -> Result<()>;

    /// Where the saved records with this tag go back.
    fn records(&mut self, tag: Tag) -> &mut Records;
}

/// All of a shard but its inbox, which other threads fill while the shard is being worked on.
#[derive(Default)]
pub struct Shard<S> {
    /// The first step that it has not done or skipped.
    pub next_step: Step,
    pub state: S,
}
