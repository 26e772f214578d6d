//! Tests that cross crates, in one binary.

mod agent;
mod authentication;
mod conformance;
mod diagnostics;
mod downstream;
mod egress;
mod files;
mod functions;
mod generated;
mod hiding;
mod host;
mod lua;
mod mcp_client;
mod mcp_server;
mod oauth;
mod picks;
mod properties;
mod provider_schemas;
mod providers;
mod real_servers;
mod registry;
mod replies;
mod requests;
mod structure;
mod support;
mod transport;
