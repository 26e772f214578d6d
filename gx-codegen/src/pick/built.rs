//! The shape of an expression's result, as far as the expression alone shows it.

use std::rc::Rc;

use gx_core::pick::{Expr, Function};

/// The shape of a result that is not null.
#[derive(Clone)]
pub(crate) enum Built<'a> {
    Unknown,
    List(Rc<Built<'a>>),
    Object(Rc<[(&'a str, Built<'a>)]>),
}

pub(crate) fn built<'a>(expr: &Expr<'a>) -> Built<'a> {
    from(expr, &Built::Unknown)
}

fn from<'a>(expr: &Expr<'a>, input: &Built<'a>) -> Built<'a> {
    let list = |item: Built<'a>| Built::List(Rc::new(item));
    match (*expr, input) {
        (Expr::Current | Expr::Slice(..), _) => input.clone(),
        (Expr::Chain(steps), _) => steps.iter().fold(input.clone(), |input, step| from(step, &input)),
        (Expr::Field(name), Built::Object(keys)) => {
            keys.iter().find(|(key, _)| *key == name).map_or(Built::Unknown, |(_, built)| built.clone())
        }
        (Expr::Index(_), _) => item(input),
        (Expr::Flatten, _) => match item(input) {
            inner @ Built::List(_) => inner,
            other => list(other),
        },
        (Expr::Project(each), _) => list(from(each, &item(input))),
        (Expr::When(_, then), _) => from(then, input),
        // `rows || `[]`` is the usual way to turn null into an empty list.
        (Expr::Or(left, Expr::Literal(gx_core::pick::Literal::Array([]))), _) => {
            Some(from(left, input)).filter(|built| matches!(built, Built::List(_))).unwrap_or(Built::Unknown)
        }
        (Expr::List(_) | Expr::Values, _) => list(Built::Unknown),
        (Expr::Hash(entries), _) => {
            Built::Object(entries.iter().map(|(key, value)| (*key, from(value, input))).collect())
        }
        (Expr::Call(Function::SortBy | Function::Reverse, [rows, ..]), _) => from(rows, input),
        (Expr::Call(Function::MinBy | Function::MaxBy, [rows, _]), _) => item(&from(rows, input)),
        (Expr::Call(Function::Map, [each, rows]), _) => list(from(each, &item(&from(rows, input)))),
        _ => Built::Unknown,
    }
}

fn item<'a>(list: &Built<'a>) -> Built<'a> {
    if let Built::List(item) = list { Built::clone(item) } else { Built::Unknown }
}
