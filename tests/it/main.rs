//! Tests that cross crates, in one binary.

mod client;
mod compiler;
mod models;
mod network;
mod programs;
mod responses;
mod support;
mod values;
