mod api;
pub mod cases;
mod imported;
mod programs;

pub use api::*;
pub use imported::*;
pub use programs::*;
