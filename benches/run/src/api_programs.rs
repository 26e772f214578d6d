//! What a whole API adds to a program: to its size, and to its start.

use gx_runtime::testing::{Canned, StandIn};
use tokio::runtime::Runtime;

use crate::calls;
use crate::cargo::{Crate, GX, MODULE, TOKIO, run};
use crate::corpus::{GITHUB, write_api};
use crate::work::{Ratio, TOKEN, race, report, report_sizes};

/// An API on plain HTTP that answers with a label, and the runtime that it runs on.
pub fn label_api() -> (StandIn, Runtime) {
    let runtime = calls::runtime();
    let api = runtime.block_on(StandIn::start_plain()).expect("the stand-in starts");
    let label = serde_json::json!({
        "id": 7, "node_id": "n", "url": "https://api.example.com/", "name": "bug", "description": null, "color": "f29513",
        "default": true,
    });
    api.respond_with(move |_| Canned::json(&label));
    (api, runtime)
}

/// A program that calls three operations of the description `name`.
pub fn label_crate(own: &str, name: &str, settings: &str) -> Crate {
    let new =
        Crate::new(own, &format!("{GX}{TOKIO}"), &format!("{MODULE}{}", include_str!("../../peers/gx_label.rs.in")));
    write_api(&new.folder.join("tools"), name, settings);
    new
}

pub fn label_of(own: &Crate, profile: &str, api: &(StandIn, Runtime)) -> String {
    run(own.program(profile).env("API_URL", api.0.url()).env("TOKEN", TOKEN))
}

pub fn size(is_check: bool) {
    if is_check {
        return;
    }
    let three = "include: [issues-get-label, issues-delete-label, issues-list-labels-for-repo]\n";
    let crates = [label_crate("all-for-three", GITHUB, ""), label_crate("only-three", GITHUB, three)];
    let sizes = crates.each_ref().map(|own| {
        own.cargo(&["rustc", "--release", "--", "-Cstrip=symbols"], false);
        std::fs::metadata(own.program("release").get_program()).expect("it was built").len() as usize
    });
    let api = label_api();
    assert_eq!(label_of(&crates[0], "release", &api), label_of(&crates[1], "release", &api));
    report_sizes("A stripped program that calls 3 operations, with all of GitHub", "with only those", sizes);
}

pub fn start_up(is_check: bool) {
    let (profile, folder, most) =
        if is_check { ("dev", "debug", "include: [\"issues-*-label\"]\n") } else { ("release", "release", "") };
    let crates = [("search-all", most), ("search-one", "include: [issues-get-label]\n")].map(|(own, settings)| {
        let new = label_crate(own, GITHUB, settings)
            .with_main(|_| format!("{MODULE}{}", include_str!("../../peers/gx_search.rs.in")));
        new.cargo(&["build", "--profile", profile], false);
        new
    });
    // Real APIs speak TLS, whose set-up is most of a start.
    let runtime = calls::runtime();
    let api = calls::api(&runtime, 1);
    for (work, flags) in
        [("From start to first result", &[][..]), ("From start to a search and its result", &["search"])]
    {
        let call = |own: &Crate| {
            let mut program = own.program(folder);
            program.args([&api.address().to_string(), api.identity().root_pem()]).args(flags).env("TOKEN", TOKEN);
            run(&mut program)
        };
        assert_eq!(call(&crates[0]), call(&crates[1]));
        let times = race(if is_check { 1 } else { 101 }, [&mut || _ = call(&crates[0]), &mut || _ = call(&crates[1])]);
        report(&format!("{work}, with all of GitHub"), "with one tool", times, Ratio::Time);
    }
}
