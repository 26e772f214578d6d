//! A call whose input is valid.

use crate::action::{Action, Call, Function};
use crate::input::{self, InvalidInput, Mode, Path, View, Violations, check_record};
use crate::request::Request;
use crate::tool::Tool;

pub(crate) enum Prepared {
    Request(Request),
    /// With the input as JSON, if the function may go to a worker.
    Function(Function, Option<String>),
}

impl Prepared {
    pub fn from_arguments(tool: &Tool, arguments: &serde_json::Value, mode: Mode) -> Result<Self, InvalidInput> {
        let mut violations = Violations::default();
        let input = input::read_with(tool.read, |call| &**call, arguments, mode, &mut violations);
        Self::checked(tool, &*input, violations)
    }

    pub fn new(tool: &Tool, input: &dyn Call) -> Result<Self, InvalidInput> {
        Self::checked(tool, input, Violations::default())
    }

    fn checked(tool: &Tool, input: &dyn Call, mut violations: Violations) -> Result<Self, InvalidInput> {
        check_record(input, &Path::Root, &mut violations);
        let prepared = match input.action() {
            Action::Request(writer) => Self::Request(writer.report(&mut violations)),
            Action::Function(function) => {
                let json = tool.policy.memory.and_then(|_| serde_json::to_string(&View::Record(input)).ok());
                Self::Function(function, json)
            }
        };
        violations.into_result().map(|()| prepared)
    }
}
