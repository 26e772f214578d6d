//! The result of a call that a mock answers, from the value that its handler gives.

use std::any::Any;
use std::sync::Arc;

use bytes::Bytes;
use gx_core::json::{Budget, Value};
use gx_core::paging::Scheme;
use http::{HeaderMap, StatusCode};
use url::Url;

use crate::codec::typed::View;
use crate::error::Error;
use crate::response::decode::body::Decoded;
use crate::response::head::Head;
use crate::response::output::{Content, Outcome};
use crate::response::page::counter::Counter;
use crate::response::page::position::{self, Page, Position};
use crate::response::read::expression::Subject;
use crate::response::read::failure::Failure;
use crate::response::read::purpose::{Extent, Finished, Purpose, TypedData};
use crate::response::read::status::with_message;
use crate::tool::Tool;

/// What a handler gives for one call or page.
pub(crate) type MockAnswer = Result<Box<dyn TypedData>, Error>;

pub(crate) fn finish(
    tool: &'static Tool,
    answer: MockAnswer,
    counter: Option<Box<Counter>>,
    purpose: Purpose,
) -> Result<Finished, Error> {
    let data = answer.map_err(|error| with_message(tool, error))?;
    read(tool, data, counter, purpose).map_err(|failure| failure.of_function(usize::MAX))
}

/// Each of `answers`, up to the first error.
pub(crate) fn pages(tool: &'static Tool, answers: Vec<MockAnswer>, purpose: Purpose) -> Vec<Result<Finished, Error>> {
    let count = answers.len();
    let mut pages = Vec::new();
    for answer in answers {
        let mut page = finish(tool, answer, None, purpose);
        let Ok(finished) = &mut page else {
            pages.push(page);
            break;
        };
        finished.outcome.has_more = pages.len() + 1 < count;
        pages.push(page);
    }
    pages
}

pub(crate) fn head() -> Head {
    Head::new(StatusCode::OK, HeaderMap::new(), Arc::default())
}

fn read(
    tool: &'static Tool,
    data: Box<dyn TypedData>,
    counter: Option<Box<Counter>>,
    purpose: Purpose,
) -> Result<Finished, Failure> {
    let budget = &Budget::new(usize::MAX);
    let head = head();
    let whole = data.view().to_value().map_err(|why| Failure::Unusable(format!("the mock's result {why}")))?;
    let body = &Decoded::Json(whole.clone());
    let reply = Subject::new(&head, body, budget);
    // A result is what `pick` gives, in which `paging` would find nothing.
    let paging = tool.plan().paging.filter(|_| tool.plan().pick.is_none());
    let position = match paging {
        // A handler that ignores its input gives the same page again, and has no more.
        Some(_)
            if let Some(counter) = &counter
                && counter.has_just_given(&position::items(paging, reply)?) =>
        {
            Position { repeats: vec![0], is_nothing_new: true, ..Position::default() }
        }
        Some(paging) if !matches!(paging.scheme, Scheme::Link | Scheme::Url(_)) => {
            position::position(paging, reply, counter)?
        }
        _ => Position::default(),
    };
    let value = match purpose.extent {
        Extent::Rows if paging.is_some() => position::items(paging, reply)?,
        Extent::Rows if whole.as_array().is_none() => Value::from_iter([whole]),
        _ => whole,
    };
    let mut outcome = Outcome::new(tool, value).with_content(content(&*data), position.next.is_some());
    outcome.head = Some(head);
    let is_asked_type =
        purpose.blank.is_some_and(|blank| (&*blank() as &dyn Any).type_id() == (&*data as &dyn Any).type_id());
    let data = if is_asked_type { data } else { (purpose.read)(&mut outcome, budget)? };
    let page = Url::parse("https://mock.invalid").ok().map(|url| Box::new(Page { url, is_get: false, position }));
    Ok(Finished { outcome: Box::new(outcome), data, page })
}

fn content(data: &dyn TypedData) -> Content {
    match data.view() {
        View::Text(text) => Content::Text(Bytes::copy_from_slice(text.as_bytes())),
        View::Bytes(blob) if let Ok(bytes) = blob.read() => {
            Content::Binary(bytes, blob.content_type().unwrap_or("application/octet-stream").into())
        }
        _ => Content::Value,
    }
}
