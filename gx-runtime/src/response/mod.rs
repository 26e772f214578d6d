//! A head and bytes become a result: decoding, `pick`, failure and the next page.

pub(crate) mod cost;
pub(crate) mod decode;
pub(crate) mod download;
pub(crate) mod head;
pub(crate) mod message;
pub(crate) mod output;
pub(crate) mod page;
pub(crate) mod pick;
pub(crate) mod read;
#[cfg(feature = "registry")]
pub(crate) mod text;
pub(crate) mod unparsed;
