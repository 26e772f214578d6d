// What both functions of this API do.

use std::path::Path;

use gx_runtime::serde_json::Value;
use gx_runtime::{Ctx, Error, Method, Request, ToolError, json};

use crate::services::store::{get, get_file, isolated, local, put_file};
use crate::services::{accounts, signed};

pub async fn run(ctx: &Ctx, super::Input { act, text, number }: super::Input) -> Result<Value, ToolError> {
    let (thing, url) = (get::Input::builder().id(number).build(), format!("{}/own", ctx.base_url()?));
    Ok(match &*act {
        "call" => match ctx.call(thing).await {
            Ok(output) => json!([output.data().name, output.headers()["x-note"].to_str()?, output.hidden_keys()]),
            Err(Error::Status(reply)) if reply.status == 410 => json!(reply.message),
            Err(error) => return Err(error.into()),
        },
        "call-unlisted" => ctx.call(signed::Input::builder().build()).await?.text().into(),
        "call-for-file" => {
            let file = ctx.call(get_file::Input::builder().build()).await?.into_data();
            json!([String::from_utf8_lossy(&file.read()?), file.content_type()])
        }
        "call-with-file" => ctx.call(put_file::Input::builder().file(Path::new(&text)).build()).await?.text().into(),
        "descend" if number == 0 => json!([ctx.caller(), ctx.time_left().as_secs()]),
        "descend" if text == "isolated" => {
            ctx.call(isolated::Input::builder().act(act).text(text).number(number - 1).build()).await?.parse()?
        }
        "descend" => ctx.call(local::Input::builder().act(act).number(number - 1).build()).await?.parse()?,
        "send" => {
            let signed = signed::Input::builder().build().request()?.query("again", ctx.secret("PATH_KEY")?);
            json!([ctx.send(thing.request()?).await?.text(), ctx.send(signed).await?.text()])
        }
        "send-foreign" => ctx.send(accounts::user::Input::builder().build().request()?).await?.text().into(),
        "upload" => ctx.send(Request::new(Method::PUT, url).with_blob(Path::new(&text))).await?.text().into(),
        "range" => ctx.send(Request::get(url).with_header("Range", "bytes=0-9")).await?.text().into(),
        "stream" => {
            let (mut stream, mut values) = (ctx.stream(Request::get(url)).await?, Vec::new());
            while (values.len() as i64) < number
                && let Some(value) = stream.next::<Value>().await?
            {
                values.push(value);
            }
            values.into()
        }
        "download" => {
            let mut body = Vec::new();
            let download = ctx.download(Request::get(url), &mut body).await?;
            std::fs::write(text, body)?;
            download.size().into()
        }
        _ => return Err(ToolError::new("there is no such act")),
    })
}
