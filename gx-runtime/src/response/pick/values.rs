//! Truth, equality and order, as JMESPath defines them.

use std::cmp::Ordering;

use gx_core::json::{Budget, Lookup, OverBudget, Value};

pub(crate) fn is_truthy(value: &Value) -> bool {
    match value {
        Value::Null => false,
        Value::Bool(value) => *value,
        Value::Number(_) | Value::Decimal(_) => true,
        Value::String(text) => !text.is_empty(),
        Value::Array(items) => !items.is_empty(),
        Value::Object(object) => !object.is_empty(),
    }
}

pub(super) fn list(items: impl ExactSizeIterator<Item = Value>, budget: &Budget) -> Result<Value, OverBudget> {
    budget.allocate::<Value>(items.len())?;
    Ok(items.collect())
}

/// Charges for one pass over `value`, though not over what it holds.
#[inline]
pub(super) fn charge_pass(value: &Value, budget: &Budget) -> Result<(), OverBudget> {
    budget.spend(match value {
        Value::String(text) => text.len() / 8,
        Value::Decimal(decimal) => decimal.as_str().len(),
        Value::Array(items) => items.len(),
        Value::Object(object) => object.len(),
        Value::Null | Value::Bool(_) | Value::Number(_) => 0,
    })
}

pub(super) fn are_equal(left: &Value, right: &Value, budget: &Budget) -> Result<bool, OverBudget> {
    const PER_ITEM: usize = 16;
    match (left, right) {
        (Value::Array(left), Value::Array(right)) if left.len() == right.len() => {
            for (left, right) in left.iter().zip(right.iter()) {
                budget.spend(PER_ITEM)?;
                if !are_equal(left, right, budget)? {
                    return Ok(false);
                }
            }
            Ok(true)
        }
        (Value::Object(left), Value::Object(right)) if left.len() == right.len() => {
            budget.spend(PER_ITEM * right.len())?;
            let right = Lookup::new(right);
            for (position, (key, left)) in left.iter().enumerate() {
                budget.spend(key.len() / 8)?;
                if !right.get(position, key).map_or(Ok(false), |right| are_equal(left, right, budget))? {
                    return Ok(false);
                }
            }
            Ok(true)
        }
        (Value::Array(_) | Value::Object(_), _) | (_, Value::Array(_) | Value::Object(_)) => Ok(false),
        _ => charge_pass(left, budget).and(charge_pass(right, budget)).map(|()| left == right),
    }
}

/// Orders two numbers or two strings. The specification leaves strings out of `<`, but then
/// a filter on a date would silently match nothing, so the Python and JavaScript libraries order them too.
pub(super) fn order(left: &Value, right: &Value) -> Option<Ordering> {
    match (left, right) {
        (Value::String(left), Value::String(right)) => Some(str::cmp(left, right)),
        _ => Some(left.as_number()?.cmp(&right.as_number()?)),
    }
}
