//! The impls that are the same for every generated type. As macros, they stay out of the generated text.

/// Implements a struct from its table: `(position, field, "name", presence, rules…)` for each field.
#[doc(hidden)]
#[macro_export]
macro_rules! __gx_record {
    (
        $name:ident, $reading:ident,
        [$(($position:literal, $field:ident, $wire:literal, $presence:ident $(($default:expr))? $(, $rule:expr)*)),*]
        $(, ($rest_position:literal, $rest:ident $(, $rest_rule:expr)*))?
    ) => {
        impl $crate::__private::Record for $name {
            fn fields(&self) -> &'static $crate::__private::Fields {
                const FIELDS: &$crate::__private::Fields = &$crate::__private::Fields(
                    ::core::stringify!($name),
                    &[$($crate::__private::Field($wire, $crate::__private::Presence::$presence $((&$default))?, &[$($rule),*])),*],
                    $crate::__gx_rest!($(&[$($rest_rule),*])?),
                );
                FIELDS
            }

            fn field(&self, position: usize) -> &dyn $crate::__private::Typed {
                match position {
                    $($position => &self.$field,)*
                    $($rest_position => &self.$rest,)?
                    _ => self,
                }
            }

            fn field_mut(&mut self, position: usize) -> &mut dyn $crate::__private::Typed {
                match position {
                    $($position => &mut self.$field,)*
                    $($rest_position => &mut self.$rest,)?
                    _ => self,
                }
            }
        }

        impl $crate::__private::Blank for $name {
            fn blank() -> Self {
                Self { $($field: $crate::__private::Blank::blank(),)* $($rest: $crate::__private::Blank::blank())? }
            }
        }

        impl $crate::__private::Typed for $name {
            fn view(&self) -> $crate::__private::View<'_> {
                $crate::__private::View::Record(self)
            }

            fn place(&mut self) -> $crate::__private::Place<'_> {
                $crate::__private::Place::Record(self)
            }
        }

        $crate::__gx_derives!($name, $reading);
    };
}

/// Its argument as an `Option`.
#[doc(hidden)]
#[macro_export]
macro_rules! __gx_rest {
    () => {
        ::core::option::Option::None
    };
    ($value:expr) => {
        ::core::option::Option::Some($value)
    };
}

/// Implements a union from its table: `(position, variant, [tags…], rules…)` for each member, then any variant for
/// other values.
#[doc(hidden)]
#[macro_export]
macro_rules! __gx_union {
    (
        $name:ident, $reading:ident, $tag:expr,
        [$(($position:literal, $variant:ident, [$($tags:literal),*] $(, $rule:expr)*)),*],
        $blank:ident $(= $unlisted_position:literal)?
    ) => {
        impl $crate::__private::Union for $name {
            fn members(&self) -> &'static $crate::__private::Members {
                // A static, since the reader tells unions apart by this address.
                static MEMBERS: $crate::__private::Members =
                    $crate::__private::Members($tag, &[$($crate::__private::Member(&[$($tags),*], &[$($rule),*])),*]);
                &MEMBERS
            }

            fn select(&mut self, position: usize) -> ::core::option::Option<&mut dyn $crate::__private::Typed> {
                *self = match position {
                    $($position => Self::$variant($crate::__private::Blank::blank()),)*
                    $($unlisted_position => $crate::__private::Blank::blank(),)?
                    _ => return ::core::option::Option::None,
                };
                ::core::option::Option::Some(match self {
                    $(Self::$variant(member) => member,)*
                    $(Self::$blank(json) => ($unlisted_position, json).1,)?
                })
            }
        }

        impl $crate::__private::Blank for $name {
            fn blank() -> Self {
                Self::$blank($crate::__private::Blank::blank())
            }
        }

        impl $crate::__private::Typed for $name {
            fn view(&self) -> $crate::__private::View<'_> {
                let (position, member): (usize, &dyn $crate::__private::Typed) = match self {
                    $(Self::$variant(member) => ($position, member),)*
                    $(Self::$blank(json) => ($unlisted_position, json),)?
                };
                $crate::__private::View::Union($crate::__private::Union::members(self), position, member)
            }

            fn place(&mut self) -> $crate::__private::Place<'_> {
                $crate::__private::Place::Union(self)
            }
        }

        $crate::__gx_derives!($name, $reading);
    };
}

/// Implements a struct around a list or a map that holds that struct again.
#[doc(hidden)]
#[macro_export]
macro_rules! __gx_newtype {
    ($name:ident) => {
        impl $crate::__private::Blank for $name {
            fn blank() -> Self {
                Self($crate::__private::Blank::blank())
            }
        }

        impl $crate::__private::Typed for $name {
            fn view(&self) -> $crate::__private::View<'_> {
                $crate::__private::Typed::view(&self.0)
            }

            fn place(&mut self) -> $crate::__private::Place<'_> {
                $crate::__private::Typed::place(&mut self.0)
            }
        }

        $crate::__gx_derives!($name, Open);
    };
}

