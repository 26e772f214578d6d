//! Typed inputs and results: reading them from JSON, checking them, and writing them out.

mod check;
mod field;
mod macros;
mod read;
mod source;
mod view;
pub(crate) mod violation;

use gx_core::json::Value;
use gx_core::rule::Rule;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

pub(crate) use check::check_record;
pub use field::{Field, Given, Map, Record, Visitor};
pub(crate) use read::Mode;
pub use read::{Fields, Reading};
use source::Source;
pub use view::View;
pub use violation::{InvalidInput, Violation};
pub(crate) use violation::{Path, Violations};

use crate::error::Error;

/// Checks every rule of `record`.
pub fn validate(record: &dyn Record) -> Result<(), InvalidInput> {
    let mut violations = Violations::default();
    check_record(record, &Path::Root, &mut violations);
    violations.into_result()
}

/// A value with defaults where there are any, and stand-ins where a builder has yet to set something.
pub fn blank<T: Field>() -> T {
    T::read(&mut Reading::new(Source::NULL, &Path::Root, Mode::Exact, &mut Violations::muted()))
}

/// What a builder's setter does for a list.
pub fn collect<T>(items: impl IntoIterator<Item = impl Into<T>>) -> Vec<T> {
    items.into_iter().map(Into::into).collect()
}

/// Reads and checks a value that a caller or a model wrote as JSON.
pub fn from_json<T: Field>(json: &serde_json::Value) -> Result<T, InvalidInput> {
    let mut violations = Violations::default();
    let value = T::read(&mut Reading::new(Source::arguments(json), &Path::Root, Mode::Repair, &mut violations));
    check::check(&value, &[], &Path::Root, &mut violations);
    violations.into_result().map(|()| value)
}

/// Reads a tool's input without checking its rules. What could not be read is in `violations`.
pub(crate) fn read_with<T>(
    read: fn(&mut Fields<'_, '_>) -> T,
    record: fn(&T) -> &dyn Record,
    arguments: &serde_json::Value,
    mode: Mode,
    violations: &mut Violations,
) -> T {
    Reading::new(Source::arguments(arguments), &Path::Root, mode, violations).fields(read, record)
}

/// Reads and checks a result against the type that `output.schema` describes, and the rules on it as a whole.
pub(crate) fn read_result<T: Field>(result: &Value, rules: &[Rule<'_>]) -> Result<T, Error> {
    let mut violations = Violations::default();
    let value = T::read(&mut Reading::new(Source::Result(result), &Path::Result, Mode::Exact, &mut violations));
    check::check(&value, rules, &Path::Result, &mut violations);
    violations.into_result().map(|()| value).map_err(misfit)
}

/// Checks a result for a caller that has no use for its type.
pub fn check_result<T: Field>(result: &Value, rules: &[Rule<'_>]) -> Result<(), Error> {
    read_result::<T>(result, rules).map(drop)
}

fn misfit(invalid: InvalidInput) -> Error {
    const SHOWN: usize = 5;
    let all = invalid.violations();
    let shown: Vec<String> = all.iter().take(SHOWN).map(Violation::to_string).collect();
    let more = if all.len() > SHOWN { "; and more" } else { "" };
    Error::BadReply(format!("the result does not fit the tool's output.schema: {}{more}", shown.join("; ")))
}

/// `Serialize` for generated types.
pub fn serialize<S: Serializer>(value: &dyn Field, serializer: S) -> Result<S::Ok, S::Error> {
    value.view().serialize(serializer)
}

/// `Deserialize` for generated types, with the same repairs and rules as [`from_json`].
pub fn deserialize<'de, T: Field, D: Deserializer<'de>>(deserializer: D) -> Result<T, D::Error> {
    from_json(&serde_json::Value::deserialize(deserializer)?).map_err(de::Error::custom)
}

/// `Debug` for generated structs, with each field under its name in the tool file.
pub fn debug(name: &str, record: &dyn Record, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
    let mut fields = f.debug_struct(name);
    record.visit(&mut Visitor(&mut |name, value, _| _ = fields.field(name, &value)));
    fields.finish()
}
