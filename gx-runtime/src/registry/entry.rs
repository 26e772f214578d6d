//! One tool of a registry, and what runs it.

use std::sync::{Arc, OnceLock};

use super::discovery::index::Index;
use super::discovery::tools::Step;
use super::spec::{PendingCall, Spec, ToolResult};
use crate::client::Client;
use crate::task::sync::BoxFuture;
use crate::tool::Tool;

pub(super) type Hook = Arc<dyn Fn(PendingCall) -> BoxFuture<'static, Result<(), String>> + Send + Sync>;

#[derive(Clone)]
pub(super) enum Handler {
    Included(&'static Tool, Client),
    Custom(Arc<dyn Fn(serde_json::Value) -> BoxFuture<'static, ToolResult> + Send + Sync>),
    Discovery(Step, Arc<Behind>),
}

#[derive(Clone)]
pub(super) struct Entry {
    pub spec: Spec,
    pub handler: Handler,
    /// The hooks of the registries that this tool was merged from.
    pub hooks: Vec<Hook>,
}

/// The tools that a discovery tool stands for.
pub(super) struct Behind {
    pub entries: Arc<Vec<Entry>>,
    /// Built by the first search.
    pub index: OnceLock<Index>,
}

impl Entry {
    /// The discovery tool `step`, in front of `entries`.
    pub fn discovery(step: Step, entries: Arc<Vec<Entry>>) -> Self {
        let mut sources: Vec<&str> = entries.iter().filter_map(Self::source).collect();
        sources.dedup();
        let spec = step.spec(entries.len(), &sources);
        Self {
            spec,
            handler: Handler::Discovery(step, Arc::new(Behind { entries, index: OnceLock::new() })),
            hooks: Vec::new(),
        }
    }

    pub fn behind(&self) -> Option<&Arc<Vec<Self>>> {
        if let Handler::Discovery(_, behind) = &self.handler { Some(&behind.entries) } else { None }
    }

    /// This tool, with other tools behind it if it has any.
    pub fn map_behind(&self, change: impl FnOnce(&[Self]) -> Vec<Self>) -> Self {
        match &self.handler {
            Handler::Discovery(step, behind) => {
                Self { hooks: self.hooks.clone(), ..Self::discovery(*step, Arc::new(change(&behind.entries))) }
            }
            _ => self.clone(),
        }
    }

    pub fn for_caller(&self, caller: &Arc<str>) -> Self {
        let mut entry = self.map_behind(|behind| behind.iter().map(|entry| entry.for_caller(caller)).collect());
        if let Handler::Included(_, client) = &mut entry.handler {
            *client = client.for_caller(Arc::clone(caller));
        }
        entry
    }

    /// The API or MCP server that the tool is from.
    fn source(&self) -> Option<&str> {
        match &self.handler {
            Handler::Included(tool, _) => tool.api.map(|api| api.name),
            _ => self.spec.name.split_once('.').map(|(server, _)| server),
        }
    }
}
