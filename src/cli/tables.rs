//! `tables`: what a folder holds and lacks, which files a game needs, and recoding.

use std::collections::HashMap;
use std::path::Path;

use serde::Serialize;

use super::columns::columns;
use super::digest::{Digest, Digests};
use super::threads::Threads;
use super::{Context, Exit, Meter};
use crate::base::{Bytes, Error, ErrorData, Progress, Result};
use crate::catalog::folder::{tables_in, topmost};
use crate::catalog::{Game, TableId};
use crate::store::{Folder, table_path};

/// Show what the folder holds, and what each game lacks
#[derive(clap::Args)]
pub struct Args {
    /// Only these games, such as 5x5r2, km1:KQvKR or km2:4 [default: all that the folder holds]
    #[arg(value_name = "GAME")]
    games: Vec<String>,
    /// Print the files that the games need, one a line
    #[arg(long)]
    paths: bool,
    /// First rewrite older tables in the coding that is quick to probe; it is safe to kill
    #[arg(long)]
    recode: bool,
    #[command(flatten)]
    threads: Threads,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
enum State {
    Present,
    OldCoding,
    Missing,
    Unreadable,
}

/// What a table's header says, or why it says nothing.
#[derive(Serialize)]
struct TableFile {
    name: String,
    game: String,
    path: String,
    state: State,
    bytes: Option<u64>,
    digest: Option<String>,
    /// Of its game, which has this table and all below it.
    game_digest: Option<String>,
    published: Option<bool>,
    #[serde(flatten)]
    error: Option<ErrorData>,
}

impl TableFile {
    fn read(id: TableId, folder: &Path, digests: &mut Digests) -> Self {
        let whole = digests.of(&id.game(), &[id]);
        let table = id.open_file(&Folder::at(folder));
        let state = match &table {
            Ok(table) if table.has_old_coding() => State::OldCoding,
            Ok(_) => State::Present,
            Err(Error::MissingTable { .. }) => State::Missing,
            Err(_) => State::Unreadable,
        };
        Self {
            name: id.name(),
            game: id.game(),
            path: table_path(folder, &id.name()).to_string_lossy().into(),
            state,
            bytes: table.as_ref().ok().map(|table| table.bytes()),
            digest: table.as_ref().ok().map(|table| format!("{:016x}", table.summary().digest)),
            game_digest: whole.hex,
            published: whole.published,
            error: table.err().filter(|_| state == State::Unreadable).map(|error| error.data()),
        }
    }
}

/// A game, and all the tables that it needs.
struct Needs {
    title: String,
    tables: Vec<TableId>,
    digest: Digest,
}

impl Needs {
    fn new(game: &str, kind: &str, tables: Vec<TableId>, digests: &mut Digests) -> Self {
        let digest = digests.of(game, &tables);
        Self { title: format!("{game}{kind}"), tables: TableId::with_all_below(tables), digest }
    }
}

impl Args {
    pub fn run(self, context: &Context) -> Result<Exit> {
        let (folder, meter) = (context.tablebase()?.folder().to_owned(), Meter::new());
        let digests = &mut Digests::new(&folder);
        let (games, listed) = self.chosen(&folder, digests, &meter)?;
        let mut exit = Exit::Done;
        if self.recode {
            exit = self.threads.run(|| Ok(recode(&listed, &folder, &meter)))?;
        }

        let needed = TableId::with_all_below(games.iter().flat_map(|game| game.tables.clone()));
        let files: HashMap<_, _> =
            needed.into_iter().map(|id| (id, TableFile::read(id, &folder, digests))).collect();
        let listed: Vec<_> = listed.iter().map(|id| &files[id]).collect();
        for error in listed.iter().filter_map(|file| file.error.as_ref()) {
            meter.notice(&format!("error: {}", error.error));
            exit = exit.and(Exit::Lacking);
        }
        let missing = listed.iter().filter(|file| file.state == State::Missing).count();
        if self.paths && missing > 0 {
            meter.notice(&format!("note: the folder lacks {missing} of these files"));
        }
        drop(meter);
        exit = games.iter().fold(exit, |exit, game| exit.and(game.digest.judge(context)));

        let printed = if context.json || self.paths {
            listed.iter().try_for_each(|file| context.print(file, || &file.path))
        } else {
            context.print(&(), || render(&games, &files, &folder))
        };
        Ok(context.conclude(exit, printed))
    }

