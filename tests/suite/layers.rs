//! The layout of `src`, which the compiler does not enforce within one crate.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use syn::visit::{self, Visit};

/// Each folder may use only those before it.
const LAYOUT: &str = "base game store tablebase engine verify games catalog puzzles claims stats \
                      export audit api web cli python";

/// A source file, as far as it is no test.
#[derive(Default)]
struct Source {
    /// Its module, from the crate's root.
    module: Vec<String>,
    /// The modules that it declares.
    children: Vec<String>,
    /// Each path that it imports or writes out.
    written: Vec<Vec<String>>,
}

impl Source {
    fn new(name: &str, text: &str) -> Self {
        let module = name.split('/').filter(|&it| it != "mod").map(String::from).collect();
        let mut source = Self { module, ..Self::default() };
        source.visit_file(&syn::parse_file(text).unwrap());
        source
    }

    fn name(&self) -> String {
        self.module.join("/")
    }

    fn import(&mut self, before: &[String], tree: &syn::UseTree) {
        let with = |name: &syn::Ident| [before, &[name.to_string()]].concat();
        match tree {
            syn::UseTree::Path(it) => self.import(&with(&it.ident), &it.tree),
            syn::UseTree::Group(it) => it.items.iter().for_each(|tree| self.import(before, tree)),
            syn::UseTree::Name(it) => self.written.push(with(&it.ident)),
            syn::UseTree::Rename(it) => self.written.push(with(&it.ident)),
            syn::UseTree::Glob(_) => self.written.push(before.to_vec()),
        }
    }

    /// Its paths into this crate, each from the root.
    fn paths(&self) -> impl Iterator<Item = Vec<String>> {
        let is_ours = |path: &&Vec<String>| {
            ["crate", "super", "self"].contains(&&*path[0]) || self.children.contains(&path[0])
        };
        self.written.iter().filter(is_ours).map(|written| {
            let mut path = self.module.clone();
            for name in written {
                match name.as_str() {
                    "crate" => path.clear(),
                    "super" => drop(path.pop()),
                    "self" => {}
                    _ => path.push(name.clone()),
                }
            }
            path
        })
    }
}

impl Visit<'_> for Source {
    fn visit_item_mod(&mut self, module: &syn::ItemMod) {
        // What an inline module imports is the file's own, or the business of its tests.
        self.children.extend(module.content.is_none().then(|| module.ident.to_string()));
    }

    fn visit_item_use(&mut self, import: &syn::ItemUse) {
        self.import(&[], &import.tree);
    }

    fn visit_visibility(&mut self, _: &syn::Visibility) {}

    fn visit_path(&mut self, path: &syn::Path) {
        let names: Vec<_> = path.segments.iter().map(|it| it.ident.to_string()).collect();
        self.written.extend((names.len() > 1).then_some(names));
        visit::visit_path(self, path);
    }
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

/// Uses of a later folder, of the engine by its checker, and of a family where it must be unknown.
fn wrong_imports(sources: &[Source]) -> BTreeSet<String> {
    let layer = |folder: &str| LAYOUT.split_whitespace().position(|known| known == folder);
    let inside = sources.iter().filter(|it| it.module[0] == "games" && it.module.len() > 2);
    let families: BTreeSet<_> = inside.map(|it| it.module[1].clone()).collect();
    let mut wrong = BTreeSet::new();
    for source in sources {
        let (folder, family) = (source.module[0].as_str(), source.module.get(1));
        let own = layer(folder).unwrap_or_else(|| panic!("give `{folder}` a place in LAYOUT"));
        for path in source.paths() {
            // The crate's root names things of late layers, so it is no way round.
            let is_wrong = path.first().and_then(|it| layer(it)).is_none_or(|used| used > own)
                || folder == "verify" && path[0] == "engine";
            wrong.extend(is_wrong.then(|| format!("{} uses {}", source.name(), path.join("::"))));
        }
        for name in source.written.iter().flatten().map(|name| name.to_lowercase()) {
            let may_know = folder == "catalog" || folder == "games" && family == Some(&name);
            let is_wrong = families.contains(&name) && !may_know;
            wrong.extend(is_wrong.then(|| format!("{} names {name}", source.name())));
        }
    }
    wrong
}

/// The file that a path leads to, through any `pub use` on the way.
fn file_of(sources: &[Source], path: &[String]) -> Option<usize> {
    let holders = (0..sources.len()).filter(|&at| path.starts_with(&sources[at].module));
    let file = holders.max_by_key(|&at| sources[at].module.len())?;
    let item = path.get(sources[file].module.len());
    let handed_on = sources[file].paths().find(|it| it.last() == item && !path.starts_with(it));
    handed_on.map_or(Some(file), |inner| file_of(sources, &inner))
}

/// The imports that lie on a circle.
fn circling(sources: &[Source]) -> BTreeSet<String> {
    let imports = |(file, source): (usize, &Source)| -> BTreeSet<usize> {
        source.paths().filter_map(|it| file_of(sources, &it)).filter(|&it| it != file).collect()
    };
    let imports: Vec<_> = sources.iter().enumerate().map(imports).collect();
    let leads = |from: usize, to: usize| {
        let (mut waiting, mut met) = (vec![from], BTreeSet::new());
        while let Some(file) = waiting.pop() {
            waiting.extend(imports[file].iter().filter(|&&used| met.insert(used)));
        }
        met.contains(&to)
    };
    let all =
        imports.iter().enumerate().flat_map(|(file, used)| used.iter().map(move |&it| (file, it)));
    all.filter(|&(file, used)| leads(used, file))
        .map(|(file, used)| format!("{} uses {}", sources[file].name(), sources[used].name()))
        .collect()
}

#[test]
fn no_folder_uses_a_later_one_or_names_a_family_that_it_should_not_know() {
    assert_eq!(wrong_imports(&sources()), BTreeSet::new());
}

#[test]
fn no_files_import_each_other_in_a_circle() {
    let circling = Vec::from_iter(circling(&sources()));
    assert!(circling.is_empty(), "\n{}", circling.join("\n"));
}

#[test]
fn planted_breaches_are_found() {
    let sources = [
        ("engine/mod", "mod plan; mod spill; pub use plan::Plan; pub use spill::{Spill, spill};"),
        ("engine/plan", "use super::{Spill}; use crate::{base::Error as E, catalog::Game,};"),
        ("engine/spill", "fn f(_: crate::engine::Plan) {} // crate::cli, nim"),
        ("games/nim/rules", "use super::super::go::Stone; use crate::games::nim::Heap;"),
        ("games/go/rules", ""),
        ("stats/mod", "fn f(id: TableId) { let TableId::Nim(_) = id; \"go\"; }"),
    ]
    .map(|(name, text)| Source::new(name, text));
    let wrong = ["engine/plan uses catalog::Game", "games/nim/rules names go", "stats names nim"];
    assert!(wrong_imports(&sources).iter().eq(wrong));
    let circle = ["engine/plan uses engine/spill", "engine/spill uses engine/plan"];
    assert!(circling(&sources).iter().eq(circle));
}
