//! The value of an expression.

use std::cmp::Ordering;

use gx_core::json::{Budget, Object, OverBudget, Text, Value};
use gx_core::pick::{Comparison, Expr, Function, Literal};

use crate::response::pick::functions;
use crate::response::pick::scope::{PickError, Scope};
use crate::response::pick::values::{are_equal, charge_pass, is_truthy, list, order};

/// The value of `expr` at `current`, with no reply around it. Its work is charged to `budget`.
pub fn evaluate(expr: &Expr<'static>, current: &Value, budget: &Budget) -> Result<Value, PickError> {
    value_of(expr, current, &Scope { budget, status: None, event: None, header: &|_| None })
}

pub(crate) fn value_of(expr: &Expr<'static>, current: &Value, scope: &Scope<'_>) -> Result<Value, PickError> {
    let value = |expr: &Expr<'static>| value_of(expr, current, scope);
    let budget = scope.budget;
    Ok(match (*expr, current) {
        (Expr::Current, _) => current.clone(),
        (Expr::Field(name), _) => {
            charge_pass(current, budget)?;
            current.get(name).cloned().unwrap_or_default()
        }
        (Expr::Literal(literal), _) => constant(&literal, budget)?,
        (Expr::Chain(steps), _) => {
            steps.iter().try_fold(current.clone(), |current, step| value_of(step, &current, scope))?
        }
        (Expr::Index(index), Value::Array(items)) => {
            let index = i64::from(index) + if index < 0 { items.len() as i64 } else { 0 };
            usize::try_from(index).ok().and_then(|index| items.get(index)).cloned().unwrap_or_default()
        }
        (Expr::Slice(start, stop, step), Value::Array(items)) => slice(items, start, stop, step, budget)?,
        (Expr::Values, Value::Object(object)) => list(object.iter().map(|(_, value)| value.clone()), budget)?,
        (Expr::Flatten, Value::Array(items)) if items.iter().all(|item| item.as_array().is_none()) => {
            charge_pass(current, budget)?;
            current.clone()
        }
        (Expr::Flatten, Value::Array(items)) => {
            let flat = items.iter().flat_map(|item| item.as_array().unwrap_or(std::slice::from_ref(item)));
            charge_pass(current, budget)?;
            budget.allocate::<Value>(2 * flat.clone().count())?;
            flat.cloned().collect()
        }
        (Expr::Project(each), Value::Array(items)) => {
            let mut results = map(each, items, scope)?;
            results.retain(|result| !result.is_null());
            list(results.into_iter(), budget)?
        }
        (Expr::When(condition, then), _) if is_truthy(&value(condition)?) => value(then)?,
        (Expr::Or(left, right), _) => Some(value(left)?).filter(is_truthy).map_or_else(|| value(right), Ok)?,
        (Expr::And(left, right), _) => Some(value(left)?).filter(|v| !is_truthy(v)).map_or_else(|| value(right), Ok)?,
        (Expr::Not(inner), _) => Value::Bool(!is_truthy(&value(inner)?)),
        (Expr::Compare(comparison, left, right), _) => compare(comparison, &value(left)?, &value(right)?, budget)?,
        (Expr::Call(function, arguments), _) => call(function, arguments, current, scope)?,
        (Expr::List(_) | Expr::Hash(_), Value::Null) => Value::Null,
        (Expr::List(items), _) => {
            let mut failure = Ok(());
            let list = list(items.iter().map(|item| or_null(value(item), &mut failure)), budget)?;
            failure.map(|()| list)?
        }
        (Expr::Hash(entries), _) => {
            budget.allocate::<(Text, Value)>(entries.len())?;
            let mut failure = Ok(());
            let entries = entries.iter().map(|(key, item)| (Text::from(*key), or_null(value(item), &mut failure)));
            let object = Object::from_distinct(entries);
            failure.map(|()| Value::Object(object))?
        }
        (Expr::Index(_) | Expr::Slice(..) | Expr::Values | Expr::Flatten | Expr::Project(_) | Expr::When(..), _) => {
            Value::Null
        }
    })
}

