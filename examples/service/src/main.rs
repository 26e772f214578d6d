//! Serves `GET /forecast?latitude=51.48&longitude=0` from a generated client.

use axum::extract::{Query, State};
use axum::http::StatusCode;
use axum::routing::get;
use axum::{Json, Router};
use gx_runtime::{Client, Error};
use tools::daily_forecast::{Input, Output};

mod tools {
    include!(concat!(env!("OUT_DIR"), "/tools.rs"));
}

#[tokio::main]
async fn main() -> std::io::Result<()> {
    let listener = tokio::net::TcpListener::bind("127.0.0.1:3000").await?;
    println!("try http://{}/forecast?latitude=51.48&longitude=0", listener.local_addr()?);
    axum::serve(listener, app(Client::new())).await
}

fn app(client: Client) -> Router {
    Router::new().route("/forecast", get(forecast)).with_state(client)
}

// `Input` checks its rules while it is deserialized, so axum answers a bad query with a 400 that names them.
async fn forecast(
    State(client): State<Client>,
    Query(input): Query<Input>,
) -> Result<Json<Output>, (StatusCode, String)> {
    match client.call(input).await {
        Ok(output) => Ok(Json(output.into_data())),
        Err(error @ Error::Timeout { .. }) => Err((StatusCode::GATEWAY_TIMEOUT, error.to_string())),
        Err(error) => Err((StatusCode::BAD_GATEWAY, error.to_string())),
    }
}

#[cfg(test)]
mod tests {
    use gx_runtime::testing::{Canned, StandIn};

    #[tokio::test]
    async fn answers_from_the_api_and_refuses_bad_queries() {
        let api = StandIn::start(["api.open-meteo.com"]).await.unwrap();
        api.reply(Canned::json(r#"{"daily": {"time": ["2026-03-01"], "temperature_2m_max": [9.4]}}"#));
        let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
        let address = listener.local_addr().unwrap();
        tokio::spawn(axum::serve(listener, super::app(api.client().build().unwrap())).into_future());
        let browser = reqwest::Client::builder().no_proxy().build().unwrap();
        let get = async |query: &str| {
            let response = browser.get(format!("http://{address}/forecast?{query}")).send().await.unwrap();
            (response.status().as_u16(), response.text().await.unwrap())
        };

        assert_eq!(get("latitude=51.48&longitude=0").await, (200, r#"{"days":["2026-03-01"],"highs":[9.4]}"#.into()));
        let (status, text) = get("latitude=123&longitude=0").await;
        assert!(status == 400 && text.contains("`latitude` must be at most 90, got 123"), "{text}");
        assert_eq!(api.requests().len(), 1);
    }
}
