//! Random expressions on random documents.

use fastrand::Rng;
use gx_codegen::pick::{FaultKind, lower, need};
use gx_core::json::{self, Budget, Value};
use gx_core::pick::Need;
use gx_runtime::__private::{PickError, evaluate};

/// The road that a tool's `pick` takes: lowering, parsing only what is needed, evaluating.
pub fn pick(expression: &str, json: &str, skip: bool) -> Result<Value, &'static str> {
    let arena = Box::leak(Box::new(bumpalo::Bump::new()));
    let expr = lower(expression, arena).map_err(|faults| match faults[0].kind {
        FaultKind::Syntax => "syntax",
        FaultKind::UnknownFunction => "unknown-function",
        FaultKind::InvalidArity => "invalid-arity",
        FaultKind::InvalidType => "invalid-type",
        FaultKind::InvalidValue => "invalid-value",
    })?;
    let (need, budget) = (arena.alloc(if skip { need(&[expr], arena) } else { Need::All }), Budget::new(usize::MAX));
    evaluate(&expr, &json::parse_needed(json, need, &budget, None).unwrap(), &budget).map_err(|error| match error {
        PickError::InvalidType(_) => "invalid-type",
        PickError::TooLarge => "too-large",
    })
}

pub fn one_of<T: Clone>(rng: &mut Rng, options: &[T]) -> T {
    options[rng.usize(..options.len())].clone()
}

pub fn document(rng: &mut Rng, depth: usize) -> String {
    match rng.u8(if depth == 0 {
        0..2
    } else if depth < 4 {
        0..5
    } else {
        4..5
    }) {
        0 | 2 => {
            let mut members = Vec::new();
            for _ in 0..rng.usize(..6) {
                members.push(format!("\"{}\":{}", one_of(rng, &["a", "b", "c", "d"]), document(rng, depth + 1)));
            }
            format!("{{{}}}", members.join(","))
        }
        1 | 3 => format!("[{}]", (0..rng.usize(..4)).map(|_| document(rng, depth + 1)).collect::<Vec<_>>().join(",")),
        _ => one_of(rng, &["null", "true", "false", "0", "1", "2.5", "\"\"", "\"a\"", "\"b\""]).into(),
    }
}

/// Each `E` becomes an expression and each `F` a field.
pub fn expression(rng: &mut Rng, depth: usize) -> String {
    const LEAVES: &str = "F;F;F;@;F.F;*;[];[0];[*].F;`1`;'a'";
    const FORMS: &str = "E.F;E | E;E[];E[*].F;E[].F;E.*;E.*.F;E[-1];E[::-1].F;E[?E];E[?E].F;[?F].{x: E};(E || E);(E && E);!(E);\
        (E == E);(E < E);[E, E];{a: E, b: E};{a: E, b: E}.F;length(E);keys(E);values(E);type(E);to_array(E);to_string(E);\
        not_null(E, E);reverse(E);merge(E, E);map(&E, E);sort_by(E, &type(E));max_by(E, &to_string(E));contains(E, E)";
    let forms: Vec<&str> = if depth == 0 { LEAVES } else { FORMS }.split(';').collect();
    let form = one_of(rng, &forms);
    let piece = |c| match c {
        'E' => {
            let depth = rng.usize(..depth);
            expression(rng, depth)
        }
        'F' => one_of(rng, &["a", "b", "c"]).into(),
        c => c.to_string(),
    };
    form.chars().map(piece).collect()
}

#[test]
fn skipping_fields_never_changes_a_pick() {
    let (mut rng, mut telling) = (Rng::with_seed(3), 0);
    for _ in 0..30_000 {
        let (expression, json) = (expression(&mut rng, 3), document(&mut rng, 0));
        let [skipped, whole] = [true, false].map(|skip| pick(&expression, &json, skip).map(|value| value.to_json()));
        assert_eq!(skipped, whole, "{expression} on {json}");
        telling += usize::from(whole.is_ok_and(|text| !["null", "[]"].contains(&&*text)));
    }
    assert!(telling > 6000, "too few picks found anything: {telling}");
}
