//! `serve`, through real connections. The page itself is tested in `tests/browser`.

mod answers;
mod faults;
mod limits;
mod openapi;
mod searching;

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::path::Path;
use std::process::{Child, Command, Stdio};

use serde_json::Value;

use crate::support::BINARY;

const CUBE_ENDING: &str = "5/5/5/5/5|5/5/5/2Q2/5|5/5/5/5/5|5/5/5/3K1/5|5/5/5/5/2k2 w";

/// The binary, serving on a free port of loopback until it is dropped.
struct Server {
    child: Child,
    address: String,
}

struct Response {
    status: u16,
    head: String,
    body: String,
}

impl Server {
    /// A shell that runs the tests in the background has them ignore SIGINT, which is undone here.
    fn start(tables: &Path) -> Self {
        Self::start_with("--default-signal", tables)
    }

    /// It runs outside the checkout, as an installed one would, with its signals set by `env`.
    fn start_with(signals: &str, tables: &Path) -> Self {
        let mut child = Command::new("env")
            .args([signals, BINARY])
            .args(["serve", "--json", "--bind", "0", "--tables"])
            .arg(tables)
            .current_dir(std::env::temp_dir())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let mut line = String::new();
        BufReader::new(child.stdout.take().unwrap()).read_line(&mut line).unwrap();
        let ready: Value = serde_json::from_str(&line).unwrap();
        let address = ready["url"].as_str().unwrap().trim_start_matches("http://").replace('/', "");
        Self { child, address }
    }

    fn connect(&self) -> TcpStream {
        TcpStream::connect(&self.address).unwrap()
    }

    /// Sends a request without waiting for its answer. Each header must end its line.
    fn send(&self, method: &str, target: &str, headers: &str) -> TcpStream {
        let mut stream = self.connect();
        let head = format!("Host: {}\r\nConnection: close\r\n{headers}", self.address);
        stream.write_all(format!("{method} {target} HTTP/1.1\r\n{head}\r\n").as_bytes()).unwrap();
        stream
    }

    fn get(&self, target: &str) -> Response {
        Response::read(self.send("GET", target, ""))
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.child.kill().ok();
        self.child.wait().ok();
    }
}

impl Response {
    fn read(mut stream: TcpStream) -> Self {
        let mut bytes = Vec::new();
        // A server that refuses before it has read everything resets the connection afterwards.
        stream.read_to_end(&mut bytes).ok();
        let text = String::from_utf8(bytes).unwrap();
        let (head, body) = text.split_once("\r\n\r\n").unwrap();
        Self { status: head[9..12].parse().unwrap(), head: head.into(), body: body.into() }
    }

    fn json(&self) -> Value {
        serde_json::from_str(&self.body).unwrap()
    }

    fn header(&self, name: &str) -> &str {
        self.head.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix(": ")).unwrap()
    }

    #[track_caller]
    fn assert_refusal(&self, status: u16, cause: &str) {
        assert_eq!(self.status, status, "{}", self.body);
        assert!(self.json()["error"].as_str().unwrap().contains(cause), "{}", self.body);
    }
}

/// A query's value, with all but letters and digits escaped.
fn escaped(text: &str) -> String {
    let escape = |byte: u8| match byte {
        _ if byte.is_ascii_alphanumeric() => char::from(byte).to_string(),
        _ => format!("%{byte:02X}"),
    };
    text.bytes().map(escape).collect()
}

/// A folder of its own with these games, for a test that changes it.
fn own_tables(games: &[&str]) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    crate::support::knightbreak(folder.path()).arg("build").args(games).assert().success();
    folder
}
