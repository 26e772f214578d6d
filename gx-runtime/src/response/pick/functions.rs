//! The built-in functions of JMESPath.

use std::cmp::Ordering;

use gx_core::json::{Budget, Number, Object, Text, Value};
use gx_core::pick::Function;

use crate::response::cost::charge_rendering;
use crate::response::pick::scope::{PickError, Scope};
use crate::response::pick::values::{are_equal, charge_pass, list, order};

/// The items that `function` applies an `&expression` to.
pub(super) fn items(function: Function, value: &Value) -> Result<&[Value], PickError> {
    Takes(function).array(value)
}

/// For a function that takes an `&expression`, `rest` is its value for each item of `first`.
pub(super) fn apply(function: Function, first: &Value, rest: &[Value], scope: &Scope<'_>) -> Result<Value, PickError> {
    let (takes, budget, second) = (Takes(function), scope.budget, rest.first().unwrap_or(&Value::Null));
    let string = |text: String| Ok(Value::String(text.into()));
    [first].into_iter().chain(rest).try_for_each(|argument| charge_pass(argument, budget))?;
    if matches!(function, Function::Sum | Function::Avg | Function::Max | Function::Min | Function::Sort) {
        takes.array(first)?.iter().try_for_each(|item| charge_pass(item, budget))?;
    }
    Ok(match function {
        Function::Map => list(rest.iter().cloned(), budget)?,
        Function::Event => scope.event.cloned().unwrap_or_default(),
        Function::Status => scope.status.map_or(Value::Null, |status| usize::from(status.as_u16()).into()),
        Function::Header => {
            let Some(text) = (scope.header)(takes.string(first)?) else { return Ok(Value::Null) };
            budget.allocate::<u8>(text.len())?;
            return string(text);
        }
        Function::Abs => arithmetic(takes.number(first)?, i128::abs, f64::abs),
        Function::Ceil => whole(takes.number(first)?, f64::ceil),
        Function::Floor => whole(takes.number(first)?, f64::floor),
        Function::Sum => takes.sum(takes.array(first)?)?.map_or(Value::Null, Value::Number),
        Function::Avg => takes.average(takes.array(first)?)?.map_or(Value::Null, Value::Number),
        Function::Contains => Value::Bool(match (first, second) {
            (Value::Array(items), wanted) => {
                let mut verdicts = items.iter().map(|item| are_equal(item, wanted, budget));
                verdicts.find(|verdict| *verdict != Ok(false)).unwrap_or(Ok(false))?
            }
            (Value::String(text), wanted) => wanted.as_str().is_some_and(|wanted| text.contains(wanted)),
            _ => return Err(takes.mismatch("an array or a string", first)),
        }),
        Function::StartsWith => Value::Bool(takes.string(first)?.starts_with(takes.string(second)?)),
        Function::EndsWith => Value::Bool(takes.string(first)?.ends_with(takes.string(second)?)),
        Function::Join => {
            let glue = takes.string(first)?;
            let pieces: Vec<&str> =
                takes.array(second)?.iter().map(|item| takes.string(item)).collect::<Result<_, _>>()?;
            pieces.iter().try_for_each(|piece| budget.spend(2 * (piece.len() + glue.len()) + size_of::<&str>()))?;
            return string(pieces.join(glue));
        }
        Function::Keys => list(takes.object(first)?.iter().map(|(key, _)| Value::String(key.clone())), budget)?,
        Function::Values => list(takes.object(first)?.iter().map(|(_, value)| value.clone()), budget)?,
        Function::Length => match first {
            Value::String(text) => text.chars().count().into(),
            Value::Array(items) => items.len().into(),
            Value::Object(object) => object.len().into(),
            _ => return Err(takes.mismatch("a string, an array or an object", first)),
        },
        Function::Max | Function::Min | Function::Sort => takes.by_key(first, takes.array(first)?, budget)?,
        Function::MaxBy | Function::MinBy | Function::SortBy => takes.by_key(first, rest, budget)?,
        Function::Merge => {
            let objects: Vec<&Object> =
                [first].into_iter().chain(rest).map(|value| takes.object(value)).collect::<Result<_, _>>()?;
            objects.iter().try_for_each(|object| budget.allocate::<(Text, Value)>(3 * object.len()))?;
            Value::Object(objects.into_iter().flat_map(|object| object.iter().cloned()).collect())
        }
        Function::NotNull => {
            [first].into_iter().chain(rest).find(|value| !value.is_null()).cloned().unwrap_or_default()
        }
        Function::Reverse => match first {
            Value::Array(items) => list(items.iter().rev().cloned(), budget)?,
            Value::String(text) => {
                budget.allocate::<u8>(2 * text.len())?;
                return string(text.chars().rev().collect());
            }
            _ => return Err(takes.mismatch("an array or a string", first)),
        },
        Function::ToArray if first.as_array().is_none() => list([first.clone()].into_iter(), budget)?,
        Function::ToString if first.as_str().is_none() => {
            (0..2).try_for_each(|_| charge_rendering(first, budget))?;
            return string(first.to_json());
        }
        Function::ToArray | Function::ToString => first.clone(),
        Function::ToNumber if first.type_name() == "number" => first.clone(),
        Function::ToNumber => {
            budget.allocate::<u8>(first.as_str().map_or(0, str::len))?;
            first.as_str().and_then(to_number).unwrap_or_default()
        }
        Function::Type => Value::String(first.type_name().into()),
    })
}

