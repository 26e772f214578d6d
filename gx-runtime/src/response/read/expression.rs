//! Applies a tool's expressions to a reply.

use gx_core::json::{Budget, Object, Value};
use gx_core::paging::FAILURE_WORDS;
use gx_core::pick::Expr;

use crate::response::cost::charge_rendering;
use crate::response::decode::body::Decoded;
use crate::response::decode::headers::joined;
use crate::response::head::Head;
use crate::response::pick::evaluate::value_of;
use crate::response::pick::scope::{PickError, Scope};
use crate::response::pick::values::is_truthy;
use crate::response::read::failure::Failure;
use crate::tool::Tool;

/// A reply, as expressions see it.
#[derive(Clone, Copy)]
pub(in crate::response) struct Subject<'a> {
    pub head: &'a Head,
    pub body: &'a Decoded,
    /// The name of the event that the body is.
    pub event: Option<&'a Value>,
    pub budget: &'a Budget,
    /// Whether `header` hides keys. Paging and typed data read them as they are.
    pub hides_keys: bool,
}

impl<'a> Subject<'a> {
    pub fn new(head: &'a Head, body: &'a Decoded, budget: &'a Budget) -> Self {
        Self { head, body, event: None, budget, hides_keys: true }
    }

    /// The value of `expr`, which the file calls `name`. `None` if the body is empty and `expr` reads nothing else.
    pub fn apply(self, name: &str, expr: &Expr<'static>) -> Result<Option<Value>, Failure> {
        match self.body.value() {
            Some(value) => self.at(name, expr, value).map(Some),
            None => expr.reads_head().then(|| self.at(name, expr, &Value::Object(Object::default()))).transpose(),
        }
    }

    /// The result of `response.pick`, or `None` for a body with no value. Its text has been charged for.
    pub fn pick(self, tool: &Tool) -> Result<Option<Value>, Failure> {
        let picked = self.apply_to_each("response.pick", tool.plan().pick.unwrap_or(&Expr::Current))?;
        picked.iter().try_for_each(|value| charge_rendering(value, self.budget))?;
        Ok(picked)
    }

    /// Fails if `response.error` is truthy, or the flag that every success has is `false`.
    pub fn check(self, tool: &Tool) -> Result<(), Failure> {
        self.check_expression(tool)?;
        match (tool.plan().success_flag, self.body) {
            (Some(flag), Decoded::Json(reply)) if reply[flag] == Value::Bool(false) => Err(self.failure(tool)),
            _ => Ok(()),
        }
    }

    fn check_expression(self, tool: &Tool) -> Result<(), Failure> {
        let Some(expr) = tool.plan().error else { return Ok(()) };
        let Some(found) = self.apply_to_each("response.error", expr)? else { return Ok(()) };
        let reports =
            found.as_array().filter(|_| self.values_for(expr).is_some()).unwrap_or(std::slice::from_ref(&found));
        let Some(report) = reports.iter().find(|report| is_truthy(report)) else { return Ok(()) };
        charge_rendering(report, self.budget)?;
        Err(Failure::Reported(report.clone()))
    }

    /// The failure that the body is, in its own words.
    pub fn failure(self, tool: &Tool) -> Failure {
        let reply = self.body.value().unwrap_or(&Value::Null);
        let picked = tool.plan().error_message.and_then(|expr| self.apply("errors.message", expr).ok()?);
        let usual = FAILURE_WORDS.iter().map(|name| &reply[*name]);
        let words = picked.iter().chain(usual).find(|words| is_truthy(words)).unwrap_or(reply);
        charge_rendering(words, self.budget).map_or(Failure::TooLarge, |()| Failure::Reported(words.clone()))
    }

    /// The values of a stream and their names, if `expr` is written for one of them: in their list it would find nothing.
    fn values_for(&self, expr: &Expr<'static>) -> Option<(&'a [Value], &'a [Value])> {
        let Decoded::Values(list, names) = self.body else { return None };
        (expr.takes_object() || expr.reads_event()).then_some((list.as_array()?, names))
    }

    fn apply_to_each(self, name: &str, expr: &Expr<'static>) -> Result<Option<Value>, Failure> {
        let Some((values, names)) = self.values_for(expr) else { return self.apply(name, expr) };
        self.budget.allocate::<Value>(2 * values.len())?;
        // `[?event() == 'add']` is written for the list, and each event in that has a name of its own.
        let takes_list = !expr.takes_object() && expr.takes_items();
        let mut results = Vec::new();
        for (index, value) in values.iter().enumerate() {
            let subject = Self { event: names.get(index), ..self };
            let input = if takes_list { Value::from_iter([value.clone()]) } else { value.clone() };
            match subject.at(name, expr, &input)? {
                Value::Array(rows) if takes_list => results.extend(rows.iter().cloned()),
                result => results.push(result),
            }
        }
        Ok(Some(results.into_iter().collect()))
    }

    fn at(self, name: &str, expr: &Expr<'static>, value: &Value) -> Result<Value, Failure> {
        let header = |name: &str| if self.hides_keys { self.head.header(name) } else { joined(&self.head.raw, name) };
        let scope = Scope { budget: self.budget, status: Some(self.head.status), event: self.event, header: &header };
        value_of(expr, value, &scope).map_err(|error| match error {
            PickError::TooLarge => Failure::TooLarge,
            PickError::InvalidType(why) => Failure::Unusable(format!("the reply does not fit {name}: {why}")),
        })
    }
}
