//! The registry, functions and all that serves a model.

pub mod agent;
pub mod composition;
pub mod discovery;
pub mod discovery_real;
pub mod functions;
pub mod lua;
pub mod lua_limits;
pub mod mcp_client;
pub mod mcp_limits;
pub mod mcp_server;
pub mod provider_schemas;
pub mod providers;
pub mod registry;
pub mod worker_limits;
