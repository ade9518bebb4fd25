//! The layout of `src`, which the compiler does not enforce within one crate.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

/// Each folder may use only those before it.
const LAYOUT: [&str; 16] = [
    "base",
    "game",
    "store",
    "tablebase",
    "engine",
    "verify",
    "games",
    "catalog",
    "puzzles",
    "claims",
    "stats",
    "export",
    "audit",
    "web",
    "cli",
    "python",
];

/// A source file, with no comments, strings or unit tests.
struct Source {
    /// Its module, from the crate's root.
    module: Vec<String>,
    tokens: Vec<String>,
}

fn files(folder: &Path) -> Vec<PathBuf> {
    let paths = folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    paths.flat_map(|path| if path.is_dir() { files(&path) } else { vec![path] }).collect()
}

fn sources() -> Vec<Source> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let source = |path: &PathBuf| {
        let name = path.strip_prefix(&root).unwrap().to_str()?.strip_suffix(".rs")?;
        let is_product = name.contains('/') && !name.ends_with("/tests");
        is_product.then(|| Source::new(name, &std::fs::read_to_string(path).unwrap()))
    };
    files(&root).iter().filter_map(source).collect()
}

/// Names and marks, one by one. Doc comments come as literals, which are left out.
fn flatten(stream: proc_macro2::TokenStream, tokens: &mut Vec<String>) {
    for tree in stream {
        match tree {
            proc_macro2::TokenTree::Group(group) => {
                tokens.push("{".into());
                flatten(group.stream(), tokens);
                tokens.push("}".into());
            }
            proc_macro2::TokenTree::Literal(_) => {}
            other => tokens.push(other.to_string()),
        }
    }
}

/// Adds each path that starts here, as in `a::{b, c::d}`, and gives the tokens after them.
fn read_paths<'a>(
    mut rest: &'a [String],
    mut path: Vec<String>,
    all: &mut Vec<Vec<String>>,
) -> &'a [String] {
    loop {
        match rest[0].as_str() {
            "{" => {
                while rest[0] != "}" {
                    rest = &rest[1..];
                    if rest[0] != "}" {
                        rest = read_paths(rest, path.clone(), all);
                        rest = &rest[rest.iter().position(|it| it == "," || it == "}").unwrap()..];
                    }
                }
                return &rest[1..];
            }
            "crate" => path.clear(),
            "super" => drop(path.pop()),
            "self" => {}
            name => path.push(name.into()),
        }
        match &rest[1..] {
            [one, two, next @ ..] if one == ":" && two == ":" => rest = next,
            after => {
                all.push(path);
                return after;
            }
        }
    }
}

impl Source {
    fn new(name: &str, text: &str) -> Self {
        let product = text.split("#[cfg(test)]\nmod tests {").next().unwrap();
        let mut tokens = Vec::new();
        flatten(product.parse().unwrap(), &mut tokens);
        Self {
            module: name.split('/').filter(|&it| it != "mod").map(String::from).collect(),
            tokens,
        }
    }

    fn name(&self) -> String {
        self.module.join("/")
    }

    /// The paths that start with `crate`, `super` or `use`, each written out from the root.
    fn paths(&self) -> Vec<Vec<String>> {
        let (mut rest, mut all) = (&self.tokens[..], Vec::new());
        while let [first, second, ..] = rest {
            rest = match (first.as_str(), second.as_str()) {
                ("crate" | "super", ":") => read_paths(rest, self.module.clone(), &mut all),
                ("use", name) if name != "<" => {
                    read_paths(&rest[1..], self.module.clone(), &mut all)
                }
                _ => &rest[1..],
            };
        }
        all
    }
}

fn layer(folder: &str) -> Option<usize> {
    LAYOUT.iter().position(|&known| known == folder)
}

fn families(sources: &[Source]) -> BTreeSet<&str> {
    let inside = sources.iter().filter(|it| it.module[0] == "games" && it.module.len() > 2);
    inside.map(|it| it.module[1].as_str()).collect()
}

