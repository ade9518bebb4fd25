//! Which request goes where, and what holds for all of them.

use std::sync::Arc;

use axum::Router;
use axum::extract::Request;
use axum::http::header::{CONTENT_SECURITY_POLICY, REFERRER_POLICY, X_CONTENT_TYPE_OPTIONS};
use axum::http::{HeaderValue, StatusCode, Uri};
use axum::middleware::{Next, from_fn};
use axum::response::{IntoResponse, Response};
use axum::routing::MethodRouter;

use super::limits::QUERY_BYTES;
use super::reply::Refusal;
use super::service::{Kind, Service, serve, serve_plain};
use super::{counting, listing, page};
use crate::api::routes;
use crate::base::{ErrorData, quoted};

/// The page may use its own files and nothing else, and may not turn any string into markup.
const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; \
                      connect-src 'self'; base-uri 'none'; form-action 'none'; \
                      frame-ancestors 'none'; require-trusted-types-for 'script'";

fn api_routes() -> Vec<(&'static str, MethodRouter<Arc<Service>>)> {
    vec![
        ("/api/probe", serve(routes::probe, Kind::Probe)),
        ("/api/line", serve(routes::line, Kind::Survey)),
        ("/api/stats", serve(counting::stats, Kind::Survey)),
        ("/api/tables", serve_plain(listing::tables, Kind::Survey)),
        ("/api/moves", serve(routes::moves, Kind::Probe)),
        ("/api/identify", serve(routes::identify, Kind::Probe)),
        ("/api/search", serve(routes::search, Kind::Search)),
        ("/api/puzzles", serve(routes::puzzles, Kind::Survey)),
        ("/api/openapi.json", page::file("openapi.json", include_str!("openapi.json"))),
    ]
}

/// The whole site.
pub fn router(service: Service) -> Router {
    let routes = api_routes().into_iter().map(|(path, route)| (path.into(), route));
    routes
        .chain(page::routes())
        .fold(Router::new(), |router, (path, route)| router.route(&path, route))
        .method_not_allowed_fallback(async || {
            let data = ErrorData::new("wrong_method", "this server only reads; use GET");
            Refusal::new(StatusCode::METHOD_NOT_ALLOWED, data)
        })
        .fallback(async |uri: Uri| {
            let path = quoted(uri.path());
            let message = format!("there is no route {path}; /api/openapi.json lists them");
            Refusal::new(StatusCode::NOT_FOUND, ErrorData::new("no_route", message))
        })
        .layer(from_fn(guard))
        .with_state(Arc::new(service))
}

async fn guard(request: Request, next: Next) -> Response {
    let mut response = if request.uri().query().is_some_and(|query| query.len() > QUERY_BYTES) {
        let message = format!("the query is longer than {QUERY_BYTES} bytes; send one position");
        let data = ErrorData::new("too_long", message).with("most", QUERY_BYTES);
        Refusal::new(StatusCode::URI_TOO_LONG, data).into_response()
    } else {
        next.run(request).await
    };
    for (name, value) in [
        (CONTENT_SECURITY_POLICY, POLICY),
        (X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (REFERRER_POLICY, "no-referrer"),
    ] {
        response.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    response
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_openapi_file_names_every_route_and_this_version() {
        let file: serde_json::Value = serde_json::from_str(include_str!("openapi.json")).unwrap();
        let described: Vec<_> = file["paths"].as_object().unwrap().keys().collect();
        let served: Vec<_> = super::api_routes().into_iter().map(|(path, _)| path).collect();
        assert_eq!(described, served);
        assert_eq!(file["info"]["version"], env!("CARGO_PKG_VERSION"));
    }
}
