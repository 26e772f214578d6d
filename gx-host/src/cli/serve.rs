use super::args::Serve;
use super::output::{Failure, error, usage};
use super::setup::Setup;
use super::signals::{Signal, Signals};
use crate::mcp::relay::{Relay, Stream};
use crate::mcp::{HttpAccess, Server, Stdio};

const TOKEN_VARIABLE: &str = "GX_MCP_TOKEN";

pub(super) async fn serve(setup: Setup, args: Serve) -> Result<(), Failure> {
    let Some(address) = args.http else {
        // Before any script is loaded, since one may print.
        let stdio = Stdio::claim().map_err(error)?;
        let server = server(&setup, &args).await?;
        return server.serve_stdio_until(stdio, told_to_stop()).await.map_err(error);
    };
    let access = std::env::var(TOKEN_VARIABLE).into_iter().fold(HttpAccess::default(), HttpAccess::token);
    let access = args.allow_host.iter().fold(access, HttpAccess::allow_host);
    let access = args.allow_origin.iter().fold(access, HttpAccess::allow_origin);
    access.check(address).map_err(|why| usage(format!("{why}; set {TOKEN_VARIABLE}")))?;
    let _relays = (Relay::start(&[Stream::Error]).map_err(error)?, Relay::start(&[Stream::Output]).map_err(error)?);
    let server = server(&setup, &args).await?;
    let listener = tokio::net::TcpListener::bind(address)
        .await
        .map_err(|why| error(format!("cannot listen on {address}: {why}")))?;
    let stop = told_to_stop();
    eprintln!("serving MCP at http://{}/mcp", listener.local_addr().map_err(error)?);
    if address.ip().is_unspecified() && args.allow_host.is_empty() {
        eprintln!(
            "warning: only loopback names are accepted in the Host header; add this server's name with --allow-host"
        );
    }
    server.serve_http(listener, access, stop).await.map_err(error)
}

async fn server(setup: &Setup, args: &Serve) -> Result<Server, Failure> {
    let registry = setup.registry_for_model().await?;
    let missing = registry.missing_keys().await;
    if !missing.is_empty() {
        eprintln!("warning: the tools that need these keys will fail: {}", missing.join(", "));
    }
    let server = Server::new(registry).map_err(error)?.max_calls(args.max_calls);
    Ok(args.instructions.iter().fold(args.name.iter().fold(server, Server::name), Server::instructions))
}

/// Ends on SIGTERM, with which an orchestrator asks for running calls to finish.
fn told_to_stop() -> impl Future<Output = ()> {
    let mut signals = Signals::catch(&[Signal::Terminate]);
    async move { _ = signals.next().await }
}
