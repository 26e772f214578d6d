//! What may stand in a URL or a header.

use percent_encoding::percent_encode_byte;

/// Appends `text` with everything but `A-Za-z0-9-._~` percent-encoded.
pub fn push_encoded(out: &mut String, text: &str) {
    // The library's iterator is not inlined, and was a fifth of the time from arguments to a request.
    let mut plain = 0;
    for (at, byte) in text.bytes().enumerate() {
        if !matches!(byte, b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' | b'-' | b'.' | b'_' | b'~') {
            out.push_str(text.get(plain..at).unwrap_or_default());
            out.push_str(percent_encode_byte(byte));
            plain = at + 1;
        }
    }
    out.push_str(text.get(plain..).unwrap_or_default());
}

/// `text` with everything but `A-Za-z0-9-._~` percent-encoded.
pub fn encoded(text: &str) -> String {
    let mut out = String::with_capacity(text.len());
    push_encoded(&mut out, text);
    out
}

/// Whether URL parsers read this encoded path segment as `.` or `..`.
pub fn is_dot_segment(segment: &str) -> bool {
    [".", "..", "%2e", ".%2e", "%2e.", "%2e%2e"].iter().any(|dots| segment.eq_ignore_ascii_case(dots))
}

/// Whether `text` can be a header's value.
pub fn fits_header(text: &str) -> bool {
    // Without an early exit, the common case vectorises.
    text.bytes().fold(true, |plain, byte| plain & (b' '..=b'~').contains(&byte)) || !text.chars().any(char::is_control)
}

/// Whether the header frames or routes the request, so that only the HTTP client may set it.
pub fn is_managed_header(name: &str) -> bool {
    ["host", "content-length", "transfer-encoding", "connection"].iter().any(|own| name.eq_ignore_ascii_case(own))
}
