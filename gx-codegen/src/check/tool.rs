//! The top level of `tool.yml`.

use super::inputs::Inputs;
use super::{Checker, Defaults, Entry, Section, code, limits, network, optional, output, request, secrets, tests};
use crate::discover::Place;
use crate::model::{Action, Response, Tool};
use crate::yaml::Kind as Yaml;

pub(super) const KEYS: &[&str] = &[
    "spec",
    "name",
    "kind",
    "description",
    "title",
    "read_only",
    "inputs",
    "output",
    "network",
    "secrets",
    "limits",
    "tests",
    "request",
    "response",
];

const SPEC: &str = "glxymesh/tool@v1";

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Http,
    Function,
}

pub(crate) fn tool<'a>(
    cx: &Checker<'_, 'a>,
    root: Entry<'a>,
    folder_name: &str,
    folder: &Place,
    defaults: Defaults,
) -> Option<Tool<'a>> {
    if matches!(root.value.kind, Yaml::Null) {
        return cx.error(
            root,
            "the file is empty",
            format!("start it with `spec: {SPEC}`; `gx new` writes a whole one"),
        );
    }
    let file = cx.section(root, KEYS)?;
    cx.require(&file, "spec", SPEC).and_then(|spec| cx.keyword(spec, &[(SPEC, ())]));
    let name = cx.require(&file, "name", folder_name).and_then(|entry| name(cx, entry, folder_name));
    let kind_entry = cx.require(&file, "kind", "http");
    let kind = kind_entry.and_then(|entry| cx.keyword(entry, &[("http", Kind::Http), ("function", Kind::Function)]));
    let description = cx.require(&file, "description", "What the tool does, and when to use it.");
    let description = description.and_then(|entry| cx.prose(entry, 10..=2000));
    let title = file.get("title").and_then(|entry| cx.prose(entry, 0..=80)).filter(|title| !title.is_empty());
    let read_only = file.get("read_only").and_then(|entry| cx.flag(entry)).unwrap_or(false);
    let limits = file.get("limits").and_then(|entry| cx.section(entry, limits::KEYS));
    let limits = limits.map_or(defaults.limits, |section| limits::limits(cx, &section, defaults.limits));

    let inputs = Inputs::read(cx, cx.require(&file, "inputs", "{}"));
    let network = network::network(cx, &file, kind);
    let keys = secrets::secrets(cx, &file, kind, network.as_ref());
    let (response, action) = if kind == Some(Kind::Function) {
        refuse_http_keys(cx, &file);
        (
            Some(Response::default()),
            kind_entry.and_then(|entry| code::code(cx, entry, folder, &file)).map(Action::Function),
        )
    } else {
        let entry = if kind.is_some() {
            cx.require(&file, "request", "{method: GET, url: \"https://…\"}")
        } else {
            file.get("request")
        };
        let request = entry.and_then(|entry| request::request(cx, entry, &inputs, network.as_ref(), keys.as_deref()));
        let response =
            optional(file.get("response"), |entry| output::response(cx, entry, &inputs)).map(Option::unwrap_or_default);
        (response, request.map(Action::Request))
    };
    let output = output::output(cx, file.get("output"), defaults.format, response.as_ref());
    let is_isolated = network.as_ref().is_some_and(|network| network.allow.is_empty() && network.connect.is_empty())
        && keys.as_ref().is_some_and(Vec::is_empty);
    let tests = optional(file.get("tests"), |entry| tests::tests(cx, entry, &inputs, folder, is_isolated));

    Some(Tool {
        name: name?,
        title,
        description: description?,
        read_only,
        inputs: inputs.into_fields()?,
        output: output?,
        network: network?,
        keys: keys?.into_iter().map(|(key, _)| key).collect(),
        limits,
        tests: tests?.unwrap_or_default(),
        response: response?,
        action: action?,
    })
}

fn name<'a>(cx: &Checker<'_, 'a>, entry: Entry<'a>, folder_name: &str) -> Option<&'a str> {
    let name = cx.text(entry)?;
    if let Err(rule) = crate::check_tool_name(name) {
        return cx.error(entry, format!("`{}` cannot be a tool's name", gx_core::text::abridged(name, 70)), rule);
    }
    if name != folder_name {
        let message = format!("the tool is named `{name}`, but its folder is `{folder_name}`");
        return cx.error(entry, message, "rename one of them to match the other");
    }
    Some(name)
}

fn refuse_http_keys<'a>(cx: &Checker<'_, 'a>, file: &Section<'a>) {
    for entry in ["request", "response"].into_iter().filter_map(|name| file.get(name)) {
        cx.report(
            entry.key,
            format!("`{}` does not apply to a function tool", entry.name),
            "remove it, or write `kind: http`",
        );
    }
}
