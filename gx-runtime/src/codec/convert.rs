//! The ways into and out of typed values that the rest of the runtime uses.

use gx_core::json::{Budget, Value};

use crate::codec::blob::Blob;
use crate::codec::check::{check, check_record};
use crate::codec::read::{Mode, Reader, Remarks};
use crate::codec::source::Source;
use crate::codec::typed::{Blank, Place, Record, Typed};
use crate::codec::violation::{InvalidInput, Path, Violation, Violations};

/// Checks every rule of `record`.
pub fn validate(record: &dyn Record) -> Result<(), InvalidInput> {
    let mut violations = Violations::default();
    check_record(record, &Path::Root, &mut violations);
    violations.into_result()
}

/// Reads and checks a value that a caller or a model wrote as JSON.
pub fn from_json<T: Blank>(json: &serde_json::Value) -> Result<T, InvalidInput> {
    let mut value = T::blank();
    read_checked(&mut value, json).map(|()| value)
}

/// As [`from_json`], into a blank of any type.
pub fn read_checked(blank: &mut dyn Typed, json: &serde_json::Value) -> Result<(), InvalidInput> {
    read_and_check(blank, Source::Serde(json))
}

pub(super) fn read_and_check(target: &mut dyn Typed, arguments: Source<'_>) -> Result<(), InvalidInput> {
    let mut violations = Violations::default();
    violations.is_from_json = true;
    let mut reader = Reader::new(Mode::Repair, &mut violations, None);
    reader.read(target, arguments.or_no_arguments(), &[], &Path::Root);
    if reader.needs_check() {
        check(target.view(), &[], &Path::Root, &mut violations);
    }
    violations.into_result()
}

/// Reads a value as a result is read, with no limit on memory.
pub(super) fn read_openly(
    target: &mut dyn Typed,
    source: Source<'_>,
    variant: Option<&str>,
) -> Result<(), InvalidInput> {
    let mut violations = Violations::default();
    Reader::new(Mode::Open, &mut violations, None).read_result(target, source, variant);
    violations.into_result()
}

/// Reads a tool's arguments into a blank input, without checking its rules. What could not be read is in `violations`.
pub(crate) fn read_arguments(input: &mut dyn Typed, arguments: Source<'_>, mode: Mode, violations: &mut Violations) {
    violations.is_from_json = true;
    Reader::new(mode, violations, None).read(input, arguments.or_no_arguments(), &[], &Path::Root);
}

/// Why a result could not be read into its type.
pub(crate) enum Misfit {
    /// The first few places that differ, in words.
    Differs(String),
    TooLarge,
}

/// How one result is read.
#[derive(Clone, Copy)]
pub(crate) struct ResultReading {
    /// The variant of a union that the reply's status has chosen.
    pub variant: Option<&'static str>,
    /// Whether it is JSON as a server sent it, in which `null` may stand for an empty list or map.
    pub is_as_sent: bool,
    pub names_unlisted: bool,
    pub telling: Telling,
}

/// The part of a result that tells whether it is of its type at all. An object there must have one of the type's
/// fields, or be empty: with all of them optional, any other would pass.
#[derive(Clone, Copy)]
pub(crate) enum Telling {
    Whole,
    FirstItem,
    Nothing,
}

/// Reads a result into `target`, which is a blank, and charges `budget` for what that allocates.
pub(crate) fn read_result(
    target: &mut dyn Typed,
    result: &Value,
    reading: ResultReading,
    budget: &Budget,
) -> Result<Remarks, Misfit> {
    const SHOWN: usize = 5;
    let mut violations = Violations::default();
    let mut reader = Reader::new(Mode::Open, &mut violations, Some(budget));
    reader.takes_null_as_empty = reading.is_as_sent;
    reader.remarks.unlisted = reading.names_unlisted.then(Default::default);
    reader.telling = match reading.telling {
        Telling::Whole => Some(result),
        Telling::FirstItem => result.as_array().and_then(<[_]>::first),
        Telling::Nothing => None,
    }
    .map(|value| Source::Ordered(value).address());
    reader.read_result(target, Source::Ordered(result), reading.variant);
    let Ok(remarks) = reader.finish() else { return Err(Misfit::TooLarge) };
    violations.into_result().map(|()| remarks).map_err(|invalid| {
        let shown: Vec<String> = invalid.violations().iter().take(SHOWN).map(Violation::to_string).collect();
        Misfit::Differs(shown.join("; ") + if invalid.violations().len() > SHOWN { "; and more" } else { "" })
    })
}

/// Puts `blob` in `target`, if that is `bytes`, or may be. Otherwise `target` is of no more use.
pub(crate) fn put_bytes(target: &mut dyn Typed, blob: &Blob) -> bool {
    match target.place() {
        Place::Bytes(place) => {
            *place = blob.clone();
            true
        }
        Place::Optional(optional) => put_bytes(optional.fill(), blob),
        Place::Union(union) => (0..union.members().listed.len())
            .any(|position| union.select(position).is_some_and(|member| put_bytes(member, blob))),
        _ => false,
    }
}
