//! Answers and refusals as responses.

use axum::http::header::{CACHE_CONTROL, CONTENT_TYPE, RETRY_AFTER};
use axum::http::{HeaderValue, StatusCode};
use axum::response::{IntoResponse, Response};

use crate::api::{json, status};
use crate::base::{Error, ErrorData};

/// The response that carries some JSON.
pub fn answer(body: Vec<u8>) -> Response {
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
        let status = StatusCode::from_u16(status(&error)).expect("it is a status of HTTP");
        Self::new(status, error.data())
    }
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        let retry =
            (self.status == StatusCode::SERVICE_UNAVAILABLE).then_some([(RETRY_AFTER, "1")]);
        (self.status, retry, answer(json(&self.data))).into_response()
    }
}
