//! `build`: makes tables, and tells what they say of the start.

use std::time::Duration;

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use serde_json::json;

use super::digest::Digests;
use super::dry_run::Planner;
use super::judging::{counted, truth_json};
use super::size::{parse_seconds, parse_size};
use super::threads::Threads;
use super::verdict::verdict;
use super::{Context, Exit, Meter, launcher};
use crate::base::{Bytes, Error, Progress, Result};
use crate::catalog::{Game, Position, TableId};
use crate::engine;
use crate::engine::{Alone, Built, Cluster, Method, Options, Target};
use crate::store::{Access, Table, table_path};

/// Build tables and all that they rest on, skipping and resuming what it can
#[derive(clap::Args)]
pub struct Args {
    /// Games such as 4x4, 5x5r2, 4x6j3, 8x8k4, km1:KQvKR, km2:4 or chess:KBNvK
    #[arg(required = true, value_name = "GAME")]
    games: Vec<String>,
    #[command(flatten)]
    threads: Threads,
    /// The most memory to use, such as 512M; what does not fit goes to disk [default: 80% of what is free]
    #[arg(long, value_name = "SIZE", value_parser = parse_size)]
    memory: Option<u64>,
    /// The time of work between checkpoints
    #[arg(long, value_name = "SECONDS", value_parser = parse_seconds, default_value = "600")]
    checkpoint: Duration,
    /// How each tier is solved
    #[arg(long, value_parser = method_parser(), default_value = "auto")]
    method: MethodChoice,
    /// Print the plan, and build nothing
    #[arg(long)]
    dry_run: bool,
    /// With --dry-run: plan for this many ranks, each on a machine of its own
    #[arg(long, value_name = "N", requires = "dry_run", value_parser = clap::value_parser!(u16).range(1..))]
    ranks: Option<u16>,
    /// With --dry-run: plan for a machine with so much free disk, such as 2T
    #[arg(long, value_name = "SIZE", requires = "dry_run", value_parser = parse_size)]
    disk: Option<u64>,
    /// Share each table among the ranks of an MPI job; --threads and --memory are then for each rank. A file named STOP in the folder stops the job
    #[arg(long)]
    mpi: bool,
}

/// `None` leaves it to the plan.
#[derive(Clone, Copy)]
struct MethodChoice(Option<Method>);

fn method_parser() -> impl TypedValueParser<Value = MethodChoice> {
    let auto = PossibleValue::new("auto").help("Whichever the plan expects to be quickest");
    let methods = Method::ALL.iter().map(|it| PossibleValue::new(it.name()).help(it.about()));
    PossibleValuesParser::new(std::iter::once(auto).chain(methods))
        .map(|name| MethodChoice(Method::ALL.iter().copied().find(|it| it.name() == name)))
}

impl Args {
    pub fn run(self, context: &Context) -> Result<Exit> {
        let games =
            self.games.iter().map(|name| name.parse::<Game>()).collect::<Result<Vec<Game>>>()?;
        let options = Options {
            threads: self.threads.asked(),
            memory: self.memory,
            held: context.held,
            checkpoint: self.checkpoint,
            method: self.method.0,
        };
        if self.dry_run {
            let means = options.means(self.ranks.unwrap_or(1).into(), &[]);
            Planner { context, means, disk: self.disk, pace: engine::pace() }.print(&games)?;
            Ok(Exit::Done)
        } else if self.mpi {
            // Starting MPI can take a while, and a scheduler may warn of its time limit meanwhile.
            super::signals::catch_stops();
            launcher::run(context, |cluster| build(context, &games, &options, cluster))
        } else {
            build(context, &games, &options, &Alone)
        }
    }
}

/// Builds whatever a probe of this position needs.
pub fn build_for(context: &Context, position: &Position) -> Result<()> {
    let wanted = Vec::from_iter(position.table());
    engine::build(&context.folder, &wanted, &Options::default(), &Meter::new()).map(drop)
}

/// Shows nothing, since rank 0 speaks for all, but still hears Ctrl-C.
struct Follower(Meter);

impl Progress for Follower {
    fn interrupted(&self) -> bool {
        self.0.interrupted()
    }
}

fn build(
    context: &Context,
    games: &[Game],
    options: &Options,
    cluster: &dyn Cluster,
) -> Result<Exit> {
    let wanted: Vec<_> = games.iter().flat_map(Game::tables).collect();
    let meter = Meter::catching_interrupts();
    if cluster.rank() > 0 {
        let progress = Follower(meter);
        return engine::build_together(&context.folder, &wanted, options, &progress, cluster)
            .map(|_| Exit::Done);
    }
    let built = engine::build_together(&context.folder, &wanted, options, &meter, cluster);
    if matches!(built, Err(Error::Interrupted)) {
        meter.notice("The work is saved. Run the same command to go on.");
    }
    drop(meter);
    let built = built?;
    games.iter().try_fold(Exit::Done, |exit, game| Ok(exit.and(report(context, game, &built)?)))
}

fn report(context: &Context, game: &Game, built: &[Built<TableId>]) -> Result<Exit> {
    let is_built = |table: &TableId| built.iter().any(|one| one.table == *table);
    let (usual, other) = (game.tables(), game.tables().into_iter().filter_map(Target::other_kind));
    let own = if usual.iter().all(is_built) { usual } else { other.collect() };
    let digest = Digests::new(&context.folder).of(&game.to_string(), &own);
    let own = TableId::with_all_below(own);
    let built: Vec<_> = built.iter().filter(|one| own.contains(&one.table)).collect();
    let (mut tables, mut bytes) = (Vec::new(), 0);
    for one in &built {
        let (name, path) = (one.table.name(), table_path(&context.folder, &one.table.name()));
        let table = Table::open(&path, &name, Access::Read)?
            .ok_or_else(|| Error::MissingTable { path, game: game.to_string(), buildable: true })?;
        bytes += table.bytes();
        let work = one.effort.map(|effort| {
            json!({
                "seconds": one.time.as_secs_f64(), "method": one.method.name(),
                "messages": effort.messages,
                "bytes_sent": effort.bytes_sent, "state_in_memory": effort.state_bytes,
                "state_on_disk": effort.spilled_bytes, "state_moved": effort.moved_bytes,
            })
        });
        tables.push(json!({
            "name": name, "entries": table.entries(), "bytes": table.bytes(),
            "digest": format!("{:016x}", table.summary().digest), "work": work,
        }));
    }

    let (new, seconds) = (built.iter().filter(|one| one.effort.is_some()))
        .fold((0, 0.0), |(new, seconds), one| (new + 1, seconds + one.time.as_secs_f64()));
    let history = match (new, built.len() - new) {
        (0, _) => "already built".into(),
        (_, 0) => format!("built in {seconds:.2} s"),
        (new, _) => format!("{new} of them built in {seconds:.2} s"),
    };
    let count = counted(built.len() as u64, "table");
    let (size, folder) = (Bytes(bytes as f64), context.folder.display());
    let mut text = format!("{game}: {count} in {folder}, {size}, {history}.\n{digest}");
    let mut json = serde_json::Map::from_iter([("game".into(), game.to_string().into())]);
    if let Some(position) = &game.start() {
        let value = context.tablebase()?.probe(position)?;
        text += &format!("\n{position}\n{}", verdict(position, value));
        json.extend(truth_json(position, value));
    }
    json.insert("tables".into(), tables.into());
    json.insert("digest".into(), json!(digest.hex));
    json.insert("published".into(), json!(digest.published));
    Ok(context.conclude(digest.judge(context), context.print(&json, || text)))
}
