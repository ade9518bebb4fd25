//! Which kind of table a build makes, for a game that has two.
//!
//! A table rests only on tables of its own kind, so the choice is made for a game as a whole.

use std::collections::HashMap;
use std::path::Path;

use super::budget::Means;
use super::checkpoint::saved_method;
use super::plan::Plan;
use super::solvable::{Target, with_all_below};
use super::workspace::{is_listed, scratch_path};
use crate::store::table_path;

/// The usual kind is quicker to probe, so the other must promise to save this much time.
const LEAST_GAIN_SECONDS: f64 = 0.2;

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
    let is_there = |top: T| is_listed(&table_path(folder, &top.tier().table_name()));
    let is_begun = |top: T| {
        with_all_below([top]).into_iter().any(|table| {
            let scratch = scratch_path(folder, &table.tier().table_name());
            is_listed(&scratch) && matches!(saved_method(&scratch), Ok(Some(_)))
        })
    };
    let plan = |top| Plan::new(folder, &[top], means).ok();
    let Some(first) = plan(usual) else { return plan(other).is_some() };
    let claims = |top| (is_there(top), !is_there(top) && is_begun(top));
    if means.method.is_some() || claims(usual) != (false, false) || claims(other) != (false, false)
    {
        return means.method.is_none() && claims(other) > claims(usual);
    }
    let cost = |plan: &Plan<T>| (plan.check(folder).is_err(), plan.core_seconds());
    let (is_refused, seconds) = cost(&first);
    let to_beat = (is_refused, seconds - LEAST_GAIN_SECONDS);
    to_beat > (false, 0.0) && plan(other).is_some_and(|plan| cost(&plan) < to_beat)
}
