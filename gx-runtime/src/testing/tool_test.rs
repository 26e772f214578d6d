//! Runs the `tests` section of a tool.

use gx_core::text::{abridged, counted};

use crate::client::Client;
use crate::codec::read::Mode;
use crate::codec::source::Source;
use crate::error::Error;
use crate::request::prepared::Prepared;
use crate::response::output::Output;
use crate::tool::Tool;
use crate::tool::test_case::ToolTest;

/// How a test ended.
#[derive(Debug, Clone, PartialEq, Eq)]
#[must_use]
pub enum TestOutcome {
    /// All of `expect` held.
    Passed,
    /// Something did not hold.
    Failed {
        /// What `expect` asks for.
        expected: String,
        /// What happened.
        actual: String,
    },
}

impl ToolTest {
    /// Runs this test of `tool`. A [`live`](Self::live) one calls the real API.
    pub async fn run(&self, tool: &'static Tool, client: &Client) -> TestOutcome {
        // A live test must not send a request that is known to be wrong.
        match self.wrong_request(tool) {
            Some((expected, actual)) => TestOutcome::Failed { expected, actual },
            None if self.request.is_some() && self.reply.is_none() && !self.live => TestOutcome::Passed,
            None => self.judge(&self.call(tool, client).await),
        }
    }

    /// Makes the test's call, without judging it.
    ///
    /// # Errors
    /// As for [`Client::call`].
    pub async fn call(&self, tool: &'static Tool, client: &Client) -> Result<Output, Error> {
        let client = self.reply.map_or_else(|| client.clone(), |reply| client.canned(Some(reply)));
        client.dispatcher.run_untyped(tool, &self.arguments(), Mode::Exact).await
    }

    fn arguments(&self) -> serde_json::Value {
        serde_json::from_str(self.input).unwrap_or_default()
    }

    fn wrong_request(&self, tool: &Tool) -> Option<(String, String)> {
        let expected = self.request?;
        match Prepared::from_arguments(tool, Source::Serde(&self.arguments()), Mode::Exact) {
            Ok(Prepared::Request(request)) => expected.difference(&request),
            Ok(_) => Some(("a request".into(), "the tool is a function".into())),
            Err(invalid) => Some(("a request".into(), invalid.to_string())),
        }
    }

    fn judge(&self, outcome: &Result<Output, Error>) -> TestOutcome {
        let text = outcome.as_ref().map_or_else(Error::to_string, Output::text);
        let rows = outcome.as_ref().ok().and_then(|output| output.value().as_array()).map(<[_]>::len);
        let (ended_as_expected, ending) = match outcome {
            Ok(_) => (!self.error, rows.map_or("a result".into(), |rows| counted(rows, "row"))),
            Err(Error::MissingKey { .. } | Error::Refused(_) | Error::Transport(_) | Error::Unavailable(_)) => {
                (false, "the tool never ran".into())
            }
            Err(Error::Crashed { detail }) => (self.error, format!("an error ({detail})")),
            Err(_) => (self.error, "an error".into()),
        };
        if ended_as_expected
            && self.rows.is_none_or(|expected| rows == Some(expected))
            && self.contains.is_none_or(|expected| text.contains(expected))
        {
            return TestOutcome::Passed;
        }
        let kind =
            self.rows.map_or(if self.error { "an error" } else { "a result" }.into(), |rows| counted(rows, "row"));
        let containing = self.contains.map(|text| format!(" containing {text:?}")).unwrap_or_default();
        TestOutcome::Failed { expected: kind + &containing, actual: format!("{ending}: {}", abridged(&text, 2000)) }
    }
}

/// The body of a generated `#[test]`. A test binary cannot be started again as a worker, so all runs in-process.
#[track_caller]
pub fn cargo_test(tool: &'static Tool, index: usize) {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().expect("a runtime starts");
    let builder = Client::builder();
    #[cfg(feature = "functions")]
    let builder = builder.in_process();
    let client = builder.build().expect("these settings are valid");
    let test = &tool.tests[index];
    if let TestOutcome::Failed { expected, actual } = runtime.block_on(test.run(tool, &client)) {
        panic!("{}: {}\n  expected: {expected}\n  actual:   {actual}", tool.name, test.name);
    }
}
