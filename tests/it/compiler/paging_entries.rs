//! A `paging` entry of `api.yml` that would lose rows is a warning.

use crate::compiler::openapi_files::{Described, problems};
use crate::support::assert_has;

const LIST: &str = "openapi: 3.0.0
paths:
  /zones:
    get:
      operationId: list
      parameters: [{name: cursor, in: query, schema: {type: string}}]
      responses:
        200:
          headers: {Link: {description: A notice of deprecation}}
          content:
            application/json:
              example: {things: [{}]}
              schema:
                properties:
                  errors: {type: array, items: {type: object}}
                  zones: {type: array, items: {type: object}}
                  next_cursor: {type: string}
                  next_url: {type: string}
";

fn said_of(paging: &str) -> String {
    problems(&Described::new(LIST, &format!("operations:\n  list: {{paging: {{{paging}}}}}")).folder().check())
}

#[test]
fn each_mistake_is_named_with_its_remedy() {
    for (paging, words) in [
        ("url: next_url, items: errors", "takes `errors` for the rows; write `items: zones`"),
        ("url: next_url, items: things", "which only an example has; write `items: zones`"),
        ("cursor: next_url, input: cursor, items: zones", "as a cursor; write `url: next_url`"),
        ("link: true, items: zones", "the reply's body gives the next page"),
        ("url: next_link, items: zones", "names `next_link`, which the description lacks"),
        ("url: next_url, items: zones, more: has_more", "names `has_more`"),
    ] {
        assert_has(said_of(paging), &["Warning api.yml:6", words]);
    }
}

#[test]
fn a_sound_entry_is_no_warning() {
    for paging in ["url: next_url", "cursor: next_cursor, input: cursor", "url: not_null(next_link)"] {
        assert_eq!(said_of(&format!("{paging}, items: zones")), "");
    }
}
