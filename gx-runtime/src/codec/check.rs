//! Applies rules to typed values.

use gx_core::json::Number;
use gx_core::rule::Subject;

use crate::codec::table::{Field, Presence, Rules, each};
use crate::codec::typed::{Record, View};
use crate::codec::violation::{Path, Violations};

pub(crate) fn check_record(record: &dyn Record, path: &Path<'_>, violations: &mut Violations) {
    for (&Field(name, presence, rules), view) in record.views() {
        match (view, presence) {
            (View::Absent, Presence::WriteOnly) => {
                violations.unread(&Path::Field(path, name), &|| "is required".into())
            }
            _ => check(view, rules, &Path::Field(path, name), violations),
        }
    }
    if let (Some(View::Map(rest)), Some(rules)) = (record.rest(), record.fields().2) {
        rest.for_each(&mut |key, value| match record.position(key) {
            Some(_) => {
                violations.broken(&Path::Field(path, key), &|| "is a field, and is among the other keys too".into())
            }
            None => check(value.view(), rules, &Path::Field(path, key), violations),
        });
    }
}

#[inline]
pub(crate) fn check(view: View<'_>, rules: Rules, path: &Path<'_>, violations: &mut Violations) {
    let subject = match view {
        View::Absent | View::Null | View::Object(_) | View::Json(_) => return,
        View::Record(record) => return check_record(record, path, violations),
        View::Union(members, position, value) => {
            return check(value.view(), members.1.get(position).map_or(&[], |member| member.1), path, violations);
        }
        View::Map(map) => {
            return map
                .for_each(&mut |key, value| check(value.view(), each(rules), &Path::Field(path, key), violations));
        }
        View::Bytes(blob) => {
            if !blob.content_type().is_none_or(gx_core::wire::fits_header) {
                violations.broken(path, &|| "has a content type that holds a control character".into());
            }
            return;
        }
        View::Bool(value) => Subject::Bool(value),
        View::Text(text) => Subject::Text(text),
        View::Number(Number::Float(float)) if !float.is_finite() => {
            return violations.unread(path, &|| format!("must be a finite number, got {float}"));
        }
        View::Number(number) => Subject::Number(number),
        View::List(list) => {
            for (index, item) in list.items().enumerate() {
                check(item.view(), each(rules), &Path::Item(path, index), violations);
            }
            Subject::List(list.measure().0)
        }
    };
    for rule in rules {
        if !rule.holds(subject, &mut violations.effort) {
            let effort = violations.effort;
            violations.broken(path, &|| rule.complaint(subject, effort));
        }
    }
}
