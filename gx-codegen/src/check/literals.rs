//! Placeholders inside a quoted literal, where a value that would end the literal is refused.

use gx_core::rule::{Rule, Subject};
use gx_core::string_format::StringFormat;
use gx_core::template::Style;

use crate::model::request::Placeholder;
use crate::model::types::{Kind, TypeId, Types};
use crate::report::source::Sink;

/// Warns that some values of the type `id` would be refused, unless its rules already refuse them.
pub(super) fn warn_if_refusable(sink: &Sink<'_>, types: &Types<'_>, id: TypeId, placeholder: &Placeholder<'_>) {
    let (Some(quote), name) = (placeholder.quote, placeholder.input) else { return };
    let is_safe = |id: TypeId| types.alternatives(id).into_iter().all(|id| excludes(types, id, quote));
    let help = match (placeholder.style, types.kind(id)) {
        (Style::Escape | Style::Double | Style::Raw, _) => return,
        (Style::Plain | Style::Slashed, _) if is_safe(id) => return,
        (Style::Joined(..), Kind::List(Some(item))) if is_safe(*item) => return,
        (Style::Plain, _) => format!(
            "write `{{{name}:escape}}` to put a backslash before them, `{{{name}:double}}` to double the quote, \
             or `{{{name}:raw}}` if this text is no query; a `pattern` that excludes both also does"
        ),
        (Style::Slashed, _) => "give it a `pattern` that excludes both".into(),
        (Style::Joined(..), _) => "give its items an `enum`, or a `pattern` that excludes both".into(),
        _ => "JSON text brings its own quotes; remove those around it, or take a string and add `:escape`".into(),
    };
    let message = format!("`{name}` stands in a quoted literal, so a value with {quote} or \\ in it is refused");
    sink.warn(placeholder.span, message, help);
}

fn excludes(types: &Types<'_>, id: TypeId, quote: char) -> bool {
    let is_free = |value: &Subject<'_>| !matches!(value, Subject::Text(text) if text.contains([quote, '\\']));
    match types[id].kind {
        Kind::String => types[id].rules().any(|rule| match rule {
            Rule::Format(format) => format != StringFormat::Decimal,
            Rule::OneOf(values) => values.iter().all(is_free),
            Rule::Matches(pattern) => pattern.excludes(&[quote as u8, b'\\']),
            _ => false,
        }),
        Kind::Boolean | Kind::Integer | Kind::Unsigned | Kind::Number | Kind::Decimal | Kind::Bytes => true,
        _ => false,
    }
}
