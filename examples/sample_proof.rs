//! Writes a random part of the four-turn proof of `8x8r4j3`, to measure what the whole would cost.
//!
//! ```sh
//! cargo run --release --example sample_proof -- 200 sample.kbp
//! time knightbreak check-proof sample.kbp
//! ```
//!
//! The proof has a branch for each safe first turn of either attacker. This writes one branch in
//! so many. The file starts from a bare board, so that only its answers are checked.

use std::collections::BTreeMap;
use std::error::Error;

use knightbreak::unstable::base::Silent;
use knightbreak::unstable::game::Rules;
use knightbreak::unstable::games::knights::search::{Horizon, Options, ProofWriter, Solver, solve};
use knightbreak::unstable::games::knights::{Position, Squares, Variant};

const TURNS: u32 = 4;

/// Where a whole turn leads without losing at once, with mirror images counted as one.
fn branches(start: Position) -> knightbreak::Result<Vec<Position>> {
    let key = |at: Position| (at.white, at.black);
    let mut ends = vec![start];
    for _ in 0..start.jumps {
        let next = ends.iter().flat_map(|at| at.moves().into_iter().map(|jump| at.play(jump)));
        let distinct: BTreeMap<_, _> =
            next.map(|at| (key(at).min(key(at.mirrored())), at)).collect();
        ends = distinct.into_values().collect();
    }
    let (one_turn, mut safe) = (Options { turns: 1, ..Options::default() }, Vec::new());
    for end in ends {
        if solve(&end, &one_turn, &Silent)?.value.is_none() {
            safe.push(end);
        }
    }
    Ok(safe)
}

fn main() -> Result<(), Box<dyn Error>> {
    let args: Vec<_> = std::env::args().collect();
    let [_, one_in, path] = &args[..] else { return Err("usage: sample_proof ONE_IN FILE".into()) };
    let one_in: std::num::NonZeroUsize = one_in.parse()?;
    let start = "8x8r4j3".parse::<Variant>()?.start().ok_or("it has no start")?;
    // Against Black, White opens with the turn that serves for one turn less.
    let opening = solve(&start, &Options { turns: TURNS - 1, ..Options::default() }, &Silent)?.turn;
    let opened = opening.into_iter().fold(start, |at, jump| at.play(jump));

    let mut all = [branches(start)?, branches(opened)?].concat();
    fastrand::Rng::with_seed(4).shuffle(&mut all);
    let (sample, mut writer) = (&all[..all.len() / one_in], ProofWriter::create(path.as_ref())?);
    for branch in sample {
        Solver::new(branch, &Options::default(), &Silent)?.add_defence(TURNS - 1, &mut writer)?;
    }
    println!("{} of {} branches have {} answers", sample.len(), all.len(), writer.answers());
    let bare = Position { white: Squares::NONE, black: Squares::NONE, ..start };
    Ok(writer.finish(bare, Horizon::FOREVER, Vec::new())?)
}