    /// The games, and the tables to list: all that named games need, or else those of the folder.
    fn chosen(
        &self,
        folder: &Path,
        digests: &mut Digests,
        progress: &dyn Progress,
    ) -> Result<(Vec<Needs>, Vec<TableId>)> {
        if self.games.is_empty() {
            let held = tables_in(folder, progress)?;
            let kind = |top: TableId| if top.holds_open_starts() { ", open starts" } else { "" };
            let needs = |top: TableId| Needs::new(&top.game(), kind(top), vec![top], digests);
            return Ok((topmost(&held).into_iter().map(needs).collect(), held));
        }
        let games =
            self.games.iter().map(|name| name.parse::<Game>()).collect::<Result<Vec<_>>>()?;
        let needs = |game: &Game| {
            Needs::new(&game.to_string(), "", game.tables_in(&Folder::at(folder)), digests)
        };
        Ok((
            games.iter().map(needs).collect(),
            TableId::with_all_below(
                games.iter().flat_map(|game| game.tables_in(&Folder::at(folder))),
            ),
        ))
    }
}

/// Recodes what it can. A table that does not open is left for the listing to tell of.
fn recode(tables: &[TableId], folder: &Path, meter: &Meter) -> Exit {
    let mut exit = Exit::Done;
    for table in tables.iter().filter(|table| table.open_file(&Folder::at(folder)).is_ok()) {
        match table.recode(folder, meter) {
            Ok(true) => meter.notice(&format!("Recoded {}.", table.name())),
            Ok(false) => {}
            Err(error) => {
                meter.notice(&format!("error: {error}"));
                exit = exit.and(Exit::from(&error));
            }
        }
    }
    exit
}

fn render(games: &[Needs], files: &HashMap<TableId, TableFile>, folder: &Path) -> String {
    if games.is_empty() {
        return format!("{} holds no tables. `knightbreak build` makes them.", folder.display());
    }
    let line = |title: &str, files: Vec<&TableFile>, digest: String, state: String| {
        let sizes = || files.iter().filter_map(|file| file.bytes);
        let size = Bytes(sizes().sum::<u64>() as f64);
        vec![title.to_owned(), sizes().count().to_string(), size.to_string(), digest, state]
    };
    let mut lines = vec![["game", "tables", "size", "digest", "state"].map(String::from).to_vec()];
    for Needs { title, tables, digest } in games {
        let files: Vec<_> = tables.iter().map(|id| &files[id]).collect();
        let state = match digest.published {
            Some(true) => "present, as published".into(),
            Some(false) => "present, but NOT as published".into(),
            None => state_of(&files),
        };
        lines.push(line(title, files, digest.hex.clone().unwrap_or("-".into()), state));
    }
    // Games may share tables, so this can be less than the sum.
    lines.push(line("total", files.values().collect(), String::new(), String::new()));
    let advice = match files.values().filter(|file| file.state == State::OldCoding).count() {
        0 => String::new(),
        old => format!(
            "\nIn an older coding, which is slow to probe: {old}. `tables --recode` rewrites them."
        ),
    };
    columns(&lines, &[0, 3, 4])
        + "\nOnly the headers were read. `verify --checksums` checks the rest."
        + &advice
}

fn state_of(files: &[&TableFile]) -> String {
    let faults =
        [("lacks", State::Missing), ("cannot read", State::Unreadable)].map(|(verb, state)| {
            let names: Vec<_> =
                files.iter().filter(|file| file.state == state).map(|file| &*file.name).collect();
            (!names.is_empty()).then(|| format!("{verb} {}", names.join(", ")))
        });
    faults
        .into_iter()
        .flatten()
        .reduce(|first, second| first + "; " + &second)
        .unwrap_or("present".into())
}
