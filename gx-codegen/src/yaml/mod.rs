//! YAML as a tree. Descriptions, which are larger and sloppier, have one of their own in `openapi`.

mod anchors;
mod document;
mod node;
mod read;
mod revisit;
mod slips;
mod suspects;
mod syntax;

pub(crate) use document::{Document, with_yaml_escapes};
pub(crate) use node::{Content, Node};
pub(crate) use read::{cut_at, deep_starts};
pub(crate) use slips::{SyntaxSlip, find_slip};
pub(crate) use suspects::find_suspects;
pub(crate) use syntax::{SyntaxError, is_special_space};
