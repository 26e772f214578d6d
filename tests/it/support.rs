use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::time::Duration;

use gx_runtime::testing::StandIn;
use gx_runtime::{Client, ClientBuilder, Policy, Registry, Tool};

pub const HOSTS: [&str; 2] = ["api.example.com", "files.example.net"];

pub const KEYS: [(&str, &str); 6] = [
    ("HEADER_KEY", "h3ader-0123456789"),
    ("QUERY_KEY", "Qu3ry-0123456789/abc+="),
    ("PATH_KEY", "12345:p4th-0123456789"),
    ("BODY_KEY", "b0dy-\"0123456789\"&="),
    ("PASSWORD", "pa55word-0123456789"),
    ("DB_HOST", "127.0.0.1"),
];

pub fn key(name: &str) -> &'static str {
    KEYS.iter().find(|(own, _)| *own == name).unwrap().1
}

pub async fn api() -> (StandIn, Client) {
    let api = StandIn::start(HOSTS).await.unwrap();
    let client = keyed(&api).build().unwrap();
    (api, client)
}

pub fn keyed(api: &StandIn) -> ClientBuilder {
    api.client().keys(KEYS)
}

/// A registry of one generated tool under another policy, for what only the test knows, such as a pin.
pub fn with_policy(tool: &'static Tool, client: &Client, policy: Policy) -> Registry {
    gx_runtime::__private::registry(client.clone(), &[Box::leak(Box::new(Tool { policy, ..*tool }))])
}

#[track_caller]
pub fn assert_has(text: impl ToString, words: &[&str]) {
    let text = text.to_string();
    for word in words {
        assert!(text.contains(word), "no {word:?} in:\n{text}");
    }
}

pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

pub fn write(path: impl AsRef<Path>, content: impl AsRef<[u8]>) -> PathBuf {
    std::fs::create_dir_all(path.as_ref().parent().unwrap()).unwrap();
    std::fs::write(&path, content).unwrap();
    path.as_ref().to_owned()
}

pub const FIXTURE: &str = env!("CARGO_BIN_EXE_fixture");

/// The test tools as a program, with the test keys and nothing else in its environment.
pub fn fixture(args: &[&str]) -> Command {
    let mut command = Command::new(FIXTURE);
    command.args(args).env_clear().envs(KEYS).env("PATH", std::env::var_os("PATH").unwrap());
    command
}

/// The options that lead a program to `api`.
pub fn stand_in_options(api: &StandIn, folder: &Path) -> Vec<String> {
    let root = write(folder.join("root.pem"), api.identity().root_pem());
    let hosts = HOSTS.map(|host| format!("--connect-to={host}={}", api.address()));
    [format!("--cacert={}", root.display())].into_iter().chain(hosts).collect()
}

#[derive(Debug)]
pub struct Ran {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl From<Output> for Ran {
    fn from(output: Output) -> Self {
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self { code: output.status.code(), stdout: text(output.stdout), stderr: text(output.stderr) }
    }
}

impl Ran {
    /// The standard output of a run that must have succeeded.
    #[track_caller]
    pub fn ok(self) -> String {
        assert_eq!(self.code, Some(0), "{}\n{}", self.stdout, self.stderr);
        self.stdout
    }
}

pub async fn run(command: Command) -> Ran {
    let running = tokio::process::Command::from(command).kill_on_drop(true).output();
    within(60, running).await.unwrap().into()
}

/// Fails a test that would otherwise hang. The limit is far above any time that the work needs.
pub async fn within<T>(seconds: u64, work: impl Future<Output = T>) -> T {
    tokio::time::timeout(Duration::from_secs(seconds), work).await.expect("it ends")
}

pub async fn eventually(mut holds: impl FnMut() -> bool) {
    within(20, async {
        while !holds() {
            tokio::time::sleep(Duration::from_millis(10)).await;
        }
    })
    .await;
}

/// A process that has ended but has not been waited for does not count.
pub fn is_running(pid: impl std::fmt::Display) -> bool {
    std::fs::read_to_string(format!("/proc/{pid}/stat")).is_ok_and(|stat| !stat.contains(") Z "))
}

/// Serves `app` on loopback, and gives its origin.
pub async fn serve(app: axum::Router) -> String {
    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
    let origin = format!("http://{}", listener.local_addr().unwrap());
    tokio::spawn(axum::serve(listener, app).into_future());
    origin
}

/// What a script in the repository has set up for a test that is otherwise ignored.
pub fn provided(variable: &str) -> String {
    std::env::var(variable).unwrap_or_else(|_| panic!("{variable} is not set; see the reason this test is ignored"))
}
