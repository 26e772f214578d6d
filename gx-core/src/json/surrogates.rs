/// Rewrites each `\uXXXX` of a surrogate in JSON text. `write` gets the character of a pair, or `None` for a lone one.
pub fn replace_surrogates(json: &str, write: impl Fn(Option<char>) -> String) -> String {
    let surrogate = |text: &str| {
        let unit = u16::from_str_radix(text.strip_prefix("\\u")?.get(..4)?, 16).ok()?;
        (0xd800..0xe000).contains(&unit).then_some(unit)
    };
    let (mut out, mut rest) = (String::with_capacity(json.len()), json);
    while let Some(start) = rest.find('\\') {
        out += &rest[..start];
        rest = &rest[start..];
        let length = match surrogate(rest) {
            Some(first) => {
                let pair = surrogate(&rest[6..]).and_then(|second| char::decode_utf16([first, second]).next()?.ok());
                out += &write(pair);
                if pair.is_some() { 12 } else { 6 }
            }
            None => {
                let length = rest.ceil_char_boundary(2);
                out += &rest[..length];
                length
            }
        };
        rest = &rest[length..];
    }
    out + rest
}
