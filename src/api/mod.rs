//! The answers to the explorer's questions, as JSON. `src/web/openapi.json` describes them.
//!
//! Nothing here needs a thread, a file or a clock, so the server and a browser run the same code.

mod composing;
mod host;
mod identify;
mod limits;
mod moves;
mod query;
mod reply;
pub mod routes;
mod searching;
pub mod written;

pub use host::{Build, Host};
pub use limits::SEARCH_SECONDS;
pub use query::Query;
pub use reply::{json, status};
