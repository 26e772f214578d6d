//! The file that `envFile` names. As in VS Code, and unlike in the dotenv crates, `$` in a value is only text.

/// The variables of `text`, or the number of the first line that is not `NAME=VALUE`.
pub(super) fn parse(text: &str) -> Result<Vec<(String, String)>, usize> {
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    let (mut rest, mut variables) = (text.trim_start(), Vec::new());
    while !rest.is_empty() {
        if rest.starts_with('#') {
            rest = split_line(rest).1;
        } else {
            let line_number = || text[..text.len() - rest.len()].matches('\n').count() + 1;
            let (variable, after) = assignment(rest).ok_or_else(line_number)?;
            variables.push(variable);
            rest = after;
        }
        rest = rest.trim_start();
    }
    Ok(variables)
}

fn split_line(text: &str) -> (&str, &str) {
    text.split_once('\n').unwrap_or((text, ""))
}

/// The variable at the start of `text`, and the lines after it.
fn assignment(text: &str) -> Option<((String, String), &str)> {
    let (name, rest) = text.strip_prefix("export ").unwrap_or(text).split_once('=')?;
    let name = Some(name.trim_matches([' ', '\t'])).filter(|name| !name.is_empty())?;
    if name.contains(char::is_whitespace) {
        return None;
    }
    let start = rest.trim_start_matches([' ', '\t']);
    let (value, after) = match start.chars().next() {
        Some(quote @ ('"' | '\'' | '`')) => quoted(&start[1..], quote)?,
        _ => {
            // A `#` starts a comment only after a space, since passwords hold it.
            let (line, after) = split_line(rest);
            let end = [" #", "\t#"].iter().filter_map(|comment| line.find(comment)).min();
            (line[..end.unwrap_or(line.len())].trim().to_owned(), after)
        }
    };
    Some(((name.to_owned(), value), after))
}

/// The value up to the closing `quote`, which may be on a later line, and the lines after it.
fn quoted(mut text: &str, quote: char) -> Option<(String, &str)> {
    const ESCAPES: [(&str, char); 3] = [("\\n", '\n'), ("\\r", '\r'), ("\\\"", '"')];
    let mut value = String::new();
    while !text.starts_with(quote) {
        let (length, character) = match ESCAPES.iter().find(|(escape, _)| quote == '"' && text.starts_with(escape)) {
            Some((escape, character)) => (escape.len(), *character),
            None => text.chars().next().map(|character| (character.len_utf8(), character))?,
        };
        value.push(character);
        text = &text[length..];
    }
    let (tail, after) = split_line(&text[1..]);
    (tail.trim().is_empty() || tail.trim_start().starts_with('#')).then_some((value, after))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_stay_as_typed() {
        for (line, value) in [
            ("A=pa$$w0rd${HOME}$HOME", "pa$$w0rd${HOME}$HOME"),
            ("export A = \"p$x \\\"q\\\" \\d\\n\" # note", "p$x \"q\" \\d\n"),
            ("A='a\\n#b'", "a\\n#b"),
            ("A=a#b it's=c # note", "a#b it's=c"),
            ("A=\"one\r\ntwo\"", "one\ntwo"),
            ("A= # note", ""),
        ] {
            let expected = vec![("A".into(), value.into()), ("B".into(), "2".into())];
            assert_eq!(parse(&format!("# first\r\n\r\n{line}\r\nB=2")), Ok(expected), "{line}");
        }
    }

    #[test]
    fn a_bad_line_is_found() {
        for line in ["A", "=1", "A=\"open", "A='a'b", "A B=1"] {
            assert_eq!(parse(&format!("Z=0\n\n{line}\nB=2")), Err(3), "{line}");
        }
    }
}
