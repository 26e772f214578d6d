//! JSON that keeps key order and 64-bit integers, whichever features serde_json was built with.

mod budget;
mod depth;
mod number;
mod object;
mod parse;
mod surrogates;
mod value;

pub use budget::{Budget, OverBudget};
pub use number::Number;
pub use object::{Lookup, Object};
pub use parse::{MAX_DEPTH, ParseError, Scrub, parse, parse_needed};
pub use surrogates::replace_surrogates;
pub use value::{Text, Value};
