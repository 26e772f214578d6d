//! What generated code says of its types.

use crate::json::Value;
use crate::rule::Rule;

/// The rules on one value. Those on the items of a list or a map are under [`Rule::Each`].
pub type Rules<'a> = &'a [Rule<'a>];

/// A struct: its name, its fields in file order, and the rules on all other keys if it keeps those.
#[derive(Debug, Clone, Copy)]
pub struct Fields<'a>(pub &'a str, pub &'a [Field<'a>], pub Option<Rules<'a>>);

/// A field: its name on the wire, when it must be there, and its rules.
#[derive(Debug, Clone, Copy)]
pub struct Field<'a>(pub &'a str, pub Presence<'a>, pub Rules<'a>);

/// When a field must be there.
#[derive(Debug, Clone, Copy)]
pub enum Presence<'a> {
    /// Always.
    Required,
    /// Never.
    Optional,
    /// In a result, since only the server sets it.
    ReadOnly,
    /// In a request, since the server never shows it.
    WriteOnly,
    /// Never, and this stands in for it.
    Or(&'a Value),
}

/// A union: the field that tells its members apart, if one does, and the members. A variant past them holds any JSON.
#[derive(Debug, Clone, Copy)]
pub struct Members<'a>(pub Option<&'a str>, pub &'a [Member<'a>]);

/// A member of a union: the values of the tag that name it, and its rules.
#[derive(Debug, Clone, Copy)]
pub struct Member<'a>(pub &'a [&'a str], pub Rules<'a>);

/// The rules on each item of a list or a map.
#[inline]
pub fn each(rules: Rules<'_>) -> Rules<'_> {
    rules.iter().find_map(|rule| if let Rule::Each(rules) = rule { Some(*rules) } else { None }).unwrap_or_default()
}
