//! Keeps `knightbreak.h` true to the source.

use std::path::Path;

#[test]
fn the_header_is_what_the_source_gives() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR"));
    let config = cbindgen::Config::from_file(folder.join("cbindgen.toml")).unwrap();
    let source = cbindgen::Builder::new().with_config(config).with_src(folder.join("src/lib.rs"));
    let was_stale = source.generate().unwrap().write_to_file(folder.join("knightbreak.h"));
    assert!(!was_stale, "knightbreak.h has been written anew; commit it");
}
