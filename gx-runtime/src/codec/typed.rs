//! The traits that let one shared function serve every generated type.

use std::alloc::Layout;
use std::any::Any;
use std::fmt::Debug;

use gx_core::json::{Decimal, Number, Text, Value};
use gx_core::table::{Fields, Members, UNLISTED};
use serde_json::Value as Json;

use crate::codec::blob::Blob;
use crate::codec::kept::Kept;
use crate::codec::parts::{FieldType, Parts};

/// An `object` without `properties` or `values`.
pub type Object = serde_json::Map<String, Json>;

/// A type that an input or a result can have.
#[doc(hidden)]
pub trait Typed {
    /// The value, whatever its type.
    fn view(&self) -> View<'_>;
    /// The value, to be filled in.
    fn place(&mut self) -> Place<'_>;
}

/// A type with a value to start from, which reading or a builder then fills in.
#[doc(hidden)]
pub trait Blank: Typed + Sized {
    /// That value, without any defaults.
    fn blank() -> Self;
    /// The value that stands for `null`, if the type has one of its own.
    const NULL: Option<Self> = None;

    /// Whether it is the type of a result that has no schema.
    const IS_NOTHING: bool = false;
}

/// A typed value seen without its type.
#[derive(Clone, Copy)]
#[allow(missing_docs, reason = "one variant for each kind of type")]
pub enum View<'a> {
    /// `None`, which is left out or is `null`, as its field says.
    Absent,
    Null,
    Bool(bool),
    Number(Number),
    Decimal(&'a Decimal),
    Text(&'a str),
    Bytes(&'a Blob),
    List(&'a dyn List),
    Map(&'a dyn Map),
    Record(&'a dyn Record),
    /// The union, the position of its variant, and what that holds.
    Union(&'static Members<'static>, usize, &'a dyn Typed),
    Object(&'a Object),
    Json(&'a Json),
    /// Any JSON, with its order and digits.
    Ordered(&'a Value),
    /// An object of such values.
    Entries(&'a [(Text, Value)]),
    Own(&'a dyn OwnValue),
}

/// Where a value is put.
#[allow(missing_docs, reason = "one variant for each kind of type")]
pub enum Place<'a> {
    Nothing,
    Bool(&'a mut bool),
    Integer(&'a mut i64),
    Unsigned(&'a mut u64),
    Float(&'a mut f64),
    Decimal(&'a mut Decimal),
    Text(&'a mut String),
    Choice(&'a mut dyn Choice),
    Bytes(&'a mut Blob),
    Optional(&'a mut dyn Optional),
    List(&'a mut dyn List),
    Map(&'a mut dyn Map),
    Record(&'a mut dyn Record),
    Union(&'a mut dyn Union),
    Object(&'a mut Object),
    Json(&'a mut Json),
    Ordered(&'a mut Value),
    Entries(&'a mut Vec<(Text, Value)>),
    Own(&'a mut dyn OwnPlace),
}

/// A generated type. Only a struct has fields, and the position past them holds its other keys.
///
/// One trait serves every kind, since each further impl and function adds to the build for each of an API's types.
///
/// # Safety
/// A type whose `contents` are parts of its own is a struct with `repr(C)`, whose fields have exactly those types in that order. A
/// part may also be of a `repr(transparent)` wrapper of its field's type.
#[doc(hidden)]
#[expect(unsafe_code, reason = "see the module `parts`")]
pub unsafe trait Record {
    /// How it shows itself.
    type Kind: Kind<Self>
    where
        Self: Sized;

    /// See [`Blank`].
    fn empty() -> Self
    where
        Self: Sized;

    /// Its fields.
    fn contents(&self) -> Contents<'_> {
        Contents::InPlace(&NO_PARTS)
    }
}

/// Where the fields of a struct are.
pub enum Contents<'a> {
    /// In the struct itself.
    InPlace(&'static Parts<dyn Typed>),
    /// In a list, which is only read.
    Apart(&'a FieldList<'a>),
}

/// The fields of a struct that is put together at run time.
pub struct FieldList<'a> {
    pub(super) table: &'static Fields<'static>,
    pub(super) values: Box<dyn List + 'a>,
}

pub(super) static NO_PARTS: Parts<dyn Typed> = Parts::NONE;

/// A struct's fields, from its packed table and their types.
pub fn parts(table: &'static str, groups: &'static [&'static [FieldType<dyn Typed>]]) -> Contents<'static> {
    static KEPT: Kept<Parts<dyn Typed>> = Kept::new();
    Contents::InPlace(KEPT.get(table, groups, || Parts::new(table, groups)))
}

/// A tuple of the types of some fields. One constant for several is less for the compiler to check.
pub trait PartGroup {
    /// It is worked out only where it is used.
    const PARTS: &[FieldType<dyn Typed>];
}

macro_rules! part_groups {
    () => {};
    ($first:ident $($rest:ident)*) => {
        impl<$first: Typed + 'static, $($rest: Typed + 'static),*> PartGroup for ($first, $($rest,)*) {
            const PARTS: &[FieldType<dyn Typed>] = &[part::<$first>(), $(part::<$rest>()),*];
        }

        part_groups!($($rest)*);
    };
}

// As many as `FIELDS_IN_GROUP`.
part_groups!(A B C D E F G H I J K L M N O P);

const fn part<T: Typed + 'static>() -> FieldType<dyn Typed> {
    FieldType { layout: Layout::new::<T>(), cast: cast::<T> }
}

/// A closure and the method `cast` would be two more functions to compile for each type.
fn cast<T: Typed + 'static>(address: *mut u8) -> *mut dyn Typed {
    address as *mut T
}

/// How a kind of generated type shows itself. See [`Typed`].
#[allow(missing_docs, reason = "as in `Typed`")]
#[doc(hidden)]
pub trait Kind<T> {
    /// Whether it is a struct, which is shown without a call of these.
    const IS_STRUCT: bool = false;

    fn view(value: &T) -> View<'_>;
    fn place(value: &mut T) -> Place<'_>;
}

/// A generated enum of strings.
#[doc(hidden)]
pub trait Choice {
    /// The values that the file lists.
    fn listed(&self) -> &'static [&'static str];
    /// Becomes `text`, which is listed at `position`, unless it is not listed and the enum has no variant for other values.
    fn set(&mut self, text: &str, position: Option<usize>) -> bool;
}

/// A generated union.
#[doc(hidden)]
pub trait Union {
    /// Its table.
    fn members(&self) -> &'static Members<'static>;
    /// The position of its variant, and what that holds.
    fn member(&self) -> (usize, &dyn Typed);
    /// Becomes a blank of the variant at `position`, if it has one, and gives what that holds.
    fn select(&mut self, position: usize) -> Option<&mut dyn Typed>;
}

/// A type that may hold no value.
pub trait Optional {
    /// Becomes what `null` reads as.
    fn set_null(&mut self);
    /// Gives its value, which is a blank if it had none.
    fn fill(&mut self) -> &mut dyn Typed;
}

/// A `Vec`.
pub trait List {
    /// The item at `index`.
    fn item(&self, index: usize) -> Option<&dyn Typed>;
    /// The number of items, and the size of one.
    fn measure(&self) -> (usize, usize);
    /// Becomes empty, with room for `count` items.
    fn reset(&mut self, count: usize);
    /// Adds a blank, and gives it to be filled in.
    fn push_blank(&mut self) -> &mut dyn Typed;
    /// The item at `index`, to be filled in.
    fn item_mut(&mut self, index: usize) -> Option<&mut dyn Typed>;
}

/// A map with text for keys.
pub trait Map {
    /// Presents each entry.
    fn for_each<'a>(&'a self, visit: &mut dyn FnMut(&'a str, &'a dyn Typed));
    /// Gives the value under `key`, which is a blank if there was none.
    fn entry(&mut self, key: &str) -> &mut dyn Typed;
}

/// A value of the user's own type. Each failure is in serde's words.
#[allow(missing_docs, reason = "each stands for a standard trait, or one of serde's")]
pub trait OwnValue {
    fn to_json(&self) -> Result<Value, String>;
    fn as_any(&self) -> &dyn Any;
    fn as_debug(&self) -> &dyn Debug;
    fn equals(&self, other: &dyn OwnValue) -> bool;
}

/// Where such a value is put.
#[allow(missing_docs, reason = "as for `OwnValue`")]
pub trait OwnPlace {
    fn type_name(&self) -> &'static str;
    fn read(&mut self, json: &Value) -> Result<(), String>;
    fn copy_from(&mut self, other: &dyn OwnValue);
}

/// The place of `target`, inside any `Option`.
pub(crate) fn filled(target: &mut dyn Typed) -> Place<'_> {
    match target.place() {
        Place::Optional(optional) => filled(optional.fill()),
        place => place,
    }
}

#[inline]
pub(crate) fn address<T: ?Sized>(value: &T) -> usize {
    std::ptr::from_ref(value).addr()
}

/// The heap that `inner` takes, if the value at `holder` has given it as its place. A box gives one at another address.
#[inline]
pub(crate) fn boxed_size<T: ?Sized>(inner: &T, holder: usize) -> usize {
    if address(inner) == holder { 0 } else { size_of_val(inner) }
}

impl Place<'_> {
    /// Whether `null` is a value here. Elsewhere, a field that is `null` is absent.
    #[inline]
    pub(crate) fn takes_null(&self) -> bool {
        matches!(self, Self::Optional(_) | Self::Json(_) | Self::Ordered(_))
    }

    /// Whether it is a list or a map, for which Go writes `null` when it is empty.
    pub(crate) fn is_collection(&self) -> bool {
        matches!(self, Self::List(_) | Self::Map(_) | Self::Object(_))
    }
}

impl<'a> dyn Choice + 'a {
    #[inline]
    pub(crate) fn position(&self, text: &str) -> Option<usize> {
        self.listed().iter().position(|own| *own == text)
    }
}

impl<'a> dyn List + 'a {
    pub(crate) fn items(&self) -> impl Iterator<Item = &dyn Typed> {
        (0..).map_while(|index| self.item(index))
    }
}

impl<'a> dyn Union + 'a {
    /// The position of the variant with this name.
    pub(crate) fn position(&self, variant: &str) -> Option<usize> {
        let names = self.members().listed.iter().map(|member| member.variant);
        names.chain([UNLISTED]).position(|name| name == variant)
    }
}

impl<'a> View<'a> {
    /// The value as JSON would have it. Only a number with a fraction is still `Json` or `Ordered`, and a union is its member,
    /// unless it adds a tag to that.
    #[inline]
    pub(crate) fn plain(self) -> Self {
        match self {
            Self::Union(members, position, _) if members.implied_tag(position).is_some() => self,
            Self::Union(.., member) => member.view().plain(),
            Self::Json(Json::Null) | Self::Ordered(Value::Null) => Self::Null,
            Self::Json(Json::Bool(value)) | Self::Ordered(Value::Bool(value)) => Self::Bool(*value),
            Self::Json(Json::Number(number)) if number.is_i64() || number.is_u64() => {
                Number::from_serde(number).map_or(self, Self::Number)
            }
            Self::Json(Json::String(text)) => Self::Text(text),
            Self::Json(Json::Array(items)) => Self::List(items),
            Self::Json(Json::Object(object)) => Self::Object(object),
            Self::Ordered(Value::Number(Number::Float(_))) => self,
            Self::Ordered(Value::Number(integer)) => Self::Number(*integer),
            Self::Ordered(Value::Decimal(decimal)) => Self::Decimal(decimal),
            Self::Ordered(Value::String(text)) => Self::Text(text),
            Self::Ordered(Value::Array(items)) => Self::List(items),
            Self::Ordered(Value::Object(object)) => Self::Entries(object),
            _ => self,
        }
    }

    /// Whether this plain view is an object.
    #[inline]
    pub(crate) fn is_object(self) -> bool {
        matches!(self, Self::Record(_) | Self::Map(_) | Self::Object(_) | Self::Entries(_) | Self::Union(..))
    }

    /// Presents each entry of an object that is not left out, as a plain view.
    pub(crate) fn entries(self, visit: &mut dyn FnMut(&'a str, View<'a>)) {
        match self {
            Self::Record(record) => {
                for (field, view) in record.views().filter(|(_, view)| !matches!(view, View::Absent)) {
                    visit(field.name, view.plain());
                }
                if let Some(rest) = record.rest() {
                    rest.entries(visit);
                }
            }
            Self::Union(members, position, member) => {
                let member = member.view().plain();
                // Some servers look for the tag in the first place only.
                if let Some((tag, value)) = members.implied_tag(position)
                    && member.get(tag).is_none()
                {
                    visit(tag, View::Text(value));
                }
                member.entries(visit);
            }
            Self::Map(map) => map.for_each(&mut |key, value| visit(key, value.view().plain())),
            Self::Object(object) => object.iter().for_each(|(key, json)| visit(key, View::Json(json).plain())),
            Self::Entries(entries) => entries.iter().for_each(|(key, value)| visit(key, View::Ordered(value).plain())),
            _ => {}
        }
    }

    /// The entry of an object under `key`, as a plain view.
    pub(crate) fn get(self, key: &str) -> Option<Self> {
        let mut found = None;
        self.entries(&mut |name, value| {
            if name == key {
                found = Some(value);
            }
        });
        found
    }
}
