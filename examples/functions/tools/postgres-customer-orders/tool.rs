use gx_runtime::{Ctx, ToolError};
use serde::Serialize;
use tokio_postgres::error::SqlState;
use tokio_postgres::{Config, NoTls};

use super::{Input, Status};

const QUERY: &str = "
    SELECT id, status, placed_on::text, total::text FROM orders
    WHERE customer_id = $1 AND ($2::text IS NULL OR status = $2) AND ($3::text IS NULL OR placed_on >= $3::text::date)
    ORDER BY placed_on DESC, id DESC LIMIT $4";

#[derive(Serialize)]
pub struct Order {
    id: i64,
    status: String,
    placed_on: String,
    total: String,
}

pub async fn run(ctx: &Ctx, input: Input) -> Result<Vec<Order>, ToolError> {
    let stream = ctx.connect(ctx.vault_host("PG_HOST")?, 5432).await?;
    // Outside a trusted network, pass a TLS connector here.
    let (client, connection) = Config::new()
        .user(ctx.secret_value("PG_USER")?)
        .password(ctx.secret_value("PG_PASSWORD")?)
        .dbname(ctx.secret_value("PG_DATABASE")?)
        .connect_raw(stream, NoTls)
        .await?;
    tokio::spawn(connection);

    let status = input.status.map(Status::as_str);
    let rows = match client.query(QUERY, &[&input.customer_id, &status, &input.since, &input.limit]).await {
        Err(error) if error.code() == Some(&SqlState::DATETIME_FIELD_OVERFLOW) => {
            return Err(ToolError::new("`since` is not a day of the calendar"));
        }
        rows => rows?,
    };
    let order = |row: &tokio_postgres::Row| {
        Ok(Order { id: row.try_get(0)?, status: row.try_get(1)?, placed_on: row.try_get(2)?, total: row.try_get(3)? })
    };
    rows.iter().map(order).collect()
}
