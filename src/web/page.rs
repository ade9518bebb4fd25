//! The explorer's files, which are part of the binary.

use axum::http::header::{CACHE_CONTROL, CONTENT_TYPE, ETAG, IF_NONE_MATCH};
use axum::http::{HeaderMap, StatusCode};
use axum::response::IntoResponse;
use axum::routing::{MethodRouter, get};
use xxhash_rust::xxh3::xxh3_64;

macro_rules! embedded {
    ($($name:literal,)*) => {
        &[$((concat!("/", $name), include_str!(concat!("page/", $name))),)*]
    };
}

/// Each file's path and text. No request reaches the file system through these.
const FILES: &[(&str, &str)] = embedded![
    "address.js",
    "api.js",
    "board/arrows.js",
    "board/board.js",
    "board/grid.js",
    "board/input.js",
    "board/pieces.js",
    "dom.js",
    "double-click.js",
    "families/cube.js",
    "families/index.js",
    "families/knights.js",
    "icon.svg",
    "index.html",
    "main.js",
    "notation.js",
    "parts/chart.js",
    "parts/chooser.js",
    "parts/copy.js",
    "parts/data-table.js",
    "parts/games.js",
    "parts/header.js",
    "parts/layout.js",
    "parts/moves.js",
    "parts/notices.js",
    "parts/opponent.js",
    "parts/position-form.js",
    "parts/record.js",
    "parts/review.js",
    "parts/settings.js",
    "parts/tools.js",
    "parts/verdict.js",
    "parts/worth.js",
    "report.js",
    "router.js",
    "state.js",
    "style/base.css",
    "style/board.css",
    "style/game.css",
    "style/pages.css",
    "views/editor.js",
    "views/explorer.js",
    "views/home.js",
    "views/play.js",
    "views/strategy.js",
    "views/table.js",
    "views/tables.js",
    "views/undrawable.js",
    "words/en-errors.js",
    "words/en.js",
    "words/language.js",
    "words/ru-errors.js",
    "words/ru.js",
];

/// A route for each file.
pub fn routes<S>() -> impl Iterator<Item = (&'static str, MethodRouter<S>)>
where
    S: Clone + Send + Sync + 'static,
{
    FILES.iter().map(|&(path, text)| (path.trim_end_matches("index.html"), file(path, text)))
}

/// Serves a text, which browsers may keep until a new release changes it.
pub fn file<S: Clone + Send + Sync + 'static>(name: &str, text: &'static str) -> MethodRouter<S> {
    let kind = match name.rsplit('.').next() {
        Some("html") => "text/html; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        Some("js") => "text/javascript; charset=utf-8",
        Some("svg") => "image/svg+xml",
        _ => "application/json",
    };
    let tag = format!("\"{:016x}\"", xxh3_64(text.as_bytes()));
    get(async move |asked: HeaderMap| {
        let headers = [(CONTENT_TYPE, kind), (CACHE_CONTROL, "no-cache"), (ETAG, &tag)];
        if asked.get(IF_NONE_MATCH).is_some_and(|known| known == &tag) {
            (StatusCode::NOT_MODIFIED, headers).into_response()
        } else {
            (headers, text).into_response()
        }
    })
}

#[cfg(test)]
mod tests {
    use std::path::{Path, PathBuf};

    fn files_under(folder: &Path) -> Vec<PathBuf> {
        let entries = folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
        entries
            .flat_map(|path| if path.is_dir() { files_under(&path) } else { vec![path] })
            .collect()
    }

    #[test]
    fn every_file_of_the_page_is_embedded() {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("src/web/page");
        for file in files_under(&folder) {
            let embedded = super::FILES.iter().any(|(path, _)| folder.join(&path[1..]) == file);
            assert!(embedded, "{} is not in FILES", file.display());
        }
    }
}
