use std::collections::BTreeSet;

use gx_runtime::{Ctx, ToolError};
use redis::RedisConnectionInfo;
use redis::aio::MultiplexedConnection;
use serde::Serialize;

use super::Input;

#[derive(Serialize)]
pub struct Key {
    key: String,
    r#type: String,
    /// `None` for a key that does not expire.
    ttl_seconds: Option<i64>,
}

pub async fn run(ctx: &Ctx, input: Input) -> Result<Vec<Key>, ToolError> {
    let settings = RedisConnectionInfo::default().set_db(input.db).set_password(ctx.secret_value("REDIS_PASSWORD")?);
    let stream = ctx.connect("cache.example.com", 6379).await?;
    let (mut redis, driver) = MultiplexedConnection::new(&settings, stream).await?;
    tokio::select! {
        keys = inspect(&mut redis, input) => keys,
        () = driver => Err(ToolError::new("the cache closed the connection")),
    }
}

async fn inspect(redis: &mut MultiplexedConnection, input: Input) -> Result<Vec<Key>, ToolError> {
    // SCAN may give a key more than once.
    let (mut names, mut cursor, limit) = (BTreeSet::<Vec<u8>>::new(), 0_u64, usize::try_from(input.limit)?);
    loop {
        let mut scan = redis::cmd("SCAN");
        scan.arg(cursor).arg("MATCH").arg(&input.r#match).arg("COUNT").arg(500);
        scan.arg(input.r#type.map(|kind| ("TYPE", kind.as_str())));
        let found: Vec<Vec<u8>>;
        (cursor, found) = scan.query_async(redis).await?;
        names.extend(found);
        if cursor == 0 || names.len() >= limit {
            break;
        }
    }
    let mut keys = Vec::new();
    for name in names.into_iter().take(limit) {
        let (kind, ttl): (String, i64) =
            redis::pipe().cmd("TYPE").arg(&name).cmd("TTL").arg(&name).query_async(redis).await?;
        keys.push(Key {
            key: String::from_utf8_lossy(&name).into(),
            r#type: kind,
            ttl_seconds: (ttl >= 0).then_some(ttl),
        });
    }
    Ok(keys)
}
