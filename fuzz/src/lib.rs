//! What the fuzz targets share.

pub mod compile;
pub mod server;

/// The tools that the targets call.
pub mod tools {
    include!(concat!(env!("OUT_DIR"), "/tools.rs"));
}
