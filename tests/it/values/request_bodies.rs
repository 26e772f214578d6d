//! Each kind of body and parameter reaches the server as it was given.

use gx_runtime::testing::Canned;
use gx_runtime::{Blob, Method, Request, TestOutcome, json};
use gx_tests::shapes::shop::{annotate, checkout, ingest, note, search, sheet, store, upload};
use serde_json::Value;

use crate::support::{api, assert_has};

fn sent(request: &Request) -> (&str, &str) {
    (request.header("content-type").unwrap(), str::from_utf8(request.body().unwrap()).unwrap())
}

fn query(arguments: Value) -> Result<Vec<String>, gx_runtime::InvalidInput> {
    let url = url::Url::parse(search::Input::from_json(&arguments)?.request()?.url()).unwrap();
    Ok(url.query_pairs().map(|(name, value)| format!("{name}={value}")).collect())
}

#[test]
fn text_is_sent_as_text_and_escaped_in_xml() {
    let text = "1.10 </note> & \"q\"\n";
    assert_eq!(sent(&note::Input { text: text.into() }.request().unwrap()), ("text/plain", text));
    let request = annotate::Input { text: text.into() }.request().unwrap();
    assert_eq!(request.method(), Method::DELETE);
    assert_eq!(sent(&request).1.replace("&#10;", "\n"), "<note>1.10 &lt;/note&gt; &amp; &quot;q&quot;\n</note>");
}

#[test]
fn a_list_is_sent_as_lines_and_a_map_as_a_form() {
    let lines = ingest::Input { documents: vec![json!({"a": "x\ny"}), json!(null)] }.request().unwrap();
    assert_eq!(sent(&lines), ("application/x-ndjson", "{\"a\":\"x\\ny\"}\nnull\n"));
    let arguments = json!({"items": [{"price": "a&b", "quantity": 2}], "coupon": null});
    let form = checkout::Input::from_json(&arguments).unwrap().request().unwrap();
    let fields = url::form_urlencoded::parse(form.body().unwrap()).map(|(name, value)| format!("{name}={value}"));
    assert_eq!(Vec::from_iter(fields), ["items[0][price]=a&b", "items[0][quantity]=2", "coupon="]);
}

#[test]
fn an_absent_cell_keeps_the_rest_of_its_row_in_place() {
    let request = sheet::Input::builder().b("2").c("3").build().request().unwrap();
    assert_eq!(sent(&request).1, r#"{"values":[[null,"2","3"]]}"#);
}

#[test]
fn bytes_are_sent_under_their_own_type() {
    let bytes = Vec::from_iter(0..=255);
    for (blob, content_type) in [
        (Blob::from(bytes.clone()), "application/octet-stream"),
        (Blob::from(bytes.clone()).with_content_type("image/png"), "image/png"),
    ] {
        let request = store::Input { content: blob }.request().unwrap();
        assert_eq!((request.header("content-type"), request.body()), (Some(content_type), Some(&*bytes)));
    }
    let split = Blob::from("x").with_content_type("a/b\r\nX-Other: 1");
    assert_has(store::Input { content: split }.request().unwrap_err(), &["`content`", "control character"]);
}

#[test]
fn each_style_writes_its_query() {
    assert_eq!(query(json!({"ids": [1, 2]})).unwrap(), ["csv=1,2", "ssv=1 2", "pipes=1|2", "id[0]=1", "id[1]=2"]);
    assert_eq!(
        query(json!({"filter": {"by": {"state": "open"}}, "more": {"x&y": "1"}})).unwrap(),
        ["filter[by][state]=open", r#"json={"by":{"state":"open"}}"#, "x&y=1"]
    );
    assert_has(query(json!({"more": {"csv": "1"}})).unwrap_err(), &["`more", "csv"]);
    assert_has(query(json!({"filter": {"a][b": 1}})).unwrap_err(), &["`filter"]);
}

#[test]
fn a_value_stays_inside_its_quoted_literal() {
    assert_eq!(
        query(json!({"name": "x' or name ne '", "job": "a\\\"} or {"})).unwrap(),
        ["odata=name eq 'x'' or name ne '''", r#"prom=up{job="a\\\"} or {"}"#]
    );
}

#[test]
fn a_literal_in_the_path_is_guarded_too() {
    let request = search::Input::builder().scope("a')/b").file("c/d").build().request().unwrap();
    assert_eq!(request.url(), "https://api.example.com/v1/search(%27a%27%27%29%2Fb%27)/%27c/d%27");
    assert_has(search::Input::builder().file("c'/d").build().request().unwrap_err(), &["`file`"]);
}

#[tokio::test]
async fn a_test_that_expects_only_a_request_sends_nothing() {
    let ((api, client), test) = (api().await, &note::TOOL.tests[0]);
    assert!(matches!(test.run(&note::TOOL, &client).await, TestOutcome::Passed));
    assert!(!test.live && api.requests().is_empty());
}

#[test]
fn a_query_goes_before_a_fragment() {
    assert_eq!(Request::get("https://api.example.com/a#top").query("q", 1).url(), "https://api.example.com/a?q=1#top");
}

#[tokio::test]
async fn multipart_is_read_back_by_another_parser() {
    let bytes: Vec<u8> = (0..=255).chain(*b"\r\n--\r\n").collect();
    let files = [Blob::from(bytes.clone()).with_name("é \"a\"\r\n.bin").with_content_type("image/png"), Blob::from("")];
    let details = json!({"n": [1]}).as_object().cloned().unwrap();
    let input = upload::Input::builder().title("a\r\n--b").tags(["x", "y"]).details(details).files(files).build();
    let (api, client) = api().await;
    api.reply(Canned::empty(204));
    client.call(input).await.unwrap();

    let request = api.requests().remove(0);
    let boundary = multer::parse_boundary(request.header("content-type").unwrap()).unwrap();
    let mut form =
        multer::Multipart::new(futures_util::stream::iter([Ok::<_, std::io::Error>(request.body)]), boundary);
    let mut parts = Vec::new();
    while let Some(part) = form.next_field().await.unwrap() {
        let head = json!([part.name(), part.file_name(), part.content_type().map(ToString::to_string)]);
        parts.push((head, part.bytes().await.unwrap().to_vec()));
    }
    assert_eq!(
        parts,
        [
            (json!(["title", null, null]), b"a\r\n--b".to_vec()),
            (json!(["tag", null, null]), b"x".to_vec()),
            (json!(["tag", null, null]), b"y".to_vec()),
            (json!(["details", null, "application/json"]), br#"{"n":[1]}"#.to_vec()),
            (json!(["file", "é %22a%22%0D%0A.bin", "image/png"]), bytes),
            (json!(["file", "file", "application/octet-stream"]), Vec::new()),
        ]
    );
}
