//! Each feature through each interface, on a small and a large input. The typed call is the peer of the others.

mod features;
mod server;

use std::ops::ControlFlow;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::Duration;

use gx_runtime::testing::StandIn;
use gx_runtime::{Arguments, Client, Delivery, Registry, ordered};
use tokio::runtime::Runtime;

use crate::calls::{self, apis};
use crate::cargo;
use crate::interfaces::features::{Feature, Sent, Taking};
use crate::mcp_client::{Session, text_of};
use crate::work::{HOST, TOKEN, race, write};

/// When this variable is set, the program is the command line of the APIs that are measured here.
pub const AS_HOST: &str = "GX_BENCH_HOST";

const KEYS: [&str; 2] = ["TOKEN", "SECRET"];

struct Interfaces {
    runtime: Runtime,
    api: StandIn,
    client: Client,
    registry: Registry,
    root_file: PathBuf,
}

pub fn each_feature(is_check: bool) {
    println!("\n| Feature | Entries | Typed | Registry | MCP | Command line |\n|---|---|---|---|---|---|");
    let sizes: &[(usize, usize)] = if is_check { &[(10, 1)] } else { &[(10, 101), (30_000, 5)] };
    for &(count, rounds) in sizes {
        let interfaces = Interfaces::new(count);
        features::all().iter().for_each(|feature| interfaces.measure(feature, count, rounds));
    }
}

impl Interfaces {
    fn new(count: usize) -> Self {
        let runtime = calls::runtime();
        let api = runtime.block_on(server::start(count));
        let client = KEYS.iter().fold(api.client(), |builder, name| builder.key(*name, TOKEN));
        let client = client.build().expect("a client is built");
        let root_file = cargo::scratch().join("root.pem");
        write(&root_file, api.identity().root_pem());
        Self { registry: apis::registry(client.clone()), runtime, api, client, root_file }
    }

    fn measure(&self, feature: &Feature, count: usize, rounds: usize) {
        let json = feature.sent.arguments(count);
        let typed = (feature.typed)(&json);
        let mut by_type = || self.runtime.block_on(typed(&self.client, feature.taking));
        let [by_type, by_name] = race(rounds, [&mut by_type, &mut || self.by_name(feature, &json)]);

        // MCP has no way to ask for every page.
        let by_mcp = (feature.taking != Taking::Pages).then(|| {
            let mut session = Session::start(&mut self.program("serve"));
            let mut call = || {
                session.ask(feature.tool, &json);
                session.receive()
            };
            text_of(&call());
            race(rounds, [&mut || _ = call()])[0]
        });
        let mut command = self.command(feature, count, &json);
        let mut run = || assert!(command.status().expect("it starts").success(), "{}", feature.name);
        let [by_command] = race(rounds.min(11), [&mut run]);

        let shown = |time: Option<Duration>| time.map_or("none".into(), |time| format!("{time:.2?}"));
        let times = [Some(by_type), Some(by_name), by_mcp, Some(by_command)].map(shown);
        println!("| {} | {count} | {} |", feature.name, times.join(" | "));
    }

    fn by_name(&self, feature: &Feature, json: &str) {
        let arguments = Arguments::from(ordered::parse(json).expect("it is JSON"));
        let mut take_row = |_: &ordered::Value| ControlFlow::Continue(());
        let mut sink = tokio::io::sink();
        let delivery = match feature.taking {
            Taking::Whole => Delivery::Content,
            Taking::Pages => Delivery::AllRows,
            Taking::Stream => Delivery::EachValue(&mut take_row),
            Taking::Download => Delivery::Body(&mut sink),
        };
        let result = self.runtime.block_on(self.registry.deliver(feature.tool, arguments, delivery));
        assert!(result.success, "{}: {}", feature.name, result.content);
    }

    fn command(&self, feature: &Feature, count: usize, json: &str) -> Command {
        let (start, content) = match feature.sent {
            Sent::Nothing | Sent::Entries => ("--args", json.to_owned()),
            Sent::FileInPart => ("body.file", server::file(count)),
            Sent::WholeFile => ("body", server::file(count)),
        };
        let file = cargo::scratch().join("sent");
        write(&file, content);
        let mut command = self.program("call");
        command.arg(feature.tool).arg(format!("{start}=@{}", file.display()));
        command.stdout(Stdio::null()).stderr(Stdio::null());
        match feature.taking {
            Taking::Whole => &mut command,
            Taking::Pages => command.arg("--all"),
            Taking::Stream => command.arg("--stream"),
            Taking::Download => command.arg("--output").arg(cargo::scratch().join("download")),
        };
        command
    }

    fn program(&self, action: &str) -> Command {
        let mut command = Command::new(std::env::current_exe().expect("this program has a path"));
        command.env(AS_HOST, "1").envs(KEYS.map(|name| (name, TOKEN)));
        command.args([action, &format!("--connect-to={HOST}={}", self.api.address()), "--cacert"]).arg(&self.root_file);
        command
    }
}
