//! How a key travels: `header`, `query`, `basic`, `oauth2` or `mode`.

use gx_core::host::is_key_name;
use gx_core::policy::{KeyUse, OAuth2, Piece};
use gx_core::template::Style;
use gx_core::text::abridged;
use gx_core::wire::fits_header;

use crate::read::base_url::{absolute, lookup_name, url_setting};
use crate::read::parameters::check_settable;
use crate::read::reader::{Entry, Reader, all, optional};
use crate::read::scan::{Token, scan};
use crate::read::slips::slips;
use crate::yaml::Content;

pub(crate) const OAUTH2_KEYS: &[&str] = &["token_url", "client_id", "scopes", "client_auth", "refresh_token"];
const VALUE: &[&str] = &["value"];

pub(crate) fn usage<'a>(cx: &Reader<'_, 'a>, way: Entry<'a>) -> Option<KeyUse<'a>> {
    match way.name {
        "header" => header(cx, way),
        "query" => match cx.text(way)? {
            name if name.is_empty() || name.contains(['=', '{', '&']) => {
                cx.error(way, "`query` must be the name of a parameter", "write the name alone, as in `query: key`")
            }
            name => Some(KeyUse::Query(name)),
        },
        "basic" => basic(cx, way),
        "oauth2" => oauth2(cx, way),
        _ => cx.keyword(way, &[("pass-in", KeyUse::PassIn)]),
    }
}

fn header<'a>(cx: &Reader<'_, 'a>, entry: Entry<'a>) -> Option<KeyUse<'a>> {
    const FORM: &str = "write it like \"Authorization: Bearer {value}\"";
    let whole = cx.text(entry)?.trim_end();
    let Some((name, value)) = whole.split_once(':') else {
        return cx.error(entry, "`header` must give a name and a value", FORM);
    };
    let (name, value) = (name.trim(), value.trim_start());
    check_settable(cx, entry.value, name)?;
    let mark = if value.contains("{value:raw}") { "{value:raw}" } else { "{value}" };
    let is_one_line = fits_header(value) && value.matches(mark).count() == 1;
    let Some((before, after)) = value.split_once(mark).filter(|_| is_one_line) else {
        return cx.error(entry, "`header` must hold `{value}` once, on one line", FORM);
    };
    let span = cx.span(entry.value).within(whole.len() - value.len()..whole.len());
    for slip in slips(value, &scan(value, VALUE), VALUE).into_iter().filter(|_| mark == "{value}") {
        let message = format!("all of `{}` but `{{value}}` is sent with the key", &value[slip.range.clone()]);
        cx.warn(span.within(slip.range), message, "did you mean `{value}`? If the rest is meant, write `{value:raw}`");
    }
    if mark != "{value}" {
        cx.addition(entry, mark);
    }
    Some(KeyUse::Header(name, before, after))
}

fn basic<'a>(cx: &Reader<'_, 'a>, entry: Entry<'a>) -> Option<KeyUse<'a>> {
    cx.addition(entry.key, "basic");
    let pieces = pieces(cx, entry)?;
    if pieces.iter().filter(|piece| **piece == Piece::Value).count() != 1 {
        let help = "write it like \"{API_USER}:{value}\", or \"{value}:\" if the key is the user name";
        return cx.error(entry, "`basic` must hold `{value}` once", help);
    }
    if pieces.len() > 1 && !pieces.iter().any(|piece| matches!(piece, Piece::Text(text) if text.contains(':'))) {
        return cx.error(entry, "`basic` has no `:` after the user name", "write it like \"{API_USER}:{value}\"");
    }
    Some(KeyUse::Basic(pieces))
}

