//! From the `jmespath` crate's syntax tree to a plan. That crate's own evaluator is not used:
//! it compares large integers as floats and sorts keys.

use std::ops::Range;

use bumpalo::Bump;
use gx_core::json::{self, Value};
use gx_core::pick::{ArgumentKind, Comparison, Expr, Function, Literal};
use gx_core::text::{counted, nearest};
use jmespath::ast::{Ast, Comparator};

// The parser recurses without a limit, so its input is bounded first.
const LONGEST: usize = 8000;
const MOST_NESTING_SIGNS: usize = 200;
const MOST_LEVELS: usize = 48;

/// Why an expression cannot be used.
#[derive(Debug)]
pub struct BadExpression {
    /// The class of error, as JMESPath's specification has them.
    pub kind: FaultKind,
    pub(crate) span: Range<usize>,
    pub(crate) message: String,
    pub(crate) help: String,
}

/// The classes of error in JMESPath's specification.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[allow(missing_docs, reason = "named as in the specification")]
pub enum FaultKind {
    Syntax,
    UnknownFunction,
    InvalidArity,
    InvalidType,
    InvalidValue,
}

/// Parses and checks `source`.
pub fn lower<'a>(source: &str, arena: &'a Bump) -> Result<Expr<'a>, Vec<BadExpression>> {
    let mut lowering = Lowering { source, arena, faults: Vec::new(), depth: 0 };
    let expr = if source.len() > LONGEST || nesting_signs(source) > MOST_NESTING_SIGNS {
        let message = format!(
            "the expression has more than {LONGEST} bytes, or more than {MOST_NESTING_SIGNS} brackets and operators"
        );
        lowering.fault(FaultKind::Syntax, 0..source.len(), message, "simplify it")
    } else {
        match jmespath::parse(source) {
            Ok(ast) => lowering.expr(&ast),
            Err(error) => lowering.syntax(&error),
        }
    };
    if lowering.faults.is_empty() { Ok(expr) } else { Err(lowering.faults) }
}

/// An upper bound on how deep the parser recurses.
fn nesting_signs(source: &str) -> usize {
    source.bytes().filter(|byte| matches!(byte, b'(' | b'[' | b'{' | b'!' | b'&' | b'*')).count()
}

struct Lowering<'s, 'a> {
    source: &'s str,
    arena: &'a Bump,
    faults: Vec<BadExpression>,
    depth: usize,
}

