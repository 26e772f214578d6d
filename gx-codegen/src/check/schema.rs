//! `output.schema` against what `pick` builds.

use gx_core::pick::Expr;
use gx_core::text::{listed, nearest};

use crate::model::types::{Field, Kind, Presence, TypeId, Types};
use crate::pick::{Built, built};
use crate::report::source::{Sink, Span};

pub(super) fn check<'a>(sink: &Sink<'_>, types: &Types<'a>, schema: TypeId, pick: &Expr<'a>) {
    Comparison { sink, types }.compare(schema, &built(pick), None);
}

struct Comparison<'r, 's, 'a> {
    sink: &'r Sink<'s>,
    types: &'r Types<'a>,
}

impl<'a> Comparison<'_, '_, 'a> {
    /// A named type serves other tools too, so a disagreement inside one is shown at `used`, where this tool names it.
    fn compare(&self, id: TypeId, built: &Built<'a>, used: Option<Span>) {
        let (types, ty) = (self.types, &self.types[id]);
        let word = used.unwrap_or_else(|| ty.written.as_ref().map_or(ty.span, |written| written.word));
        match (built, &ty.kind) {
            _ if types.is_faulty(id) => {}
            (Built::Unknown, _) | (_, Kind::Any | Kind::Union { .. }) => {}
            (_, Kind::Named(_)) if !matches!(types.kind(id), Kind::Named(_)) => {
                self.compare(types.resolve(id), built, Some(word))
            }
            (Built::List(item), Kind::List(each)) => each.iter().for_each(|each| self.compare(*each, item, used)),
            (Built::Object(keys), Kind::Map(each)) => {
                each.iter().for_each(|each| keys.iter().for_each(|(_, value)| self.compare(*each, value, used)));
            }
            (Built::Object(keys), Kind::Record { fields, rest }) => {
                let undeclared = self.compare_fields(fields, keys, used);
                if !undeclared.is_empty() && rest.is_none() {
                    let span = used.or(ty.written.as_ref().map(|written| written.properties)).unwrap_or(word);
                    let message = format!("`pick` builds {}, which the schema lacks", listed(undeclared));
                    self.sink.error(span, message, "declare it in the schema, or remove it from `pick`");
                }
            }
            (_, kind) => {
                let what = if matches!(built, Built::List(_)) { "array" } else { "object" };
                let message = format!("`pick` builds an {what} here, but the schema says `{}`", kind.word());
                self.sink.error(word, message, format!("write `type: {what}`, or change `pick`"));
            }
        }
    }

    /// Gives the keys that no field stands for.
    fn compare_fields(&self, fields: &[Field<'a>], keys: &[(&'a str, Built<'a>)], used: Option<Span>) -> Vec<&'a str> {
        let is_declared = |name: &str| fields.iter().any(|field| field.name == name);
        let mut undeclared: Vec<&str> = keys.iter().map(|(name, _)| *name).filter(|name| !is_declared(name)).collect();
        for field in fields {
            if let Some((_, built)) = keys.iter().find(|(name, _)| *name == field.name) {
                self.compare(field.ty, built, used);
            } else if used.is_none() || matches!(field.presence, Presence::Required | Presence::RequiredInResults) {
                let meant = nearest(field.name, undeclared.iter().copied());
                undeclared.retain(|name| Some(*name) != meant);
                let help = meant.map_or("add it to `pick`, or remove it from the schema".into(), |meant| {
                    format!("did you mean `{meant}`?")
                });
                self.sink.error(used.unwrap_or(field.span), format!("`pick` builds no key `{}`", field.name), help);
            }
        }
        undeclared
    }
}
