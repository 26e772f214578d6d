//! The command line's grammar.

use std::net::SocketAddr;
use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, Parser, Subcommand};
use gx_runtime::{Format, Provider};

/// Lists, calls, tests and serves this program's tools. Keys come from the environment.
#[derive(Parser)]
pub(super) struct Cli {
    #[command(subcommand)]
    pub command: Command,
    #[command(flatten, next_help_heading = "Options of every command")]
    pub options: Options,
}

#[derive(Subcommand)]
pub(super) enum Command {
    /// List the tools, for people or as a provider's JSON
    List(List),
    /// Call one tool and print its result
    Call(Call),
    /// Run the `tests:` sections
    Test(Test),
    /// Give an API's OAuth 2 key your consent, and keep its tokens
    #[cfg(feature = "login")]
    Login(Login),
    /// Forget the tokens that `login` has kept
    #[cfg(feature = "login")]
    Logout(Account),
    /// Serve the tools over MCP, on stdio unless told
    #[cfg(feature = "mcp")]
    Serve(Serve),
    /// Let a model use the tools that --tool, --read-only or --discover chooses
    #[cfg(feature = "agent")]
    Ask(Ask),
    /// Run a Lua script against the tools
    #[cfg(feature = "lua")]
    Run(Run),
}

#[derive(Args)]
pub(super) struct Options {
    /// Keep only this tool (repeatable)
    #[arg(long = "tool", value_name = "NAME", global = true)]
    pub tools: Vec<String>,
    /// Keep only the tools that change nothing
    #[arg(long, global = true)]
    pub read_only: bool,
    /// Offer four tools that search, describe and call the others
    #[arg(long, global = true, overrides_with = "no_discover")]
    pub discover: bool,
    /// List every tool, even when an OpenAPI API brings `serve` or `ask` past 128
    #[arg(long, global = true)]
    pub no_discover: bool,
    /// Add the tools of the MCP servers in this file, as SERVER.TOOL (repeatable)
    #[cfg(feature = "mcp")]
    #[arg(long, value_name = "FILE", global = true)]
    pub mcp: Vec<PathBuf>,
    /// Add the tools that this Lua script registers (repeatable)
    #[cfg(feature = "lua")]
    #[arg(long = "script", value_name = "FILE.lua", global = true)]
    pub scripts: Vec<PathBuf>,
    /// How long an MCP server or a Lua tool may take to answer
    #[cfg(any(feature = "lua", feature = "mcp"))]
    #[arg(long, value_name = "SECONDS", default_value_t = gx_core::DEFAULT_TIMEOUT.as_secs(), value_parser = clap::value_parser!(u64).range(1..=86_400), global = true)]
    pub timeout: u64,
    /// Connect to a stand-in for HOST; policy, keys and the certificate check still go by HOST (repeatable)
    #[arg(long, value_name = "HOST=IP:PORT|HOST=unix:PATH", value_parser = stand_in, global = true)]
    pub connect_to: Vec<(String, gx_runtime::Socket)>,
    /// Trust the certificates in this PEM file as roots too (repeatable)
    #[arg(long, value_name = "FILE", global = true)]
    pub cacert: Vec<PathBuf>,
    /// Send HTTPS through this proxy, in place of any that HTTPS_PROXY names
    #[arg(long, value_name = "URL", global = true)]
    pub proxy: Option<String>,
}

const PROVIDERS: [(&str, Provider); 7] = [
    ("mcp", Provider::Mcp),
    ("openai", Provider::OpenAi),
    ("openai-responses", Provider::OpenAiResponses),
    ("anthropic", Provider::Anthropic),
    ("gemini", Provider::Gemini),
    ("ollama", Provider::Ollama),
    ("llama-cpp", Provider::LlamaCpp),
];

#[derive(Args)]
pub(super) struct List {
    /// Print the definitions that this provider takes
    #[arg(long = "for", value_name = "PROVIDER", value_parser = one_of(&PROVIDERS))]
    pub provider: Option<Provider>,
    /// Ask for the provider's strict mode, for each tool that it can take
    #[arg(long, requires = "provider")]
    pub strict: bool,
}

