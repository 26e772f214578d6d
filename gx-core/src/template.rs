//! A request as constant data: gx-codegen writes it, and gx-runtime fills it from an input.

/// How a placeholder writes its input.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Style<'a> {
    /// `{x}`. As a whole parameter, a list repeats it and an object is written in brackets. In a header, a list is
    /// joined with commas.
    Plain,
    /// `{+x}`, which keeps its slashes.
    Slashed,
    /// `{x:csv}` and its kin: a list with the first text between its items. An object has that between its entries,
    /// and the second text between each key and its value. A scalar is written plainly.
    Joined(&'a str, &'a str),
    /// `{x:brackets}`: lists are indexed at every depth. A scalar is written plainly.
    Brackets,
    /// `{x:spread}`: an object's fields are parameters of their own. Any other value is as for `Repeated`.
    Spread,
    /// A list repeats its parameter, and an object is JSON text.
    Repeated,
    /// `{x:json}`
    Json,
    /// `{x:escape}`
    Escape,
    /// `{x:double}`
    Double,
    /// `{x:raw}`
    Raw,
}

impl Style<'static> {
    /// Each modifier, by the name that follows the colon.
    pub const MODIFIERS: [(&'static str, Self); 9] = [
        ("csv", Self::Joined(",", ",")),
        ("ssv", Self::Joined(" ", " ")),
        ("pipes", Self::Joined("|", "|")),
        ("brackets", Self::Brackets),
        ("spread", Self::Spread),
        ("json", Self::Json),
        ("escape", Self::Escape),
        ("double", Self::Double),
        ("raw", Self::Raw),
    ];
}