impl<'a> Lowering<'_, 'a> {
    fn fault(
        &mut self,
        kind: FaultKind,
        span: Range<usize>,
        message: impl Into<String>,
        help: impl Into<String>,
    ) -> Expr<'a> {
        self.faults.push(BadExpression { kind, span, message: message.into(), help: help.into() });
        Expr::Current
    }

    /// The character at `offset`, or the last one.
    fn sign(&self, offset: usize) -> Range<usize> {
        let start = self.source.floor_char_boundary(offset.min(self.source.trim_end().len().saturating_sub(1)));
        start..self.source.ceil_char_boundary(start + 1)
    }

    fn syntax(&mut self, error: &jmespath::JmespathError) -> Expr<'a> {
        let said = if let jmespath::ErrorReason::Parse(said) = &error.reason { said.as_str() } else { "" };
        let (cause, found) = said.split_once(" -- found ").unwrap_or((said, ""));
        let sign = self.sign(error.offset);
        let message = match cause {
            _ if found == "Eof" => "the expression ends too early".into(),
            _ if cause.contains("nud") || cause.contains("led token") || cause.contains("complete expression") => {
                format!("`{}` is not expected here", &self.source[sign.clone()])
            }
            _ => gx_core::text::abridged(cause, 120),
        };
        let help = match self.source[sign.start..].chars().next() {
            _ if found.starts_with("Number") => "a number is written in backticks, as in `10`",
            _ if cause.contains("literal JSON") => "backticks hold JSON; write text in single quotes, as in 'open'",
            Some('$') => "this is JMESPath, not JSONPath; start with the field's name",
            Some('.') if sign.start == 0 => "this is JMESPath, not jq; leave out the first dot",
            Some('-' | '@') => "put a field whose name has other signs in double quotes, as in \"content-type\"",
            _ => "write a JMESPath expression, such as `items[].{id: id, name: user.name}`",
        };
        self.fault(FaultKind::Syntax, sign, message, help)
    }

    fn boxed(&mut self, ast: &Ast) -> &'a Expr<'a> {
        self.arena.alloc(self.expr(ast))
    }

    fn expr(&mut self, ast: &Ast) -> Expr<'a> {
        if self.depth == MOST_LEVELS {
            self.faults.clear();
            let message = format!("the expression nests deeper than {MOST_LEVELS} levels");
            return self.fault(FaultKind::Syntax, 0..self.source.len(), message, "simplify it");
        }
        self.depth += 1;
        // A chain leans left in the tree, and is walked without recursion. Its steps come last first.
        let (mut steps, mut rest) = (Vec::new(), Some(ast));
        while let Some(ast) = rest {
            let step;
            (step, rest) = match ast {
                Ast::Subexpr { lhs, rhs, .. } => (self.expr(rhs), Some(&**lhs)),
                Ast::Projection { lhs, rhs, .. } => (Expr::Project(self.boxed(rhs)), Some(&**lhs)),
                Ast::Flatten { node, .. } => (Expr::Flatten, Some(&**node)),
                Ast::ObjectValues { node, .. } => (Expr::Values, Some(&**node)),
                _ => (self.step(ast), None),
            };
            match step {
                Expr::Current => {}
                Expr::Chain(inner) => steps.extend(inner.iter().rev()),
                _ => steps.push(step),
            }
        }
        self.depth -= 1;
        match steps[..] {
            [] => Expr::Current,
            [only] => only,
            _ => Expr::Chain(self.arena.alloc_slice_fill_iter(steps.into_iter().rev())),
        }
    }

    fn step(&mut self, ast: &Ast) -> Expr<'a> {
        match ast {
            Ast::Identity { .. } => Expr::Current,
            Ast::Field { name, .. } => Expr::Field(self.arena.alloc_str(name)),
            Ast::Index { idx, .. } => Expr::Index(*idx),
            Ast::Slice { step: 0, offset, .. } => self.fault(
                FaultKind::InvalidValue,
                self.sign(*offset),
                "a slice's step cannot be 0",
                "write 1, or -1 to reverse",
            ),
            Ast::Slice { start, stop, step, .. } => Expr::Slice(*start, *stop, *step),
            Ast::Literal { offset, value } => Expr::Literal(self.literal(*offset, value)),
            Ast::Condition { predicate, then, .. } => Expr::When(self.boxed(predicate), self.boxed(then)),
            Ast::Or { lhs, rhs, .. } => Expr::Or(self.boxed(lhs), self.boxed(rhs)),
            Ast::And { lhs, rhs, .. } => Expr::And(self.boxed(lhs), self.boxed(rhs)),
            Ast::Not { node, .. } => Expr::Not(self.boxed(node)),
            Ast::Comparison { comparator, lhs, rhs, .. } => {
                Expr::Compare(comparison(comparator), self.boxed(lhs), self.boxed(rhs))
            }
            Ast::MultiList { elements, offset } if elements.is_empty() => self.fault(
                FaultKind::Syntax,
                self.sign(*offset),
                "these brackets are empty",
                "write `[]` with no space to flatten",
            ),
            Ast::MultiList { elements, .. } => {
                Expr::List(self.arena.alloc_slice_fill_iter(elements.iter().map(|item| self.expr(item))))
            }
            Ast::MultiHash { elements, offset } => {
                let entries = self.arena.alloc_slice_fill_iter(
                    elements.iter().map(|pair| (&*self.arena.alloc_str(&pair.key), self.expr(&pair.value))),
                );
                match (1..entries.len()).find(|i| entries[..*i].iter().any(|(key, _)| *key == entries[*i].0)) {
                    Some(i) => self.fault(
                        FaultKind::Syntax,
                        self.sign(*offset),
                        format!("the key `{}` is given twice", entries[i].0),
                        "remove one",
                    ),
                    None => Expr::Hash(entries),
                }
            }
            Ast::Function { name, args, offset } => self.call(name, args, *offset),
            Ast::Expref { offset, .. } => {
                let help = "only `map`, `sort_by`, `min_by` and `max_by` take one; for \"and\", write `&&`";
                self.fault(FaultKind::Syntax, self.sign(*offset), "an `&expression` cannot stand here", help)
            }
            Ast::Subexpr { .. } | Ast::Projection { .. } | Ast::Flatten { .. } | Ast::ObjectValues { .. } => {
                self.expr(ast)
            }
        }
    }

    fn call(&mut self, name: &str, arguments: &[Ast], parenthesis: usize) -> Expr<'a> {
        let end = self.source.get(..parenthesis).map_or(0, |before| before.trim_end().len());
        let span = end.saturating_sub(name.len())..end;
        let names = || Function::ALL.iter().map(|function| function.name());
        let Some(&function) = Function::ALL.iter().find(|function| function.name() == name) else {
            let help = nearest(name, names()).map_or_else(
                || format!("JMESPath has {}", names().collect::<Vec<_>>().join(", ")),
                |meant| format!("did you mean `{meant}`?"),
            );
            return self.fault(FaultKind::UnknownFunction, span, format!("there is no function `{name}`"), help);
        };
        let parameters = function.parameters();
        let is_variadic = parameters == [ArgumentKind::Values];
        let usage = || {
            let word = |parameter: &ArgumentKind| match parameter {
                ArgumentKind::Value => "value",
                ArgumentKind::Values => "value, …",
                ArgumentKind::Reference => "&expression",
            };
            format!("write `{name}({})`", parameters.iter().map(word).collect::<Vec<_>>().join(", "))
        };
        if arguments.len() < parameters.len() || arguments.len() > parameters.len() && !is_variadic {
            let expected =
                format!("{}{}", if is_variadic { "at least " } else { "" }, counted(parameters.len(), "argument"));
            return self.fault(
                FaultKind::InvalidArity,
                span,
                format!("`{name}` takes {expected}, but has {}", arguments.len()),
                usage(),
            );
        }
        let arguments =
            arguments.iter().enumerate().map(|(position, argument)| match (parameters.get(position), argument) {
                (Some(ArgumentKind::Reference), Ast::Expref { ast, .. }) => self.expr(ast),
                (Some(ArgumentKind::Reference), _) => self.fault(
                    FaultKind::InvalidType,
                    span.clone(),
                    format!("argument {} of `{name}` needs an `&` before it", position + 1),
                    usage(),
                ),
                _ => self.expr(argument),
            });
        let arguments: Vec<Expr<'a>> = arguments.collect();
        Expr::Call(function, self.arena.alloc_slice_copy(&arguments))
    }

    /// The parser sorts an object's keys, so JSON is read again from the source.
    fn literal(&self, offset: usize, parsed: &jmespath::Variable) -> Literal<'a> {
        if let Some(text) = parsed.as_string() {
            return Literal::String(self.arena.alloc_str(text));
        }
        let rest = self.source.get(offset + 1..).unwrap_or_default();
        let mut escaped = false;
        let is_end = |c: char| {
            let is_end = c == '`' && !escaped;
            escaped = c == '\\' && !escaped;
            is_end
        };
        let text = rest.split(is_end).next().unwrap_or_default().replace("\\`", "`");
        self.constant(&json::parse(&text).unwrap_or_default())
    }

    fn constant(&self, value: &Value) -> Literal<'a> {
        match value {
            Value::Null => Literal::Null,
            Value::Bool(value) => Literal::Bool(*value),
            Value::Number(number) => Literal::Number(*number),
            Value::Decimal(decimal) => decimal.nearest().map_or(Literal::Null, Literal::Number),
            Value::String(text) => Literal::String(self.arena.alloc_str(text)),
            Value::Array(items) => {
                Literal::Array(self.arena.alloc_slice_fill_iter(items.iter().map(|item| self.constant(item))))
            }
            Value::Object(object) => Literal::Object(self.arena.alloc_slice_fill_iter(
                object.iter().map(|(key, value)| (&*self.arena.alloc_str(key), self.constant(value))),
            )),
        }
    }
}

fn comparison(comparator: &Comparator) -> Comparison {
    match comparator {
        Comparator::Equal => Comparison::Eq,
        Comparator::NotEqual => Comparison::Ne,
        Comparator::LessThan => Comparison::Lt,
        Comparator::LessThanEqual => Comparison::Le,
        Comparator::GreaterThan => Comparison::Gt,
        Comparator::GreaterThanEqual => Comparison::Ge,
    }
}
