//! `serve`: the web explorer and the HTTP API.

use super::{Context, Exit};
use crate::base::Result;
use crate::web::Server;

/// Serve the web explorer and the HTTP API
#[derive(clap::Args)]
pub struct Args {
    /// Where to listen: an address and a port, or a port alone. Port 0 takes any that is free
    #[arg(long, value_name = "ADDRESS", default_value = "127.0.0.1:8044")]
    bind: String,
}

impl Args {
    pub fn run(self, context: &Context) -> Result<Exit> {
        let server = Server::bind(&self.bind, &context.folder)?;
        let (url, folder) = (format!("http://{}/", server.address()), context.folder.display());
        let json = serde_json::json!({ "url": url, "tables": folder.to_string() });
        let text = || format!("Open {url} to explore the tables in {folder}. Ctrl-C stops.");
        server.run(|| context.print(&json, text))?;
        Ok(Exit::Interrupted)
    }
}