/// Reads JSON's numbers, and also `007` and `+1`, as other JMESPath libraries do.
fn to_number(text: &str) -> Option<Value> {
    let text = text.trim();
    let float = Number::finite(text.parse().ok()?)?;
    Some(gx_core::json::parse(text).unwrap_or_else(|_| Value::Number(text.parse().map_or(float, Number::from_i128))))
}

fn arithmetic(number: Number, exact: fn(i128) -> i128, float: fn(f64) -> f64) -> Value {
    let inexact = || Number::Float(float(number.as_f64()));
    Value::Number(number.as_i128().map_or_else(inexact, |integer| Number::from_i128(exact(integer))))
}

fn whole(number: Number, round: fn(f64) -> f64) -> Value {
    let Number::Float(float) = number else { return Value::Number(number) };
    let rounded = Number::Float(round(float));
    Value::Number(rounded.as_i64().map_or(rounded, Number::Int))
}

/// Checks the types of one function's arguments.
#[derive(Clone, Copy)]
struct Takes(Function);

impl Takes {
    fn mismatch(self, expected: &str, given: &Value) -> PickError {
        PickError::InvalidType(format!("{}() takes {expected}, but got {}", self.0.name(), given.type_name()))
    }

    fn number(self, value: &Value) -> Result<Number, PickError> {
        value.as_number().ok_or_else(|| self.mismatch("numbers", value))
    }

    fn string(self, value: &Value) -> Result<&str, PickError> {
        value.as_str().ok_or_else(|| self.mismatch("strings", value))
    }

    fn array(self, value: &Value) -> Result<&[Value], PickError> {
        value.as_array().ok_or_else(|| self.mismatch("an array", value))
    }

    fn object(self, value: &Value) -> Result<&Object, PickError> {
        value.as_object().ok_or_else(|| self.mismatch("an object", value))
    }

    /// `None` if the sum is too large for a float.
    fn sum(self, items: &[Value]) -> Result<Option<Number>, PickError> {
        let (mut exact, mut inexact) = (0_i128, None);
        for item in items {
            let number = self.number(item)?;
            match number.as_i128() {
                Some(integer) => exact += integer,
                None => *inexact.get_or_insert(0.0) += number.as_f64(),
            }
        }
        Ok(inexact.map_or(Some(Number::from_i128(exact)), |floats| Number::finite(floats + exact as f64)))
    }

    fn average(self, items: &[Value]) -> Result<Option<Number>, PickError> {
        let count = items.len() as i128;
        Ok(self.sum(items)?.filter(|_| count > 0).map(|sum| match sum.as_i128() {
            Some(sum) if sum % count == 0 => Number::from_i128(sum / count),
            _ => Number::Float(sum.as_f64() / count as f64),
        }))
    }

    /// Sorts `items` by `keys`, or picks the first of the greatest or least.
    fn by_key(self, items: &Value, keys: &[Value], budget: &Budget) -> Result<Value, PickError> {
        let items = self.array(items)?;
        if let Some(odd) = keys.iter().find(|key| order(&keys[0], key).is_none()) {
            return Err(self.mismatch("only numbers or only strings", odd));
        }
        let ascending = |left: &usize, right: &usize| order(&keys[*left], &keys[*right]).unwrap_or(Ordering::Equal);
        let chosen = match self.0 {
            Function::Min | Function::MinBy => (0..keys.len()).min_by(ascending),
            Function::Max | Function::MaxBy => (0..keys.len()).rev().max_by(ascending),
            _ => {
                budget.allocate::<usize>(2 * keys.len())?;
                let mut positions: Vec<usize> = (0..keys.len()).collect();
                positions.sort_by(ascending);
                return Ok(list(positions.into_iter().map(|position| items[position].clone()), budget)?);
            }
        };
        Ok(chosen.map_or(Value::Null, |position| items[position].clone()))
    }
}
