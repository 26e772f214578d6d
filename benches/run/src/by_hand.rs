//! What an engineer would write without gx.

use std::fmt::Write;
use std::net::SocketAddr;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use rmcp::handler::server::router::tool::ToolRouter;
use rmcp::handler::server::wrapper::Parameters;
use rmcp::{ServerHandler, ServiceExt, schemars, tool, tool_handler, tool_router};
use serde::{Deserialize, Serialize};

use crate::work::{HOST, TOKEN};

const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~');

#[derive(Deserialize, schemars::JsonSchema, Clone)]
#[serde(deny_unknown_fields)]
pub struct Input {
    owner: String,
    repo: String,
    #[serde(default)]
    state: State,
    labels: Option<String>,
    limit: Option<i64>,
}

#[derive(Deserialize, schemars::JsonSchema, Default, Clone, Copy)]
#[serde(rename_all = "lowercase")]
enum State {
    #[default]
    Open,
    Closed,
    All,
}

pub const HEADERS: [(&str, &str); 1] = [("Accept", "application/json")];

impl Input {
    pub fn url(&self) -> Result<String, &'static str> {
        let limit = self.limit.unwrap_or(20);
        if self.owner.chars().count() > 39 || !(1..=100).contains(&limit) {
            return Err("out of range");
        }
        if [&self.owner, &self.repo].iter().any(|segment| matches!(segment.as_str(), "" | "." | "..")) {
            return Err("not a path segment");
        }
        let (owner, repo) = (utf8_percent_encode(&self.owner, RESERVED), utf8_percent_encode(&self.repo, RESERVED));
        let state = ["open", "closed", "all"][self.state as usize];
        let mut url = format!("https://{HOST}/repos/{owner}/{repo}/issues?state={state}");
        if let Some(labels) = &self.labels {
            _ = write!(url, "&labels={}", utf8_percent_encode(labels, RESERVED));
        }
        _ = write!(url, "&per_page={limit}");
        Ok(url)
    }
}

#[derive(Deserialize)]
pub struct Issue {
    pub number: i64,
    pub title: String,
    pub user: User,
}

#[derive(Deserialize)]
struct SortableIssue {
    number: i64,
    title: String,
    user: User,
    state: String,
    comments: i64,
}

#[derive(Deserialize)]
pub struct User {
    pub login: String,
}

#[derive(Serialize, Deserialize, PartialEq, Debug)]
pub struct Row {
    number: i64,
    title: String,
    author: String,
}

pub fn rows(reply: &[u8]) -> Vec<Row> {
    let issues: Vec<Issue> = serde_json::from_slice(reply).expect("the reply is JSON");
    issues.into_iter().map(|issue| Row { number: issue.number, title: issue.title, author: issue.user.login }).collect()
}

pub fn sorted_open_rows(reply: &[u8]) -> Vec<Row> {
    let mut issues: Vec<SortableIssue> = serde_json::from_slice(reply).expect("the reply is JSON");
    issues.retain(|issue| issue.state == "open");
    issues.sort_by_key(|issue| issue.comments);
    issues.into_iter().map(|issue| Row { number: issue.number, title: issue.title, author: issue.user.login }).collect()
}

pub fn client(address: SocketAddr, root_pem: &str) -> reqwest::Client {
    let root = reqwest::Certificate::from_pem(root_pem.as_bytes()).expect("the root is PEM");
    let builder =
        reqwest::Client::builder().no_proxy().tls_certs_merge([root]).resolve(HOST, address).user_agent("by-hand");
    builder.timeout(std::time::Duration::from_secs(30)).build().expect("a client is built")
}

pub async fn call(
    client: &reqwest::Client,
    input: &Input,
) -> Result<Vec<Row>, Box<dyn std::error::Error + Send + Sync>> {
    let request = client.get(input.url()?).header(HEADERS[0].0, HEADERS[0].1).bearer_auth(TOKEN);
    Ok(rows(&request.send().await?.error_for_status()?.bytes().await?))
}

#[derive(Clone)]
struct Server {
    client: reqwest::Client,
    router: ToolRouter<Self>,
}

#[tool_router]
impl Server {
    #[tool(name = "list-issues", description = "Lists the issues of a repository, newest first.")]
    async fn list_issues(&self, Parameters(input): Parameters<Input>) -> Result<String, String> {
        let rows = call(&self.client, &input).await.map_err(|error| error.to_string())?;
        serde_json::to_string(&rows).map_err(|error| error.to_string())
    }
}

#[tool_handler(router = self.router)]
impl ServerHandler for Server {}

#[tokio::main]
pub async fn serve(address: &str, root_pem: &str) {
    let server =
        Server { client: client(address.parse().expect("an address"), root_pem), router: Server::tool_router() };
    _ = server.serve(rmcp::transport::stdio()).await.expect("the client speaks MCP").waiting().await;
}
