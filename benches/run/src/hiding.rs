//! How the time to hide keys grows with the text and with the keys.

use std::hint::black_box;

use gx_runtime::{Redactor, Secret};

use crate::work::{self, Ratio, race, report};

pub fn growth(is_check: bool) {
    let (size, rounds) = if is_check { (40 << 10, 1) } else { (40 << 20, 5) };
    let keys = Vec::from_iter((0..20).map(|number| format!("made-up-key-{number:02}-0123456789abcdefghijklmn")));
    let of = |keys: &[String]| Redactor::new(keys.iter().map(|key| Secret::key("KEY", key)));
    let hide = |redactor: &Redactor, text: &str| assert!(black_box(redactor.text(text)).ends_with("[KEY]"));

    let issues = work::issues(100);
    let (text, twenty, one) = (issues.repeat(size / issues.len()) + &keys[0], of(&keys), of(&keys[..1]));
    let times = race(rounds, [&mut || hide(&twenty, &text), &mut || hide(&one, &text)]);
    report("Hiding 20 keys in 40 MB", "one key", times, Ratio::Time);

    let key = "a".repeat(40) + "b";
    let (redactor, [all, tenth]) = (of(&[key]), [size, size / 10].map(|size| "a".repeat(size) + "b"));
    let times = race(rounds, [&mut || hide(&redactor, &all), &mut || hide(&redactor, &tenth)]);
    report("Hiding 40 `a`s and a `b` in 40 MB of `a`", "in 4 MB", times, Ratio::Time);
}
