//! Applies rules to typed values.

use gx_core::json::Number;
use gx_core::rule::Subject;
use gx_core::table::{Field, Fields, Presence, Rules, each};

use crate::codec::typed::{Record, View};
use crate::codec::violation::{Path, Violations};

pub(crate) fn check_record(record: &dyn Record, path: &Path<'_>, violations: &mut Violations) {
    let &Fields(_, fields, rest) = record.fields();
    for (position, &Field(name, presence, rules)) in fields.iter().enumerate() {
        let path = &Path::Field(path, name);
        // The usual kinds are taken apart here, since handing a view on costs more than checking it.
        match record.field(position).view() {
            View::Text(text) => apply(rules, Subject::Text(text), path, violations),
            View::Number(Number::Int(integer)) => apply(rules, Subject::Number(Number::Int(integer)), path, violations),
            View::Absent if matches!(presence, Presence::WriteOnly) => {
                violations.unread(path, &|| "is required".into())
            }
            View::Absent => {}
            view => check(view, rules, path, violations),
        }
    }
    if let Some(rules) = rest
        && let Some(View::Map(rest)) = record.rest()
    {
        rest.for_each(&mut |key, value| match record.position(key) {
            Some(_) => {
                violations.broken(&Path::Field(path, key), &|| "is a field, and is among the other keys too".into())
            }
            None => check(value.view(), rules, &Path::Field(path, key), violations),
        });
    }
}

pub(crate) fn check(view: View<'_>, rules: Rules<'static>, path: &Path<'_>, violations: &mut Violations) {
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
    apply(rules, subject, path, violations);
}

#[inline(always)]
fn apply(rules: Rules<'static>, subject: Subject<'_>, path: &Path<'_>, violations: &mut Violations) {
    for rule in rules {
        if !rule.holds(subject, &mut violations.effort) {
            let effort = violations.effort;
            violations.broken(path, &|| rule.complaint(subject, effort));
        }
    }
}
