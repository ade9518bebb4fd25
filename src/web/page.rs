//! The explorer's files, which are part of the binary.

use axum::http::header::{CACHE_CONTROL, CONTENT_TYPE, ETAG, IF_NONE_MATCH};
use axum::http::{HeaderMap, StatusCode};
use axum::response::IntoResponse;
use axum::routing::{MethodRouter, get};
use include_dir::{Dir, File, include_dir};

use crate::base::hash;

/// No request reaches the file system through these. Cargo sees a new file once an old one changes.
static PAGE: Dir = include_dir!("$CARGO_MANIFEST_DIR/src/web/page");

fn files_in(folder: &'static Dir) -> Vec<&'static File<'static>> {
    folder.files().chain(folder.dirs().flat_map(files_in)).collect()
}

/// A route for each file.
pub fn routes<S>() -> impl Iterator<Item = (String, MethodRouter<S>)>
where
    S: Clone + Send + Sync + 'static,
{
    files_in(&PAGE).into_iter().filter_map(|it| {
        let path = format!("/{}", it.path().display());
        Some((path.trim_end_matches("index.html").into(), file(&path, it.contents_utf8()?)))
    })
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
    let tag = format!("\"{:016x}\"", hash(text.as_bytes()));
    get(async move |asked: HeaderMap| {
        let headers = [(CONTENT_TYPE, kind), (CACHE_CONTROL, "no-cache"), (ETAG, &tag)];
        if asked.get(IF_NONE_MATCH).is_some_and(|known| known == &tag) {
            (StatusCode::NOT_MODIFIED, headers).into_response()
        } else {
            (headers, text).into_response()
        }
    })
}
