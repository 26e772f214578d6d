//! Replies, pages and streams.

pub mod conformance;
pub mod failures;
pub mod paging;
pub mod paging_servers;
pub mod picks;
pub mod replies;
pub mod reply_bodies;
pub mod split_bodies;
pub mod streams;
