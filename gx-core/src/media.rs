//! The kinds of body that a media type can name.

/// How a body is written or read.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Media {
    /// JSON, or `+json`.
    Json,
    /// NDJSON or JSON Lines.
    Lines,
    /// `text/event-stream`
    Events,
    /// `application/x-www-form-urlencoded`
    Form,
    /// Any `multipart` type.
    Multipart,
    /// XML, `+xml` or HTML.
    Xml,
    /// Other text.
    Text,
    /// `application/octet-stream`, or a type that cannot be read.
    Unlabelled,
    /// Anything else.
    Binary,
}

/// The subtypes of `application` that are text.
const TEXTS: [&str; 14] = [
    "csv",
    "ecmascript",
    "graphql",
    "javascript",
    "jwt",
    "sparql-query",
    "sql",
    "toml",
    "x-httpd-php",
    "x-javascript",
    "x-pem-file",
    "x-sh",
    "x-yaml",
    "yaml",
];

impl Media {
    /// The kind that the value of a `Content-Type` header names.
    pub fn of(content_type: &str) -> Self {
        if content_type == "application/json" {
            return Self::Json;
        }
        let essence = content_type.split(';').next().unwrap_or_default().trim().to_ascii_lowercase();
        let Some((kind, subtype)) = essence.split_once('/') else { return Self::Unlabelled };
        match (kind, subtype.rsplit('+').next().unwrap_or_default()) {
            _ if matches!(subtype, "stream+json" | "x-json-stream") => Self::Lines,
            (_, "x-ndjson" | "ndjson" | "jsonl" | "x-jsonl" | "jsonlines" | "x-jsonlines" | "json-lines") => {
                Self::Lines
            }
            (_, "json" | "x-json") => Self::Json,
            ("application", json) if json.starts_with("x-amz-json-") => Self::Json,
            ("text", "event-stream") => Self::Events,
            ("application", "x-www-form-urlencoded") => Self::Form,
            ("multipart", _) => Self::Multipart,
            (_, "xml") | ("text", "html") => Self::Xml,
            ("text", _) => Self::Text,
            ("application", text) if TEXTS.contains(&text) => Self::Text,
            ("application" | "binary", "octet-stream") | ("*", _) => Self::Unlabelled,
            _ => Self::Binary,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_each_kind() {
        for (expected, types) in [
            (Media::Json, "application/json,Application/JSON ; charset=utf-8,application/vnd.api+json,text/json"),
            (Media::Lines, "application/x-ndjson,application/jsonl,application/vnd.elasticsearch+x-ndjson"),
            (Media::Xml, "text/xml,application/soap+xml,image/svg+xml,text/html"),
            (Media::Text, "text/plain ; charset=latin1,text/csv,application/yaml,application/openapi+yaml"),
            (Media::Unlabelled, "application/octet-stream,,json,*/*"),
            (Media::Binary, "image/png,application/pdf,application/x-tar"),
        ] {
            for content_type in types.split(',') {
                assert_eq!(Media::of(content_type), expected, "{content_type}");
            }
        }
    }
}
