//! Text that is valid YAML, and seldom what its author meant. In quotes, none of it is suspect.

use super::document::Document;
use super::node::{Content, Node};

/// Placing an item that spans lines takes a pass over the file.
const MOST_PLACED: usize = 8;

/// Calls `warn` with each suspect node, the cause and the fix.
pub(crate) fn find_suspects<'a>(document: &Document<'a>, warn: &mut dyn FnMut(Node<'a>, &str, &str)) {
    Search { document, warn, placed: 0 }.visit(document.root);
}

struct Search<'s, 'a> {
    document: &'s Document<'a>,
    warn: &'s mut dyn FnMut(Node<'a>, &str, &str),
    placed: usize,
}

impl<'a> Search<'_, 'a> {
    fn visit(&mut self, node: Node<'a>) {
        match node.kind {
            Content::Map(pairs) => pairs.iter().for_each(|(key, value)| {
                self.visit(*key);
                self.visit(*value);
            }),
            Content::List(items) => items.iter().for_each(|item| {
                self.swallowed_item(*item);
                self.visit(*item);
            }),
            Content::Text(text) => {
                let is_unquoted = |start: usize| !self.document.source[..start].ends_with(['"', '\'']);
                if let Some((message, help)) = odd_quotes(text)
                    && self.document.verbatim_offset(node).is_some_and(is_unquoted)
                {
                    (self.warn)(node, message, help);
                }
            }
            _ => {}
        }
    }

    /// An item that is indented past the one before becomes more of that one's text.
    fn swallowed_item(&mut self, item: Node<'a>) {
        let Content::Text(text) = item.kind else { return };
        if self.document.verbatim_offset(item).is_some() || !text.contains(" - ") || self.placed == MOST_PLACED {
            return;
        }
        self.placed += 1;
        let mut lines = self.document.source[self.document.offset(item)..].lines();
        let goes_on = lines
            .next()
            .and_then(|first| text.strip_prefix(first.trim_end()))
            .is_some_and(|rest| rest.starts_with(" - "));
        if goes_on {
            let help = "indent both dashes alike; if it is one item, put it in quotes";
            (self.warn)(item, "YAML reads the next line as more of this item's text", help);
        }
    }
}

fn odd_quotes(text: &str) -> Option<(&'static str, &'static str)> {
    let is_wrapped = |open: char, close: char| {
        // A comma or a `#` may have cut the text short of its closing quote.
        text.strip_prefix(open)
            .is_some_and(|rest| !rest.contains(open) && (rest.ends_with(close) || !rest.contains(close)))
    };
    // Around a placeholder, the reader of templates says more.
    let is_placeholder =
        || text.trim_start_matches(['“', '‘']).starts_with('{') && text.trim_end_matches(['”', '’']).ends_with('}');
    if (is_wrapped('“', '”') || is_wrapped('‘', '’')) && !is_placeholder() {
        let help = "replace them with straight quotes; to keep them, put straight quotes around the whole";
        return Some(("YAML does not read curly quotes as quotes, so they are part of this text", help));
    }
    // After a small number, as in `a pipe of 5"`, it is a unit.
    let rest = text.strip_suffix('"').filter(|rest| !rest.contains('"'))?;
    let is_unit = rest.rsplit_once(' ').is_some_and(|(_, last)| last.parse::<f32>().is_ok_and(|inches| inches < 100.0));
    (!is_unit).then_some((
        "this text ends in a quote that nothing opens, so the quote is part of it",
        "add the opening quote; to keep it, put single quotes around the whole",
    ))
}
