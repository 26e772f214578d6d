//! The `format`s of a string that gx checks.

/// A `format` of a string.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum StringFormat {
    /// RFC 3339's `date-time`.
    DateTime,
    /// RFC 3339's `full-date`.
    Date,
    /// A UUID with its hyphens.
    Uuid,
}

impl StringFormat {
    /// Each format, by its name in a tool file and in JSON Schema.
    pub const NAMES: [(&str, Self); 3] = [("date-time", Self::DateTime), ("date", Self::Date), ("uuid", Self::Uuid)];

    /// The name in a tool file.
    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize].0
    }

    /// What a valid value is, with an example.
    pub fn described(self) -> &'static str {
        match self {
            Self::DateTime => "a date and time with its offset, such as 2026-01-31T09:30:00Z",
            Self::Date => "a day of the calendar, such as 2026-01-31",
            Self::Uuid => "a UUID, such as 123e4567-e89b-12d3-a456-426614174000",
        }
    }

    /// Whether `text` is of this format.
    pub fn accepts(self, text: &str) -> bool {
        match (self, text.as_bytes()) {
            (Self::Date, date) => is_date(date),
            (Self::DateTime, text) => {
                matches!(text.split_at_checked(10), Some((date, [b'T' | b't', time @ ..])) if is_date(date) && is_time(time))
            }
            (Self::Uuid, _) => {
                text.split('-').map(str::len).eq([8, 4, 4, 4, 12])
                    && text.bytes().all(|byte| byte == b'-' || byte.is_ascii_hexdigit())
            }
        }
    }
}

fn number(digits: &[u8]) -> Option<u32> {
    digits.iter().try_fold(0, |number, digit| Some(number * 10 + char::from(*digit).to_digit(10)?))
}

fn is_date(text: &[u8]) -> bool {
    let &[y0, y1, y2, y3, b'-', m0, m1, b'-', d0, d1] = text else { return false };
    let days = match (number(&[y0, y1, y2, y3]), number(&[m0, m1])) {
        (Some(year), Some(2)) if year % 4 == 0 && (year % 100 != 0 || year % 400 == 0) => 29,
        (Some(_), Some(2)) => 28,
        (Some(_), Some(4 | 6 | 9 | 11)) => 30,
        (Some(_), Some(1..=12)) => 31,
        _ => 0,
    };
    number(&[d0, d1]).is_some_and(|day| (1..=days).contains(&day))
}

fn is_clock(text: &[u8]) -> bool {
    matches!(text, &[h0, h1, b':', m0, m1] if matches!((number(&[h0, h1]), number(&[m0, m1])), (Some(..24), Some(..60))))
}

fn is_time(text: &[u8]) -> bool {
    let Some((clock, [b':', s0, s1, rest @ ..])) = text.split_at_checked(5) else { return false };
    let offset = match rest {
        [b'.', b'0'..=b'9', ..] => &rest[1 + rest[1..].iter().take_while(|byte| byte.is_ascii_digit()).count()..],
        _ => rest,
    };
    // A leap second is the 60th.
    is_clock(clock)
        && matches!(number(&[*s0, *s1]), Some(..=60))
        && (matches!(offset, [b'Z' | b'z']) || matches!(offset, [b'+' | b'-', zone @ ..] if is_clock(zone)))
}

#[cfg(test)]
mod tests {
    use super::StringFormat::{Date, DateTime, Uuid};

    #[test]
    fn accepts_only_its_format() {
        for (format, good, bad) in [
            (
                Date,
                "2024-02-29 2000-02-29 0001-12-31",
                "2026-02-29 1900-02-29 2026-13-01 2026-04-31 2026-1-1 2026-01-00",
            ),
            (
                DateTime,
                "2026-01-31T09:30:00Z 2026-01-31t23:59:60.123456789012-08:00",
                "2026-01-31 2026-01-31T09:30:00 2026-01-31T24:00:00Z 2026-01-31T09:30Z 2026-01-31T09:30:00.Z 2026-01-3é",
            ),
            (
                Uuid,
                "123E4567-e89b-12d3-a456-426614174000",
                "123e4567e89b12d3a456426614174000 123e4567-e89b-12d3-a456-42661417400g",
            ),
        ] {
            assert!(good.split(' ').all(|text| format.accepts(text)), "{good}");
            bad.split(' ').for_each(|text| assert!(!format.accepts(text), "{text}"));
        }
    }
}
