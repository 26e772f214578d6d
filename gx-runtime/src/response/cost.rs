//! What a value takes as text.

use gx_core::json::{Budget, OverBudget, Value, plain_length};

/// About the size of `value` as text, or more than `most` if it is larger than that.
pub(crate) fn text_size(value: &Value, most: usize) -> usize {
    let budget = Budget::new(most);
    charge_rendering(value, &budget).map_or(usize::MAX, |()| most - budget.left())
}

/// Charges for the most that `value` can take as text in any format. Values share parts, so this can far
/// exceed what the value itself takes.
pub(crate) fn charge_rendering(value: &Value, budget: &Budget) -> Result<(), OverBudget> {
    const PUNCTUATION_OR_NUMBER: usize = 32;
    fn escaped(text: &str) -> usize {
        // A count in one byte vectorises.
        let escapes =
            |chunk: &[u8]| chunk.iter().map(|byte| u8::from(matches!(byte, ..b' ' | b'"' | b'\\'))).sum::<u8>();
        let unsure = &text.as_bytes()[plain_length(text.as_bytes())..];
        text.len() + 5 * unsure.chunks(224).map(|chunk| usize::from(escapes(chunk))).sum::<usize>()
    }
    fn walk(value: &Value, indent: usize, budget: &Budget) -> Result<(), OverBudget> {
        budget.spend(PUNCTUATION_OR_NUMBER + indent)?;
        match value {
            Value::String(text) => budget.spend(escaped(text)),
            Value::Decimal(decimal) => budget.spend(decimal.as_str().len()),
            Value::Array(items) => items.iter().try_for_each(|item| walk(item, indent + 2, budget)),
            Value::Object(object) => object
                .iter()
                .try_for_each(|(key, value)| budget.spend(escaped(key)).and_then(|()| walk(value, indent + 2, budget))),
            Value::Null | Value::Bool(_) | Value::Number(_) => Ok(()),
        }
    }
    walk(value, 0, budget)
}
