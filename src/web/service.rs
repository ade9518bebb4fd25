//! Answering over HTTP: each route does its work in the lane for its kind.

use std::sync::Arc;
use std::time::Duration;

use axum::extract::rejection::QueryRejection;
use axum::extract::{self, State};
use axum::response::Response;
use axum::routing::{MethodRouter, get};

use super::building::Estimates;
use super::lane::Lane;
use super::limits;
use super::reply::{Refusal, answer};
use crate::api::routes::{Route, Work};
use crate::api::{Build, Host, Query};
use crate::base::{Error, Result, deadline};
use crate::catalog::{TableId, Tablebase};

/// A kind of work, which has a lane to itself.
#[derive(Clone, Copy)]
pub enum Kind {
    Probe,
    Survey,
    Search,
}

/// What all requests share.
pub struct Service {
    tablebase: Tablebase,
    estimates: Estimates,
    /// In the order of the kinds.
    lanes: [Lane; 3],
}

impl Service {
    pub fn new(tablebase: Tablebase) -> Self {
        let lanes = [limits::probes(), limits::surveys(), limits::searches()].map(Lane::new);
        Self { tablebase, estimates: Estimates::default(), lanes }
    }

    /// The threads that all lanes together may keep busy.
    pub fn most_threads(&self) -> usize {
        self.lanes.iter().map(|lane| lane.budget.running).sum()
    }

    async fn answer(self: Arc<Self>, work: Work, kind: Kind) -> Result<Response, Refusal> {
        let host = self.clone();
        self.lanes[kind as usize].run(move |progress| work(&*host, progress)).await.map(answer)
    }
}

impl Host for Service {
    fn tablebase(&self) -> &Tablebase {
        &self.tablebase
    }

    fn build(&self, table: TableId) -> Option<Build> {
        self.estimates.build(table, self.tablebase.folder())
    }

    fn deadline(&self, time: Duration) -> Box<dyn Fn() -> bool + Sync> {
        Box::new(deadline(Some(time)))
    }
}

type Asked = Result<extract::Query<Vec<(String, String)>>, QueryRejection>;

/// Serves a route. A bad query is refused before it waits for a thread.
pub fn serve(route: Route, kind: Kind) -> MethodRouter<Arc<Service>> {
    get(async move |State(service): State<Arc<Service>>, asked: Asked| {
        let pairs = asked.map_err(|rejection| Error::input(rejection.body_text()))?.0;
        service.answer(route(&Query::new(pairs)?)?, kind).await
    })
}

/// Serves a route that has no parameters, and so passes over any query.
pub fn serve_plain(route: fn() -> Result<Work>, kind: Kind) -> MethodRouter<Arc<Service>> {
    get(async move |State(service): State<Arc<Service>>| service.answer(route()?, kind).await)
}
