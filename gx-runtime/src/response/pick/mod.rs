//! Evaluates JMESPath from its constant plan.

pub(crate) mod evaluate;
mod functions;
pub(crate) mod scope;
pub(crate) mod values;