/// Implements an enum of strings. An open one has the variant `Unlisted`.
#[doc(hidden)]
#[macro_export]
macro_rules! __gx_choice {
    ($name:ident, Closed, [$($variant:ident = $text:literal),*]) => {
        impl $name {
            /// The value as it is sent.
            #[inline]
            pub const fn as_str(self) -> &'static str {
                Self::LISTED[self as usize]
            }

            fn parse(text: &str) -> ::core::option::Option<Self> {
                ::core::option::Option::Some(Self::ALL[$crate::__private::position(Self::LISTED, text)?])
            }
        }

        $crate::__gx_choice!(@both $name, Closed, [$($variant = $text),*]);
    };
    ($name:ident, Open, [$($variant:ident = $text:literal),*]) => {
        impl $name {
            /// The value as it is sent.
            pub fn as_str(&self) -> &str {
                match self {
                    $(Self::$variant => $text,)*
                    Self::Unlisted(text) => text,
                }
            }

            fn parse(text: &str) -> ::core::option::Option<Self> {
                ::core::option::Option::Some(match $crate::__private::position(Self::LISTED, text) {
                    ::core::option::Option::Some(position) => Self::ALL[position].clone(),
                    ::core::option::Option::None => Self::Unlisted(text.into()),
                })
            }
        }

        $crate::__gx_choice!(@both $name, Open, [$($variant = $text),*]);
    };
    (@both $name:ident, $reading:ident, [$first:ident = $first_text:literal $(, $variant:ident = $text:literal)*]) => {
        impl $name {
            /// Every listed value, in file order.
            pub const ALL: &[Self] = &[Self::$first, $(Self::$variant),*];

            const LISTED: &[&str] = &[$first_text, $($text),*];
        }

        impl ::core::cmp::Eq for $name {}

        impl $crate::__private::Choice for $name {
            fn listed(&self) -> &'static [&'static str] {
                Self::LISTED
            }

            fn set(&mut self, text: &str) -> bool {
                let ::core::option::Option::Some(value) = Self::parse(text) else { return false };
                *self = value;
                true
            }
        }

        impl $crate::__private::Blank for $name {
            fn blank() -> Self {
                Self::$first
            }
        }

        impl $crate::__private::Typed for $name {
            fn view(&self) -> $crate::__private::View<'_> {
                $crate::__private::View::Text(self.as_str())
            }

            fn place(&mut self) -> $crate::__private::Place<'_> {
                $crate::__private::Place::Choice(self)
            }
        }

        impl ::core::fmt::Display for $name {
            #[inline]
            fn fmt(&self, f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                f.pad(self.as_str())
            }
        }

        $crate::__gx_serde!($name, $reading);
    };
}

/// Implements `Clone`, `PartialEq`, `Debug` and serde's traits through the codec.
#[doc(hidden)]
#[macro_export]
macro_rules! __gx_derives {
    ($name:ident, $reading:ident) => {
        impl ::core::clone::Clone for $name {
            #[inline]
            fn clone(&self) -> Self {
                $crate::__private::clone(self)
            }
        }

        impl ::core::cmp::PartialEq for $name {
            #[inline]
            fn eq(&self, other: &Self) -> bool {
                $crate::__private::equal(self, other)
            }
        }

        impl ::core::fmt::Debug for $name {
            #[inline]
            fn fmt(&self, f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                $crate::__private::debug(self, f)
            }
        }

        $crate::__gx_serde!($name, $reading);
    };
}

/// Implements serde's traits through the codec.
#[doc(hidden)]
#[macro_export]
macro_rules! __gx_serde {
    ($name:ident, $reading:ident) => {
        impl $crate::__private::serde::Serialize for $name {
            fn serialize<S: $crate::__private::serde::Serializer>(
                &self,
                serializer: S,
            ) -> ::core::result::Result<S::Ok, S::Error> {
                $crate::__private::serialize(self, serializer)
            }
        }

        impl<'de> $crate::__private::serde::Deserialize<'de> for $name {
            fn deserialize<D: $crate::__private::serde::Deserializer<'de>>(
                deserializer: D,
            ) -> ::core::result::Result<Self, D::Error> {
                $crate::__private::deserialize(deserializer, $crate::__private::Reading::$reading)
            }
        }
    };
}

/// Gives a tool's `Input` its methods. The last argument is `request`, or the call of `run` in its `tool.rs`.
#[doc(hidden)]
#[macro_export]
macro_rules! __gx_input {
    ($name:ident, $tool:ident, $data:ty, $row:ty, request) => {
        $crate::__gx_input!(@both $name, $tool, $data, $row, |_| ::core::option::Option::None, {
            /// Validates, and builds the request. It does no I/O and holds no key.
            #[inline]
            pub fn request(&self) -> ::core::result::Result<$crate::Request, $crate::InvalidInput> {
                $crate::__private::request(&$tool, self)
            }
        });
    };
    ($name:ident, $tool:ident, $data:ty, $row:ty, |$ctx:ident, $input:ident| $run:expr) => {
        $crate::__gx_input!(@both $name, $tool, $data, $row, |own| {
            let $input = ::core::clone::Clone::clone(own);
            ::core::option::Option::Some($crate::__private::function(move |$ctx| async move { $run }))
        }, {});
    };
    (@both $name:ident, $tool:ident, $data:ty, $row:ty, |$own:pat_param| $function:expr, { $($method:item)* }) => {
        impl $name {
            /// Reads and checks a model's arguments.
            #[inline]
            pub fn from_json(arguments: &$crate::__private::Value) -> ::core::result::Result<Self, $crate::InvalidInput> {
                $crate::__private::from_json(arguments)
            }

            /// Checks every rule, and names each one that is broken.
            #[inline]
            pub fn validate(&self) -> ::core::result::Result<(), $crate::InvalidInput> {
                $crate::__private::validate(self)
            }

            $($method)*
        }

        impl $crate::__private::Call for $name {
            fn function(&self) -> ::core::option::Option<$crate::__private::Code> {
                let $own = self;
                $function
            }
        }

        impl $crate::ToolInput for $name {
            type Data = $data;
            type Row = $row;

            #[inline]
            fn tool() -> &'static $crate::Tool {
                &$tool
            }
        }
    };
}
