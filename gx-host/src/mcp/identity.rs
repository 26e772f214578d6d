//! How gx introduces itself to the other side.

use std::collections::BTreeMap;

use gx_runtime::Registry;
use rmcp::model::Implementation;

const NAME: &str = "gx";

pub(super) fn implementation(name: &str) -> Implementation {
    Implementation::new(name, env!("CARGO_PKG_VERSION"))
}

pub(super) fn client() -> Implementation {
    implementation(NAME)
}

/// A server's name and instructions, from the APIs that its tools belong to.
pub(super) fn of_server(registry: &Registry) -> (String, String) {
    const MOST_NAMES: usize = 3;
    let apis: BTreeMap<&str, &str> =
        registry.included().filter_map(|(tool, _)| tool.api).map(|api| (api.name, api.description.trim())).collect();
    let name = if (1..=MOST_NAMES).contains(&apis.len()) {
        Vec::from_iter(apis.keys().copied()).join("-")
    } else {
        NAME.into()
    };
    let described = apis.iter().filter(|(_, description)| !description.is_empty());
    let paragraphs =
        described.map(|(name, text)| if apis.len() == 1 { (*text).to_owned() } else { format!("{name}: {text}") });
    (name, paragraphs.collect::<Vec<_>>().join("\n\n"))
}
