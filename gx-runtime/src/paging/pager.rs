//! Fetches a tool's pages, one each time it is asked.

use gx_core::json::Value;
use gx_core::paging::Scheme;
use url::Url;

use crate::action::Call;
use crate::call::Dispatcher;
use crate::codec::read::Mode;
use crate::error::Error;
use crate::paging::arguments::{counted_on, cursor_value, with_input};
use crate::paging::circle::Visited;
use crate::prepared::Prepared;
use crate::request::Request;
use crate::result::page::{Next, Page};
use crate::result::purpose::{Finished, Purpose};
use crate::tool::Tool;

/// A call, with the URL that the server gave for it.
type PageCall = (Prepared, Option<Box<Url>>);

/// Each page is a call of its own, with its own deadline, keys and retries.
pub(crate) struct Pager {
    dispatcher: Dispatcher,
    tool: &'static Tool,
    purpose: Purpose,
    /// The next call, or why it cannot be made. `None` after the last.
    next: Option<Result<PageCall, Error>>,
    /// The first request, where the server gives URLs.
    request: Option<Request>,
    /// The latest arguments, where an input changes.
    arguments: Value,
    visited: Visited,
    items_hash: Option<u64>,
    fetched: usize,
}

impl Pager {
    /// `first` is the call that `input` makes.
    pub fn new(
        dispatcher: Dispatcher,
        tool: &'static Tool,
        input: &dyn Call,
        first: Prepared,
        purpose: Purpose,
    ) -> Self {
        let (mut request, mut arguments) = (None, Value::Null);
        match (tool.plan().paging.map(|paging| paging.scheme), &first) {
            (Some(Scheme::Link | Scheme::Url(_)), Prepared::Request(first)) => request = Some(first.clone()),
            (Some(_), _) => arguments = input.view().to_value().unwrap_or_default(),
            (None, _) => {}
        }
        let next = Some(Ok((first, None)));
        Self {
            dispatcher,
            tool,
            purpose,
            next,
            request,
            arguments,
            visited: Visited::default(),
            items_hash: None,
            fetched: 0,
        }
    }

    /// How many pages have been given.
    pub fn fetched(&self) -> usize {
        self.fetched
    }

    pub async fn next(&mut self) -> Result<Option<Finished>, Error> {
        let Some((prepared, url)) = self.next.take().transpose()? else { return Ok(None) };
        let mut finished = self.dispatcher.run_at(self.tool, Ok(prepared), url, self.purpose).await?;
        let items_hash = finished.page.as_ref().and_then(|page| page.items_hash);
        if items_hash.is_some() && std::mem::replace(&mut self.items_hash, items_hash) == items_hash {
            return Err(
                self.fault("is the same as the one before it, so the server ignores the input that counts pages")
            );
        }
        self.next = match finished.page.take() {
            Some(page) => self.follow(*page).transpose(),
            None => finished.outcome.has_more.then(|| {
                Err(self.fault(
                    "links to a next one, but the tool has no `paging`; add `paging: {link: true}` to follow it",
                ))
            }),
        };
        self.fetched += 1;
        Ok(Some(finished))
    }

    fn follow(&mut self, page: Page) -> Result<Option<PageCall>, Error> {
        const CIRCLE: &str = "leads to a page that was fetched already, so the server pages in a circle";
        let (path, value) = match page.next {
            None => return Ok(None),
            Some(Next::Url(link)) => {
                let mut url = page
                    .url
                    .join(&link)
                    .map_err(|why| self.fault(&format!("has a next URL that cannot be read ({why})")))?;
                url.set_fragment(None);
                if self.fetched == 0 {
                    self.visited.is_new(page.url.as_str());
                }
                if !self.visited.is_new(url.as_str()) {
                    return Err(self.fault(CIRCLE));
                }
                // A write that was answered with a 303 must not be sent to each page of its result.
                self.request.iter_mut().filter(|_| page.is_get).for_each(Request::become_get);
                return Ok(self.request.clone().map(|request| (Prepared::Request(request), Some(url.into()))));
            }
            Some(Next::Cursor(path, cursor)) => {
                if self.fetched == 0 {
                    self.visited.is_new(&self.arguments.at(path).to_string());
                }
                (path, cursor_value(&cursor))
            }
            Some(Next::Count { input: path, start, step }) => (path, counted_on(self.arguments.at(path), start, step)),
        };
        // The refusal would quote the cursor, in which no key is hidden.
        let refused =
            |_| self.fault(&format!("has a next one, but `{}` cannot take the value that asks for it", path.join(".")));
        let (arguments, prepared) =
            with_input(self.tool, &self.arguments, Mode::Checked, path, value).map_err(refused)?;
        if !self.visited.is_new(&arguments.at(path).to_string()) {
            return Err(self.fault(CIRCLE));
        }
        self.arguments = arguments;
        Ok(Some((prepared, None)))
    }

    fn fault(&self, problem: &str) -> Error {
        Error::BadReply(format!("page {} {problem}", self.fetched + 1).into())
    }
}
