//! Sends one request to a model's server, and again while the server is busy.

use std::time::Duration;

use reqwest::{Client, RequestBuilder, Response, StatusCode, Url};
use tokio::time::Instant;

use super::model::Model;
use crate::http::root_cause;

const LARGEST_REPLY: usize = 16 << 20;
const MOST_RETRIES: u32 = 3;

/// The body of the successful reply. An error continues the words "the model's server".
pub(super) async fn post(client: &Client, url: &Url, model: &Model, body: String) -> Result<String, String> {
    let (start, mut retries) = (Instant::now(), 0);
    let time_left = || model.timeout.saturating_sub(start.elapsed());
    loop {
        let request = client.post(url.clone()).timeout(time_left()).header("content-type", "application/json");
        let request = model.key.iter().fold(request, RequestBuilder::bearer_auth).body(body.clone());
        let response = request.send().await.map_err(|error| describe(error, model))?;
        let status = response.status();
        let wait = gx_runtime::retry_after(response.headers()).unwrap_or_else(|| backoff(retries));
        let text = read(response, model).await;
        if status.is_success() {
            return text;
        }
        if !is_transient(status) || retries == MOST_RETRIES || wait >= time_left() {
            return Err(format!("answered HTTP {status}: {}", text.unwrap_or_default().trim()));
        }
        tracing::warn!("the model's server answered HTTP {status}; trying again in {wait:.1?}");
        tokio::time::sleep(wait).await;
        retries += 1;
    }
}

/// A chat request changes nothing, so it is safe to repeat after any failure of the server.
fn is_transient(status: StatusCode) -> bool {
    status == StatusCode::TOO_MANY_REQUESTS || (status.is_server_error() && status != StatusCode::NOT_IMPLEMENTED)
}

/// The jitter keeps agents that failed together from returning together.
fn backoff(retries: u32) -> Duration {
    Duration::from_millis(fastrand::u64(375..500) << retries)
}

async fn read(mut response: Response, model: &Model) -> Result<String, String> {
    let mut body = Vec::new();
    while let Some(chunk) = response.chunk().await.map_err(|error| describe(error, model))? {
        body.extend_from_slice(&chunk);
        if body.len() > LARGEST_REPLY {
            return Err(format!("sent more than {} MiB", LARGEST_REPLY >> 20));
        }
    }
    Ok(String::from_utf8_lossy(&body).into_owned())
}

fn describe(error: reqwest::Error, model: &Model) -> String {
    if error.is_timeout() {
        format!("gave no reply within {:?}", model.timeout)
    } else {
        format!("cannot be reached: {}", root_cause(&error.without_url()))
    }
}
