//! What the macro has Cargo watch.

#![cfg(unix)]

use std::fs;
use std::path::{Path, PathBuf};

use crate::support::write;

fn watched(tools: &Path, target: &Path) -> Vec<PathBuf> {
    let markers = target.join("debug/build/out/markers");
    fs::create_dir_all(&markers).unwrap();
    _ = gx_codegen::include_tools(format!("{tools:?}").parse().unwrap(), markers.parent().unwrap(), "");
    let markers = fs::read_dir(markers).unwrap().map(|marker| marker.unwrap().path());
    let folders = markers.filter(|marker| marker.extension().is_some_and(|extension| extension == "folder"));
    folders.map(|marker| fs::read_to_string(marker).unwrap().into()).collect()
}

#[test]
fn the_target_folder_is_never_watched() {
    let scratch = tempfile::tempdir().unwrap();
    let with_tool = |name: &str| {
        write(scratch.path().join(name).join("a/tool.yml"), "");
        scratch.path().join(name)
    };
    let apart = with_tool("apart");
    assert_eq!(watched(&apart, &scratch.path().join("target")), [apart]);
    for (name, target) in [("plain", "target"), ("hidden", ".build/target")] {
        let folder = with_tool(name);
        assert_eq!(watched(&folder.join("."), &folder.join(target)), [folder.join("a")]);
    }
    let (linked, target) = (with_tool("linked"), scratch.path().join("elsewhere"));
    std::os::unix::fs::symlink(&target, linked.join("target")).unwrap();
    assert_eq!(watched(&linked, &target), [linked.join("a")]);
}
