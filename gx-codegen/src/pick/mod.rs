//! JMESPath at build time: lowers an expression to a plan, and works out what it reads and what it builds.

mod built;
mod lower;
mod need;

pub(crate) use built::{Built, built};
pub use lower::{BadExpression, FaultKind, lower};
pub use need::need;