#[derive(Args)]
pub(super) struct Call {
    /// The tool
    pub name: String,
    /// Its inputs; repeat a key to make a list. For an input of bytes, KEY=@PATH sends that file
    #[arg(value_name = "KEY=VALUE", value_parser = pair)]
    pub pairs: Vec<(String, String)>,
    /// Its inputs as a JSON object, or @PATH for a file of that; KEY=VALUE overrides it
    #[arg(long, value_name = "JSON")]
    pub args: Option<String>,
    /// Write the result in this format, whatever the tool's file says
    #[arg(long, value_parser = one_of(&Format::NAMES))]
    pub format: Option<Format>,
    /// Print the whole result as JSON, not only its content
    #[arg(long)]
    pub json: bool,
    /// Print the request, without keys, and send nothing
    #[arg(long)]
    pub dry_run: bool,
    /// Fetch every page, and join their rows
    #[arg(long)]
    pub all: bool,
    /// Print a line for each value of a stream as it arrives; with --all, for each row
    #[arg(long)]
    pub stream: bool,
    /// Read the reply into its Rust type, print that, and name the fields that the type does not list
    #[arg(long, conflicts_with_all = ["all", "stream"])]
    pub typed: bool,
    /// Read the reply into its Rust type, and print that as `Debug` shows it
    #[arg(long, conflicts_with_all = ["all", "stream", "typed"])]
    pub debug: bool,
    /// Save the body as it is received
    #[arg(long, value_name = "FILE", conflicts_with_all = ["all", "stream", "typed", "debug"])]
    pub output: Option<PathBuf>,
}

#[derive(Args)]
pub(super) struct Test {
    /// Only the tests of these tools
    #[arg(value_name = "NAME")]
    pub names: Vec<String>,
    /// Also run the tests that need the network or keys
    #[arg(long)]
    pub live: bool,
}

#[cfg(feature = "login")]
#[derive(Args)]
pub(super) struct Account {
    /// The API, or a tool that stands on its own
    pub api: String,
    /// The key, where several take consent
    #[arg(long, value_name = "NAME")]
    pub key: Option<String>,
}

#[cfg(feature = "login")]
#[derive(Args)]
pub(super) struct Login {
    #[command(flatten)]
    pub account: Account,
    /// Show a code to type on another device, for a machine with no browser
    #[arg(long)]
    pub device: bool,
    /// The loopback address that the server has registered [default: the key's own, or http://127.0.0.1/callback/API]
    #[arg(long, value_name = "URL", conflicts_with = "device")]
    pub redirect_uri: Option<String>,
    /// Print the address of the consent page, and open no browser
    #[arg(long)]
    pub no_browser: bool,
}

#[cfg(feature = "mcp")]
#[derive(Args)]
#[command(after_help = "With GX_MCP_TOKEN set, HTTP clients must send it as a bearer token.")]
pub(super) struct Serve {
    /// Serve Streamable HTTP at ADDRESS/mcp: a port, or IP:PORT. Beyond loopback it needs GX_MCP_TOKEN
    #[arg(long, value_name = "ADDRESS", value_parser = listen_address)]
    pub http: Option<SocketAddr>,
    /// Accept this name in the Host header, beside loopback and ADDRESS (repeatable)
    #[arg(long, value_name = "HOST", requires = "http")]
    pub allow_host: Vec<String>,
    /// Accept web pages from this origin, beside loopback (repeatable)
    #[arg(long, value_name = "ORIGIN", requires = "http")]
    pub allow_origin: Vec<String>,
    /// The most calls at one time; more are told to try again
    #[arg(long, value_name = "N", default_value_t = crate::mcp::Server::MAX_CALLS)]
    pub max_calls: std::num::NonZeroUsize,
    /// The name that clients show [default: the names of the APIs, or gx]
    #[arg(long)]
    pub name: Option<String>,
    /// What clients tell the model about this server [default: the descriptions of the APIs]
    #[arg(long, value_name = "TEXT")]
    pub instructions: Option<String>,
}

