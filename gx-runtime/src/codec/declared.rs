//! Generated types. Each says only what is its own, and gets the rest from here: every item that the compiler must
//! check for each type adds to a user's build.

use std::cmp::Ordering;
use std::fmt;

use gx_core::table::UNLISTED;
use gx_core::union::one_of;

use crate::codec::typed::{Blank, Choice, Kind, Place, Record, Typed, Union, View};

impl<T: Record> Typed for T {
    fn view(&self) -> View<'_> {
        if T::Kind::IS_STRUCT { View::Record(self) } else { T::Kind::view(self) }
    }

    fn place(&mut self) -> Place<'_> {
        if T::Kind::IS_STRUCT { Place::Record(self) } else { T::Kind::place(self) }
    }
}

impl<T: Record> Blank for T {
    #[inline]
    fn blank() -> Self {
        T::empty()
    }
}

/// A struct.
pub enum AsRecord {}

impl<T: Record> Kind<T> for AsRecord {
    const IS_STRUCT: bool = true;

    fn view(value: &T) -> View<'_> {
        View::Record(value)
    }

    fn place(value: &mut T) -> Place<'_> {
        Place::Record(value)
    }
}

macro_rules! kinds {
    ($($(#[$docs:meta])* $kind:ident<T: $bound:ident> for $type:ty: |$value:ident| $view:expr, $place:expr;)*) => {$(
        $(#[$docs])*
        pub enum $kind {}

        impl<T: $bound> Kind<$type> for $kind {
            #[inline]
            fn view($value: &$type) -> View<'_> {
                $view
            }

            #[inline]
            fn place($value: &mut $type) -> Place<'_> {
                $place
            }
        }
    )*};
}

kinds! {
    /// A union, or a list or a map that holds itself and so is the one member of a struct.
    AsUnion<T: Union> for T: |value| view_of_union(value), Place::Union(value);
    /// An enum of strings.
    AsChoice<T: Listed> for T: |value| View::Text(text(value)), Place::Choice(value);
    /// Any of these in a box.
    AsBoxed<T: Record> for Box<T>: |value| T::view(value), T::place(value);
}

fn view_of_union(union: &dyn Union) -> View<'_> {
    let (position, member) = union.member();
    View::Union(union.members(), position, member)
}

#[expect(unsafe_code, reason = "it has no parts of its own, so it promises nothing")]
unsafe impl<T: Record> Record for Box<T> {
    type Kind = AsBoxed;

    #[inline]
    fn empty() -> Self {
        Self::new(T::empty())
    }
}

/// A generated enum of strings.
#[doc(hidden)]
pub trait Listed: Clone + PartialEq + 'static {
    /// Its listed values, their texts, and the way to the text of any value.
    const CHOICES: (&[Self], &[&str], Texts<Self>);
}

/// How an enum of strings gives its text.
pub enum Texts<T> {
    /// It has only the listed values.
    Closed(fn(T) -> &'static str),
    /// With the variant for a value that is not listed.
    Open(fn(&T) -> &str, fn(String) -> T),
}

#[inline]
fn text<T: Listed>(value: &T) -> &str {
    match T::CHOICES.2 {
        Texts::Closed(text) => text(value.clone()),
        Texts::Open(text, _) => text(value),
    }
}

impl<T: Listed> Choice for T {
    fn listed(&self) -> &'static [&'static str] {
        T::CHOICES.1
    }

    fn set(&mut self, text: &str, position: Option<usize>) -> bool {
        *self = match (position, T::CHOICES.2) {
            (Some(position), _) => T::CHOICES.0[position].clone(),
            (None, Texts::Open(_, unlisted)) => unlisted(text.into()),
            (None, Texts::Closed(_)) => return false,
        };
        true
    }
}

/// Text that is none of an enum's values.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct UnlistedValue {
    listed: &'static [&'static str],
}

impl fmt::Display for UnlistedValue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the value must be {}", one_of(self.listed))
    }
}

impl std::error::Error for UnlistedValue {}

/// `FromStr`
pub fn parse_choice<T: Listed + Record>(text: &str) -> Result<T, UnlistedValue> {
    let mut value = T::empty();
    let choice: &mut dyn Choice = &mut value;
    if choice.set(text, choice.position(text)) { Ok(value) } else { Err(UnlistedValue { listed: T::CHOICES.1 }) }
}

/// `Ord`: the listed values in their order, and then all others by their text.
pub fn compare_choices<T: Listed>(left: &T, right: &T) -> Ordering {
    rank(left).cmp(&rank(right)).then_with(|| text(left).cmp(text(right)))
}

/// `Debug`, given the names of the listed variants with white space between.
pub fn debug_choice<T: Listed>(value: &T, variants: &str, f: &mut fmt::Formatter<'_>) -> fmt::Result {
    match variants.split_whitespace().nth(rank(value)) {
        Some(variant) => f.write_str(variant),
        None => f.debug_tuple(UNLISTED).field(&text(value)).finish(),
    }
}

/// The text of a value that is listed.
pub fn listed_text<T: Listed>(value: &T) -> &'static str {
    T::CHOICES.1[rank(value)]
}

/// Its position among the listed values, or else their number.
// A plain loop, since an iterator's functions would be compiled again for each of an API's enums.
fn rank<T: Listed>(value: &T) -> usize {
    let listed = T::CHOICES.0;
    let mut position = 0;
    while position < listed.len() && !T::eq(&listed[position], value) {
        position += 1;
    }
    position
}
