use gx_runtime::{Registry, ToolResult};
use serde_json::{Map, Value};

use super::args::Call;
use super::output::{Failure, error, print, usage};

pub(super) async fn call(registry: Registry, args: &Call) -> Result<(), Failure> {
    let registry = args.format.into_iter().fold(registry, Registry::with_format);
    let arguments = arguments(&registry, args)?;
    let result = if args.dry_run {
        match registry.dry_run(&args.name, &arguments) {
            Ok(Some(request)) => {
                let mut result = ToolResult::ok(request.to_string()).with("arguments", arguments);
                result.tool_name.clone_from(&args.name);
                result
            }
            Ok(None) => {
                return Err(usage(format!("`{}` is not an http tool, so it has no request to show", args.name)));
            }
            Err(failure) => failure,
        }
    } else {
        registry.execute(&args.name, arguments).await
    };
    match (args.json, result.success) {
        (true, _) => print(serde_json::to_string(&result).map_err(error)?)?,
        (false, true) => print(&result.content)?,
        (false, false) => return Err(Failure::Error(result.content)),
    }
    if result.success { Ok(()) } else { Err(Failure::Reported) }
}

fn arguments(registry: &Registry, args: &Call) -> Result<Value, Failure> {
    let json = args.args.as_deref().map(serde_json::from_str).transpose();
    let mut arguments: Value = json.map_err(|cause| usage(format!("--args is not JSON: {cause}")))?.unwrap_or_default();
    if args.pairs.is_empty() {
        return Ok(arguments);
    }
    let schema: Value =
        registry.spec(&args.name).ok().and_then(|spec| serde_json::from_str(&spec.schema).ok()).unwrap_or_default();
    let mut given = Map::new();
    for (key, text) in &args.pairs {
        let property = &schema["properties"][key];
        match (given.get_mut(key), typed(text, property)) {
            (Some(Value::Array(items)), Value::Array(more)) => items.extend(more),
            (Some(_), _) => return Err(usage(format!("`{key}` is given twice, and is not a list"))),
            (None, value) => _ = given.insert(key.clone(), value),
        }
    }
    match &mut arguments {
        Value::Object(base) => base.extend(given),
        Value::Null => arguments = given.into(),
        _ => return Err(usage("--args must be a JSON object")),
    }
    Ok(arguments)
}

/// `text` as the type that `schema` declares, so that `007` stays text for a string.
fn typed(text: &str, schema: &Value) -> Value {
    let parsed = serde_json::from_str::<Value>(text).ok();
    match schema["type"].as_str() {
        Some("array") => parsed.filter(Value::is_array).unwrap_or_else(|| vec![typed(text, &schema["items"])].into()),
        Some("integer" | "number" | "boolean" | "object") => {
            parsed.filter(|value| !value.is_null()).unwrap_or_else(|| text.into())
        }
        _ => text.into(),
    }
}
