use fastrand::Rng;
use serde_json::{Value, json};

const TEXTS: [&str; 24] = [
    "", " a", "a ", "a b", "true", "null", "42", "-1", "+1", "05", "1e3", "1.", "a,b", "a:b", "-", "#a", "a#", "[a]",
    "\"", "\\", "a\nb", "\u{1}", "é", "a.b_c",
];

fn text(rng: &mut Rng) -> String {
    TEXTS[rng.usize(..TEXTS.len())].into()
}

fn scalar(rng: &mut Rng) -> Value {
    match rng.u8(..7) {
        0 => Value::Null,
        1 => rng.bool().into(),
        2 => rng.i64(..).into(),
        3 => (rng.i64(-999..999) as f64 / 8.0).into(),
        _ => text(rng).into(),
    }
}

/// A value of the same shape, so that lists of these make tables.
fn sibling(rng: &mut Rng, model: &Value) -> Value {
    let Value::Object(entries) = model else { return if model.is_array() { model.clone() } else { scalar(rng) } };
    let mut entries: Vec<(String, Value)> =
        entries.iter().map(|(key, value)| (key.clone(), sibling(rng, value))).collect();
    rng.shuffle(&mut entries);
    entries.into_iter().collect()
}

fn value(rng: &mut Rng, depth: usize) -> Value {
    let length = rng.usize(..4);
    match rng.u8(..if depth == 0 { 1 } else { 7 }) {
        0..=1 => scalar(rng),
        2 => (0..length).map(|_| value(rng, depth - 1)).collect(),
        3 | 4 => (0..length).map(|_| (text(rng), value(rng, depth - 1))).collect(),
        kind => {
            let model = json!({"id": 1, text(rng): value(rng, depth - 1)});
            let rows: Vec<Value> = (0..length).map(|_| sibling(rng, &model)).collect();
            if kind == 5 { rows.into() } else { rows.into_iter().map(|row| (text(rng), row)).collect() }
        }
    }
}

#[test]
fn encoding_agrees_with_toon_format() {
    let (mut rng, mut tables) = (Rng::with_seed(9), 0);
    for _ in 0..20_000 {
        let value = value(&mut rng, 3);
        let ours = gx_runtime::__private::toon(&gx_core::json::parse(&value.to_string()).unwrap(), None);
        assert_eq!(ours, toon_format::encode_default(&value).unwrap(), "{value}");
        tables += usize::from(ours.contains("]{"));
    }
    assert!(tables > 3000, "too few tables: {tables}");
}