fn call(
    function: Function,
    arguments: &[Expr<'static>],
    current: &Value,
    scope: &Scope<'_>,
) -> Result<Value, PickError> {
    let value = |expr: &Expr<'static>| value_of(expr, current, scope);
    match (function, arguments) {
        (Function::Map, [each, items]) | (Function::MaxBy | Function::MinBy | Function::SortBy, [items, each]) => {
            let items = value(items)?;
            functions::apply(function, &items, &map(each, functions::items(function, &items)?, scope)?, scope)
        }
        (_, []) => functions::apply(function, &Value::Null, &[], scope),
        (_, [first, second]) => functions::apply(function, &value(first)?, &[value(second)?], scope),
        (_, [first, rest @ ..]) => {
            functions::apply(function, &value(first)?, &rest.iter().map(value).collect::<Result<Vec<_>, _>>()?, scope)
        }
    }
}

/// Sets the first error aside, so that the iterator keeps its exact length and its result takes one allocation.
fn or_null(result: Result<Value, PickError>, failure: &mut Result<(), PickError>) -> Value {
    result.unwrap_or_else(|error| {
        if failure.is_ok() {
            *failure = Err(error);
        }
        Value::Null
    })
}

fn map(each: &Expr<'static>, items: &[Value], scope: &Scope<'_>) -> Result<Vec<Value>, PickError> {
    scope.budget.allocate::<Value>(items.len())?;
    let mut results = Vec::with_capacity(items.len());
    for item in items {
        results.push(value_of(each, item, scope)?);
    }
    Ok(results)
}

fn constant(literal: &Literal<'static>, budget: &Budget) -> Result<Value, OverBudget> {
    Ok(match *literal {
        Literal::Null => Value::Null,
        Literal::Bool(value) => Value::Bool(value),
        Literal::Number(number) => Value::Number(number),
        Literal::String(text) => Value::String(text.into()),
        Literal::Array(items) => {
            budget.allocate::<Value>(items.len())?;
            items.iter().map(|item| constant(item, budget)).collect::<Result<_, _>>()?
        }
        Literal::Object(entries) => {
            budget.allocate::<(Text, Value)>(entries.len())?;
            let entries = entries.iter().map(|(key, item)| Ok((Text::from(*key), constant(item, budget)?)));
            Value::Object(entries.collect::<Result<_, _>>()?)
        }
    })
}

fn slice(
    items: &[Value],
    start: Option<i32>,
    stop: Option<i32>,
    step: i32,
    budget: &Budget,
) -> Result<Value, OverBudget> {
    let length = items.len() as i64;
    let stride = (step.unsigned_abs() as usize).max(1);
    // Going backwards, each bound is one past the item that it names.
    let shift = i64::from(step < 0);
    let position =
        |bound: i32| (i64::from(bound) + if bound < 0 { length } else { 0 } + shift).clamp(0, length) as usize;
    let (low, high) = if step < 0 { (stop, start) } else { (start, stop) };
    let span = items.get(low.map_or(0, position)..high.map_or(items.len(), position)).unwrap_or_default();
    if step < 0 {
        list(span.iter().rev().step_by(stride).cloned(), budget)
    } else {
        list(span.iter().step_by(stride).cloned(), budget)
    }
}

fn compare(comparison: Comparison, left: &Value, right: &Value, budget: &Budget) -> Result<Value, OverBudget> {
    let holds: fn(Ordering) -> bool = match comparison {
        Comparison::Eq => return are_equal(left, right, budget).map(Value::Bool),
        Comparison::Ne => return are_equal(left, right, budget).map(|are_equal| Value::Bool(!are_equal)),
        Comparison::Lt => Ordering::is_lt,
        Comparison::Le => Ordering::is_le,
        Comparison::Gt => Ordering::is_gt,
        Comparison::Ge => Ordering::is_ge,
    };
    charge_pass(left, budget).and(charge_pass(right, budget))?;
    Ok(order(left, right).map_or(Value::Null, |ordering| Value::Bool(holds(ordering))))
}
