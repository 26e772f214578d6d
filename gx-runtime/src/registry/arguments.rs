//! The arguments of a call by name, with any files that a program adds.

use std::path::PathBuf;

use gx_core::json::Value;
use serde_json::Value as Json;

use crate::codec::blob::Blob;
use crate::codec::convert::{put_bytes, read_arguments};
use crate::codec::read::Mode;
use crate::codec::source::Source;
use crate::codec::typed::{Place, Typed, filled};
use crate::codec::violation::{Path, Violations};
use crate::tool::Tool;
use crate::tool::input::Call;

/// JSON arguments, and files for `bytes` inputs. The two are kept apart, so nothing in the JSON is ever read as a path.
#[derive(Debug, Clone)]
pub struct Arguments {
    pub(super) json: Json,
    /// The same, where it was given with its order and every digit.
    ordered: Option<Value>,
    files: Vec<(String, PathBuf)>,
}

impl From<Json> for Arguments {
    fn from(json: Json) -> Self {
        Self {
            json: if json.is_null() { Json::Object(Default::default()) } else { json },
            ordered: None,
            files: Vec::new(),
        }
    }
}

/// From [`ordered::parse`](crate::ordered::parse), the arguments keep digits that `serde_json::Value` would round.
impl From<Value> for Arguments {
    fn from(ordered: Value) -> Self {
        let json = Source::Ordered(&ordered).to_json().unwrap_or_default();
        Self { ordered: Some(ordered), ..json.into() }
    }
}

impl Arguments {
    /// Gives a `bytes` input the file at `path`, which is streamed. A list of `bytes` gains an item. A field inside an
    /// input is named with dots, as in `body.file`.
    #[must_use]
    pub fn with_file(mut self, input: impl Into<String>, path: impl Into<PathBuf>) -> Self {
        self.files.push((input.into(), path.into()));
        self
    }

    /// The arguments without the files.
    pub fn json(&self) -> &Json {
        &self.json
    }

    pub(super) fn has_files(&self) -> bool {
        !self.files.is_empty()
    }

    fn source(&self) -> Source<'_> {
        self.ordered.as_ref().map_or(Source::Serde(&self.json), Source::Ordered)
    }

    /// The tool's input, with its rules not yet checked. What could not be read is in `violations`.
    pub(super) fn read(&self, tool: &Tool, mode: Mode, violations: &mut Violations) -> Box<dyn Call> {
        let mut input = (tool.input)();
        if !self.has_files() {
            read_arguments(&mut *input, self.source(), mode, violations);
            return input;
        }
        // Each file is first read as empty bytes, so that what is around it gets its defaults and its checks.
        let (mut json, mut places) = (self.source().to_ordered(), Vec::new());
        for (name, path) in &self.files {
            let Some((names, is_list)) = bytes_input(tool, name) else {
                violations
                    .unread(&Path::Field(&Path::Root, name), &|| "is no input of bytes, so it takes no file".into());
                continue;
            };
            let items = json.at(&names).as_array().unwrap_or_default();
            let index = is_list.then_some(items.len());
            let empty = Value::string("");
            json = json.with(&names, if is_list { items.iter().cloned().chain([empty]).collect() } else { empty });
            places.push((name, index, path));
        }
        read_arguments(&mut *input, Source::Ordered(&json), mode, violations);
        for (name, index, path) in places {
            let target = find(&mut *input, name, &mut Vec::new());
            let target = index.into_iter().fold(target, |list, index| item(list?, index));
            if !target.is_some_and(|target| put_bytes(target, &Blob::from_path(path))) {
                violations.unread(&Path::Field(&Path::Root, name), &|| "could not take its file".into());
            }
        }
        input
    }
}

/// The fields that lead to the input `name`, and whether it is a list, if it takes bytes.
pub(super) fn bytes_input<'n>(tool: &Tool, name: &'n str) -> Option<(Vec<&'n str>, bool)> {
    let (mut blank, mut names) = ((tool.input)(), Vec::new());
    let target = find(&mut *blank, name, &mut names)?;
    if put_bytes(target, &Blob::EMPTY) {
        return Some((names, false));
    }
    let Place::List(list) = filled(target) else { return None };
    put_bytes(list.push_blank(), &Blob::EMPTY).then_some((names, true))
}

fn find<'t, 'n>(target: &'t mut dyn Typed, name: &'n str, names: &mut Vec<&'n str>) -> Option<&'t mut dyn Typed> {
    let Place::Record(record) = filled(target) else { return None };
    let (own, rest) = name.split_once('.').filter(|_| record.position(name).is_none()).unzip();
    let position = record.position(own.unwrap_or(name))?;
    names.push(own.unwrap_or(name));
    match rest {
        Some(rest) => find(record.field_mut(position), rest, names),
        None => Some(record.field_mut(position)),
    }
}

fn item(list: &mut dyn Typed, index: usize) -> Option<&mut dyn Typed> {
    if let Place::List(list) = filled(list) { list.item_mut(index) } else { None }
}
