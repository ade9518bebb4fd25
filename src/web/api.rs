//! The routes of the API: each reads its query, and does its work in the lane for its kind.

use std::sync::Arc;

use axum::extract::rejection::QueryRejection;
use axum::extract::{Query, State};

use super::building::Estimates;
use super::composing::Order;
use super::identify::Identity;
use super::lane::Lane;
use super::listing::Listing;
use super::moves::LegalMoves;
use super::reply::{Reply, json};
use super::searching::Search;
use super::{counting, limits};
use crate::base::{Error, Result, quoted};
use crate::catalog::{Game, Position, Tablebase};

const LINE_CACHE_BYTES: usize = 2 << 20;

/// What all requests share.
pub struct Api {
    tablebase: Arc<Tablebase>,
    estimates: Estimates,
    probes: Lane,
    surveys: Lane,
    searches: Lane,
}

impl Api {
    pub fn new(tablebase: Tablebase) -> Self {
        let [probes, surveys, searches] =
            [limits::probes(), limits::surveys(), limits::searches()].map(Lane::new);
        Self {
            tablebase: Arc::new(tablebase),
            estimates: Estimates::default(),
            probes,
            surveys,
            searches,
        }
    }

    /// The threads that all lanes together may keep busy.
    pub fn most_threads(&self) -> usize {
        [&self.probes, &self.surveys, &self.searches].iter().map(|lane| lane.budget.running).sum()
    }
}

/// The parameters of any route.
#[derive(Default)]
struct Parameters {
    position: Option<String>,
    game: Option<String>,
    seconds: Option<String>,
    scope: Option<String>,
    turns: Option<String>,
    count: Option<String>,
    seed: Option<String>,
}

type Asked = Result<Query<Vec<(String, String)>>, QueryRejection>;

impl Parameters {
    fn read(asked: Asked) -> Result<Self> {
        let mut parameters = Self::default();
        for (name, value) in asked.map_err(|rejection| Error::input(rejection.body_text()))?.0 {
            let field = match name.as_str() {
                "position" => &mut parameters.position,
                "game" => &mut parameters.game,
                "seconds" => &mut parameters.seconds,
                "scope" => &mut parameters.scope,
                "turns" => &mut parameters.turns,
                "count" => &mut parameters.count,
                "seed" => &mut parameters.seed,
                // To pass over `moves=` would answer for another position than was meant.
                _ => {
                    return Err(Error::input(format!(
                        "{} is not a parameter; /api/openapi.json lists them",
                        quoted(&name)
                    )));
                }
            };
            if field.replace(value).is_some() {
                return Err(Error::input(format!("the query names `{name}` twice; give it once")));
            }
        }
        Ok(parameters)
    }

    fn text(&self) -> Result<&str> {
        self.position.as_deref().ok_or_else(|| {
            Error::input("no position is given; add one, as in `?position=nnnn/4/4/NNNN_w`")
        })
    }

    fn position(&self) -> Result<Position> {
        Position::parse(self.text()?, self.game.as_deref())
    }

    fn game(&self) -> Result<Game> {
        let missing = || Error::input("no game is given; add one, as in `?game=4x4`");
        self.game.as_deref().ok_or_else(missing)?.parse()
    }
}

pub async fn probe(State(api): State<Arc<Api>>, asked: Asked) -> Reply {
    let (position, tablebase) = (Parameters::read(asked)?.position()?, api.tablebase.clone());
    api.probes.run(move |_| Ok(json(&tablebase.analyse(&position)?))).await
}

pub async fn line(State(api): State<Arc<Api>>, asked: Asked) -> Reply {
    let position = Parameters::read(asked)?.position()?;
    let mut prober = api.tablebase.prober(LINE_CACHE_BYTES);
    api.surveys.run(move |progress| Ok(json(&prober.line_until(&position, progress)?))).await
}

pub async fn stats(State(api): State<Arc<Api>>, asked: Asked) -> Reply {
    let (parameters, tablebase) = (Parameters::read(asked)?, api.tablebase.clone());
    let (game, legal) = (parameters.game()?, counting::wants_legal(parameters.scope.as_deref())?);
    api.surveys
        .run(move |progress| Ok(json(&counting::counts(&tablebase, &game, legal, progress)?)))
        .await
}

pub async fn tables(State(api): State<Arc<Api>>) -> Reply {
    let tablebase = api.tablebase.clone();
    api.surveys.run(move |progress| Ok(json(&Listing::of(tablebase.folder(), progress)?))).await
}

pub async fn moves(State(api): State<Arc<Api>>, asked: Asked) -> Reply {
    let (position, shared) = (Parameters::read(asked)?.position()?, api.clone());
    let build = move |table| shared.estimates.build(table, shared.tablebase.folder());
    let answer = move || LegalMoves::of(&position, position.table().and_then(build));
    api.probes.run(move |_| Ok(json(&answer()))).await
}

pub async fn identify(State(api): State<Arc<Api>>, asked: Asked) -> Reply {
    let parameters = Parameters::read(asked)?;
    let (text, likely) = (parameters.text()?.to_owned(), parameters.game.unwrap_or_default());
    api.probes.run(move |_| Ok(json(&Identity::of(&text, &likely)))).await
}

pub async fn search(State(api): State<Arc<Api>>, asked: Asked) -> Reply {
    let parameters = Parameters::read(asked)?;
    let search = Search::new(parameters.position()?, parameters.seconds.as_deref())?;
    api.searches.run(move |progress| Ok(json(&search.run(progress)?))).await
}

pub async fn puzzles(State(api): State<Arc<Api>>, asked: Asked) -> Reply {
    let (parameters, tablebase) = (Parameters::read(asked)?, api.tablebase.clone());
    let Parameters { turns, count, seed, .. } = &parameters;
    let order =
        Order::new(parameters.game()?, turns.as_deref(), count.as_deref(), seed.as_deref())?;
    api.surveys.run(move |progress| Ok(json(&order.fill(&tablebase, progress)?))).await
}
