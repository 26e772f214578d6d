//! The impls that are the same for every generated type. As macros, they stay out of the generated text.
//!
//! They name the runtime `rt`, as each generated module does, since the compiler resolves that faster than a long path.
//! A field or a variant of the user's own type comes with the wrapper that shows it, and the value that it starts from.

/// Implements a struct from its packed table, its fields, and their types in tuples. It must be `repr(C)`, with just these types in this order.
///
/// The fields are listed by how they start: from a value of their own, blank, or as `None`, which is the least to compile.
#[doc(hidden)]
#[macro_export]
macro_rules! __gx_record {
    (
        $name:ident, $reading:ident, $table:literal,
        [$($own:ident = $start:expr),*] [$($blank:ident)*] [$($none:ident)*] $($group:ty),*
    ) => {
        unsafe impl rt::Record for $name {
            type Kind = rt::AsRecord;

            fn empty() -> Self {
                $name { $($own: $start,)* $($blank: rt::Blank::blank(),)* $($none: None,)* }
            }

            fn contents(&self) -> rt::Contents<'_> {
                rt::parts($table, &[$(<$group as rt::PartGroup>::PARTS),*])
            }
        }

        rt::derives!($name, $reading);
    };
}

/// Implements a union from its packed table, each variant's position, and its blank.
#[doc(hidden)]
#[macro_export]
macro_rules! __gx_union {
    (
        $name:ident, $reading:ident, $table:literal $(, $position:literal $variant:ident $([$own:ident $start:expr])?)*;
        $blank:expr
    ) => {
        impl rt::Union for $name {
            fn members(&self) -> &'static rt::Members {
                rt::members($table)
            }

            fn member(&self) -> (usize, &dyn rt::Typed) {
                match self {
                    $($name::$variant(member) => ($position, $(rt::$own::of)?(member)),)*
                }
            }

            fn select(&mut self, position: usize) -> Option<&mut dyn rt::Typed> {
                *self = match position {
                    $($position => $name::$variant($((|()| $start))?(rt::Blank::blank())),)*
                    _ => return None,
                };
                Some(match self {
                    $($name::$variant(member) => $(rt::$own::of_mut)?(member),)*
                })
            }
        }

        unsafe impl rt::Record for $name {
            type Kind = rt::AsUnion;

            fn empty() -> Self {
                $blank
            }
        }

        rt::derives!($name, $reading);
    };
}

/// Implements a struct around a list or a map that holds that struct again, as a union of that one member.
#[doc(hidden)]
#[macro_export]
macro_rules! __gx_newtype {
    ($name:ident, $table:literal) => {
        impl rt::Union for $name {
            fn members(&self) -> &'static rt::Members {
                rt::members($table)
            }

            fn member(&self) -> (usize, &dyn rt::Typed) {
                (0, &self.0)
            }

            fn select(&mut self, position: usize) -> Option<&mut dyn rt::Typed> {
                self.0 = rt::Blank::blank();
                if position == 0 { Some(&mut self.0) } else { None }
            }
        }

        unsafe impl rt::Record for $name {
            type Kind = rt::AsUnion;

            fn empty() -> Self {
                $name(rt::Blank::blank())
            }
        }

        rt::derives!($name, Open);
    };
}

/// Implements an enum of strings. An open one has the variant `Unlisted`.
#[doc(hidden)]
#[macro_export]
macro_rules! __gx_choice {
    ($name:ident, Closed, $($variant:ident = $text:literal),*) => {
        impl $name {
            /// Every listed value, in file order.
            pub const ALL: &[Self] = &[$($name::$variant),*];

            /// The value as it is sent.
            #[inline]
            pub const fn as_str(self) -> &'static str {
                <Self as rt::Listed>::CHOICES.1[self as usize]
            }
        }

        impl rt::Copy for $name {}

        impl rt::Clone for $name {
            #[inline]
            fn clone(&self) -> Self {
                *self
            }
        }

        rt::choice!(@both $name, Closed, rt::Texts::Closed($name::as_str), [$($text),*], $($variant)*);
    };
    ($name:ident, Open, $($variant:ident = $text:literal),*) => {
        impl $name {
            /// Every listed value, in file order.
            pub const ALL: &[Self] = &[$($name::$variant),*];

            /// The value as it is sent.
            #[inline]
            pub fn as_str(&self) -> &str {
                if let $name::Unlisted(text) = self { text } else { rt::listed_text(self) }
            }
        }

        rt::choice!(@both $name, Open, rt::Texts::Open($name::as_str, $name::Unlisted), [$($text),*], $($variant)*);
    };
    (@both $name:ident, $reading:ident, $way:expr, $texts:tt, $first:ident $($variant:ident)*) => {
        impl rt::Listed for $name {
            const CHOICES: (&[Self], &[&str], rt::Texts<Self>) = ($name::ALL, &$texts, $way);
        }

        unsafe impl rt::Record for $name {
            type Kind = rt::AsChoice;

            fn empty() -> Self {
                $name::$first
            }
        }

        impl rt::Eq for $name {}

        impl rt::Debug for $name {
            #[inline]
            fn fmt(&self, f: &mut rt::Formatter<'_>) -> rt::FmtResult {
                rt::debug_choice(self, ::core::stringify!($first $($variant)*), f)
            }
        }

        impl rt::PartialOrd for $name {
            #[inline]
            fn partial_cmp(&self, other: &Self) -> Option<rt::Ordering> {
                Some(rt::compare_choices(self, other))
            }
        }

        impl rt::Ord for $name {
            #[inline]
            fn cmp(&self, other: &Self) -> rt::Ordering {
                rt::compare_choices(self, other)
            }
        }

        impl rt::FromStr for $name {
            type Err = rt::UnlistedValue;

            #[inline]
            fn from_str(text: &str) -> rt::Result<Self, rt::UnlistedValue> {
                rt::parse_choice(text)
            }
        }

        impl rt::Display for $name {
            #[inline]
            fn fmt(&self, f: &mut rt::Formatter<'_>) -> rt::FmtResult {
                f.pad(self.as_str())
            }
        }

        rt::serde!($name, $reading);
    };
}

