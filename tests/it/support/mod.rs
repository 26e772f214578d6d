mod api;
mod programs;

pub use api::*;
pub use programs::*;
