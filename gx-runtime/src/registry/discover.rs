//! Puts four tools in front of all the others, and runs them.

use std::sync::Arc;

use serde_json::Value as Json;

use super::discovery::describe::describe;
use super::discovery::index::Index;
use super::discovery::search::search;
use super::discovery::tools::{Step, StepRequest};
use super::entry::{Behind, Entry};
use super::error::RegistryError;
use super::named_call::Delivery;
use super::result::finished;
use super::set::Registry;
use super::spec::{Spec, ToolResult};
use crate::codec::read::Mode;

impl Registry {
    /// This registry behind four small tools, for when it has more than a model can be shown: `search_tools`,
    /// `describe_tool`, `call_tool`, and `call_read_only_tool`, which refuses a tool that is not read-only.
    ///
    /// Hooks, the caller and the other settings apply to the tool behind, whether they are set before or after this.
    /// A tool that is registered or merged afterwards is listed beside the four.
    #[must_use]
    pub fn discover(&self) -> Self {
        if self.is_discovering() {
            return self.clone();
        }
        let entries = Step::ALL.map(|step| Entry::discovery(step, Arc::clone(&self.entries)));
        Self { entries: Arc::new(entries.into()), echo_on_request: false, ..self.clone() }
    }

    /// Whether tools stand behind [`discover`](Self::discover).
    pub fn is_discovering(&self) -> bool {
        self.behind().is_some()
    }

    /// Runs `entry`, which is the discovery tool `step`. A call that is made has the name of the tool behind.
    pub(super) async fn run_step(&self, entry: &Entry, step: Step, behind: &Behind, arguments: Json) -> ToolResult {
        let hooks = [&self.hooks[..], &entry.hooks].concat();
        let tools = Self { entries: Arc::clone(&behind.entries), hooks, echo_on_request: false, ..self.clone() };
        let own = match step.read(arguments.clone(), self.mode == Mode::Repair) {
            Err(why) => invalid(why),
            Ok(StepRequest::Search { query, limit }) => {
                let specs: Vec<&Spec> = tools.specs().collect();
                ToolResult::ok(search(&specs, behind.index.get_or_init(|| Index::new(tools.specs())), &query, limit))
            }
            Ok(StepRequest::Describe { name, path }) => tools
                .find(&name)
                .map_or_else(unknown, |found| describe(&found.spec, &path).map_or_else(invalid, ToolResult::ok)),
            Ok(StepRequest::Call { name, arguments, fields }) => match tools.find(&name) {
                Err(error) => unknown(error),
                Ok(found) if step == Step::CallReadOnly && !found.spec.read_only => {
                    ToolResult::error(format!("`{}` is not read-only, so it needs call_tool", found.spec.name))
                        .with("error", "not_read_only")
                }
                Ok(found) => return tools.run(found, arguments.into(), Delivery::Content, Some(&fields)).await,
            },
        };
        finished(own, &entry.spec.name, arguments, self.max_content)
    }
}

fn invalid(why: String) -> ToolResult {
    ToolResult::error(format!("invalid input: {why}")).with("error", "invalid_input")
}

fn unknown(error: RegistryError) -> ToolResult {
    ToolResult::error(format!("{error}; search_tools finds names")).with("error", "unknown_tool")
}
