use gx_core::text::abridged;
use gx_runtime::{Registry, Spec, ordered};

use super::args::List;
use super::output::{Failure, error, print};

pub(super) fn list(registry: &Registry, args: &List) -> Result<(), Failure> {
    let Some(provider) = args.provider else { return print(table(registry)) };
    let definitions = registry.definitions(provider, args.strict).map_err(error)?;
    print(serde_json::to_string_pretty(&definitions).map_err(error)?)
}

fn table(registry: &Registry) -> String {
    let width = registry.specs().map(|spec| spec.name.chars().count()).max().unwrap_or(0);
    let row = |spec: &Spec| {
        let effect = if spec.read_only { "reads" } else { "writes" };
        let summary = abridged(&spec.summary(), 100);
        format!("{:width$}  {effect:6}  {summary}\n{:width$}  {:6}  ({})", spec.name, "", "", printable(&inputs(spec)))
    };
    if width == 0 { "There are no tools.".into() } else { registry.specs().map(row).collect::<Vec<_>>().join("\n") }
}

/// The names of the inputs, with `?` after each that may be left out.
fn inputs(spec: &Spec) -> String {
    let schema = ordered::parse(&spec.schema).unwrap_or_default();
    let required = schema.get("required").and_then(ordered::Value::as_array).unwrap_or_default();
    let properties =
        schema.get("properties").and_then(ordered::Value::as_object).into_iter().flat_map(|all| all.iter());
    let mark = |name: &str| if required.iter().any(|own| own.as_str() == Some(name)) { "" } else { "?" };
    properties.map(|(name, _)| format!("{}{}", &**name, mark(name))).collect::<Vec<_>>().join(", ")
}

/// A remote server writes its own schemas, which must not steer the terminal.
fn printable(text: &str) -> String {
    text.trim().replace(char::is_control, " ")
}
