//! Answers and refusals as JSON.

use axum::http::header::{CACHE_CONTROL, CONTENT_TYPE, RETRY_AFTER};
use axum::http::{HeaderValue, StatusCode};
use axum::response::{IntoResponse, Response};
use serde::Serialize;

use crate::base::{Error, ErrorData};

/// What a route gives.
pub type Reply = Result<Response, Refusal>;

/// One line of JSON, byte for byte as the commands print it.
pub fn json(value: &impl Serialize) -> Response {
    let mut body = serde_json::to_vec(value).expect("every key of an answer is a string");
    body.push(b'\n');
    // A table may be built or mended at any time.
    let headers = [(CONTENT_TYPE, "application/json"), (CACHE_CONTROL, "no-store")];
    (headers.map(|(name, value)| (name, HeaderValue::from_static(value))), body).into_response()
}

/// A status and what is wrong.
#[derive(Debug)]
pub struct Refusal {
    pub status: StatusCode,
    pub data: ErrorData,
}

impl Refusal {
    pub fn new(status: StatusCode, data: ErrorData) -> Self {
        Self { status, data }
    }

    /// The same request may succeed a moment later.
    pub fn busy(message: String) -> Self {
        Self::new(StatusCode::SERVICE_UNAVAILABLE, ErrorData::new("busy", message))
    }
}

impl From<Error> for Refusal {
    fn from(error: Error) -> Self {
        let status = match error {
            Error::Input(_) => StatusCode::BAD_REQUEST,
            Error::MissingTable { .. } => StatusCode::NOT_FOUND,
            _ => StatusCode::INTERNAL_SERVER_ERROR,
        };
        Self::new(status, error.data())
    }
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        let retry =
            (self.status == StatusCode::SERVICE_UNAVAILABLE).then_some([(RETRY_AFTER, "1")]);
        (self.status, retry, json(&self.data)).into_response()
    }
}
