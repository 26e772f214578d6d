//! The traits that let one shared function serve every generated type.

use gx_core::rule::Rule;

use super::{Fields, Reading, View};

/// An `object` without `properties`.
pub type Map = serde_json::Map<String, serde_json::Value>;

/// A type that an input or a result's field can have.
pub trait Field: std::fmt::Debug {
    /// The value, whatever its type.
    fn view(&self) -> View<'_>;

    /// Reads the value from JSON.
    fn read(reading: &mut Reading<'_, '_>) -> Self
    where
        Self: Sized;
}

/// Receives the fields of a struct. Calling a method is far quicker to compile than calling a closure.
pub struct Visitor<'v>(pub(crate) &'v mut Receiver<'v>);

type Receiver<'v> = dyn FnMut(&'static str, &dyn Field, &[Rule<'_>]) + 'v;

impl Visitor<'_> {
    /// Presents a field that has no rules.
    #[inline]
    pub fn field(&mut self, name: &'static str, value: &dyn Field) {
        (self.0)(name, value, &[]);
    }

    /// Presents a field and its rules.
    #[inline]
    pub fn ruled(&mut self, name: &'static str, value: &dyn Field, rules: &[Rule<'_>]) {
        (self.0)(name, value, rules);
    }
}

/// A generated struct.
pub trait Record: std::fmt::Debug {
    /// Presents each field, in file order.
    fn visit(&self, visitor: &mut Visitor<'_>);

    /// Reads each field.
    fn read_fields(fields: &mut Fields<'_, '_>) -> Self
    where
        Self: Sized;
}

impl<T: Record> Field for T {
    fn view(&self) -> View<'_> {
        View::Record(self)
    }

    fn read(reading: &mut Reading<'_, '_>) -> Self {
        reading.fields(T::read_fields, |record| record)
    }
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