fn wrong_imports(sources: &[Source]) -> BTreeSet<String> {
    let (families, mut wrong) = (families(sources), BTreeSet::new());
    for source in sources {
        let (folder, family) = (source.module[0].as_str(), source.module.get(1));
        let own = layer(folder).unwrap_or_else(|| panic!("give `{folder}` a place in LAYOUT"));
        for path in source.paths().iter().filter(|path| !path.is_empty()) {
            let of_family =
                path[0] == "games" && path.get(1).is_some_and(|it| families.contains(&**it));
            // The crate's root names things of late layers, so it is no way round.
            let is_wrong = layer(&path[0]).is_none_or(|used| used > own)
                || folder == "verify" && path[0] == "engine"
                || folder == "games" && of_family && path.get(1) != family;
            wrong.extend(is_wrong.then(|| format!("{} uses {}", source.name(), path.join("::"))));
        }
    }
    wrong
}

fn named_families(sources: &[Source]) -> BTreeSet<String> {
    let (families, mut named) = (families(sources), BTreeSet::new());
    for source in sources.iter().filter(|it| it.module[0] != "games" && it.module[0] != "catalog") {
        let is_family = |token: &&String| families.contains(&*token.to_lowercase());
        let names = source.tokens.iter().filter(is_family);
        named.extend(names.map(|name| format!("{} names {name}", source.name())));
    }
    named
}

/// The file that a path leads to, through any `pub use` on the way.
fn file_of(sources: &[Source], path: &[String]) -> Option<usize> {
    let holders = (0..sources.len()).filter(|&at| path.starts_with(&sources[at].module));
    let file = holders.max_by_key(|&at| sources[at].module.len())?;
    let (source, item) = (&sources[file], path.get(sources[file].module.len()));
    let leads_down =
        |it: &Vec<String>| it.starts_with(&source.module) && it.last() == item && it != path;
    let handed_on =
        source.paths().into_iter().find(|it| leads_down(it) && it.len() > source.module.len() + 1);
    handed_on.map_or(Some(file), |inner| file_of(sources, &inner))
}

/// The files of a folder that lie on a circle of imports, or between two.
fn circling(sources: &[Source], folder: &str) -> Vec<String> {
    let mut imports = BTreeSet::new();
    for (file, source) in sources.iter().enumerate().filter(|(_, it)| it.module[0] == folder) {
        let used = source.paths().into_iter().filter_map(|path| file_of(sources, &path));
        imports.extend(used.filter(|&used| used != file).map(|used| (file, used)));
    }
    loop {
        let before = imports.clone();
        imports.retain(|&(file, used)| {
            before.iter().any(|it| it.0 == used) && before.iter().any(|it| it.1 == file)
        });
        if imports == before {
            let name = |file: usize| sources[file].name();
            return imports
                .iter()
                .map(|&(file, used)| format!("{} uses {}", name(file), name(used)))
                .collect();
        }
    }
}

#[test]
fn no_folder_uses_a_later_one_and_no_family_another() {
    assert_eq!(wrong_imports(&sources()), BTreeSet::new());
}

#[test]
fn no_shared_folder_names_a_family() {
    assert_eq!(named_families(&sources()), BTreeSet::new());
}

#[test]
fn no_files_of_the_engine_use_each_other_in_a_circle() {
    assert_eq!(circling(&sources(), "engine"), [""; 0]);
}

#[test]
fn planted_breaches_are_found() {
    let sources = [
        ("engine/mod", "pub use plan::Plan; pub use spill::{Spill, spill};"),
        ("engine/plan", "use super::{Spill}; use crate::{base::Error as E, catalog::Game,};"),
        ("engine/spill", "fn f(_: crate::engine::Plan) {} // crate::cli, nim"),
        ("games/nim/rules", "use super::super::go::Stone; use crate::games::nim::Heap;"),
        ("games/go/rules", ""),
        ("stats/mod", "fn f(id: TableId) { matches!(id, TableId::Nim(_)); \"go\"; }"),
    ]
    .map(|(name, text)| Source::new(name, text));
    let imports = ["engine/plan uses catalog::Game", "games/nim/rules uses games::go::Stone"];
    assert!(wrong_imports(&sources).iter().eq(imports));
    assert!(named_families(&sources).iter().eq(["stats names Nim"]));
    let circle = ["engine/plan uses engine/spill", "engine/spill uses engine/plan"];
    assert_eq!(circling(&sources, "engine"), circle);
}
