//! JSON that keeps key order and every digit, whichever features serde_json was built with.

mod budget;
mod capture;
mod convert;
pub(crate) mod decimal;
mod deserialize;
mod hash;
mod mismatch;
pub(crate) mod number;
mod parse;
mod scan;
mod scrub;
mod serialize;
mod surrogates;
mod text;
pub(crate) mod value;
mod write;

pub use budget::{Budget, OverBudget};
pub use capture::Captured;
pub use decimal::Decimal;
pub use deserialize::AsVariant;
pub use hash::hash_entries;
pub use mismatch::Mismatch;
pub use number::Number;
pub use parse::{Parser, parse, parse_each, parse_needed};
pub use scan::{MAX_DEPTH, ParseError, Quoted, Scanner, SyntaxError, Token, plain_length};
pub use scrub::{Scrub, scrubbed};
pub use serialize::to_value;
pub use surrogates::replace_surrogates;
pub use text::Text;
pub use value::{Lookup, Object, Value};
pub use write::{push_escaped, push_quoted};
