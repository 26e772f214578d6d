//! A call's result.

use std::fmt;
use std::sync::LazyLock;

use bytes::Bytes;
use gx_core::json::Value;
use http::{HeaderMap, StatusCode};
use serde::de::DeserializeOwned;

use crate::codec::convert::Telling;
use crate::error::Error;
use crate::response::head::Head;
use crate::response::unparsed::Unparsed;
use crate::tool::Tool;

/// The result of a call. `T` is the type that the tool's `output.schema` describes.
#[derive(Clone)]
pub struct Output<T = ()> {
    pub(crate) outcome: Box<Outcome>,
    pub(crate) data: T,
}

/// The part of an [`Output`] that is the same for every tool, so that its code is compiled once.
#[derive(Clone)]
pub(crate) struct Outcome {
    pub tool: &'static Tool,
    value: Value,
    /// The value with no key hidden, where that differs and the caller holds the keys.
    pub intact: Option<Value>,
    /// The variant of the result's type that the reply's status chooses.
    pub variant: Option<&'static str>,
    pub telling: Telling,
    pub content: Content,
    pub head: Option<Head>,
    pub has_more: bool,
    pub hidden_keys: Vec<&'static str>,
}

/// What the value stands for.
#[derive(Clone)]
pub(crate) enum Content {
    /// Itself.
    Value,
    /// This JSON, which a typed call has not needed as a value.
    Unparsed(Unparsed),
    /// An empty body.
    Empty,
    /// This body, decoded.
    Text(Bytes),
    /// This body, of this content type. The value only describes it.
    Binary(Bytes, String),
}

impl<T> Output<T> {
    /// The typed result. No key is hidden in it.
    pub fn data(&self) -> &T {
        &self.data
    }

    /// The typed result, by value.
    pub fn into_data(self) -> T {
        self.data
    }

    /// The result as JSON, after `pick` and with keys hidden. For a binary result, that is its `content_type` and `size`.
    pub fn value(&self) -> &Value {
        self.outcome.value()
    }

    /// The body of a binary or text result, as it was received. No key is hidden in it.
    pub fn bytes(&self) -> Option<&[u8]> {
        self.outcome.body().map(|body| &**body)
    }

    /// Reads the result into a type of your own. No key is hidden in it.
    ///
    /// # Errors
    /// [`Error::BadReply`] if it does not fit.
    pub fn parse<U: DeserializeOwned>(&self) -> Result<U, Error> {
        U::deserialize(&self.outcome.intact()).map_err(|mismatch| {
            let message = format!("the result does not fit the type asked for: {mismatch}");
            // A type's own words may quote the value.
            let hidden = self.outcome.head.as_ref().map(|head| head.redactor.message(&message));
            Error::BadReply(hidden.unwrap_or(message).into())
        })
    }

    /// The reply's status. A function has none.
    pub fn status(&self) -> Option<StatusCode> {
        self.outcome.head.as_ref().map(|head| head.status)
    }

    /// The reply's headers, with keys hidden. A function has none.
    pub fn headers(&self) -> &HeaderMap {
        static NONE: LazyLock<HeaderMap> = LazyLock::new(HeaderMap::new);
        self.outcome.head.as_ref().map_or(&NONE, Head::headers)
    }

    /// Whether there is a next page to ask for: by the tool's `paging`, or else by a `Link` header.
    pub fn has_more(&self) -> bool {
        self.outcome.has_more
    }

    /// The keys that the reply echoed, and that `[NAME]` stands for in [`value`](Self::value) and `text`.
    pub fn hidden_keys(&self) -> &[&'static str] {
        self.outcome.parsed().map_or(&self.outcome.hidden_keys, |(_, hidden)| hidden)
    }
}

impl Outcome {
    pub fn new(tool: &'static Tool, value: Value) -> Self {
        Self {
            tool,
            value,
            intact: None,
            variant: None,
            telling: Telling::Whole,
            content: Content::Value,
            head: None,
            has_more: false,
            hidden_keys: Vec::new(),
        }
    }

    #[must_use]
    pub fn with_content(self, content: Content, has_more: bool) -> Self {
        Self { content, has_more, ..self }
    }

    pub fn value(&self) -> &Value {
        self.parsed().map_or(&self.value, |(value, _)| value)
    }

    pub fn set_value(&mut self, value: Value) {
        self.value = value;
        self.intact = None;
    }

    /// The value with no key hidden, if the caller holds the keys.
    pub fn intact(&self) -> Value {
        match (&self.content, &self.intact) {
            (Content::Unparsed(json), _) => json.intact(self.tool),
            (_, Some(intact)) => intact.clone(),
            (_, None) => self.value.clone(),
        }
    }

    pub fn wrap_in_list(&mut self) {
        for value in [&mut self.value].into_iter().chain(&mut self.intact) {
            *value = Value::from_iter([value.clone()]);
        }
        self.telling = Telling::FirstItem;
    }

    fn parsed(&self) -> Option<&(Value, Vec<&'static str>)> {
        if let Content::Unparsed(json) = &self.content {
            Some(json.parsed(self.tool, &self.head.as_ref()?.redactor))
        } else {
            None
        }
    }

    pub fn body(&self) -> Option<&Bytes> {
        if let Content::Text(body) | Content::Binary(body, _) = &self.content { Some(body) } else { None }
    }
}

impl<T> fmt::Debug for Output<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("Output");
        fields.field("tool", &self.outcome.tool.name).field("status", &self.status());
        fields.field("value", &format_args!("{}", self.value())).finish()
    }
}
