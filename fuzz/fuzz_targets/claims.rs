//! Files of claims in every format and encoding, which are read, judged and refuted.
//!
//! Half of the inputs come in small pieces, as from a pipe. Each row must get one verdict, in order.
#![no_main]

use std::fs;
use std::io::Read;
use std::sync::LazyLock;

use knightbreak::Tablebase;
use knightbreak::unstable::claims::{Convention, Judge, Sheet, Verdict};
use knightbreak_fuzz::{FOLDER, files, rows, seed};

static TABLEBASE: LazyLock<Tablebase> = LazyLock::new(|| Tablebase::open(&*FOLDER).unwrap());

libfuzzer_sys::fuzz_target!(init: seed("claims", seeds()), |file: &[u8]| {
    let rows = if file.len().is_multiple_of(2) { judged_rows(file) } else { judged_rows(Trickle(file)) };
    assert!(rows.is_sorted_by(|first, second| first < second), "{rows:?}");
});

fn seeds() -> Vec<Vec<u8>> {
    let mut texts: Vec<_> =
        files("tests/data/claims", "").iter().map(|it| fs::read_to_string(it).unwrap()).collect();
    texts.extend(
        [
            "A title\nposition;value;distance;move\n4x4;loss;10;a1c2\n\"n3/4/4/N3 w\";1-0;5;a1b3\n",
            "position,score\n4x4,\"1. a1c2 {best} b4c2 2. b1c3 *\"\n4x4j2,a1c2 c2a3\n",
            "{\"position\": \"4x4j3\", \"value\": \"win in 3\"}\n{\"fen\": \"4x4\", \"wdl\": 2}\n",
            "```\n8/8/8/8/8/2k5/8/KR6 w - - dm 3; bm Rb8 Rc1+; am Ka2; id \"a;b\";\n```\n",
        ]
        .map(String::from),
    );
    for row in rows("cube_positions.tsv").iter().step_by(60) {
        texts.push(format!("game\tmaterial\tposition\tvalue\tdistance\r\n{}\r\n", row.join("\t")));
    }
    let utf16 = format!("\u{feff}{}", texts[0]).encode_utf16().flat_map(u16::to_le_bytes).collect();
    texts.into_iter().map(String::into_bytes).chain([utf16]).collect()
}

/// Gives a few bytes at a time.
struct Trickle<'a>(&'a [u8]);

impl Read for Trickle<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
        (&mut self.0).take(7).read(buffer)
    }
}

fn judged_rows(file: impl Read + Send) -> Vec<u64> {
    let Ok(mut sheet) = Sheet::open("input", file) else { return Vec::new() };
    let (convention, mut rows) = (Convention::default(), Vec::new());
    let judge = Judge { tablebase: &TABLEBASE, convention, game: None, refutes: true };
    let judged = judge.file(&mut sheet, |batch| {
        for judged in batch {
            if let Verdict::False(Some(refuted)) = &judged.verdict {
                assert!(refuted.refutation.to_json().is_object());
            }
            rows.push(judged.row);
        }
        Ok(())
    });
    // A file that breaks off keeps the verdicts that came before.
    judged.ok();
    rows
}
