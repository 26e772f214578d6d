//! The ways into and out of typed values that the rest of the runtime uses.

use gx_core::json::{Budget, Value};

use crate::codec::blob::Blob;
use crate::codec::check::{check, check_record};
use crate::codec::read::{Mode, Reader};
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
    read_and_check(blank, Source::arguments(json), Mode::Repair)
}

pub(super) fn read_and_check(target: &mut dyn Typed, source: Source<'_>, mode: Mode) -> Result<(), InvalidInput> {
    let mut violations = Violations::default();
    let root = if mode == Mode::Open { Path::Result } else { Path::Root };
    let mut reader = Reader::new(mode, &mut violations, None);
    reader.read(target, source, &[], &root);
    if mode != Mode::Open && reader.needs_check() {
        check(target.view(), &[], &root, &mut violations);
    }
    violations.into_result()
}

/// Reads a tool's arguments into a blank input, without checking its rules. What could not be read is in `violations`.
pub(crate) fn read_arguments(input: &mut dyn Typed, json: &serde_json::Value, mode: Mode, violations: &mut Violations) {
    Reader::new(mode, violations, None).read(input, Source::arguments(json), &[], &Path::Root);
}

/// Why a result could not be read into its type.
pub(crate) enum Misfit {
    /// The first few places that differ, in words.
    Differs(String),
    TooLarge,
}

/// Reads a result into `target`, which is a blank, and charges `budget` for what that allocates.
pub(crate) fn read_result(target: &mut dyn Typed, result: &Value, budget: &Budget) -> Result<(), Misfit> {
    const SHOWN: usize = 5;
    let mut violations = Violations::default();
    let mut reader = Reader::new(Mode::Open, &mut violations, Some(budget));
    reader.read(target, Source::Ordered(result), &[], &Path::Result);
    if reader.finish().is_err() {
        return Err(Misfit::TooLarge);
    }
    violations.into_result().map_err(|invalid| {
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
        Place::Union(union) => (0..union.members().1.len())
            .any(|position| union.select(position).is_some_and(|member| put_bytes(member, blob))),
        _ => false,
    }
}
