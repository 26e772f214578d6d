//! Reaches the fields of a struct. As methods of [`Record`], these would be compiled again for each of an API's types.
#![expect(unsafe_code, reason = "see the module `parts`")]

use std::marker::PhantomData;
use std::ptr;

use gx_core::table::{Field, Fields, Presence};

use crate::codec::parts::Parts;
use crate::codec::typed::{Contents, NO_PARTS, Place, Record, Typed, View};

/// The fields of one struct, to be filled in. Its parts are looked up once for them all.
pub(crate) struct FieldsMut<'r> {
    parts: &'static Parts<dyn Typed>,
    record: *mut u8,
    borrow: PhantomData<&'r mut ()>,
}

impl<'r> FieldsMut<'r> {
    #[inline]
    pub fn table(&self) -> &'static Fields<'static> {
        self.parts.table
    }

    /// The field at `position`.
    #[inline]
    pub fn at(&mut self, position: usize) -> &mut dyn Typed {
        FieldsMut { parts: self.parts, record: self.record, borrow: PhantomData }.into_field(position)
    }

    #[inline]
    fn into_field(self, position: usize) -> &'r mut dyn Typed {
        match self.parts.locate(self.record, position) {
            // SAFETY: by the contract of `Record` this is a field of the struct, which stays borrowed for as long.
            Some(field) => unsafe { &mut *field },
            // This allocates nothing.
            None => Box::leak(Box::new(())),
        }
    }
}

impl<'a> dyn Record + 'a {
    #[inline]
    pub(crate) fn fields(&self) -> &'static Fields<'static> {
        match self.contents() {
            Contents::InPlace(parts) => parts.table,
            Contents::Apart(apart) => apart.table,
        }
    }

    #[inline]
    pub(crate) fn field(&self, position: usize) -> &dyn Typed {
        let field = match self.contents() {
            Contents::InPlace(parts) => {
                let field = parts.locate(ptr::from_ref(self).cast_mut().cast(), position);
                // SAFETY: by the contract of `Record` this is a field of `self`, and it is only read.
                field.map(|field| unsafe { &*field })
            }
            Contents::Apart(apart) => apart.values.item(position),
        };
        field.unwrap_or(&())
    }

    #[inline]
    pub(crate) fn fields_mut(&mut self) -> FieldsMut<'_> {
        let parts = match self.contents() {
            Contents::InPlace(parts) => parts,
            Contents::Apart(_) => &NO_PARTS,
        };
        FieldsMut { parts, record: ptr::from_mut(self).cast(), borrow: PhantomData }
    }

    /// The field at `position`, to be filled in.
    #[inline]
    pub(crate) fn field_mut(&mut self, position: usize) -> &mut dyn Typed {
        self.fields_mut().into_field(position)
    }

    /// Each field, and its value.
    #[inline]
    pub(crate) fn views(&self) -> impl Iterator<Item = (&'static Field<'static>, View<'_>)> {
        self.fields().listed.iter().enumerate().map(|(position, field)| (field, self.view_of(position, field)))
    }

    /// The value of `field`, which stands at `position`. Where the field is always there, `None` is `null`.
    #[inline]
    pub(crate) fn view_of(&self, position: usize, field: &Field<'static>) -> View<'_> {
        match (self.field(position).view(), field.presence) {
            (View::Absent, Presence::Required | Presence::Or(_)) => View::Null,
            (view, _) => view,
        }
    }

    pub(crate) fn position(&self, name: &str) -> Option<usize> {
        self.fields().listed.iter().position(|field| field.name == name)
    }

    /// Its other keys, if it keeps them.
    #[inline]
    pub(crate) fn rest(&self) -> Option<View<'_>> {
        let fields = self.fields();
        fields.has_rest().then(|| self.field(fields.listed.len()).view())
    }

    /// Where its other keys are put.
    pub(crate) fn rest_mut(&mut self) -> Place<'_> {
        let fields = self.fields();
        if fields.has_rest() { self.field_mut(fields.listed.len()).place() } else { Place::Nothing }
    }
}
