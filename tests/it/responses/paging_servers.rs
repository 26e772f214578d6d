//! Whatever a made-up server does, its list arrives exactly or ends in an error.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use fastrand::Rng;
use futures_util::TryStreamExt;
use gx_runtime::testing::Canned;
use gx_runtime::{Client, Error, json};
use gx_tests::failures::desk::{list_by_cursor, list_by_link, list_by_offset, list_by_page};

use crate::responses::failures::{desk, web_page};

#[derive(Debug, Clone, Copy, PartialEq)]
enum Scheme {
    Page,
    Offset,
    Cursor,
    Link,
}

#[derive(Debug, Clone)]
struct Server {
    scheme: Scheme,
    /// Whether the caller may see each row. A row's id is its position.
    visible: Vec<bool>,
    first_page: usize,
    /// The most rows that it gives, whatever it is asked for.
    cap: usize,
    asked_limit: Option<usize>,
    /// Whether it gives back the page or offset, and the limit that it was asked for.
    echoes: bool,
    has_total: bool,
    omits_empty_list: bool,
    /// Whether it gives the first page for every page or offset.
    is_deaf: bool,
    /// The request that fails, and how.
    fault: Option<(usize, u8)>,
}

impl Server {
    fn random(rng: &mut Rng) -> Self {
        let scheme = [Scheme::Page, Scheme::Offset, Scheme::Offset, Scheme::Cursor, Scheme::Link][rng.usize(..5)];
        let hidden_in_ten = [0, 0, 2, 6][rng.usize(..4)];
        Self {
            scheme,
            visible: (0..rng.usize(..24)).map(|_| rng.u8(..10) >= hidden_in_ten).collect(),
            first_page: rng.usize(..2),
            cap: rng.usize(1..8),
            asked_limit: rng.bool().then(|| rng.usize(1..10)),
            echoes: rng.bool(),
            // Without a total, nobody can tell a page of hidden rows from the end.
            has_total: hidden_in_ten > 0 || rng.bool(),
            omits_empty_list: rng.bool(),
            is_deaf: matches!(scheme, Scheme::Page | Scheme::Offset) && hidden_in_ten == 0 && rng.u8(..6) == 0,
            fault: (rng.u8(..3) == 0).then(|| (rng.usize(..5), rng.u8(..6))),
        }
    }

    fn ids(&self, positions: std::ops::Range<usize>) -> Vec<i64> {
        positions.filter(|position| self.visible.get(*position) == Some(&true)).map(|id| id as i64).collect()
    }

    fn page(&self, url: &str) -> Canned {
        let url = url::Url::parse(url).unwrap();
        let heard = url.query_pairs().filter(|(name, _)| !self.is_deaf || name == "limit");
        let query: HashMap<_, usize> = heard.map(|(name, value)| (name, value.parse().unwrap())).collect();
        let limit = query.get("limit").copied().unwrap_or(self.cap);
        let size = limit.min(self.cap);
        let page = query.get("page").copied().unwrap_or(0).max(self.first_page);
        let start = match self.scheme {
            Scheme::Page => (page - self.first_page) * size,
            _ => query.get("offset").or(query.get("cursor")).copied().unwrap_or(0),
        };
        let end = start + size;
        let ids = self.ids(start..end);

        let mut body = json!({"next": null});
        if !ids.is_empty() || !self.omits_empty_list {
            body["rows"] = ids.iter().map(|id| json!({"id": id})).collect();
        }
        if self.has_total {
            body["total_count"] = self.visible.len().into();
        }
        if self.echoes {
            body["limit"] = limit.into();
            match self.scheme {
                Scheme::Page => body["page"] = page.into(),
                _ => body["offset"] = start.into(),
            }
        }
        let has_next = end < self.visible.len();
        if has_next && self.scheme == Scheme::Cursor {
            body["next"] = end.to_string().into();
        }
        if has_next && self.scheme == Scheme::Link {
            return Canned::json(body).header("link", format!("<?offset={end}&limit={limit}>; rel=\"next\""));
        }
        Canned::json(body)
    }

    async fn rows(&self, client: &Client) -> Result<Vec<i64>, Error> {
        macro_rules! rows_of {
            ($tool:ident) => {{
                let mut input = $tool::Input::builder().build();
                input.limit = self.asked_limit.map(|limit| limit as i64);
                client.rows(input)
            }};
        }
        let rows = match self.scheme {
            Scheme::Page => rows_of!(list_by_page),
            Scheme::Offset => rows_of!(list_by_offset),
            Scheme::Cursor => rows_of!(list_by_cursor),
            Scheme::Link => rows_of!(list_by_link),
        };
        rows.map_ok(|ticket| ticket.id.unwrap()).try_collect().await
    }
}

fn fault(kind: u8) -> Canned {
    match kind {
        0 => Canned::empty(500),
        1 => Canned::json("{}").status(202),
        2 => Canned::json(json!({"ok": false, "error": "ratelimited"})),
        3 => Canned::json(json!({"errors": ["the index is away"]})),
        4 => Canned::json(r#"{"rows": [{"id""#),
        _ => web_page(),
    }
}

#[tokio::test]
async fn a_list_is_exactly_the_servers_rows_or_an_error() {
    let (api, client) = desk().await;
    let mut rng = Rng::with_seed(23);
    for _ in 0..1500 {
        let server = Server::random(&mut rng);
        let serving = server.clone();
        let asked = Arc::new(Mutex::new(Vec::new()));
        let log = Arc::clone(&asked);
        api.respond_with(move |request| {
            let mut log = log.lock().unwrap();
            log.push(request.url.clone());
            match serving.fault {
                Some((at, kind)) if at + 1 == log.len() => fault(kind),
                _ => serving.page(&request.url),
            }
        });
        let rows = server.rows(&client).await;
        let asked = asked.lock().unwrap();
        let has_failed = server.fault.is_some_and(|(at, _)| at < asked.len());
        let case = format!("{server:?}\n{rows:?}\n{asked:#?}");
        match rows {
            Ok(rows) => assert!(!has_failed && rows == server.ids(0..server.visible.len()), "{case}"),
            Err(_) => assert!(has_failed || server.is_deaf, "{case}"),
        }
    }
}
