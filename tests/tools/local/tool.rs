use std::hint::black_box;
use std::path::Path;
use std::time::{Duration, Instant};

use gx_runtime::serde_json::Value;
use gx_runtime::{Ctx, Request, ToolError, json};
use tokio::io::{AsyncReadExt, AsyncWriteExt};

use super::{Act, Input};

pub async fn run(ctx: &Ctx, Input { act, text, number }: Input) -> Result<Value, ToolError> {
    let time = Duration::from_millis(number.try_into()?);
    Ok(match act {
        Act::Pid => std::process::id().into(),
        Act::Panic => panic!("gave up with {}", ctx.secret_value("PASSWORD")?),
        Act::Message => return Err(ToolError::new(format!("no luck with {}", ctx.secret_value("PASSWORD")?))),
        Act::Io => std::fs::read_to_string("/no/such/file")?.into(),
        Act::Spin => {
            let start = Instant::now();
            while time.is_zero() || start.elapsed() < time {}
            Value::Null
        }
        Act::Sleep => {
            std::thread::sleep(time);
            Value::Null
        }
        Act::Wait => {
            tokio::time::sleep(time).await;
            Value::Null
        }
        Act::Block => {
            std::fs::write(&text, "")?;
            wait_until(|| !Path::new(&text).exists());
            Value::Null
        }
        Act::Spawn => std::process::Command::new("sleep").arg("600").spawn()?.id().into(),
        Act::Read => std::io::read_to_string(std::io::stdin())?.into(),
        Act::Allocate => black_box(vec![1_u8; usize::try_from(number)? << 20]).len().into(),
        Act::Exit => std::process::abort(),
        Act::Print => {
            println!("not a message of the protocol");
            Value::Null
        }
        Act::Get => ctx.send(Request::get(text)).await?.text().into(),
        Act::Post => {
            let (url, note) = text.split_once(' ').unwrap_or((&text, ""));
            let key = ctx.secret("BODY_KEY")?;
            let request = Request::post(url).segment(&key)?.json(&json!({"key": key, "note": note}))?;
            json!({"reply": ctx.send(request).await?.text(), "placeholder": key})
        }
        Act::Connect | Act::Hold => {
            let host = if text.is_empty() { ctx.vault_host("DB_HOST")? } else { &text };
            let mut stream = ctx.connect(host, number.try_into()?).await?;
            stream.write_all(b"ping").await?;
            if act == Act::Hold {
                std::thread::sleep(Duration::from_secs(600));
            }
            let mut answer = String::new();
            stream.read_to_string(&mut answer).await?;
            answer.into()
        }
        Act::Keys => json!({
            "password": ctx.secret_value("PASSWORD").ok(),
            "others": (["HEADER_KEY", "BODY_KEY", "DB_HOST"].map(|name| ctx.secret_value(name).ok())),
            "password_placeholder": ctx.secret("PASSWORD").ok(),
            "host": ctx.vault_host("DB_HOST")?,
            "caller": ctx.caller(),
            "has_time": (Duration::from_millis(1)..=Duration::from_secs(120)).contains(&ctx.time_left()),
            "state": ctx.state::<String>()?,
        }),
        Act::Env => std::env::vars().map(|(name, _)| name).collect(),
        Act::Late => {
            // The context outlives the call, and is used after it.
            let (ctx, runtime) = (ctx.clone(), tokio::runtime::Handle::current());
            std::thread::spawn(move || {
                wait_until(|| Path::new(&text).exists());
                let sent = runtime.block_on(ctx.send(Request::get("https://api.example.com/late")));
                std::fs::write(text, format!("{} {}", sent.is_ok(), ctx.secret_value("PASSWORD").is_ok()))
            });
            Value::Null
        }
    })
}

fn wait_until(holds: impl Fn() -> bool) {
    while !holds() {
        std::thread::sleep(Duration::from_millis(10));
    }
}