/// Implements `Clone`, `PartialEq`, `Debug` and serde's traits through the codec.
#[doc(hidden)]
#[macro_export]
macro_rules! __gx_derives {
    ($name:ident, $reading:ident) => {
        impl rt::Clone for $name {
            #[inline]
            fn clone(&self) -> Self {
                rt::clone(self)
            }
        }

        impl rt::PartialEq for $name {
            #[inline]
            fn eq(&self, other: &Self) -> bool {
                rt::equal(self, other)
            }
        }

        impl rt::Debug for $name {
            #[inline]
            fn fmt(&self, f: &mut rt::Formatter<'_>) -> rt::FmtResult {
                rt::debug(self, f)
            }
        }

        rt::serde!($name, $reading);
    };
}

/// Says that a type is `Send`. To prove it, the compiler would go through all that the type holds, again for each tool.
///
/// The type must hold only generated types and the runtime's, which are all `Send`.
#[doc(hidden)]
#[macro_export]
macro_rules! __gx_send {
    ($name:ident) => {
        unsafe impl rt::Send for $name {}
    };
}

/// Gives a builder its method `build`. It takes the struct, any field that holds that, and the builder's type parameters.
#[doc(hidden)]
#[macro_export]
macro_rules! __gx_build {
    ($record:ident $(in $field:ident)? $(, $given:ident)*) => {
        /// The finished value. Its rules are checked when it is used.
        #[inline]
        pub fn build(self) -> $record where $($given: rt::Given),* {
            self.0 $(.$field)?
        }
    };
}

/// Implements `Default` as a builder that is given nothing.
#[doc(hidden)]
#[macro_export]
macro_rules! __gx_defaults {
    ($name:ident) => {
        impl rt::Default for $name {
            #[inline]
            fn default() -> Self {
                rt::with_defaults()
            }
        }
    };
}

/// Makes the body of a failed reply an error.
#[doc(hidden)]
#[macro_export]
macro_rules! __gx_error {
    ($name:ident) => {
        impl rt::Display for $name {
            #[inline]
            fn fmt(&self, f: &mut rt::Formatter<'_>) -> rt::FmtResult {
                rt::display_error(self, f)
            }
        }

        impl rt::StdError for $name {}
    };
}

/// Implements serde's traits through the codec.
#[doc(hidden)]
#[macro_export]
macro_rules! __gx_serde {
    ($name:ident, $reading:ident) => {
        impl rt::Serialize for $name {
            fn serialize<_S: rt::Serializer>(&self, serializer: _S) -> rt::Result<_S::Ok, _S::Error> {
                rt::serialize(self, serializer)
            }
        }

        impl<'de> rt::Deserialize<'de> for $name {
            fn deserialize<_D: rt::Deserializer<'de>>(deserializer: _D) -> rt::Result<Self, _D::Error> {
                rt::deserialize(deserializer, rt::Reading::$reading)
            }
        }
    };
}

/// Gives a tool's `Input` its methods. The last argument is `request`, or the call of `run` in its `tool.rs`.
#[doc(hidden)]
#[macro_export]
macro_rules! __gx_input {
    ($data:ty, $row:ty, $codec:ident, request) => {
        rt::input!(@both $data, $row, $codec, {
            /// Validates, and builds the request. It does no I/O and holds no key.
            #[inline]
            pub fn request(&self) -> rt::Result<rt::Request, rt::InvalidInput> {
                rt::request(self)
            }
        }, {});
    };
    ($data:ty, $row:ty, $codec:ident, |$ctx:ident, $input:ident| $run:expr) => {
        rt::input!(@both $data, $row, $codec, {}, {
            rt::if_functions! {
                const BIND: Option<rt::Bind> = Some(|input| {
                    let $input = rt::Clone::clone(input.downcast_ref::<Input>()?);
                    Some(rt::function(move |$ctx| async move { $run }))
                });
            }
        });
    };
    (@both $data:ty, $row:ty, $codec:ident, { $($request:tt)* }, { $($function:tt)* }) => {
        impl Input {
            /// Starts from the defaults. `build` compiles once every required input is set.
            #[inline]
            pub fn builder() -> Builder {
                Builder(rt::Draft::new(()))
            }

            /// Reads and checks a model's arguments.
            #[inline]
            pub fn from_json(arguments: &rt::Value) -> rt::Result<Self, rt::InvalidInput> {
                rt::from_json(arguments)
            }

            /// Checks every rule, and names each one that is broken.
            #[inline]
            pub fn validate(&self) -> rt::Result<(), rt::InvalidInput> {
                rt::validate(self)
            }

            $($request)*
        }

        impl rt::ToolInput for Input {
            type Data = $data;
            type Row = $row;
            type Codec = rt::$codec;

            #[inline]
            fn tool() -> &'static rt::Tool {
                &TOOL
            }

            $($function)*
        }
    };
}
