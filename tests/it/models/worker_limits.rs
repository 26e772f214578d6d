//! What a worker process cannot take from others, or leave behind.

#![cfg(target_os = "linux")]

use serde_json::json;

use crate::models::mcp_server::Session;
use crate::support::{eventually, fixture, is_running, run, services_program};

#[tokio::test]
async fn a_tool_whose_calls_hang_leaves_workers_for_another() {
    let mut program = services_program(&["serve"]);
    program.env("FILES_HOST", "files.example.net").env("PATH_KEY", "unused-key");
    let (folder, mut session) = (tempfile::tempdir().unwrap(), Session::start(program).await);
    for call in 0..32 {
        let arguments = json!({"act": "block", "text": folder.path().join(call.to_string())});
        session.send("tools/call", json!({"name": "isolated", "arguments": arguments})).await;
    }
    let running = || Vec::from_iter(std::fs::read_dir(folder.path()).unwrap().map(|file| file.unwrap().path()));
    eventually(|| running().len() >= 24).await;
    session.call("store-isolated", json!({"act": "descend"})).await.unwrap();
    assert_eq!(running().len(), 24);
    // The calls that waited get their turn.
    running().iter().for_each(|file| std::fs::remove_file(file).unwrap());
    eventually(|| running().len() == 8).await;
}

#[tokio::test]
async fn the_programs_that_a_worker_starts_end_with_it() {
    let (folder, mut session) = (tempfile::tempdir().unwrap(), Session::start(fixture(&["serve"])).await);
    for end in ["crash", "cancellation", "the parent's death"] {
        let program = session.call("isolated", json!({"act": "spawn"})).await.unwrap();
        assert!(is_running(&program));
        match end {
            "crash" => _ = session.call("isolated", json!({"act": "exit"})).await.unwrap_err(),
            "cancellation" => {
                let running = folder.path().join("running");
                let call = json!({"name": "isolated", "arguments": {"act": "block", "text": running}});
                session.write(json!({"jsonrpc": "2.0", "id": "a", "method": "tools/call", "params": call})).await;
                eventually(|| running.exists()).await;
                let cancel =
                    json!({"jsonrpc": "2.0", "method": "notifications/cancelled", "params": {"requestId": "a"}});
                session.write(cancel).await;
            }
            _ => session.child.kill().await.unwrap(),
        }
        eventually(|| !is_running(&program)).await;
    }
}

#[tokio::test]
async fn a_function_reads_an_empty_input() {
    let mut session = Session::start(fixture(&["serve"])).await;
    for tool in ["local", "isolated"] {
        assert_eq!(session.call(tool, json!({"act": "read"})).await.unwrap().trim_matches('"'), "");
    }
}

/// Has the kernel refuse `RLIMIT_DATA` to `command` and its children, as that of macOS does.
#[expect(unsafe_code, reason = "a seccomp filter is set between fork and exec")]
fn refuse_data_limit(command: &mut std::process::Command) {
    use libc::{BPF_ABS, BPF_JEQ, BPF_JMP, BPF_LD, BPF_RET, BPF_W};
    let step = |code: u32, k: u32, skip_if_false| libc::sock_filter { code: code as u16, jt: 0, jf: skip_if_false, k };
    let second_argument = std::mem::offset_of!(libc::seccomp_data, args) as u32 + 8;
    let mut steps = [
        step(BPF_LD | BPF_W | BPF_ABS, 0, 0),
        step(BPF_JMP | BPF_JEQ, libc::SYS_prlimit64 as u32, 3),
        step(BPF_LD | BPF_W | BPF_ABS, second_argument, 0),
        step(BPF_JMP | BPF_JEQ, libc::RLIMIT_DATA as _, 1),
        step(BPF_RET, libc::SECCOMP_RET_ERRNO | libc::EINVAL as u32, 0),
        step(BPF_RET, libc::SECCOMP_RET_ALLOW, 0),
    ];
    let install = move || {
        let filter = libc::sock_fprog { len: steps.len() as u16, filter: steps.as_mut_ptr() };
        // SAFETY: `filter` and its steps outlive the call.
        let failed = unsafe {
            libc::prctl(libc::PR_SET_NO_NEW_PRIVS, 1_u64, 0_u64, 0_u64, 0_u64) != 0
                || libc::prctl(libc::PR_SET_SECCOMP, u64::from(libc::SECCOMP_MODE_FILTER), &raw const filter) != 0
        };
        if failed { Err(std::io::Error::last_os_error()) } else { Ok(()) }
    };
    // SAFETY: `install` makes only system calls.
    unsafe { std::os::unix::process::CommandExt::pre_exec(command, install) };
}

#[tokio::test]
async fn a_call_runs_where_the_memory_limit_cannot_be_set() {
    let mut command = fixture(&["call", "isolated", "act=allocate", "number=140"]);
    refuse_data_limit(&mut command);
    assert_eq!(run(command).await.ok().trim(), (140 << 20).to_string());
}
