//! Strings with placeholders, and what each place in a request can take.

use std::cell::RefCell;
use std::ops::Range;

use gx_core::host::is_key_name;
use gx_core::rule::Type;
use gx_core::text::nearest;
use heck::ToSnakeCase;

use super::inputs::{Inputs, is_input_name};
use super::secrets::Declared;
use super::{Checker, Spot, all};
use crate::model::{Field, Part, Presence, Shape, Style, Template};
use crate::yaml::Node;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Place {
    Path,
    Query,
    Header,
    Form,
    Body,
}

#[derive(Clone, Copy)]
pub(super) enum Token<'a> {
    Text(&'a str),
    Input(&'a str, Style),
    Key(&'a str),
    /// A name in braces that no input could have, such as `{HOST}` or `{userId}`.
    Other(&'a str),
}

/// Splits `text` in one pass. Braces that hold no placeholder are text.
pub(super) fn scan(text: &str) -> Vec<(Token<'_>, Range<usize>)> {
    let (mut tokens, mut done, mut from) = (Vec::new(), 0, 0);
    while let Some(found) = text[from..].find('{') {
        let start = from + found;
        from = start + 1;
        if let Some((token, length)) = placeholder(&text[start..]) {
            tokens.extend((done < start).then(|| (Token::Text(&text[done..start]), done..start)));
            (done, from) = (start + length, start + length);
            tokens.push((token, start..done));
        }
    }
    tokens.extend((done < text.len()).then(|| (Token::Text(&text[done..]), done..text.len())));
    tokens
}

/// The placeholder or escape at the start of `text`, and its length.
fn placeholder(text: &str) -> Option<(Token<'_>, usize)> {
    let braces = if text.starts_with("{{") { 2 } else { 1 };
    let rest = &text[braces..];
    let inner = &rest[..rest.find(|c: char| !c.is_ascii_alphanumeric() && !matches!(c, '_' | '+' | ':' | '-'))?];
    let length = inner.len() + 2 * braces;
    rest[inner.len()..].strip_prefix(&"}}"[..braces])?;
    let token = match (inner.strip_prefix('+'), inner.strip_suffix(":csv")) {
        _ if braces == 2
            && let Some(name) = inner.strip_prefix("secret:") =>
        {
            return Some((Token::Key(name), length));
        }
        _ if is_input_name(inner) => Token::Input(inner, Style::Plain),
        (Some(name), _) if is_input_name(name) => Token::Input(name, Style::Slashed),
        (_, Some(name)) if is_input_name(name) => Token::Input(name, Style::Csv),
        _ if is_key_name(inner) || braces == 1 && inner.starts_with(|c: char| c.is_ascii_alphabetic()) => {
            Token::Other(inner)
        }
        _ => return None,
    };
    Some((if braces == 2 { Token::Text(&text[1..length - 1]) } else { token }, length))
}

/// Checks the placeholders of one request.
pub(super) struct Templates<'t, 'c, 'a> {
    pub cx: &'t Checker<'c, 'a>,
    pub inputs: &'t Inputs<'a>,
    pub keys: Option<&'t [Declared<'a>]>,
    /// The keys that placeholders have named.
    pub placed_keys: RefCell<Vec<&'a str>>,
}

impl<'a> Templates<'_, '_, 'a> {
    /// Checks `text`, which starts at `offset` in the text of `node`. `escape` is applied to its own text.
    pub fn template(
        &self,
        node: Node<'a>,
        offset: usize,
        text: &'a str,
        place: Place,
        escape: fn(&str) -> String,
    ) -> Option<Template<'a>> {
        let tokens = scan(text);
        let placeholders = tokens.iter().filter(|(token, _)| matches!(token, Token::Input(..) | Token::Key(_))).count();
        let setting = Setting { place, is_whole: tokens.len() == 1, is_only: placeholders == 1 };
        let parts = all(tokens.into_iter().map(|(token, range)| {
            let spot = || Spot(node, Some(offset + range.start..offset + range.end));
            match token {
                Token::Text(own) if place == Place::Path && own.len() == range.len() && own.contains(['{', '}']) => {
                    self.cx.error(
                        spot(),
                        "a brace in the path starts no placeholder",
                        "write `{name}` for an input, or `%7B` and `%7D` for braces",
                    )
                }
                Token::Text(text) => Some(Part::Text(escape(text))),
                Token::Input(name, style) => self.input(&spot, name, style, setting),
                Token::Key(name) => self.key(&spot, name, place),
                Token::Other(name) => {
                    self.other(spot(), name, place).map(|()| Part::Text(escape(&text[range.clone()])))
                }
            }
        }))?;
        let mut joined: Template<'a> = Vec::with_capacity(parts.len());
        for part in parts {
            match (joined.last_mut(), part) {
                (Some(Part::Text(before)), Part::Text(after)) => before.push_str(&after),
                (_, part) => joined.push(part),
            }
        }
        Some(joined)
    }

    /// Refuses an input in a parameter's, header's or body key's name, where it would be sent as text.
    pub fn fixed_name(&self, node: Node<'a>, offset: usize, name: &str) -> Option<()> {
        let is_input =
            |(token, _): &(Token<'_>, _)| matches!(token, Token::Input(name, _) if self.inputs.declares(name));
        let Some((_, range)) = name.contains('{').then(|| scan(name).into_iter().find(is_input)).flatten() else {
            return Some(());
        };
        let spot = Spot(node, Some(offset + range.start..offset + range.end));
        self.cx.error(
            spot,
            "an input cannot stand in a name",
            "inputs fill values only; for a whole map, use an `object` input",
        )
    }

    fn input(&self, spot: &dyn Fn() -> Spot<'a>, name: &'a str, style: Style, setting: Setting) -> Option<Part<'a>> {
        match style {
            Style::Slashed => self.cx.addition(spot(), "{+name}"),
            Style::Csv => self.cx.addition(spot(), "{name:csv}"),
            Style::Plain => {}
        }
        let field = self.inputs.using(name).unwrap_or_else(|help| {
            let help = if help.starts_with("did") {
                help
            } else {
                format!("{help}; `{{{{{name}}}}}` writes `{{{name}}}` itself")
            };
            self.cx.error(spot(), format!("`{name}` is not an input"), help)
        })?;
        if let Err((message, help)) = fits(field, style, setting) {
            return self.cx.error(spot(), format!("`{name}` {message}"), help.replace("NAME", name));
        }
        let is_joined = setting.place == Place::Header && field.shape.ty == Type::Array;
        Some(Part::Input(name, if is_joined { Style::Csv } else { style }))
    }

    fn key(&self, spot: &dyn Fn() -> Spot<'a>, name: &'a str, place: Place) -> Option<Part<'a>> {
        self.cx.addition(spot(), "{{secret:NAME}}");
        if matches!(place, Place::Query | Place::Header) {
            let help = "give the key a `header` or `query` under `secrets`, and gx adds it";
            return self.cx.error(spot(), "a key's placeholder can stand only in the path or the body", help);
        }
        let names = || self.keys.into_iter().flatten().map(|(key, _)| key.name);
        if self.keys.is_some() && !names().any(|own| own == name) {
            let help = nearest(name, names())
                .map_or("declare it there, with its `hosts`".into(), |meant| format!("did you mean `{meant}`?"));
            return self.cx.error(spot(), format!("`{name}` is not under `secrets`"), help);
        }
        self.placed_keys.borrow_mut().push(name);
        Some(Part::Key(name))
    }

    fn other(&self, spot: Spot<'a>, name: &str, place: Place) -> Option<()> {
        if is_key_name(name) {
            let help = format!("a key goes under `secrets`; `{{{{{name}}}}}` writes `{{{name}}}` itself");
            return self.cx.error(
                spot,
                format!("`{{{name}}}` is a vault host, which can stand only as the URL's host"),
                help,
            );
        }
        // Elsewhere braces may be GraphQL or PromQL, but a path has no use for them.
        if place == Place::Path {
            let help = self.inputs.using(name).err().unwrap_or_else(|| "input names are a-z, 0-9 and `_`".into());
            return self.cx.error(spot, format!("`{name}` is not an input"), help);
        }
        let message = || format!("`{{{name}}}` is no placeholder, so it is sent as it stands");
        match (name.strip_prefix("secret:"), name.to_snake_case()) {
            (Some(key), _) => self.cx.warn(spot, message(), format!("did you mean `{{{{secret:{key}}}}}`?")),
            (_, meant) if self.inputs.declares(&meant) => {
                self.cx.warn(spot, message(), format!("did you mean `{{{meant}}}`?"))
            }
            _ => {}
        }
        Some(())
    }
}

