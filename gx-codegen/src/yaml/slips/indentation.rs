//! Repairs that move a line sideways.

use std::cmp::{Ordering, Reverse};
use std::collections::{BTreeMap, BTreeSet};

use super::lines::{Line, Value};
use super::repair::{Evidence, Repair, RepairKind};

/// How many lines on each side of a moved one are compared.
const CONTEXT: usize = 40;

/// The spaces by which the file most often indents a level. An odd width that is seen once may be the slip.
pub(super) fn usual_step(lines: &[Line<'_>]) -> usize {
    let mut counts = BTreeMap::<usize, usize>::new();
    for (above, line) in lines.iter().zip(lines.iter().skip(1)).filter(|(above, _)| above.scan.value == Value::Below) {
        if let Some(step @ 1..) = line.indent.checked_sub(above.indent + above.scan.key_column()) {
            *counts.entry(step).or_default() += 1;
        }
    }
    let believable = counts.into_iter().filter(|(step, count)| *count > 1 || step.is_multiple_of(2));
    believable.min_by_key(|(_, count)| Reverse(*count)).map_or(2, |(step, _)| step)
}

/// The columns that the line at `index` may have been meant for, each with how much tidier that makes the file.
pub(super) fn repairs(lines: &[Line<'_>], index: usize, step: usize) -> Vec<(Repair, usize)> {
    let first = index.saturating_sub(CONTEXT);
    let (near, line) = (&lines[first..lines.len().min(index + CONTEXT)], &lines[index]);
    let oddities = |indent: usize| count_oddities(near, index - first, indent, step);
    let neighbours = &lines[index.saturating_sub(1)..lines.len().min(index + 2)];
    let columns = neighbours.iter().flat_map(|own| [own.indent, own.indent + own.scan.dashes]);
    let columns: BTreeSet<usize> = columns.chain(line.indent.saturating_sub(4)..=line.indent + 4).collect();
    let now = oddities(line.indent);
    let repair = |column: usize| {
        let then = oddities(column);
        let evidence = match then.cmp(&now) {
            Ordering::Less => Evidence::Strong,
            Ordering::Equal => Evidence::Weak,
            Ordering::Greater => return None,
        };
        let (range, replacement) = (line.offset - line.indent..line.offset, " ".repeat(column));
        Some((
            Repair { range, replacement, offset: line.offset, evidence, kind: RepairKind::Indent(column) },
            now - then,
        ))
    };
    let mut repairs: Vec<_> = columns.into_iter().filter(|column| *column != line.indent).filter_map(repair).collect();
    repairs.sort_by_key(|(repair, _)| repair.replacement.len().abs_diff(line.indent));
    repairs
}

/// The key that a line after `above` would be under, at `column`.
pub(super) fn owner<'s>(above: &[Line<'s>], column: usize) -> Option<&'s str> {
    let is_owner = |line: &&Line<'_>| line.scan.has_key && !line.is_prose && line.indent + line.scan.dashes < column;
    let line = above.iter().rfind(is_owner)?;
    line.text[line.scan.dashes..].split(':').next()
}

/// Weighs what is odd about the indentation of `lines`, with the one at `moved` at `indent`.
/// What YAML forbids counts two, and what is only untidy counts one.
fn count_oddities(lines: &[Line<'_>], moved: usize, indent: usize, step: usize) -> usize {
    // The columns of the open levels; the last key's column and value; the column of the prose under it.
    let (mut levels, mut above, mut prose) = (Vec::<usize>::new(), None::<(usize, Value)>, None);
    let mut oddities = 0;
    for (index, line) in lines.iter().enumerate() {
        let (indent, scan) = (if index == moved { indent } else { line.indent }, &line.scan);
        let is_untidy = |column: usize| usize::from(indent != column + step);
        match above {
            Some((column, Value::Block)) if indent > column => {
                oddities += prose.map_or(is_untidy(column), |prose| 2 * usize::from(indent < prose));
                prose.get_or_insert(indent);
                continue;
            }
            Some((column, Value::Open)) if indent > column || !line.inside.is_empty() => continue,
            Some((column, Value::Whole)) if indent > column => {
                oddities += 2 * usize::from(scan.is_entry());
                if !scan.is_entry() {
                    continue;
                }
            }
            Some((column, Value::Below)) if indent > column => oddities += is_untidy(column),
            Some((column, value)) => {
                let is_own_list = scan.dashes > 0 && indent == column && value == Value::Below;
                let is_left_empty = value == Value::Below && !is_own_list || value == Value::Block && prose.is_none();
                let is_between_levels =
                    !levels.contains(&indent) && levels.first().is_some_and(|first| *first < indent);
                oddities += usize::from(is_left_empty) + 2 * usize::from(is_between_levels || !scan.is_entry());
            }
            None => oddities += 2 * usize::from(line.number == 1 && indent > 0),
        }
        levels.retain(|level| *level < indent);
        levels.extend([indent, indent + scan.key_column()]);
        (above, prose) = (Some((indent + scan.key_column(), scan.value)), None);
    }
    oddities
}
