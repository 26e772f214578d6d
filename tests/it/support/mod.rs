mod api;
pub mod cases;
mod programs;

pub use api::*;
pub use programs::*;
