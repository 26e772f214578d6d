//! Maps the URL of a next page back to the inputs that fill it, since a model never supplies a URL.

use std::collections::BTreeMap;

use gx_core::json::{self, Value};
use gx_core::paging::Scheme;
use gx_core::table::Field;
use gx_core::template::{Part, Style, Template};
use percent_encoding::percent_decode_str;
use url::Url;

use crate::client::paging::arguments::with_input;
use crate::codec::read::Mode;
use crate::codec::source::Source;
use crate::error::Error;
use crate::request::Options;
use crate::request::prepared::Prepared;
use crate::tool::Tool;

type Query = BTreeMap<String, Vec<String>>;

/// The arguments that ask for what `next` does, given those that asked for `sent`, if there are any.
pub(crate) fn arguments_for(
    tool: &Tool,
    mut arguments: Value,
    sent: &Url,
    next: &Url,
    options: &Options,
) -> Option<Value> {
    let (template, fields) = (tool.plan().request.filter(|_| sent.origin() == next.origin())?, tool.inputs());
    let (before, after) = (query(tool, sent.query()), query(tool, next.query()));
    let mut changes = path_changes(template, fields, sent, next)?;
    for (name, values) in after.iter().filter(|(name, values)| before.get(*name) != Some(values)) {
        changes.push((input_of(template, fields, name)?, values.clone()));
    }
    if changes.is_empty() {
        return None;
    }
    for (path, values) in changes {
        let set = |value| with_input(tool, &arguments, Mode::Exact, &path, value);
        let alone = if let [value] = &values[..] { set(value.as_str().into()) } else { None };
        let parsed = || values.iter().map(|value| json::parse(value).ok()).collect::<Option<Value>>();
        (arguments, ..) = alone
            .or_else(|| set(values.iter().map(|value| Value::string(value)).collect()))
            .or_else(|| set(parsed()?))?;
    }
    // Some servers refuse a filter beside a cursor, and so leave it out of the link.
    for path in
        before.keys().filter(|name| !after.contains_key(*name)).filter_map(|name| input_of(template, fields, name))
    {
        let fewer = arguments.without(&path);
        if Prepared::from_arguments(tool, Source::Ordered(&fewer), Mode::Exact).is_ok() {
            arguments = fewer;
        }
    }
    let Ok(Prepared::Request(request)) = Prepared::from_arguments(tool, Source::Ordered(&arguments), Mode::Exact)
    else {
        return None;
    };
    let rebuilt = query(tool, request.url().split_once('?').map(|(_, query)| query));
    // An option is added again to the next call.
    let sent_again = |name: &String| if options.sets_parameter(name) { before.get(name) } else { rebuilt.get(name) };
    after.iter().all(|(name, values)| sent_again(name) == Some(values)).then_some(arguments)
}

/// An option for the parameter that turns the pages would ask for the same page each time.
pub(crate) fn refuse_paging_option(tool: &Tool, options: &Options) -> Result<(), Error> {
    let (Some(template), Some(paging)) = (tool.plan().request, tool.plan().paging) else { return Ok(()) };
    let (Scheme::Cursor(_, input) | Scheme::Page(input, _) | Scheme::Offset(input, _)) = paging.scheme else {
        return Ok(());
    };
    let turns_pages = |name: &str| input_of(template, tool.inputs(), name).is_some_and(|path| path == input);
    match options.query.iter().find(|(name, _)| turns_pages(name)) {
        Some((name, _)) => {
            Err(Error::Refused(format!("the parameter `{name}` turns the pages, so set it in the input")))
        }
        None => Ok(()),
    }
}

/// The parameters of a query, without those that carry keys.
fn query(tool: &Tool, text: Option<&str>) -> Query {
    let mut query = Query::new();
    for (name, value) in url::form_urlencoded::parse(text.unwrap_or_default().as_bytes()) {
        if !tool.policy.keys.iter().any(|key| key.usage.parameter() == Some(&name)) {
            query.entry(name.into_owned()).or_default().push(value.into_owned());
        }
    }
    query
}

/// The input that fills the parameter `name`: as a whole, by a field in brackets, or by a field that it spreads.
fn input_of<'a>(template: &Template<'_>, fields: &[Field<'static>], name: &'a str) -> Option<Vec<&'a str>> {
    let inputs = || template.query.iter().filter_map(|parameter| Some((parameter.name(), parameter.whole_input()?)));
    let named = |name: &str| {
        let is_own = |own: &str, style| style != Style::Spread && percent_decode_str(own).decode_utf8_lossy() == name;
        inputs().find(|(own, (_, style))| is_own(own, *style)).map(|(_, (position, _))| position)
    };
    let steps = || name.split('[').map(|step| step.trim_end_matches(']'));
    let spread = || inputs().find(|(_, (_, style))| *style == Style::Spread).map(|(_, (position, _))| position);
    let (position, inner) = match (named(name), named(steps().next()?)) {
        (Some(position), _) => (position, Vec::new()),
        (_, Some(position)) => (position, steps().skip(1).collect()),
        _ => (spread()?, vec![name]),
    };
    Some([fields.get(position)?.name].into_iter().chain(inner).collect())
}

/// The inputs whose segment of the path differs, or `None` if `next` is for another list.
fn path_changes(
    template: &Template<'_>,
    fields: &[Field<'static>],
    sent: &Url,
    next: &Url,
) -> Option<Vec<(Vec<&'static str>, Vec<String>)>> {
    let [before, after] = [sent, next].map(|url| url.path().trim_end_matches('/').rsplit('/').collect::<Vec<_>>());
    let mut inputs = vec![None];
    for part in template.path {
        match *part {
            Part::Verbatim(text) | Part::Text(text) => inputs.extend(text.matches('/').map(|_| None)),
            _ => *inputs.last_mut()? = part.input().and_then(|(position, ..)| fields.get(position)),
        }
    }
    let ends_in_slash =
        matches!(template.path.last(), Some(Part::Verbatim(text) | Part::Text(text)) if text.ends_with('/'));
    let inputs = inputs.into_iter().rev().skip(usize::from(ends_in_slash)).chain(std::iter::repeat(None));
    let differing = before.iter().zip(&after).zip(inputs).filter(|((before, after), _)| before != after);
    let change = |((_, segment), input): ((_, &&str), Option<&Field<'static>>)| {
        Some((vec![input?.name], vec![percent_decode_str(segment).decode_utf8().ok()?.into_owned()]))
    };
    let is_whole_segment = |pair: &[Part<'_>]| match pair {
        [Part::Verbatim(text) | Part::Text(text), _] => text.ends_with('/'),
        [_, Part::Verbatim(text) | Part::Text(text)] => text.starts_with('/'),
        _ => false,
    };
    let is_aligned = before.len() == after.len() && template.path.windows(2).all(is_whole_segment);
    // A server may give the same list under another path, as by an id in place of a name. Its last segment stays.
    differing
        .map(change)
        .collect::<Option<_>>()
        .filter(|_| is_aligned)
        .or_else(|| (before[0] == after[0]).then(Vec::new))
}
