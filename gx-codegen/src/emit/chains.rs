//! Cuts the chains of types that are too long for the compiler. A description's author cannot be asked to.

use std::collections::{HashSet, VecDeque};

use crate::check::depth::{CONTAINER, MOST_STEPS};
use crate::emit::graph;
use crate::model::types::{Kind, Presence, TypeId, Types};

/// The fields and members, each by its owner and position, whose values stand behind a `Deep`.
pub(super) fn cuts(types: &Types<'_>, roots: impl IntoIterator<Item = usize>) -> HashSet<(usize, usize)> {
    let (edges, steps): (Vec<Vec<usize>>, Vec<Vec<usize>>) =
        types.ids().map(|id| links(types, id).into_iter().unzip()).unzip();
    let (components, walk) = (graph::components(&edges), graph::walk(&edges, roots));
    // The compiler goes through a cycle breadth first, so one that is dense is short, however many types it has.
    let (mut distances, mut long) = (vec![None; edges.len()], HashSet::new());
    for root in (0..steps.len()).filter(|node| components[*node] == *node) {
        let mut waiting = VecDeque::from([(root, 0)]);
        while let Some((node, distance)) = waiting.pop_front() {
            if components[node] == root && distances[node].is_none() {
                distances[node] = Some(distance);
                long.extend((distance > MOST_STEPS - 10).then_some(root));
                waiting.extend(edges[node].iter().zip(&steps[node]).map(|(next, steps)| (*next, distance + steps)));
            }
        }
    }
    let mut cuts: HashSet<_> = walk.back_edges.into_iter().filter(|edge| long.contains(&components[edge.0])).collect();
    let mut lengths = vec![0; edges.len()];
    for node in walk.finished {
        for (position, &next) in edges[node].iter().enumerate() {
            let is_in_short_cycle = components[next] == components[node] && !long.contains(&components[node]);
            let length = steps[node][position] + if is_in_short_cycle { 0 } else { lengths[next] };
            cuts.extend((length > MOST_STEPS).then_some((node, position)));
            lengths[node] = lengths[node].max(if cuts.contains(&(node, position)) { CONTAINER } else { length });
        }
    }
    cuts
}

/// For each field or member of `id`, the type at the end of its lists and maps, and the steps to that.
fn links(types: &Types<'_>, id: TypeId) -> Vec<(usize, usize)> {
    let link = |child: TypeId, is_optional: bool| {
        let inner =
            |id: &TypeId| if let Kind::List(inner) | Kind::Map(inner) = *types.kind(*id) { inner } else { None };
        let levels = std::iter::successors(Some(child), inner).take(MOST_STEPS / CONTAINER).enumerate();
        let (containers, end) = levels.last().unwrap_or((0, child));
        (types.resolve(end).index(), 1 + usize::from(is_optional || types[child].nullable) + containers * CONTAINER)
    };
    match &types[id].kind {
        Kind::Record { fields, .. } => {
            fields.iter().map(|own| link(own.ty, !matches!(own.presence, Presence::Required))).collect()
        }
        Kind::Union { members, .. } => members.iter().map(|own| link(own.ty, false)).collect(),
        _ => Vec::new(),
    }
}
