//! The graph of a tier, as the engine sees it. Not written yet.

use std::sync::Arc;

use super::{CalmIndex, KnightTier};
use crate::game::*;

/// See [`Kernel`].
pub struct KnightKernel;

impl KnightKernel {
    pub(super) fn new(_: KnightTier, _: Vec<Arc<CalmIndex>>, _: CpuPath) -> Result<Self> {
        Err(Error::input("the kernel is not written yet"))
    }

    pub(super) fn bytes(_: KnightTier) -> f64 {
        0.0
    }
}

impl Kernel for KnightKernel {
    fn shards(&self) -> &[Shard] {
        &[]
    }
    fn seed(&self, _: usize, _: &mut impl Lookup, _: &mut impl Seeds) {}
    fn announce(&self, _: usize, _: &[u32], _: Outcome, _: &mut impl Post) {}
    fn absorb(&self, _: usize, _: &[u32], _: Outcome, _: &mut Hits) {}
    fn describe(&self, _: usize, _: &mut [Code], _: &mut [u8]) {}
}
