//! Reads the headers that say more about a result.

use http::HeaderMap;
use http::header::LINK;

/// The value of a header, with several joined as HTTP defines.
pub(crate) fn joined(headers: &HeaderMap, name: &str) -> Option<String> {
    let values = headers.get_all(name).iter().map(|value| String::from_utf8_lossy(value.as_bytes()).into_owned());
    values.reduce(|all, value| all + ", " + &value)
}

/// The target of the `Link` with `rel="next"`, as it is written.
pub(crate) fn next_link(headers: &HeaderMap) -> Option<String> {
    headers.get_all(LINK).iter().find_map(|value| {
        let mut rest = &*String::from_utf8_lossy(value.as_bytes());
        loop {
            let (target, after) = rest.split_once('<')?.1.split_once('>')?;
            let parameters = until_unquoted(after, ',');
            if is_next(parameters) && !target.trim().is_empty() {
                return Some(target.trim().to_owned());
            }
            rest = &after[parameters.len()..];
        }
    })
}

fn is_next(mut parameters: &str) -> bool {
    loop {
        let parameter = until_unquoted(parameters, ';');
        if let Some((_, relations)) =
            parameter.split_once('=').filter(|(name, _)| name.trim().eq_ignore_ascii_case("rel"))
        {
            return relations.split(['"', '\'', ' ', '\t']).any(|relation| relation.eq_ignore_ascii_case("next"));
        }
        let Some(rest) = parameters.get(parameter.len() + 1..) else { return false };
        parameters = rest;
    }
}

/// `text` up to the first `separator` that is outside quotes.
fn until_unquoted(text: &str, separator: char) -> &str {
    let (mut is_quoted, mut is_escaped) = (false, false);
    let is_end = |sign: char| {
        is_quoted ^= sign == '"' && !is_escaped;
        is_escaped = sign == '\\' && is_quoted && !is_escaped;
        sign == separator && !is_quoted
    };
    text.split(is_end).next().unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_the_next_link() {
        for (values, expected) in [
            (&[r#"<a?x=1,2;3>; rel="prev", <b?x=1,2>; rel="next""#][..], Some("b?x=1,2")),
            (&["<a>; rel=first", "<b>;REL = Next"], Some("b")),
            (&[r#"<a>; title="x\", <c>; rel=next"; rel=last, <b>; rel="last next""#], Some("b")),
            (&[r#"<a>; rel="next-archive", <>; rel=next"#, "rel=next"], None),
        ] {
            let headers = values.iter().map(|value| (LINK, value.parse().unwrap())).collect();
            assert_eq!(next_link(&headers).as_deref(), expected, "{values:?}");
        }
    }
}
