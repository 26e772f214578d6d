//! Measures gx beside its peers, after checking that they agree, and prints a table.
//!
//! Arguments name the groups to run; without any, all run. With `--check`, each does the least that
//! shows that it builds and that the results agree, and its times mean nothing. The groups that take minutes
//! at their least are then left out.

mod api_builds;
mod api_programs;
mod builds;
mod by_hand;
mod calls;
mod cargo;
mod compute;
#[path = "../../corpus.rs"]
mod corpus;
mod growth;
mod hiding;
mod interfaces;
mod library;
mod mcp;
mod mcp_client;
mod rivals;
mod signing;
mod soak;
mod streams;
mod ways;
#[path = "../../work.rs"]
mod work;
mod xml;

type Group = fn(bool);

const GROUPS: [(&str, Group); 27] = [
    ("rivals", rivals::whole_apis),
    ("growth", growth::made_up),
    ("graph", growth::graph),
    ("progenitor", api_builds::beside_progenitor),
    ("scale", api_builds::by_size),
    ("chosen", api_builds::ten_chosen),
    ("edit", api_builds::after_own_edit),
    ("build", builds::user_crate),
    ("rebuild", builds::after_one_edit),
    ("generate", builds::generate),
    ("clean", builds::clean),
    ("arguments", compute::arguments),
    ("replies", compute::replies),
    ("hiding", hiding::growth),
    ("calls", calls::typed),
    ("ways", ways::beside_call),
    ("blocking", ways::blocking),
    ("signing", signing::uploads),
    ("xml", xml::typed),
    ("issues", |is_check| cargo::in_process(!is_check, &["issues"])),
    ("streams", streams::pages_and_lines),
    ("mcp", mcp::tools_call),
    ("size", api_programs::size),
    ("start", api_programs::start_up),
    ("worker", calls::worker),
    ("soak", soak::soak),
    ("interfaces", interfaces::each_feature),
];

fn main() -> std::process::ExitCode {
    if std::env::var_os(interfaces::AS_HOST).is_some() {
        return gx_host::main(calls::apis::registry);
    }
    gx_runtime::enable_workers(calls::functions::registry);
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    match arguments.first().map(String::as_str) {
        Some("serve") => return gx_host::main(work::tools::registry),
        Some("serve-by-hand") => by_hand::serve(&arguments[1], &arguments[2]),
        Some("weigh") => cargo::weigh(&arguments[1..]),
        _ => measure(&arguments),
    }
    std::process::ExitCode::SUCCESS
}

fn measure(arguments: &[String]) {
    let (flags, chosen): (Vec<&str>, Vec<&str>) =
        arguments.iter().map(String::as_str).partition(|word| *word == "--check");
    let (is_check, names) = (!flags.is_empty(), GROUPS.map(|(name, _)| name));
    assert!(chosen.iter().all(|name| names.contains(name)), "the groups are {names:?}");
    assert!(is_check || !cfg!(debug_assertions), "measure with --release");
    println!("| Work | gx | Beside | Its time | Ratio |\n|---|---|---|---|---|");
    GROUPS.iter().filter(|(name, _)| chosen.is_empty() || chosen.contains(name)).for_each(|(_, group)| group(is_check));
}
