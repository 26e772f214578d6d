//! `generate FOLDER COUNT…` times the generator and weighs it; `replies` and `issues` weigh the reading of replies.

#[path = "../../../tests/heap.rs"]
mod heap;
mod issues;
#[path = "../../work.rs"]
mod work;

use std::hint::black_box;
use std::path::Path;

use gx_codegen::Folder;
use work::{Ratio, race, report, report_sizes, tools};

fn main() {
    match &std::env::args().skip(1).collect::<Vec<_>>()[..] {
        [command, folder, counts @ ..] if command == "generate" => {
            counts.iter().for_each(|count| generate(Path::new(folder), count.parse().expect("a count")));
        }
        [command] if command == "issues" => issues::typed(),
        _ => replies(),
    }
}

fn generate(folder: &Path, count: usize) {
    work::write_tools(folder, count);
    let mut parse = || {
        let files = std::fs::read_dir(folder)
            .expect("the folder was written")
            .flatten()
            .map(|entry| entry.path().join("tool.yml"));
        let texts = files.map(|file| std::fs::read_to_string(file).expect("the file was written"));
        assert_eq!(
            texts.filter(|text| black_box(serde_yaml::from_str::<serde_yaml::Value>(text)).is_ok()).count(),
            count
        );
    };
    let mut check = || assert_eq!(black_box(Folder::new(folder).check()).tools.len(), count);
    let mut source = || assert!(black_box(Folder::new(folder).source(None)).0.is_some());
    let [parsing, checking, to_source] = race(if count > 1000 { 1 } else { 3 }, [&mut parse, &mut check, &mut source]);
    let build = if cfg!(debug_assertions) { "unoptimised" } else { "optimised" };
    for (work, time) in [("Checking", checking), ("Writing formatted source for", to_source)] {
        report(&format!("{work} {count} tools, {build}"), "serde_yaml parsing", [time, parsing], Ratio::Time);
    }
    // The heap is the same in either build.
    if !cfg!(debug_assertions) {
        let peak = heap::watch();
        source();
        println!("| Peak heap for each of {count} tools | {} KiB | | | |", peak() / count / 1024);
    }
}

fn replies() {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().expect("a runtime starts");
    let client = gx_runtime::Client::new();
    for count in [100, 1000] {
        let body = work::issues(count).leak();
        let size = body.len();
        let call = work::canned_call(work::ARGUMENTS, body);
        let peak = heap::watch();
        black_box(runtime.block_on(call.call(&tools::list_issues::TOOL, &client)).expect("the call works").text());
        // The reply itself was in memory before the watch began.
        report_sizes(&format!("Peak heap for {count} issues"), "the reply", [peak() + size, size]);
    }
}
