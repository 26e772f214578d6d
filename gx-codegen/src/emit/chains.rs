//! Cuts the chains of types that are too long for the compiler. It follows one to its end to prove it `Send`.

use std::collections::{HashSet, VecDeque};

use crate::emit::graph;
use crate::model::nest::{CONTAINER, Nest};
use crate::model::types::{Kind, Presence, TypeId, Types};

/// The compiler's default `recursion_limit`, less the steps inside a scalar and around a call's result.
const MOST_STEPS: usize = 110;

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
    let (mut lengths, mut room) = (vec![0; edges.len()], vec![MOST_STEPS; edges.len()]);
    for id in types.ids().filter(|id| matches!(types[*id].kind, Kind::List(_) | Kind::Map(_))) {
        let nest = Nest::of(types, id);
        room[nest.end.index()] = room[nest.end.index()].min(nest.room());
    }
    for node in walk.finished {
        for (position, &next) in edges[node].iter().enumerate() {
            let is_in_short_cycle = components[next] == components[node] && !long.contains(&components[node]);
            let length = steps[node][position] + if is_in_short_cycle { 0 } else { lengths[next] };
            cuts.extend((length > room[node]).then_some((node, position)));
            lengths[node] = lengths[node].max(if cuts.contains(&(node, position)) { CONTAINER } else { length });
        }
    }
    cuts
}

/// For each field or member of `id`, and its other keys, the type at the end of its lists and maps, and the steps to that.
fn links(types: &Types<'_>, id: TypeId) -> Vec<(usize, usize)> {
    let link = |child: TypeId, around: usize| {
        let Nest { end, steps } = Nest::of(types, child);
        (end.index(), 1 + around.max(types[child].nullable.into()) + steps)
    };
    match &types[id].kind {
        Kind::Record { fields, rest } => {
            let fields = fields.iter().map(|own| link(own.ty, (!matches!(own.presence, Presence::Required)).into()));
            fields.chain(rest.map(|rest| link(rest, CONTAINER + 1))).collect()
        }
        Kind::Union { members, .. } => members.iter().map(|own| link(own.ty, 0)).collect(),
        _ => Vec::new(),
    }
}
