//! Grouping the kinds of token into a few contexts, by what tends to follow them.
//!
//! This is k-means with the coded length for a distance. It uses whole numbers alone, so every
//! machine finds the same groups.

use std::cmp::Reverse;

use super::model::MOST_CONTEXTS;

const ROUNDS: usize = 3;

/// Puts the rows in up to `contexts` groups, the first row in the first. A row counts the symbols
/// that follow one kind of token. Gives the group of each row, and each group's counts.
pub fn group(rows: &[&[u32]], contexts: usize) -> (Vec<u8>, Vec<Vec<u32>>) {
    let (symbols, contexts) = (rows[0].len(), contexts.min(rows.len()));
    let mut by_use = rows.to_vec();
    by_use.sort_by_cached_key(|row| Reverse(row.iter().sum::<u32>()));
    let mut sums: Vec<_> = by_use[..contexts].iter().map(|row| row.to_vec()).collect();

    let occurring = |row: &&[u32]| -> Vec<(usize, u32)> {
        row.iter().copied().enumerate().filter(|&(_, count)| count > 0).collect()
    };
    let (rows, mut groups): (Vec<_>, Vec<u8>) = (rows.iter().map(occurring).collect(), Vec::new());
    for _ in 0..ROUNDS {
        let mut costs = vec![[0; MOST_CONTEXTS]; symbols];
        for (context, counts) in sums.iter().enumerate() {
            // A symbol that has not occurred counts as half of one that has.
            let total = log2(
                2 * counts.iter().map(|&count| u64::from(count)).sum::<u64>() + symbols as u64,
            );
            for (cost, &count) in costs.iter_mut().zip(counts) {
                cost[context] = total - log2(2 * u64::from(count) + 1);
            }
        }
        let cheapest = |row: &Vec<(usize, u32)>| {
            let mut totals = [0; MOST_CONTEXTS];
            for &(symbol, count) in row {
                for (total, cost) in totals.iter_mut().zip(costs[symbol]) {
                    *total += u64::from(count) * u64::from(cost);
                }
            }
            (0..contexts as u8).min_by_key(|&context| totals[usize::from(context)]).unwrap_or(0)
        };
        groups = rows.iter().map(cheapest).collect();
        sums.iter_mut().for_each(|counts| counts.fill(0));
        for (row, &group) in rows.iter().zip(&groups) {
            row.iter().for_each(|&(symbol, count)| sums[usize::from(group)][symbol] += count);
        }
    }
    let mut used = Vec::new();
    for group in &mut groups {
        if !used.contains(group) {
            used.push(*group);
        }
        *group = used.iter().take_while(|&other| other != group).count() as u8;
    }
    let sums = used.iter().map(|&group| std::mem::take(&mut sums[usize::from(group)])).collect();
    (groups, sums)
}

/// The logarithm in 256ths of a bit, along straight lines between the powers of two.
fn log2(number: u64) -> u32 {
    256 * number.ilog2() + (number << 8 >> number.ilog2()) as u32 - 256
}
