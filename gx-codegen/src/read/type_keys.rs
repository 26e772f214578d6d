//! The keys of a type, and the types that each applies to.

pub(crate) const KEYS: &[&str] = &[
    "type",
    "description",
    "required",
    "default",
    "min",
    "max",
    "min_length",
    "max_length",
    "pattern",
    "enum",
    "items",
    "properties",
    "min_items",
    "max_items",
    "values",
    "one_of",
    "tag",
    "nullable",
    "format",
];

/// The keys that the reference format lacks.
pub(crate) const ADDITIONS: [&str; 8] =
    ["properties", "min_items", "max_items", "values", "one_of", "tag", "nullable", "format"];

/// Whether `key` applies to the type that a file calls `word`. The error is the help.
pub(crate) fn applies(key: &str, word: &str) -> Result<(), &'static str> {
    let is_scalar = matches!(word, "string" | "integer" | "number" | "boolean");
    let (fits, help) = match key {
        "type" | "description" | "required" | "default" | "nullable" | "one_of" => (true, ""),
        "tag" => (word == "one_of", "it names the field that tells the members of `one_of` apart"),
        _ if word == "one_of" => (false, "move it into the member that it is for"),
        _ if word.starts_with(char::is_uppercase) => (false, "a named type has its rules under `types`, in api.yml"),
        "min" | "max" if word == "string" => (false, "for a string's length, use `min_length` and `max_length`"),
        "min" | "max" | "min_length" | "max_length" if word == "array" => {
            (false, "for a list's length, use `min_items` and `max_items`; a rule on each item goes in `items`")
        }
        "pattern" | "enum" | "format" if word == "array" => (false, "move it into `items`"),
        "min" | "max" => (matches!(word, "integer" | "number"), "it is for integers and numbers"),
        "min_length" | "max_length" | "pattern" => (word == "string", "it is for strings"),
        "items" | "min_items" | "max_items" => (word == "array", "it is for arrays"),
        "values" if is_scalar => (false, "did you mean `enum`?"),
        "properties" | "values" => (word == "object", "it is for objects"),
        "format" => (matches!(word, "string" | "integer" | "number"), "it is for strings and numbers"),
        _ => (is_scalar, "it is for strings, numbers and booleans"),
    };
    if fits { Ok(()) } else { Err(help) }
}
