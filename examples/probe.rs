//! Probes one folder of tables from several threads, then prints a best line.
//!
//! `cargo run --example probe` uses the 4×4 tables in the repository. A folder and a position may
//! follow: `cargo run --example probe -- tables "nnnn/4/4/NNNN w 2/2"`.

use std::process::ExitCode;

use knightbreak::{Position, Result, Tablebase};

fn run(folder: &str, position: &str) -> Result<()> {
    let tablebase = Tablebase::open(folder)?;
    let position: Position = position.parse()?;
    println!("{}{position}: {}", position.diagram(), tablebase.probe(&position)?);

    let moves = position.moves();
    let replies = std::thread::scope(|scope| {
        let spawn = |after: Position| {
            let tablebase = &tablebase;
            scope.spawn(move || tablebase.probe(&after))
        };
        let threads: Vec<_> = moves.iter().map(|played| spawn(played.after())).collect();
        threads.into_iter().map(|thread| thread.join().unwrap()).collect::<Result<Vec<_>>>()
    })?;
    for (played, value) in moves.iter().zip(replies) {
        println!("after {played}: {value} for {}", played.after().side());
    }

    let line = tablebase.line(&position)?;
    let moves: Vec<_> = line.moves.iter().map(|rated| rated.played.as_str()).collect();
    println!("best play: {}", moves.join(" "));
    Ok(())
}

fn main() -> ExitCode {
    let mut args = std::env::args().skip(1);
    let folder = args.next().unwrap_or(concat!(env!("CARGO_MANIFEST_DIR"), "/tables").into());
    match run(&folder, &args.next().unwrap_or("4x4".into())) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}
