/// How gx names itself to the other side.
pub(super) fn implementation() -> rmcp::model::Implementation {
    rmcp::model::Implementation::new("gx", env!("CARGO_PKG_VERSION"))
}
