//! Times probes through the public interface, so that it compiles against any release.
//!
//! Arguments: a folder of tables, a game, and a file of positions. `scripts/probing.py` runs it.

mod clock;

use std::hash::{DefaultHasher, Hash, Hasher};
use std::time::Instant;

use knightbreak::{Position, Tablebase};

fn main() {
    let args: Vec<_> = std::env::args().collect();
    let tablebase = Tablebase::open(&args[1]).unwrap();
    let text = std::fs::read_to_string(&args[3]).unwrap();
    let read = |line| Position::parse(line, Some(&args[2])).unwrap();
    let positions: Vec<_> = text.lines().map(read).collect();
    let probe_all = || positions.iter().map(|it| tablebase.probe(it).unwrap()).collect::<Vec<_>>();

    let (values, mut answers) = (probe_all(), DefaultHasher::new());
    values.hash(&mut answers);
    println!("answers {}", answers.finish() as u32);
    println!("probe {}", clock::nanos_each(positions.len(), || drop(probe_all())));
    if cfg!(release_0_1) {
        return;
    }

    #[cfg(not(release_0_1))]
    {
        let many = || assert!(tablebase.probe_many(&positions).unwrap() == values);
        println!("probe_many {}", clock::nanos_each(positions.len(), many));
    }
    let seconds_on = |threads: usize| {
        let start = Instant::now();
        std::thread::scope(|scope| {
            for part in positions.chunks(positions.len().div_ceil(threads)) {
                scope.spawn(|| part.iter().for_each(|it| _ = tablebase.probe(it).unwrap()));
            }
        });
        start.elapsed().as_secs_f64()
    };
    let [one, two] =
        [1, 2].map(|threads| (0..5).map(|_| seconds_on(threads)).fold(f64::MAX, f64::min));
    println!("two_threads {}", one / two);
}
