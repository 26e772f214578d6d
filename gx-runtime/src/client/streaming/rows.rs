//! The typed rows of a stream. Most have arrived already, and are read with no future to make and move.

use std::task::{Context, Poll, ready};

use futures_util::FutureExt;

use crate::client::streaming::values::{Advance, Values};
use crate::codec::typed::Blank;
use crate::error::Error;
use crate::response::read::purpose::take;
use crate::task::sync::BoxFuture;

pub(crate) struct Rows<T> {
    state: RowsState,
    /// The rows that are left of the last value.
    unread: std::vec::IntoIter<T>,
}

enum RowsState {
    Ready(Box<Values>),
    Advancing(BoxFuture<'static, Result<(Box<Values>, Advance), Error>>),
    Ended,
}

impl<T: Blank + 'static> Rows<T> {
    pub fn new(opening: BoxFuture<'static, Result<Box<Values>, Error>>) -> Self {
        Self { state: RowsState::opening(opening), unread: Vec::new().into_iter() }
    }

    /// Rows are read one by one, so that each can reuse the memory that the last one freed.
    pub fn poll_next(&mut self, cx: &mut Context<'_>) -> Poll<Option<Result<T, Error>>> {
        loop {
            if let Some(row) = self.unread.next() {
                return Poll::Ready(Some(Ok(row)));
            }
            if let RowsState::Ready(values) = &mut self.state
                && values.is_direct()
            {
                let mut row = T::blank();
                if values.read_regular(&mut row) {
                    return Poll::Ready(Some(Ok(row)));
                }
            }
            match ready!(self.state.poll_advance(cx))? {
                Advance::Rows(list) => self.unread = take::<Vec<T>>(list)?.into_iter(),
                Advance::Arrived => {}
                Advance::Ended => return Poll::Ready(None),
            }
        }
    }
}

impl RowsState {
    fn opening(opening: BoxFuture<'static, Result<Box<Values>, Error>>) -> Self {
        Self::Advancing(Box::pin(async { advanced(opening.await?).await }))
    }

    /// After an error it has ended.
    fn poll_advance(&mut self, cx: &mut Context<'_>) -> Poll<Result<Advance, Error>> {
        let mut advancing = match std::mem::replace(self, Self::Ended) {
            Self::Ready(values) => Box::pin(advanced(values)),
            Self::Advancing(advancing) => advancing,
            Self::Ended => return Poll::Ready(Ok(Advance::Ended)),
        };
        let Poll::Ready((values, advance)) = advancing.poll_unpin(cx)? else {
            *self = Self::Advancing(advancing);
            return Poll::Pending;
        };
        if !matches!(advance, Advance::Ended) {
            *self = Self::Ready(values);
        }
        Poll::Ready(Ok(advance))
    }
}

async fn advanced(mut values: Box<Values>) -> Result<(Box<Values>, Advance), Error> {
    let advance = values.advance().await?;
    Ok((values, advance))
}
