//! Rules between the tools of a folder: distinct names, and `calls`.

use std::collections::{BTreeMap, BTreeSet};

use gx_core::text::nearest;

use crate::model::api::{Action, Api, Operation};
use crate::report::source::Sink;

/// Reports each tool whose name in a registry another has too, and gives those names.
pub(crate) fn check_names<'a>(sink: &Sink<'_>, apis: &[Api<'a>]) -> BTreeSet<&'a str> {
    let (mut owners, mut repeated) = (BTreeMap::new(), BTreeSet::new());
    for api in apis {
        for operation in &api.operations {
            if let Some(other) = owners.insert(operation.name, api.path_of(operation)) {
                let message = format!(
                    "`{other}` and `{}` are both named `{}` in a registry",
                    api.path_of(operation),
                    operation.name
                );
                sink.error(operation.spans.name, message, "rename one of them");
                repeated.insert(operation.name);
            }
        }
    }
    repeated
}

/// Turns each entry of `calls` into a registry name, and gives the tools that list one that they cannot call.
/// `faulty` are the folders of the tools and APIs that have errors.
pub(crate) fn check_calls<'a>(sink: &Sink<'_>, apis: &mut [Api<'a>], faulty: &[String]) -> BTreeSet<&'a str> {
    let named = |operation: &Operation<'a>| (operation.name, operation.read_only);
    let tools: BTreeMap<&str, bool> = apis.iter().flat_map(|api| &api.operations).map(named).collect();
    let faulty: Vec<String> = faulty.iter().map(|folder| folder.replace('/', "-")).collect();
    let mut failed = BTreeSet::new();
    for api in apis {
        for caller in &mut api.operations {
            let Action::Function { calls, .. } = &mut caller.action else { continue };
            for (call, span) in calls.iter_mut().zip(&caller.spans.calls) {
                let sibling = api.name.filter(|_| !call.contains('/')).map(|api| format!("{api}-{call}"));
                let spellings: Vec<String> = sibling.into_iter().chain([call.replace('/', "-")]).collect();
                let is_faulty =
                    |name: &String| faulty.iter().any(|own| name == own || name.starts_with(&format!("{own}-")));
                match spellings.iter().find_map(|name| tools.get_key_value(name.as_str())) {
                    Some((name, false)) if caller.read_only => {
                        let message = format!("`{}` is `read_only`, but `{name}` is not", caller.name);
                        sink.error(*span, message, format!("mark `{name}` as `read_only` if it changes nothing"));
                    }
                    Some((name, _)) => {
                        *call = name;
                        continue;
                    }
                    None if spellings.iter().any(is_faulty) => {}
                    None => {
                        let meant = spellings.iter().find_map(|name| nearest(name, tools.keys().copied()));
                        let help = meant
                            .map_or("`gx list` shows the names".into(), |meant| format!("did you mean `{meant}`?"));
                        sink.error(*span, format!("this folder has no tool `{call}`"), help);
                    }
                }
                failed.insert(caller.name);
            }
        }
    }
    failed
}
