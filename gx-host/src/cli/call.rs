use std::collections::BTreeMap;
use std::io::{ErrorKind, Write};
use std::ops::ControlFlow;
use std::path::Path;

use gx_runtime::{Arguments, Delivery, Format, Registry, ToolResult, ordered};
use serde_json::Value;

use super::args::Call;
use super::output::{Failure, error, print, usage};
use super::save::Saving;
use crate::text_file;

pub(super) async fn call(registry: Registry, args: &Call) -> Result<(), Failure> {
    let registry = args.format.into_iter().fold(registry, Registry::with_format);
    let arguments = arguments(&registry, args)?;
    let result = if args.dry_run {
        match registry.dry_run_with(&args.name, &arguments) {
            Ok(Some(request)) => {
                let mut result = ToolResult::ok(request.to_string()).with("arguments", arguments.json().clone());
                result.tool_name.clone_from(&args.name);
                result
            }
            Ok(None) => {
                return Err(usage(format!("`{}` is not an http tool, so it has no request to show", args.name)));
            }
            Err(failure) => failure,
        }
    } else if let Some(path) = &args.output {
        save(&registry, &args.name, arguments, path).await?
    } else if args.stream {
        let result = stream(&registry, args, arguments).await?;
        if result.success {
            return Ok(());
        }
        result
    } else {
        let delivery = match args {
            Call { all: true, .. } => Delivery::AllRows,
            Call { typed: true, .. } => Delivery::Typed,
            Call { debug: true, .. } => Delivery::Debug,
            _ => Delivery::Content,
        };
        registry.deliver(&args.name, arguments, delivery).await
    };
    if let Some(unlisted) = result.metadata.get("unlisted").and_then(Value::as_array) {
        // The server chose these names, so they are escaped for the terminal.
        let names = unlisted.iter().filter_map(Value::as_str).map(str::escape_debug);
        eprintln!("fields that the result's type does not list: {}", gx_core::text::listed(names));
    }
    match (args.json, result.success) {
        (true, _) => print(serde_json::to_string(&result).map_err(error)?)?,
        (false, false) => return Err(Failure::Error(result.content)),
        // The file may be standard output.
        (false, true) if args.output.is_some() && !args.dry_run => eprintln!("{}", result.content),
        (false, true) => {
            print(&result.content)?;
            result.metadata["note"].as_str().into_iter().for_each(|note| eprintln!("{note}"));
            result.binary.iter().for_each(|_| eprintln!("[--output FILE saves it]"));
        }
    }
    if result.success { Ok(()) } else { Err(Failure::Reported) }
}

async fn save(registry: &Registry, name: &str, arguments: Arguments, path: &Path) -> Result<ToolResult, Failure> {
    let unwritable = |cause| error(format!("cannot write {}: {cause}", path.display()));
    let mut saving = Saving::start(path).map_err(unwritable)?;
    let result = registry.deliver(name, arguments, Delivery::Body(&mut saving.file)).await;
    if result.success {
        saving.finish().await.map_err(unwritable)?;
    }
    Ok(result)
}

async fn stream(registry: &Registry, args: &Call, arguments: Arguments) -> Result<ToolResult, Failure> {
    let mut unwritten = None;
    let mut print_row = |row: &ordered::Value| {
        let mut line =
            row.as_str().filter(|_| args.format == Some(Format::Text)).map_or_else(|| row.to_json(), Into::into);
        if args.json {
            let mut result = ToolResult::ok(line).with("arguments", arguments.json().clone());
            result.tool_name.clone_from(&args.name);
            line = serde_json::to_string(&result).unwrap_or_default();
        }
        unwritten = writeln!(std::io::stdout(), "{line}").err();
        if unwritten.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    };
    let delivery = if args.all { Delivery::EachRow(&mut print_row) } else { Delivery::EachValue(&mut print_row) };
    let result = registry.deliver(&args.name, arguments.clone(), delivery).await;
    // A reader that has gone, as `head` does, ends the stream and is no failure.
    let unwritten = unwritten.filter(|cause| cause.kind() != ErrorKind::BrokenPipe);
    unwritten.map_or(Ok(result), |cause| Err(error(format!("cannot write the result: {cause}"))))
}

fn arguments(registry: &Registry, args: &Call) -> Result<Arguments, Failure> {
    let names_file = |(key, text): &&(String, String)| text.starts_with('@') && registry.takes_file(&args.name, key);
    let (files, pairs): (Vec<_>, Vec<_>) = args.pairs.iter().partition(names_file);
    let json = Arguments::from(json_arguments(registry, args, &pairs)?);
    Ok(files.into_iter().fold(json, |arguments, (key, text)| arguments.with_file(key, &text[1..])))
}

/// They are never a `serde_json::Value`, which would round a long number.
fn json_arguments(registry: &Registry, args: &Call, pairs: &[&(String, String)]) -> Result<ordered::Value, Failure> {
    let arguments = args.args.as_deref().map(given_json).transpose()?.unwrap_or_default();
    if pairs.is_empty() {
        return Ok(arguments);
    }
    if !arguments.is_null() && arguments.as_object().is_none() {
        return Err(usage("--args must be a JSON object"));
    }
    let schema = registry.spec(&args.name).ok().and_then(|spec| ordered::parse(&spec.schema).ok()).unwrap_or_default();
    let mut given: BTreeMap<&str, ordered::Value> = BTreeMap::new();
    for (key, text) in pairs {
        let value = typed(text, &schema["properties"][key]);
        let value = match (given.get(&**key), &value) {
            (None, _) => value,
            (Some(ordered::Value::Array(items)), ordered::Value::Array(more)) => {
                items.iter().chain(more.iter()).cloned().collect()
            }
            (Some(_), _) => return Err(usage(format!("`{key}` is given twice, and is not a list"))),
        };
        given.insert(key, value);
    }
    Ok(given.into_iter().fold(arguments, |arguments, (key, value)| arguments.with(&[key], value)))
}

/// The value of `--args`. A command's argument cannot be longer than about 100 KB, so it may name a file.
fn given_json(text: &str) -> Result<ordered::Value, Failure> {
    let file = text.strip_prefix('@').map(|path| text_file::read(Path::new(path))).transpose().map_err(usage)?;
    ordered::parse(file.as_deref().unwrap_or(text)).map_err(|cause| usage(format!("--args is not JSON: {cause}")))
}

/// `text` as the type that `schema` declares, so that `007` stays text for a string.
fn typed(text: &str, schema: &ordered::Value) -> ordered::Value {
    let parsed = ordered::parse(text).ok();
    match schema["type"].as_str() {
        Some("array") => parsed
            .filter(|value| value.as_array().is_some())
            .unwrap_or_else(|| [typed(text, &schema["items"])].into_iter().collect()),
        Some("integer" | "number" | "boolean" | "object") => {
            parsed.filter(|value| !value.is_null()).unwrap_or_else(|| text.into())
        }
        _ => text.into(),
    }
}
