//! Turns JSON Schema, in the dialects of all OpenAPI versions, into the model's types.

pub(crate) mod build;
pub(crate) mod finish;
mod flat;
mod keywords;
mod names;
mod scalar;
mod scan;
mod tags;
