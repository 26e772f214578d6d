//! Generated types. Each says only what is its own, and gets the rest from here: every item that the compiler must
//! check for each type adds to a user's build.

use crate::codec::typed::{Blank, Choice, Place, Record, Typed, Union, View};

/// A generated type.
pub trait Declared: Sized {
    /// [`AsRecord`], [`AsUnion`] or [`AsChoice`].
    type Kind: Kind<Self>;

    /// See [`Blank`].
    fn blank() -> Self;
}

/// How a kind of generated type shows itself. See [`Typed`].
#[allow(missing_docs, reason = "as in `Typed`")]
pub trait Kind<T> {
    fn view(value: &T) -> View<'_>;
    fn place(value: &mut T) -> Place<'_>;
}

impl<T: Declared> Typed for T {
    fn view(&self) -> View<'_> {
        T::Kind::view(self)
    }

    fn place(&mut self) -> Place<'_> {
        T::Kind::place(self)
    }
}

impl<T: Declared> Blank for T {
    #[inline]
    fn blank() -> Self {
        Declared::blank()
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
    /// A struct.
    AsRecord<T: Record> for T: |value| View::Record(value), Place::Record(value);
    /// A union, or a list or a map that holds itself and so is the one member of a struct.
    AsUnion<T: Union> for T: |value| view_of_union(value), Place::Union(value);
    /// An enum of strings.
    AsChoice<T: Listed> for T: |value| View::Text(value.text()), Place::Choice(value);
    /// Any of these in a box.
    AsBoxed<T: Declared> for Box<T>: |value| T::Kind::view(value), T::Kind::place(value);
}

fn view_of_union(union: &dyn Union) -> View<'_> {
    let (position, member) = union.member();
    View::Union(union.members(), position, member)
}

impl<T: Declared> Declared for Box<T> {
    type Kind = AsBoxed;

    #[inline]
    fn blank() -> Self {
        Self::new(T::blank())
    }
}

/// A generated enum of strings.
pub trait Listed: Sized {
    /// The values that the file lists.
    const TEXTS: &[&str];

    /// The value at `position` in [`Self::TEXTS`].
    fn at(position: usize) -> Self;

    /// The value as it is sent.
    fn text(&self) -> &str;

    /// The variant for a value that is not listed, if there is one.
    fn unlisted(_: &str) -> Option<Self> {
        None
    }
}

impl<T: Listed> Choice for T {
    fn listed(&self) -> &'static [&'static str] {
        T::TEXTS
    }

    fn set(&mut self, text: &str, position: Option<usize>) -> bool {
        match position {
            Some(position) => *self = T::at(position),
            None if let Some(value) = T::unlisted(text) => *self = value,
            None => return false,
        }
        true
    }
}
