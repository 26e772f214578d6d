//! A JMESPath expression as constant data: gx-codegen writes it, gx-runtime evaluates it.

use crate::json::number::Number;

/// A JMESPath expression.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Expr<'a> {
    /// `@`
    Current,
    /// `name`
    Field(&'a str),
    /// `[0]`
    Index(i32),
    /// `[start:stop:step]`, where the step is not 0.
    Slice(Option<i32>, Option<i32>, i32),
    /// The values of an object, as `*` takes them.
    Values,
    /// A list with its inner lists spliced in, as `[]` takes it.
    Flatten,
    /// Each step applied to the result of the one before: `a.b` and `a | b`.
    Chain(&'a [Expr<'a>]),
    /// The expression applied to each item of a list, without the nulls.
    Project(&'a Expr<'a>),
    /// The second expression if the first is truthy, or else null.
    When(&'a Expr<'a>, &'a Expr<'a>),
    /// `a || b`
    Or(&'a Expr<'a>, &'a Expr<'a>),
    /// `a && b`
    And(&'a Expr<'a>, &'a Expr<'a>),
    /// `!a`
    Not(&'a Expr<'a>),
    /// `a < b` and its kin.
    Compare(Comparison, &'a Expr<'a>, &'a Expr<'a>),
    /// `[a, b]`
    List(&'a [Expr<'a>]),
    /// `{a: a, b: b}`, with no key twice.
    Hash(&'a [(&'a str, Expr<'a>)]),
    /// A call whose arguments fit [`Function::parameters`] in number and in being references.
    Call(Function, &'a [Expr<'a>]),
    /// `` `1` `` or `'text'`
    Literal(Literal<'a>),
}

impl<'a> Expr<'a> {
    /// The names in `a.b.c`, if it is only such a path.
    pub fn field_path(&self) -> Option<Vec<&'a str>> {
        let name = |step: &Self| if let Self::Field(name) = *step { Some(name) } else { None };
        if matches!(self, Self::Current) { Some(Vec::new()) } else { self.steps().iter().map(name).collect() }
    }

    /// The steps of a chain. Any other expression is one step.
    #[inline]
    pub fn steps(&self) -> &[Self] {
        if let Self::Chain(steps) = self { steps } else { std::slice::from_ref(self) }
    }

    /// Whether it only names fields, as `items[].{id: id, by: user.login}` does.
    pub fn only_names_fields(&self) -> bool {
        let is_path = |expr: &Self| matches!(expr.steps(), [Self::Field(_), ..]) && expr.only_names_fields();
        let steps = self.steps();
        match &steps[steps.iter().take_while(|step| matches!(step, Self::Field(_))).count()..] {
            [] => true,
            [Self::Hash(entries)]
            | [Self::Project(Self::Hash(entries))]
            | [Self::Flatten, Self::Project(Self::Hash(entries))] => entries.iter().all(|(_, value)| is_path(value)),
            _ => false,
        }
    }

    /// Whether it calls `header` or `status`.
    pub fn reads_head(&self) -> bool {
        self.calls(&[Function::Header, Function::Status])
    }

    /// Whether it calls `event()`, and so is about one event of a stream.
    pub fn reads_event(&self) -> bool {
        self.calls(&[Function::Event])
    }

    fn calls(&self, functions: &[Function]) -> bool {
        let calls = |inner: &Self| inner.calls(functions);
        match *self {
            Self::Call(function, _) if functions.contains(&function) => true,
            Self::Chain(parts) | Self::List(parts) | Self::Call(_, parts) => parts.iter().any(calls),
            Self::Hash(entries) => entries.iter().any(|(_, value)| calls(value)),
            Self::Project(inner) | Self::Not(inner) => calls(inner),
            Self::When(left, right)
            | Self::Or(left, right)
            | Self::And(left, right)
            | Self::Compare(_, left, right) => calls(left) || calls(right),
            Self::Current | Self::Field(_) | Self::Index(_) | Self::Slice(..) => false,
            Self::Values | Self::Flatten | Self::Literal(_) => false,
        }
    }

    /// Whether it looks into its input as an object, which finds nothing in a list.
    pub fn takes_object(&self) -> bool {
        match *self {
            Self::Field(_) | Self::Values => true,
            Self::Chain(steps) => steps.first().is_some_and(Self::takes_object),
            Self::Call(function, arguments) => arguments.iter().enumerate().any(|(position, argument)| {
                function.parameters().get(position) != Some(&ArgumentKind::Reference) && argument.takes_object()
            }),
            Self::List(items) => items.iter().any(Self::takes_object),
            Self::Hash(entries) => entries.iter().any(|(_, value)| value.takes_object()),
            Self::Not(inner) => inner.takes_object(),
            Self::When(left, right)
            | Self::Or(left, right)
            | Self::And(left, right)
            | Self::Compare(_, left, right) => left.takes_object() || right.takes_object(),
            Self::Current | Self::Index(_) | Self::Slice(..) | Self::Flatten | Self::Project(_) | Self::Literal(_) => {
                false
            }
        }
    }

    /// Whether it starts by going through the items of a list, as `[].a` and `[?a]` do.
    pub fn takes_items(&self) -> bool {
        match *self {
            Self::Chain(steps) => steps.first().is_some_and(Self::takes_items),
            _ => matches!(self, Self::Flatten | Self::Project(_)),
        }
    }
}

