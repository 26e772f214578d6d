//! The field that tells the members of a union apart, and the values that name each.

use std::collections::{HashMap, HashSet};

use crate::openapi::files::reference;
use crate::openapi::schema::flat::{Flat, Flattener};
use crate::openapi::schema::keywords::Kinds;
use crate::openapi::tree::JsonNode;

/// How many schemas of nested unions are searched for the values of one member.
const MOST_SEARCHED: usize = 1024;

/// The tag of `union` and the values for each of `members`: from its `discriminator`, or else from a field that is
/// another constant in each object.
pub(super) fn tags<'a>(
    flattener: &Flattener<'_, 'a>,
    union: &Flat<'a>,
    members: &[&Flat<'a>],
) -> Option<(&'a str, Vec<Vec<&'a str>>)> {
    let discriminator = union.last("discriminator");
    let Some((discriminator, tag)) =
        discriminator.and_then(|own| Some((own, own.as_text().or(own.text("propertyName"))?)))
    else {
        return inferred(flattener, members);
    };
    let mut mapped: HashMap<&str, Vec<&'a str>> = HashMap::new();
    for entry in discriminator.entries_of("mapping") {
        mapped.entry(last_name(entry.as_text().unwrap_or_default())).or_default().push(entry.key);
    }
    let of_member = |member: &&Flat<'a>| {
        let name = member.parts.last().and_then(|part| reference(part)).and_then(JsonNode::as_text).map(last_name);
        let own = || Some(constants(flattener, member, tag)).filter(|values| !values.is_empty());
        name.and_then(|name| mapped.get(name).cloned()).or_else(own).unwrap_or_else(|| name.into_iter().collect())
    };
    Some((tag, members.iter().map(of_member).collect()))
}

/// The name at the end of a `$ref`.
pub(super) fn last_name(reference: &str) -> &str {
    let name = reference.rsplit(['/', '#']).next().unwrap_or(reference);
    [".json", ".yaml", ".yml"].iter().find_map(|extension| name.strip_suffix(extension)).unwrap_or(name)
}

fn inferred<'a>(flattener: &Flattener<'_, 'a>, members: &[&Flat<'a>]) -> Option<(&'a str, Vec<Vec<&'a str>>)> {
    let is_object = |member: &Flat<'a>| member.choice().is_some() || member.likely_kinds() == Kinds::OBJECT;
    let objects: Vec<&Flat<'a>> = members.iter().copied().filter(|member| is_object(member)).collect();
    let required = objects.first().filter(|_| objects.len() == members.len() && objects.len() > 1)?.all("required");
    required.flat_map(JsonNode::items).filter_map(JsonNode::as_text).find_map(|tag| {
        let mut seen = HashSet::new();
        let distinct = |member: &&Flat<'a>| {
            Some(constants(flattener, member, tag))
                .filter(|own| !own.is_empty() && own.iter().all(|value| seen.insert(*value)))
        };
        Some((tag, objects.iter().map(distinct).collect::<Option<_>>()?))
    })
}

/// The strings that `member`, or any member of it, allows for the field `tag`.
fn constants<'a>(flattener: &Flattener<'_, 'a>, member: &Flat<'a>, tag: &str) -> Vec<&'a str> {
    let (mut found, mut pending, mut seen) = (Vec::new(), Vec::new(), HashSet::new());
    let mut search = |flat: &Flat<'a>, pending: &mut Vec<&'a JsonNode<'a>>| {
        let parts: Vec<_> = flat.all("properties").filter_map(|properties| properties.get(tag)).collect();
        let values = flattener.refine(&parts).map(|field| field.values()).unwrap_or_default();
        if values.is_empty() {
            pending.extend(flat.choice().iter().flat_map(|choice| choice.members.iter().rev()));
        }
        found.extend(values.into_iter().filter_map(JsonNode::as_text).filter(|value| seen.insert(*value)));
    };
    search(member, &mut pending);
    for _ in 0..MOST_SEARCHED {
        let Some(next) = pending.pop() else { break };
        flattener.flatten(&[next]).iter().for_each(|flat| search(flat, &mut pending));
    }
    found
}
