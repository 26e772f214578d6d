//! The impls that are the same for every generated type. As macros, they stay out of the generated text.

/// Implements `Debug` and serde's traits for a `Record`.
#[doc(hidden)]
#[macro_export]
macro_rules! __gx_record {
    ($name:ident) => {
        impl ::core::fmt::Debug for $name {
            #[inline]
            fn fmt(&self, f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                $crate::__private::debug(::core::stringify!($name), self, f)
            }
        }

        $crate::__gx_serde!($name);
    };
}

/// Implements `Field`, serde's traits and `Display` for an enum.
#[doc(hidden)]
#[macro_export]
macro_rules! __gx_choice {
    ($name:ident { $($variant:ident = $text:literal),* }) => {
        impl $name {
            /// Every value, in file order.
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            const NAMES: &[&str] = &[$($text),*];

            /// The value as `tool.yml` spells it.
            #[inline]
            pub const fn as_str(self) -> &'static str {
                Self::NAMES[self as usize]
            }
        }

        impl ::core::cmp::Eq for $name {}

        impl $crate::__private::Field for $name {
            #[inline]
            fn view(&self) -> $crate::__private::View<'_> {
                $crate::__private::View::Text(self.as_str())
            }

            #[inline]
            fn read(reading: &mut $crate::__private::Reading<'_, '_>) -> Self {
                Self::ALL[reading.choice(Self::NAMES)]
            }
        }

        impl ::core::fmt::Display for $name {
            #[inline]
            fn fmt(&self, f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                f.pad(self.as_str())
            }
        }

        $crate::__gx_serde!($name);
    };
}

/// Implements serde's traits for a type that is a `Field`.
#[doc(hidden)]
#[macro_export]
macro_rules! __gx_serde {
    ($name:ident) => {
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
                $crate::__private::deserialize(deserializer)
            }
        }
    };
}
