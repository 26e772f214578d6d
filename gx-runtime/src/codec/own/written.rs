//! An input with each value of the user's own types written as JSON, since a request borrows the text that it is made of.

use gx_core::json::Value;
use gx_core::table::{Fields, Members};

use crate::codec::declared::AsRecord;
use crate::codec::typed::{Contents, FieldList, List, Map, Place, Record, Typed, View};

enum Written<'a> {
    Same(View<'a>),
    Json(Value),
    List(WrittenList<'a>),
    Map(WrittenMap<'a>),
    Record(WrittenRecord<'a>),
    Union(&'static Members<'static>, usize, Box<Written<'a>>),
}

struct WrittenList<'a>(Vec<Written<'a>>);

struct WrittenMap<'a>(Vec<(&'a str, Written<'a>)>);

pub(crate) struct WrittenRecord<'a>(FieldList<'a>);

impl<'a> WrittenRecord<'a> {
    pub fn of(record: &'a dyn Record) -> Self {
        let table = record.fields();
        let count = table.listed.len() + usize::from(table.has_rest());
        let values = (0..count).map(|position| Written::of(record.field(position).view())).collect();
        Self::new(table, values)
    }

    fn new(table: &'static Fields<'static>, values: Vec<Written<'a>>) -> Self {
        Self(FieldList { table, values: Box::new(WrittenList(values)) })
    }
}

impl<'a> Written<'a> {
    fn of(view: View<'a>) -> Self {
        match view {
            // The input's check reports a value that cannot be written.
            View::Own(value) => Self::Json(value.to_json().unwrap_or_default()),
            View::Record(record) => Self::Record(WrittenRecord::of(record)),
            View::Union(members, position, member) => Self::Union(members, position, Box::new(Self::of(member.view()))),
            View::List(list) => Self::List(WrittenList(list.items().map(|item| Self::of(item.view())).collect())),
            View::Map(map) => {
                let mut entries = Vec::new();
                map.for_each(&mut |key, value| entries.push((key, Self::of(value.view()))));
                Self::Map(WrittenMap(entries))
            }
            _ => Self::Same(view),
        }
    }
}

// None of these is ever filled in.

impl Typed for Written<'_> {
    fn view(&self) -> View<'_> {
        match self {
            Self::Same(view) => *view,
            Self::Json(json) => View::Ordered(json).plain(),
            Self::List(list) => View::List(list),
            Self::Map(map) => View::Map(map),
            Self::Record(record) => View::Record(record),
            Self::Union(members, position, member) => View::Union(members, *position, &**member),
        }
    }

    fn place(&mut self) -> Place<'_> {
        Place::Nothing
    }
}

#[expect(unsafe_code, reason = "it has no parts of its own, so it promises nothing")]
unsafe impl Record for WrittenRecord<'_> {
    type Kind = AsRecord;

    fn empty() -> Self {
        Self::new(&Fields::NONE, Vec::new())
    }

    fn contents(&self) -> Contents<'_> {
        Contents::Apart(&self.0)
    }
}

impl List for WrittenList<'_> {
    fn item(&self, index: usize) -> Option<&dyn Typed> {
        Some(self.0.get(index)?)
    }

    fn measure(&self) -> (usize, usize) {
        (self.0.len(), size_of::<Written<'_>>())
    }

    fn reset(&mut self, _count: usize) {
        self.0.clear();
    }

    fn push_blank(&mut self) -> &mut dyn Typed {
        self.0.push_mut(Written::Same(View::Absent))
    }

    fn item_mut(&mut self, index: usize) -> Option<&mut dyn Typed> {
        Some(self.0.get_mut(index)?)
    }
}

impl Map for WrittenMap<'_> {
    fn for_each<'a>(&'a self, visit: &mut dyn FnMut(&'a str, &'a dyn Typed)) {
        self.0.iter().for_each(|(key, value)| visit(key, value));
    }

    fn entry(&mut self, _key: &str) -> &mut dyn Typed {
        &mut self.0.push_mut(("", Written::Same(View::Absent))).1
    }
}
