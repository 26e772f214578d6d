//! JSON Schemas of tools, whoever wrote them: read, and rewritten for each provider.

pub(super) mod adapt;
pub(super) mod dialect;
pub(super) mod edit;
mod flatten;
pub(super) mod nulls;
pub(super) mod read;
pub(super) mod strict;
pub(super) mod wrap;