/// Where a placeholder stands.
#[derive(Clone, Copy)]
struct Setting {
    place: Place,
    /// It is all of its string.
    is_whole: bool,
    /// Its string has no other.
    is_only: bool,
}

fn fits(
    field: &Field<'_>,
    style: Style,
    Setting { place, is_whole, is_only }: Setting,
) -> Result<(), (&'static str, &'static str)> {
    const DEFAULT: &str = "give `NAME` a default, or make it required";
    const WHOLE: &str = "only a string in `body` that is exactly \"{NAME}\" can take it";
    let is_nested = |items: &Shape<'_>| matches!(items.ty, Type::Array | Type::Object);
    let is_optional = matches!(field.presence, Presence::Optional);
    match (field.shape.ty, style) {
        (_, Style::Plain) if place == Place::Body && is_whole => Ok(()),
        (_, Style::Slashed) if place != Place::Path => Err(("has a `+`, which is for the path only", "write `{NAME}`")),
        (ty, Style::Slashed) if ty != Type::String => {
            Err(("is not a string, so it has no slashes to keep", "write `{NAME}`"))
        }
        (ty, Style::Csv) if ty != Type::Array => {
            Err(("is not an array, so there is nothing to join", "write `{NAME}`"))
        }
        (Type::Object, _) => Err(("is an object, which cannot be written as text", WHOLE)),
        (Type::Array, _) if field.shape.items.as_deref().is_some_and(is_nested) => {
            Err(("holds objects or arrays, which cannot be written as text", WHOLE))
        }
        (Type::Array, Style::Plain) if place == Place::Path || !is_whole => Err((
            "is an array, which cannot stand in the path or inside other text",
            "write `{NAME:csv}` to join it with commas",
        )),
        _ if is_optional && place == Place::Path => Err(("is optional, but the path cannot do without it", DEFAULT)),
        _ if is_optional && !is_only => Err(("is optional, but stands beside another placeholder", DEFAULT)),
        _ => Ok(()),
    }
}
