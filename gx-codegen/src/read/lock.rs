//! `gx.lock`

use crate::lock::file::Lock;
use crate::lock::grant::{Grant, SECTIONS};
use crate::read::reader::Reader;

const NEWEST: usize = 2;
const HELP: &str = "restore it from version control, or delete it and run `gx approve`";

/// `None` if the file has any error.
pub(crate) fn lock<'a>(cx: &Reader<'_, 'a>) -> Option<Lock<'a>> {
    let before = cx.errors();
    let Some(version) = cx.map(cx.root)?.into_iter().find(|entry| entry.name == "version") else {
        return cx.error(cx.root.key, "gx.lock is damaged: it has no `version`", HELP);
    };
    match cx.count(version)? {
        0 => return cx.error(version, "gx.lock is damaged: there is no version 0", HELP),
        1..=NEWEST => {}
        newer => {
            let message = format!("gx.lock has version {newer}, and this gx reads up to version {NEWEST}");
            return cx.error(version, message, "upgrade gx");
        }
    }
    let file = cx.section(cx.root, &[&["version"][..], &SECTIONS].concat())?;
    let lists = SECTIONS.into_iter().filter_map(|name| cx.list(file.get(name)?, usize::MAX));
    let grants = lists.flatten().filter_map(|item| {
        Grant::parse(item.name, cx.text(item)?, |text| cx.context.keep(text))
            .or_else(|| cx.error(item, format!("gx.lock is damaged: this cannot stand in `{}`", item.name), HELP))
    });
    Some(Lock(grants.collect())).filter(|_| cx.errors() == before)
}
