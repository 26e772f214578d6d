//! Finds keys in what a server sends back, however it has encoded them, and hides them.
//!
//! A key has a few `forms` (itself, hex, base64, UTF-16). All forms of all keys are looked for at once (`literals`), in the
//! text and again under each layer of `escapes` (`search`). This module uses nothing else of the runtime.

mod cache;
mod escapes;
mod forms;
mod headers;
mod json;
mod key_set;
mod literals;
mod marks;
mod neighbours;
mod redactor;
mod search;

pub(crate) use cache::KeySetCache;
pub use forms::Secret;
pub use redactor::Redactor;
