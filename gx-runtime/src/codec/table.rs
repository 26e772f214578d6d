//! What generated code says of its types, as constant data.

use gx_core::pick::Literal;
use gx_core::rule::Rule;

/// The rules on one value. Those on the items of a list or a map are under [`Rule::Each`].
pub type Rules = &'static [Rule<'static>];

/// A struct: its name, its fields in file order, and the rules on all other keys if it keeps those.
pub struct Fields(pub &'static str, pub &'static [Field], pub Option<Rules>);

/// A field: its name on the wire, when it must be there, and its rules.
pub struct Field(pub &'static str, pub Presence, pub Rules);

/// When a field must be there.
#[derive(Clone, Copy)]
pub enum Presence {
    /// Always.
    Required,
    /// Never.
    Optional,
    /// In a result, since only the server sets it.
    ReadOnly,
    /// In a request, since the server never shows it.
    WriteOnly,
    /// Never, and this stands in for it.
    Or(&'static Literal<'static>),
}

/// A union: the field that tells its members apart, if one does, and the members. A variant past them holds any JSON.
pub struct Members(pub Option<&'static str>, pub &'static [Member]);

/// A member of a union: the values of the tag that name it, and its rules.
pub struct Member(pub &'static [&'static str], pub Rules);

/// The rules on each item of a list or a map.
#[inline]
pub(crate) fn each(rules: Rules) -> Rules {
    rules.iter().find_map(|rule| if let Rule::Each(rules) = rule { Some(*rules) } else { None }).unwrap_or_default()
}
