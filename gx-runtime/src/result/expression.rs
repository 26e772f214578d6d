//! Applies a tool's expressions to a reply.

use gx_core::json::{Budget, Object, Value};
use gx_core::pick::Expr;

use crate::decode::body::Decoded;
use crate::decode::headers::joined;
use crate::output::cost::charge_rendering;
use crate::output::head::Head;
use crate::pick::evaluate::value_of;
use crate::pick::scope::{PickError, Scope};
use crate::pick::values::is_truthy;
use crate::result::failure::Failure;
use crate::tool::Tool;

/// A reply, as expressions see it.
#[derive(Clone, Copy)]
pub(super) struct Subject<'a> {
    pub head: &'a Head,
    pub body: &'a Decoded,
    pub budget: &'a Budget,
    /// Whether `header` hides keys. Paging and typed data read them as they are.
    pub hides_keys: bool,
}

impl Subject<'_> {
    /// The value of `expr`, which the file calls `name`. `None` if the body is empty and `expr` reads nothing else.
    pub fn apply(self, name: &str, expr: &Expr<'static>) -> Result<Option<Value>, Failure> {
        match self.body {
            Decoded::Json(value) | Decoded::Values(value) | Decoded::Text(value) => {
                self.at(name, expr, value).map(Some)
            }
            Decoded::Empty | Decoded::Binary => {
                expr.reads_head().then(|| self.at(name, expr, &Value::Object(Object::default()))).transpose()
            }
        }
    }

    /// The result of `response.pick`, or `None` for a body with no value. Its text has been charged for.
    pub fn pick(self, tool: &Tool) -> Result<Option<Value>, Failure> {
        let picked = self.apply_to_each("response.pick", tool.plan().pick.unwrap_or(&Expr::Current))?;
        picked.iter().try_for_each(|value| charge_rendering(value, self.budget))?;
        Ok(picked)
    }

    /// Fails if `response.error` is truthy.
    pub fn check(self, tool: &Tool) -> Result<(), Failure> {
        let Some(expr) = tool.plan().error else { return Ok(()) };
        let Some(found) = self.apply_to_each("response.error", expr)? else { return Ok(()) };
        let reports =
            found.as_array().filter(|_| self.values_for(expr).is_some()).unwrap_or(std::slice::from_ref(&found));
        let Some(report) = reports.iter().find(|report| is_truthy(report)) else { return Ok(()) };
        charge_rendering(report, self.budget)?;
        Err(Failure::Reported(report.clone()))
    }

    /// The values of a stream, if `expr` is written for one of them: in their list it would find nothing.
    fn values_for(&self, expr: &Expr<'static>) -> Option<&[Value]> {
        if let Decoded::Values(list) = self.body { list.as_array().filter(|_| expr.takes_object()) } else { None }
    }

    fn apply_to_each(self, name: &str, expr: &Expr<'static>) -> Result<Option<Value>, Failure> {
        let Some(values) = self.values_for(expr) else { return self.apply(name, expr) };
        self.budget.allocate::<Value>(2 * values.len())?;
        values.iter().map(|value| self.at(name, expr, value)).collect::<Result<_, _>>().map(Some)
    }

    fn at(self, name: &str, expr: &Expr<'static>, value: &Value) -> Result<Value, Failure> {
        let header = |name: &str| if self.hides_keys { self.head.header(name) } else { joined(&self.head.raw, name) };
        let scope = Scope { budget: self.budget, status: Some(self.head.status), header: &header };
        value_of(expr, value, &scope).map_err(|error| match error {
            PickError::TooLarge => Failure::TooLarge,
            PickError::InvalidType(why) => Failure::Unusable(format!("the reply does not fit {name}: {why}")),
        })
    }
}
