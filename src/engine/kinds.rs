//! Which kind of table a build makes, for a game that has two.
//!
//! A table rests only on tables of its own kind, so the choice is made for a game as a whole.

use std::collections::HashMap;
use std::path::Path;

use super::checkpoint::saved_method;
use super::plan::{Means, Plan};
use super::solvable::{Target, with_all_below};
use super::workspace::{is_listed, scratch_path};
use crate::store::table_path;

/// Each wanted table, or in its place the same tier in its other kind.
pub fn in_best_kind<T: Target>(folder: &Path, wanted: &[T], means: Means) -> Vec<T> {
    let mut switched = HashMap::new();
    // A game lists its top tier last, and that one decides for those below it.
    for &top in wanted.iter().rev() {
        if let Some(other) = top.other_kind().filter(|_| !switched.contains_key(&top)) {
            let switch = is_better(folder, [other, top], means);
            switched.extend(with_all_below([top]).into_iter().map(|table| (table, switch)));
        }
    }
    let kind = |&table: &T| table.other_kind().filter(|_| switched[&table]).unwrap_or(table);
    wanted.iter().map(kind).collect()
}

/// The method that was asked for decides first. Then comes the kind that probes would read, then
/// one that has been begun, then one that fits the machine, and last the quicker.
fn is_better<T: Target>(folder: &Path, [other, usual]: [T; 2], means: Means) -> bool {
    let drawbacks = |top: T| {
        let plan = Plan::new(folder, &[top], means).ok()?;
        let is_there = is_listed(&table_path(folder, &top.tier().table_name()));
        let is_begun = plan.pending().any(|one| {
            let scratch = scratch_path(folder, &one.table.tier().table_name());
            is_listed(&scratch) && matches!(saved_method(&scratch), Ok(Some(_)))
        });
        let costs = (!is_begun, plan.check(folder).is_err(), plan.seconds());
        Some((!is_there).then_some(costs))
    };
    match (drawbacks(other), drawbacks(usual)) {
        (Some(other), Some(usual)) => other < usual,
        (other, _) => other.is_some(),
    }
}