#[cfg(feature = "agent")]
#[derive(Args)]
pub(super) struct ModelArgs {
    /// The model's name
    #[arg(long, env = "GX_MODEL", default_value = crate::agent::Model::DEFAULT_NAME)]
    pub model: String,
    /// The base URL of an OpenAI-compatible chat API, or Ollama's: port 11434, or a URL that ends in /api/chat
    #[arg(long, value_name = "URL", env = "OPENAI_BASE_URL", hide_env_values = true, default_value = crate::agent::Model::OLLAMA)]
    pub endpoint: String,
    /// The variable that holds the API's key, if it needs one
    #[arg(long, value_name = "NAME", default_value = "OPENAI_API_KEY")]
    pub key_variable: String,
    /// The tokens of context that Ollama is asked for
    #[arg(long, value_name = "TOKENS", default_value_t = crate::agent::Model::CONTEXT, value_parser = clap::value_parser!(u32).range(1..))]
    pub context: u32,
    /// Add a field to each request, as in reasoning_effort=low; VALUE is JSON, or else text (repeatable)
    #[arg(long = "field", value_name = "NAME=VALUE", value_parser = field)]
    pub fields: Vec<(String, serde_json::Value)>,
}

#[cfg(feature = "agent")]
#[derive(Args)]
pub(super) struct Ask {
    /// What to ask
    pub prompt: String,
    #[command(flatten)]
    pub model: ModelArgs,
    /// Instructions that come before the prompt
    #[arg(long, value_name = "TEXT")]
    pub system: Option<String>,
    /// The most times that the model is asked
    #[arg(long, value_name = "N", default_value_t = crate::agent::Agent::MAX_TURNS)]
    pub max_turns: usize,
}

#[cfg(feature = "lua")]
#[derive(Args)]
pub(super) struct Run {
    /// The script
    #[arg(value_name = "SCRIPT.lua")]
    pub script: PathBuf,
    #[cfg(feature = "agent")]
    #[command(flatten)]
    pub model: ModelArgs,
}

fn one_of<T: Copy + Send + Sync + 'static>(options: &'static [(&'static str, T)]) -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(options.iter().map(|(name, _)| *name)).try_map(|chosen| {
        options.iter().find(|(name, _)| *name == chosen).map(|(_, value)| *value).ok_or("no such value")
    })
}

fn pair(text: &str) -> Result<(String, String), &'static str> {
    text.split_once('=').map(|(key, value)| (key.into(), value.into())).ok_or("write KEY=VALUE; for JSON, use --args")
}

#[cfg(feature = "agent")]
fn field(text: &str) -> Result<(String, serde_json::Value), String> {
    let (name, text) = text.split_once('=').ok_or("write NAME=VALUE")?;
    match serde_json::from_str(text) {
        Err(why) if text.starts_with(['{', '[']) => Err(format!("the value is not JSON: {why}")),
        parsed => Ok((name.into(), parsed.unwrap_or_else(|_| text.into()))),
    }
}

fn stand_in(text: &str) -> Result<(String, gx_runtime::Socket), &'static str> {
    // A mistyped address must not pass for a path.
    let is_socket =
        |text: &str| text.parse::<SocketAddr>().is_ok() || text.starts_with("unix:") || text.starts_with(['/', '.']);
    match text.split_once('=') {
        Some((host, socket)) if is_socket(socket) => Ok((host.into(), socket.into())),
        _ => Err("write HOST=IP:PORT, as in api.example.com=127.0.0.1:8443, or HOST=unix:PATH"),
    }
}

#[cfg(feature = "mcp")]
fn listen_address(text: &str) -> Result<SocketAddr, &'static str> {
    match text.trim_start_matches("localhost").trim_start_matches(':').parse::<u16>() {
        Ok(port) => Ok((std::net::Ipv4Addr::LOCALHOST, port).into()),
        Err(_) => text.parse().map_err(|_| "write a port, or IP:PORT"),
    }
}
