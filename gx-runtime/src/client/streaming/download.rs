//! Writes a body as it arrives.

use gx_core::media::Media;
use tokio::io::{AsyncWrite, AsyncWriteExt};

use crate::client::dispatcher::Dispatcher;
use crate::client::streaming::open::OpenReply;
use crate::error::Error;
use crate::request::prepared::Prepared;
use crate::response::decode::label::Label;
use crate::response::download::{Download, check_is_file, unwritten};
use crate::response::message::Response;
use crate::response::output::Outcome;
use crate::response::read::answer;
use crate::tool::Tool;

/// A longer body is taken to be the file, and not a report that `response.error` looks for.
const LONGEST_REPORT: usize = 64 << 10;

pub(crate) type Writer<'a> = &'a mut (dyn AsyncWrite + Send + Unpin);

pub(crate) async fn download(
    dispatcher: &Dispatcher,
    tool: &'static Tool,
    prepared: Result<Prepared, Error>,
    writer: Writer<'_>,
) -> Result<Download, Error> {
    let is_ranged = matches!(&prepared, Ok(Prepared::Request(request)) if request.header("range").is_some());
    let (mut reply, response) = OpenReply::open(dispatcher, tool, prepared).await?;
    let head = response.head.clone();
    check_is_file(head.status, head.headers(), is_ranged).map_err(|error| reply.fail(error))?;
    let size = copy(&mut reply, response, writer).await.map_err(|error| reply.fail(error))?;
    Ok(Download { head, size })
}

async fn copy(reply: &mut OpenReply, response: Response, writer: Writer<'_>) -> Result<u64, Error> {
    let (tool, mut size) = (reply.session.tool(), 0);
    let mut piece = reply.next().await?;
    if (tool.plan().error.is_some() || tool.plan().success_flag.is_some())
        && Label::of(&response.head.raw).media == Media::Json
    {
        let mut start = Vec::new();
        while let Some(more) = piece.take_if(|piece| start.len() + piece.len() <= LONGEST_REPORT) {
            start.extend_from_slice(&more);
            piece = reply.next().await?;
        }
        let mut received = Response { body: start.into(), ..response };
        if piece.is_none() {
            let checking = reply.session.compute_on_budget(received.body.len(), received, Response::check);
            (received, ()) = reply.session.deadline().bound(checking).await?;
        }
        writer.write_all(&received.body).await.map_err(unwritten)?;
        size = received.body.len() as u64;
    }
    while let Some(bytes) = piece {
        writer.write_all(&bytes).await.map_err(unwritten)?;
        size += bytes.len() as u64;
        piece = reply.next().await?;
    }
    writer.flush().await.map_err(unwritten)?;
    Ok(size)
}

/// Writes the results that a mock has given.
pub(crate) async fn write_results(parts: Vec<Outcome>, writer: Writer<'_>) -> Result<Download, Error> {
    let mut size = 0;
    for part in parts {
        let bytes = part.body().cloned().unwrap_or_else(|| part.value().to_json().into());
        writer.write_all(&bytes).await.map_err(unwritten)?;
        size += bytes.len() as u64;
    }
    writer.flush().await.map_err(unwritten)?;
    Ok(Download { head: answer::head(), size })
}
