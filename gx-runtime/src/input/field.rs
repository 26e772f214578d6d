//! The traits that let one shared function serve every generated type.

use gx_core::rule::Rule;

use super::{Reading, View};

/// An `object` without `properties`.
pub type Map = serde_json::Map<String, serde_json::Value>;

/// A type that an input or a result's field can have.
pub trait Field {
    /// The value, whatever its type.
    fn view(&self) -> View<'_>;

    /// Reads the value from JSON.
    fn read(reading: &mut Reading<'_, '_>) -> Self
    where
        Self: Sized;
}

/// Receives a field's name, its value and its rules.
pub type Visit<'v, 'a> = &'v mut dyn FnMut(&'static str, &'a dyn Field, &[Rule<'_>]);

/// A generated struct.
pub trait Record {
    /// Presents each field, in file order.
    fn visit<'a>(&'a self, field: Visit<'_, 'a>);
}

/// A `Vec` of any field type.
pub trait List {
    fn count(&self) -> usize;
    fn item(&self, index: usize) -> Option<&dyn Field>;
}

impl<'a> dyn List + 'a {
    pub fn items(&self) -> impl Iterator<Item = &dyn Field> {
        (0..).map_while(|index| self.item(index))
    }
}

/// Marks a required input that a builder has been given.
#[diagnostic::on_unimplemented(
    message = "the required input `{Self}` is not set",
    label = "set it before calling `build`"
)]
pub trait Given {}

impl Given for () {}

macro_rules! plain_fields {
    ($($type:ty: $read:ident, |$value:ident| $view:expr;)*) => {$(
        impl Field for $type {
            #[inline]
            fn view(&self) -> View<'_> {
                let $value = self;
                $view
            }

            #[inline]
            fn read(reading: &mut Reading<'_, '_>) -> Self {
                reading.$read()
            }
        }
    )*};
}

plain_fields! {
    String: string, |text| View::Text(text);
    i64: integer, |integer| View::Integer(*integer);
    f64: number, |float| View::Float(*float);
    bool: boolean, |value| View::Bool(*value);
    Map: map, |map| View::Map(map);
}

impl Field for serde_json::Value {
    fn view(&self) -> View<'_> {
        View::Json(self)
    }

    fn read(reading: &mut Reading<'_, '_>) -> Self {
        reading.source().to_json()
    }
}

/// The data of a tool without `output.schema`.
impl Field for () {
    fn view(&self) -> View<'_> {
        View::Absent
    }

    fn read(_: &mut Reading<'_, '_>) -> Self {}
}

impl<T: Field> Field for Option<T> {
    fn view(&self) -> View<'_> {
        self.as_ref().map_or(View::Absent, T::view)
    }

    fn read(reading: &mut Reading<'_, '_>) -> Self {
        (!reading.source().is_null()).then(|| T::read(reading))
    }
}

impl<T: Field> Field for Vec<T> {
    fn view(&self) -> View<'_> {
        View::List(self)
    }

    fn read(reading: &mut Reading<'_, '_>) -> Self {
        reading.list()
    }
}

impl<T: Field> List for Vec<T> {
    fn count(&self) -> usize {
        self.len()
    }

    fn item(&self, index: usize) -> Option<&dyn Field> {
        Some(self.get(index)?)
    }
}
