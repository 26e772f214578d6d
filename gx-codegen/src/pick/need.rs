//! Works backwards from what is wanted of a result to what must be parsed of the reply.
//!
//! Whatever is parsed keeps its type and its truthiness, and a list keeps all its items. So a need says only
//! which fields of objects to keep, and it applies through lists to their items.

use bumpalo::Bump;
use gx_core::pick::{Expr, Function, Need};

/// Alternatives can double a need at each step. Past this size, parsing everything is the better plan.
const LARGEST: usize = 2000;
const DEEPEST: usize = 32;

/// Only the type and the truthiness.
const OUTLINE: Need<'static> = Need::Fields(&[]);

/// The part of a reply that these expressions can read.
pub fn need<'a>(expressions: &[Expr<'a>], arena: &'a Bump) -> Need<'a> {
    Analysis(arena).each(expressions, Need::All)
}

#[derive(Clone, Copy)]
struct Analysis<'a>(&'a Bump);

impl<'a> Analysis<'a> {
    fn each(self, expressions: &[Expr<'a>], wanted: Need<'a>) -> Need<'a> {
        expressions.iter().fold(OUTLINE, |need, expr| self.union(need, self.of(expr, wanted)))
    }

    /// What `expr` needs of its input to give `wanted` of its result.
    fn of(self, expr: &Expr<'a>, wanted: Need<'a>) -> Need<'a> {
        let need = match *expr {
            Expr::Current | Expr::Index(_) | Expr::Slice(..) | Expr::Flatten => wanted,
            Expr::Literal(_) => OUTLINE,
            Expr::Field(name) => Need::Fields(self.0.alloc([(name, wanted)])),
            Expr::Values => Need::Values(self.0.alloc(wanted)),
            Expr::Chain(steps) => steps.iter().rev().fold(wanted, |wanted, step| self.of(step, wanted)),
            Expr::Project(each) => self.of(each, wanted),
            Expr::When(condition, then) => self.union(self.of(condition, OUTLINE), self.of(then, wanted)),
            Expr::Or(left, right) | Expr::And(left, right) => self.each(&[*left, *right], wanted),
            Expr::Not(inner) => self.of(inner, OUTLINE),
            Expr::Compare(_, left, right) => self.each(&[*left, *right], Need::All),
            Expr::List(items) => self.each(items, wanted),
            Expr::Hash(entries) => {
                entries.iter().fold(OUTLINE, |need, (key, value)| self.union(need, self.of(value, under(wanted, key))))
            }
            Expr::Call(function, arguments) => self.call(function, arguments, wanted),
        };
        if fits(need, DEEPEST, &mut { LARGEST }) { need } else { Need::All }
    }

    fn call(self, function: Function, arguments: &[Expr<'a>], wanted: Need<'a>) -> Need<'a> {
        match (function, arguments) {
            (Function::Map, [each, list]) => self.of(list, self.of(each, wanted)),
            (Function::SortBy | Function::MinBy | Function::MaxBy, [list, key]) => {
                self.of(list, self.union(wanted, self.of(key, Need::All)))
            }
            (Function::Reverse | Function::ToArray | Function::NotNull | Function::Merge, _) => {
                self.each(arguments, wanted)
            }
            (Function::Values, _) => self.each(arguments, Need::Values(self.0.alloc(wanted))),
            (Function::Keys | Function::Length, _) => self.each(arguments, Need::Values(&OUTLINE)),
            (Function::Type, _) => self.each(arguments, OUTLINE),
            _ => self.each(arguments, Need::All),
        }
    }

    fn union(self, left: Need<'a>, right: Need<'a>) -> Need<'a> {
        match (left, right) {
            (Need::All, _) | (_, Need::All) => Need::All,
            (Need::Fields([]), other) | (other, Need::Fields([])) => other,
            (Need::Values(left), Need::Values(right)) => Need::Values(self.0.alloc(self.union(*left, *right))),
            (Need::Values(each), Need::Fields(fields)) | (Need::Fields(fields), Need::Values(each)) => {
                Need::Values(self.0.alloc(fields.iter().fold(*each, |each, (_, need)| self.union(each, *need))))
            }
            (Need::Fields(left), Need::Fields(right)) => {
                let mut fields = left.to_vec();
                for &(name, need) in right {
                    match fields.iter_mut().find(|(own, _)| *own == name) {
                        Some((_, own)) => *own = self.union(*own, need),
                        None => fields.push((name, need)),
                    }
                }
                Need::Fields(self.0.alloc_slice_copy(&fields))
            }
        }
    }
}

/// What `need` asks of the value under `key`.
fn under<'a>(need: Need<'a>, key: &str) -> Need<'a> {
    match need {
        Need::All => Need::All,
        Need::Values(each) => *each,
        Need::Fields(fields) => fields.iter().find(|(name, _)| *name == key).map_or(OUTLINE, |(_, need)| *need),
    }
}

fn fits(need: Need<'_>, levels: usize, room: &mut usize) -> bool {
    if levels == 0 || *room == 0 {
        return false;
    }
    *room -= 1;
    match need {
        Need::All => true,
        Need::Values(each) => fits(*each, levels - 1, room),
        Need::Fields(fields) => fields.iter().all(|(_, need)| fits(*need, levels - 1, room)),
    }
}
