//! Tries repairs, within a bound, until one makes the file sound.

use std::cmp::Reverse;

use bumpalo::Bump;
use gx_core::text::abridged;

use super::lines::{Line, lines};
use super::repair::{Evidence, Repair, RepairKind};
use super::{indentation, punctuation};
use crate::yaml::document::Document;
use crate::yaml::node::{Content, Node};

/// Each try parses and checks the whole file, so a large one gets fewer.
const MOST_TRIES: usize = 40;
const MOST_BYTES_TRIED: usize = 512 << 10;
/// How many of the lines nearest to an error are looked at.
const MOST_LINES: usize = 60;
/// How many lines from an error a repair may be that nothing else speaks for.
const NEAR: usize = 3;

/// A mistake in one line that explains a file's errors.
pub(crate) struct SyntaxSlip {
    /// From 1.
    pub line: usize,
    pub offset: usize,
    pub message: String,
    pub help: String,
    /// Where the line is valid YAML and may be meant as it stands: what must be so for `help` to apply.
    pub condition: Option<&'static str>,
}

/// The slip behind the errors on `error_lines` of `source`. `check` gives the lines of the errors of a repaired text.
pub(crate) fn find_slip(
    source: &str,
    error_lines: &[usize],
    mut check: impl FnMut(&str) -> Vec<usize>,
) -> Option<SyntaxSlip> {
    let tries = MOST_TRIES.min(MOST_BYTES_TRIED / source.len().max(1));
    let arena = Bump::new();
    let nodes = match (tries > 0).then(|| Document::parse(source, &arena))? {
        Ok(document) => Some(count_nodes(document.root)),
        Err(error) if error.is_certain => return None,
        Err(_) => None,
    };
    let lines = lines(source);
    // A file that does not parse may have other mistakes as well.
    let mut best = None::<(usize, usize, Repair)>;
    for (index, repair) in candidates(&lines, error_lines, nodes.is_some()).into_iter().take(tries) {
        let (repaired, arena) = (repair.apply(source), Bump::new());
        let Ok(document) = Document::parse(&repaired, &arena) else { continue };
        // Any faulty entry can be indented into the text above it, which only hides it.
        if matches!(repair.kind, RepairKind::Indent(_)) && nodes > Some(count_nodes(document.root)) {
            continue;
        }
        let errors = check(&repaired);
        let is_clear_of_errors = nodes.is_none()
            && repair.evidence == Evidence::Strong
            && errors.iter().all(|line| line.abs_diff(lines[index].number) > 1);
        if errors.is_empty() || is_clear_of_errors && best.as_ref().is_none_or(|(fewest, ..)| errors.len() < *fewest) {
            best = Some((errors.len(), index, repair));
        }
        if errors.is_empty() {
            break;
        }
    }
    let (_, index, repair) = best?;
    describe(source, &lines[..=index], &repair, nodes.is_some())
}

/// Repairs, each with the index of its line, the likeliest first.
fn candidates(lines: &[Line<'_>], error_lines: &[usize], parses: bool) -> Vec<(usize, Repair)> {
    // The parser stumbles at a slip or after it, so a later line counts as further away.
    let distance = |line: &Line<'_>| {
        let from = |error: &usize| 2 * line.number.abs_diff(*error) + usize::from(line.number > *error);
        error_lines.iter().map(from).min().unwrap_or(0)
    };
    let mut nearest: Vec<(usize, usize)> = lines.iter().map(distance).zip(0..).collect();
    nearest.sort_unstable();
    let (step, mut ranked) = (indentation::usual_step(lines), Vec::new());
    for (distance, index) in nearest.into_iter().take(MOST_LINES) {
        // A slip in punctuation leaves its own line odd, and often the next one too, which moving it would only hide.
        let repairs = punctuation::repairs(lines, index).into_iter().map(|repair| (repair, usize::MAX));
        let repairs =
            repairs.map(|(repair, gain)| (if repair.evidence == Evidence::Strong { gain } else { 0 }, repair));
        let moves = indentation::repairs(lines, index, step).into_iter().map(|(repair, gain)| (gain, repair));
        for (gain, repair) in moves.chain(repairs) {
            // A key that has slipped into the text above it is missed at the start of its map, which may be far off.
            let line = &lines[index];
            let frees_key =
                line.is_prose && line.scan.has_key && matches!(repair.kind, RepairKind::Indent(to) if to < line.indent);
            let is_likely = repair.evidence == Evidence::Strong || distance <= 2 * NEAR + 1 || frees_key;
            if is_likely && !(parses && repair.kind == RepairKind::Quote) {
                ranked.push(((Reverse(gain), distance), index, repair));
            }
        }
    }
    ranked.sort_by_key(|(rank, ..)| *rank);
    ranked.into_iter().map(|(_, index, repair)| (index, repair)).collect()
}

/// `lines` end with the repaired one.
fn describe(source: &str, lines: &[Line<'_>], repair: &Repair, parses: bool) -> Option<SyntaxSlip> {
    let (line, above) = lines.split_last()?;
    let (message, help) = match repair.kind {
        RepairKind::Quote => return None,
        RepairKind::Punctuation(cause, fix) => (cause.to_owned(), format!("{fix}: `{}`", repair.excerpt(source))),
        RepairKind::Indent(column) => {
            let spaces = |count: usize| format!("{count} space{}", if count == 1 { "" } else { "s" });
            let owner = indentation::owner(above, column).map(|owner| abridged(owner, 40));
            let help = match owner {
                _ if column == 0 => "remove its indentation".into(),
                Some(owner) => format!("indent it by {}, under `{owner}`", spaces(column)),
                None => format!("indent it by {}", spaces(column)),
            };
            (
                format!("this line's indentation is {}, which does not fit the lines around it", spaces(line.indent)),
                help,
            )
        }
    };
    let condition = match repair.kind {
        RepairKind::Indent(_) if parses => Some("this line is at the wrong level"),
        RepairKind::Punctuation(cause, _) if parses && repair.evidence == Evidence::Weak => Some(cause),
        _ => None,
    };
    Some(SyntaxSlip { line: line.number, offset: repair.offset, message, help, condition })
}

fn count_nodes(node: Node<'_>) -> usize {
    1 + match node.kind {
        Content::List(items) => items.iter().copied().map(count_nodes).sum(),
        Content::Map(pairs) => pairs.iter().map(|(key, value)| count_nodes(*key) + count_nodes(*value)).sum(),
        _ => 0,
    }
}
