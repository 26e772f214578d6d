//! What a reply says about its place in a list of pages.

use gx_core::json::Value;
use gx_core::paging::{InputPath, Paging, Scheme};
use gx_core::pick::Expr;
use http::StatusCode;
use url::Url;

use crate::response::cost::charge_rendering;
use crate::response::decode::body::Decoded;
use crate::response::decode::headers::next_link;
use crate::response::page::counter::Counter;
use crate::response::page::envelope::{Counts, integer, says_failure, says_more};
use crate::response::pick::values::is_truthy;
use crate::response::read::expression::Subject;
use crate::response::read::failure::Failure;
use crate::tool::Tool;

/// It is read before keys are hidden, so it has no `Debug`.
pub(crate) struct Page {
    /// Where the page came from.
    pub url: Url,
    /// Whether a GET fetched it, as one does after a 303.
    pub is_get: bool,
    pub position: Position,
}

#[derive(Default)]
pub(crate) struct Position {
    pub next: Option<Next>,
    /// Where pages are counted, what they have shown, this one included.
    pub counter: Option<Box<Counter>>,
    /// The positions of the rows that earlier pages have given, in order.
    pub repeats: Vec<usize>,
    /// Whether it has no other rows than those.
    pub is_nothing_new: bool,
}

/// How the next page is asked for.
pub(crate) enum Next {
    /// As the server wrote it.
    Url(String),
    /// The input takes this value.
    Input(InputPath<'static>, Value),
    /// The reply says that there is one, and not where.
    Unknown,
}

/// Fails if the reply lacks its list, and that cannot mean an empty one.
pub(in crate::response) fn check(tool: &Tool, paging: &Paging<'static>, reply: Subject<'_>) -> Result<(), Failure> {
    let expr = paging.items.as_ref().unwrap_or(&Expr::Current);
    if matches!(reply.apply("paging.items", expr)?, Some(Value::Array(_))) {
        return Ok(());
    }
    let mut found = reply.body.value().unwrap_or(&Value::Null);
    if says_failure(found) {
        return Err(reply.failure(tool));
    }
    if reply.head.status == StatusCode::NO_CONTENT {
        return Ok(());
    }
    let path = expr.field_path().unwrap_or_default();
    for (name, is_required) in path.iter().zip(paging.required) {
        match found.get(name) {
            // Go writes `null` for an empty list.
            Some(Value::Null) => break,
            Some(inner) => found = inner,
            None if *is_required => return Err(Failure::Unusable(format!("the page lacks `{}`", path.join(".")))),
            None => break,
        }
    }
    Ok(())
}

pub(in crate::response) fn position(
    paging: &Paging<'static>,
    reply: Subject<'_>,
    counter: Option<Box<Counter>>,
) -> Result<Position, Failure> {
    let found = |name, expr| Ok::<_, Failure>(reply.apply(name, expr)?.filter(is_truthy));
    let more = match &paging.more {
        Some(more) => Some(found("paging.more", more)?.is_some()),
        None => reply.body.value().is_some_and(says_more).then_some(true),
    };
    let next = match &paging.scheme {
        Scheme::Page(..) | Scheme::Offset(..) => {
            let counter = counter.or_else(|| Counter::new(paging.scheme, &Value::Null, false).map(Box::new));
            return counter.map_or(Ok(Position::default()), |counter| counted(paging, reply, counter, more));
        }
        _ if more == Some(false) => None,
        Scheme::Link => next_link(&reply.head.raw).map(Next::Url),
        Scheme::Url(expr) => match found("paging.url", expr)? {
            Some(Value::String(url)) => Some(Next::Url(str::to_owned(&url))),
            Some(other) => return Err(wrong_type("paging.url", "a string", &other)),
            None => None,
        },
        Scheme::Cursor(expr, input) => {
            let cursor = found("paging.cursor", expr)?;
            cursor.iter().try_for_each(|cursor| charge_rendering(cursor, reply.budget))?;
            cursor.map(|cursor| Next::Input(input, cursor))
        }
    };
    Ok(Position { next: next.or((more == Some(true)).then_some(Next::Unknown)), ..Position::default() })
}

fn counted(
    paging: &Paging<'static>,
    reply: Subject<'_>,
    mut counter: Box<Counter>,
    more: Option<bool>,
) -> Result<Position, Failure> {
    let items = items(Some(paging), reply)?;
    charge_rendering(&items, reply.budget)?;
    let rows = items.as_array().unwrap_or_default();
    let path = paging.items.as_ref().map_or(Some(Vec::new()), Expr::field_path);
    let body = reply.body.value().unwrap_or(&Value::Null);
    // An expression that is no path has its list somewhere in the reply.
    let mut counts = Counts::of(body, path.as_deref().unwrap_or(&[""]), &reply.head.raw);
    if let Some(total) = &paging.total {
        counts.total = reply.apply("paging.total", total)?.as_ref().and_then(integer);
        counts.is_total_vague = false;
        counts.total_pages = None;
    }
    let tally =
        counter.count(rows, counts, more).map_err(|problem| Failure::Unusable(format!("the page {problem}")))?;
    Ok(Position {
        next: tally.next.map(|next| Next::Input(counter.input, next.into())),
        is_nothing_new: tally.repeats.len() == rows.len(),
        repeats: tally.repeats,
        counter: Some(counter),
    })
}

/// `body` without the rows at `repeats`.
pub(in crate::response) fn without_rows(
    paging: &Paging<'static>,
    body: &Decoded,
    repeats: &[usize],
) -> Result<Decoded, Failure> {
    let path = paging.items.as_ref().unwrap_or(&Expr::Current).field_path();
    let (Some(path), Some(value)) = (path, body.value()) else {
        let why = "the page repeats rows, which can be dropped only if paging.items is a path of fields";
        return Err(Failure::Unusable(why.into()));
    };
    let rows = value.at(&path).as_array().unwrap_or_default().iter().enumerate();
    let kept = rows.filter(|(position, _)| repeats.binary_search(position).is_err()).map(|(_, row)| row.clone());
    let value = value.with(&path, kept.collect());
    Ok(if matches!(body, Decoded::Values(..)) { Decoded::Values(value, Vec::new()) } else { Decoded::Json(value) })
}

/// The page's list, before `pick`. Servers leave an empty one out.
pub(in crate::response) fn items(paging: Option<&Paging<'static>>, reply: Subject<'_>) -> Result<Value, Failure> {
    let expr = paging.and_then(|paging| paging.items.as_ref());
    match reply.apply("paging.items", expr.unwrap_or(&Expr::Current))?.unwrap_or_default() {
        Value::Null if !matches!(reply.body, Decoded::Binary) => Ok(Value::from_iter([])),
        list @ Value::Array(_) => Ok(list),
        other if expr.is_some() => Err(wrong_type("paging.items", "a list", &other)),
        _ => Err(Failure::Unusable("the reply is not a list, and the tool has no paging.items to find one".into())),
    }
}

fn wrong_type(name: &str, expected: &str, found: &Value) -> Failure {
    Failure::Unusable(format!("the reply does not fit {name}: it must give {expected}, but gave {}", found.type_name()))
}