/// A JSON value inside an expression.
#[derive(Debug, Clone, Copy, PartialEq)]
#[allow(missing_docs, reason = "JSON's own types")]
pub enum Literal<'a> {
    Null,
    Bool(bool),
    Number(Number),
    String(&'a str),
    Array(&'a [Literal<'a>]),
    Object(&'a [(&'a str, Literal<'a>)]),
}

/// A comparison operator.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[allow(missing_docs, reason = "the usual six")]
pub enum Comparison {
    Eq,
    Ne,
    Lt,
    Le,
    Gt,
    Ge,
}

/// The part of a JSON value that an expression can read. In a list it applies to every item.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Need<'a> {
    /// All of it.
    All,
    /// These fields of an object, and whether it has any others.
    Fields(&'a [(&'a str, Need<'a>)]),
    /// Every key of an object, and this much of each value.
    Values(&'a Need<'a>),
}

/// What a function takes in one position.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ArgumentKind {
    /// A value.
    Value,
    /// One or more values.
    Values,
    /// `&expression`
    Reference,
}

macro_rules! functions {
    ($($variant:ident $name:literal [$($parameter:ident),*])*) => {
        /// A built-in function of JMESPath, or gx's `header` or `status`.
        #[derive(Debug, Clone, Copy, PartialEq, Eq)]
        pub enum Function {
            $(#[doc = $name] $variant,)*
        }

        impl Function {
            /// Every function.
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            /// The name in an expression.
            pub fn name(self) -> &'static str {
                match self { $(Self::$variant => $name,)* }
            }

            /// What the function takes.
            pub fn parameters(self) -> &'static [ArgumentKind] {
                match self { $(Self::$variant => &[$(ArgumentKind::$parameter),*],)* }
            }
        }
    };
}

functions! {
    Abs "abs" [Value]
    Avg "avg" [Value]
    Ceil "ceil" [Value]
    Contains "contains" [Value, Value]
    EndsWith "ends_with" [Value, Value]
    Event "event" []
    Floor "floor" [Value]
    Header "header" [Value]
    Join "join" [Value, Value]
    Keys "keys" [Value]
    Length "length" [Value]
    Map "map" [Reference, Value]
    Max "max" [Value]
    MaxBy "max_by" [Value, Reference]
    Merge "merge" [Values]
    Min "min" [Value]
    MinBy "min_by" [Value, Reference]
    NotNull "not_null" [Values]
    Reverse "reverse" [Value]
    Sort "sort" [Value]
    SortBy "sort_by" [Value, Reference]
    StartsWith "starts_with" [Value, Value]
    Status "status" []
    Sum "sum" [Value]
    ToArray "to_array" [Value]
    ToNumber "to_number" [Value]
    ToString "to_string" [Value]
    Type "type" [Value]
    Values "values" [Value]
}
