use fastrand::Rng;
use gx_core::json::parse;

use crate::picks::{document, expression, pick};

#[test]
fn picks_agree_with_jpx() {
    let (mut rng, mut telling) = (Rng::with_seed(7), 0);
    for _ in 0..40_000 {
        let (expression, json) = (expression(&mut rng, 3), document(&mut rng, 0));
        let theirs = jpx_core::compile(&expression).and_then(|compiled| compiled.search(&json.parse().unwrap()));
        let theirs = theirs.ok().map(|value| parse(&value.to_string()).unwrap());
        let ours = pick(&expression, &json, true).ok();
        assert_eq!(ours, theirs, "{expression} on {json}");
        telling += usize::from(ours.is_some_and(|value| !value.is_null()));
    }
    assert!(telling > 10_000, "too few picks found anything: {telling}");
}

#[test]
fn large_ids_sort_and_compare_as_in_jpx() {
    let mut rng = Rng::with_seed(8);
    for _ in 0..500 {
        let ids: Vec<i64> = (0..8).map(|_| 1234567890123456780 + rng.i64(0..20)).collect();
        for expression in
            ["sort(@)".to_owned(), "max(@)".into(), format!("[?@ == `{}`]", ids[0]), format!("[?@ > `{}`]", ids[0])]
        {
            let theirs = jpx_core::compile(&expression).unwrap().search(&ids.clone().into()).unwrap();
            assert_eq!(
                pick(&expression, &format!("{ids:?}"), true).unwrap().to_json(),
                theirs.to_string(),
                "{expression}"
            );
        }
    }
}