/// Text with `{value}` and `{NAME}` in it. Credentials have no use for other braces.
fn pieces<'a>(cx: &Reader<'_, 'a>, entry: Entry<'a>) -> Option<&'a [Piece<'a>]> {
    let (text, span) = (cx.text(entry)?.trim_end(), cx.span(entry.value));
    if text.is_empty() || !fits_header(text) {
        return cx.error(entry, format!("`{}` must be one line of text", entry.name), "write it on one line");
    }
    let piece = |(token, range): (Token<'a>, std::ops::Range<usize>)| match token {
        Token::Text(own) if !(own.contains(['{', '}']) || own.ends_with('$') && range.end < text.len()) => {
            Some(Piece::Text(own))
        }
        Token::Escape(brace @ ("{" | "}")) => Some(Piece::Text(brace)),
        Token::Input("value", Style::Plain) => Some(Piece::Value),
        Token::Other(name) if is_key_name(name) => Some(Piece::Lookup(name)),
        _ => {
            let message = format!("`{}` cannot stand in `{}`", abridged(&text[range.clone()], 40), entry.name);
            let help = "write `{value}` for the key, and a name in capitals, as in `{API_USER}`, for another variable";
            cx.error(span.within(range), message, help)
        }
    };
    let pieces: Vec<Piece<'a>> = scan(text, VALUE).into_iter().map(piece).collect::<Option<_>>()?;
    Some(cx.context.arena.alloc_slice_copy(&pieces))
}

fn oauth2<'a>(cx: &Reader<'_, 'a>, entry: Entry<'a>) -> Option<KeyUse<'a>> {
    cx.addition(entry.key, "oauth2");
    let section = cx.section(entry, OAUTH2_KEYS)?;
    let token_url = cx.require(&section, "token_url", "https://…/token");
    let token_url = token_url.and_then(|entry| url_setting(cx, entry, |url| token_url_text(cx, url)));
    let client_id = cx.require(&section, "client_id", "\"{CLIENT_ID}\"").and_then(|entry| match pieces(cx, entry)? {
        pieces if pieces.contains(&Piece::Value) => cx.error(
            entry,
            "`client_id` cannot hold the key, which is the client's secret",
            "write the id, or \"{CLIENT_ID}\"",
        ),
        pieces => Some(pieces),
    });
    let scopes =
        optional(section.get("scopes"), |entry| all(cx.list(entry, 100)?.into_iter().map(|own| scope(cx, own))));
    let in_body = optional(section.get("client_auth"), |entry| cx.keyword(entry, &[("basic", false), ("body", true)]));
    let refresh_token = optional(section.get("refresh_token"), |entry| lookup_name(cx, entry));
    let scopes = cx.context.arena.alloc_slice_copy(&scopes?.unwrap_or_default());
    let grant = OAuth2::new(token_url?, client_id?, scopes, in_body?.unwrap_or(false), refresh_token?);
    Some(KeyUse::OAuth2(cx.context.arena.alloc(grant)))
}

/// A whole URL, or a path on the base URL's origin.
fn token_url_text<'a>(cx: &Reader<'_, 'a>, entry: Entry<'a>) -> Option<&'a str> {
    let Content::Text(path) = entry.value.kind else { return absolute(cx, entry, "token_url") };
    let is_plain = |c: char| c.is_ascii_graphic() && !matches!(c, '?' | '#' | '{' | '}' | '\\' | '"');
    match path.trim_end() {
        path if !path.starts_with('/') => absolute(cx, entry, "token_url"),
        path if path.starts_with("//") || !path.chars().all(is_plain) => {
            cx.error(entry, "`token_url` must be a plain path, or a whole URL", "write it like `/oauth/token`")
        }
        path => Some(path),
    }
}

fn scope<'a>(cx: &Reader<'_, 'a>, entry: Entry<'a>) -> Option<&'a str> {
    let text = cx.text(entry)?;
    let is_one_word = !text.is_empty() && text.chars().all(|c| c.is_ascii_graphic());
    if is_one_word {
        Some(text)
    } else {
        cx.error(entry, "a scope must be one word", "list each, as in `[read, write]`")
    }
}
