//! The impls that are the same for every tool of an API.

/// Declares a tool's `Builder`. It takes a type parameter and a marker for each required input, and the former as pairs.
#[doc(hidden)]
#[macro_export]
macro_rules! __gx_builder {
    ([$($given:ident = $marker:ty),*] $required:ty) => {
        /// Sets the inputs by name. One that comes from a client's method can be awaited.
        #[must_use = "a builder does nothing until it is awaited or built"]
        pub struct Builder<_Via = (), $($given = rt::MissingInput<$marker>),*>(
            pub(super) rt::Draft<Input, _Via, $required>,
        );
    };
}

/// Gives a tool's `Builder` the ways to make its call. It takes the builder's type parameters, and the same as pairs.
#[doc(hidden)]
#[macro_export]
macro_rules! __gx_calls {
    ([$($given:ident)*] $required:ty) => {
        impl<$($given),*> rt::Deref for Builder<rt::SharedClient, $($given),*> {
            type Target = rt::Draft<Input, rt::SharedClient, $required>;

            #[inline]
            fn deref(&self) -> &Self::Target {
                &self.0
            }
        }

        impl<$($given),*> rt::IntoFuture for Builder<rt::SharedClient, $($given),*> where $required: rt::Given {
            type Output = rt::Result<<Input as rt::ToolInput>::Data, rt::Error>;
            type IntoFuture = rt::CallFuture<<Input as rt::ToolInput>::Data>;

            #[inline]
            fn into_future(self) -> Self::IntoFuture {
                rt::Draft::into_data(self.0)
            }
        }
    };
}

/// Gives a tool's `Builder` its method `with`, under the name that is free. It takes the builder's first type parameter.
#[doc(hidden)]
#[macro_export]
macro_rules! __gx_with {
    ($name:ident, $via:ident) => {
        /// Sets a timeout, retries, headers and the like for this call.
        pub fn $name(self, options: rt::Options) -> Self
        where
            $via: rt::TakesOptions,
        {
            Self(rt::Draft::with_options(self.0, options))
        }
    };
}
