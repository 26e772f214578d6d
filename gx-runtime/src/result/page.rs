//! What a reply says about its place in a list of pages.

use std::hash::{DefaultHasher, Hash, Hasher};

use gx_core::json::Value;
use gx_core::paging::{InputPath, Paging, Scheme};
use gx_core::pick::Expr;
use url::Url;

use crate::decode::body::Decoded;
use crate::decode::headers::next_link;
use crate::output::cost::charge_rendering;
use crate::pick::values::is_truthy;
use crate::result::expression::Subject;
use crate::result::failure::Failure;

/// It is read before keys are hidden, so it has no `Debug`.
pub(crate) struct Page {
    /// Where the page came from.
    pub url: Url,
    /// Whether a GET fetched it, as one does after a 303.
    pub is_get: bool,
    pub next: Option<Next>,
    /// Where pages are counted, a hash of this one's items: a server that ignores the count sends them again.
    pub items_hash: Option<u64>,
}

/// How the next page is asked for.
pub(crate) enum Next {
    /// As the server wrote it.
    Url(String),
    /// The input takes this value.
    Cursor(InputPath<'static>, Value),
    /// The input grows by `step`, from `start` if it is absent.
    Count { input: InputPath<'static>, start: i64, step: usize },
}

pub(super) fn next(paging: &Paging<'static>, reply: Subject<'_>) -> Result<Option<Next>, Failure> {
    let found = |name, expr| Ok::<_, Failure>(reply.apply(name, expr)?.filter(is_truthy));
    if let Some(more) = &paging.more
        && found("paging.more", more)?.is_none()
    {
        return Ok(None);
    }
    let count = || Ok::<_, Failure>(items(Some(paging), reply)?.as_array().map(<[_]>::len).filter(|count| *count > 0));
    Ok(match &paging.scheme {
        Scheme::Link => next_link(&reply.head.raw).map(Next::Url),
        Scheme::Url(expr) => match found("paging.url", expr)? {
            Some(Value::String(url)) => Some(Next::Url(str::to_owned(&url))),
            Some(other) => return Err(wrong_type("paging.url", "a string", &other)),
            None => None,
        },
        Scheme::Cursor(expr, input) => {
            let cursor = found("paging.cursor", expr)?;
            cursor.iter().try_for_each(|cursor| charge_rendering(cursor, reply.budget))?;
            cursor.map(|cursor| Next::Cursor(input, cursor))
        }
        &Scheme::Page(input, start) => count()?.map(|_| Next::Count { input, start, step: 1 }),
        &Scheme::Offset(input, start) => count()?.map(|step| Next::Count { input, start, step }),
    })
}

/// The page's list, before `pick`. Servers leave an empty one out.
pub(super) fn items(paging: Option<&Paging<'static>>, reply: Subject<'_>) -> Result<Value, Failure> {
    let expr = paging.and_then(|paging| paging.items.as_ref());
    match reply.apply("paging.items", expr.unwrap_or(&Expr::Current))?.unwrap_or_default() {
        Value::Null if !matches!(reply.body, Decoded::Binary) => Ok(Value::from_iter([])),
        list @ Value::Array(_) => Ok(list),
        other if expr.is_some() => Err(wrong_type("paging.items", "a list", &other)),
        _ => Err(Failure::Unusable("the reply is not a list, and the tool has no paging.items to find one".into())),
    }
}

pub(super) fn items_hash(paging: &Paging<'static>, reply: Subject<'_>, body: &[u8]) -> Result<u64, Failure> {
    let mut hasher = DefaultHasher::new();
    if paging.items.is_some() {
        let items = items(Some(paging), reply)?;
        charge_rendering(&items, reply.budget)?;
        items.to_json().hash(&mut hasher);
    } else {
        // Only the fields that `pick` reads were parsed, and two pages may differ in no others.
        body.hash(&mut hasher);
    }
    Ok(hasher.finish())
}

fn wrong_type(name: &str, expected: &str, found: &Value) -> Failure {
    Failure::Unusable(format!("the reply does not fit {name}: it must give {expected}, but gave {}", found.type_name()))
}
