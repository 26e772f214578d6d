//! Applies rules to typed values.

use gx_core::json::Number;
use gx_core::rule::{Rule, Subject};

use super::{Field, Path, Record, View, Violations, Visitor};

pub(crate) fn check_record(record: &dyn Record, path: &Path<'_>, violations: &mut Violations) {
    record.visit(&mut Visitor(&mut |name, value, rules| check(value, rules, &Path::Field(path, name), violations)));
}

#[inline]
pub(super) fn check(value: &dyn Field, rules: &[Rule<'_>], path: &Path<'_>, violations: &mut Violations) {
    let subject = match value.view() {
        View::Absent | View::Map(_) | View::Json(_) => return,
        View::Record(record) => return check_record(record, path, violations),
        View::Bool(value) => Subject::Bool(value),
        View::Text(text) => Subject::Text(text),
        View::Integer(integer) => Subject::Number(Number::Int(integer)),
        View::Float(float) => match Number::finite(float) {
            Some(number) => Subject::Number(number),
            None => return violations.unread(path, &|| format!("must be a finite number, got {float}")),
        },
        View::List(list) => {
            let each = rules.iter().find_map(|rule| if let Rule::Each(rules) = rule { Some(*rules) } else { None });
            for (index, item) in list.items().enumerate() {
                check(item, each.unwrap_or_default(), &Path::Item(path, index), violations);
            }
            Subject::List(list.count())
        }
    };
    for rule in rules.iter().filter(|rule| !rule.holds(subject)) {
        violations.broken(path, &|| rule.complaint(subject));
    }
}
