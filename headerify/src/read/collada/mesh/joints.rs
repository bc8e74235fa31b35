//! Finds the node that a skin means by a name.

use std::ops::Range;

use crate::read::collada::Result;
use crate::read::collada::element::Element;
use crate::read::collada::escape::unescape_id;
use crate::read::collada::graph::{ColladaGraph, Handle};
use crate::read::common::Quota;

/// Where one `<instance_controller>` looks for its joints.
pub struct JointFinder<'a> {
    graph: &'a ColladaGraph<'a>,
    instance: Element<'a>,
    /// The node that holds the instance.
    user: usize,
    /// The subtrees of its `<skeleton>` elements: ascending and disjoint.
    skeletons: Vec<Range<usize>>,
}

impl<'a> JointFinder<'a> {
    pub fn new(graph: &'a ColladaGraph<'a>, instance: Element<'a>, user: usize) -> Result<Self> {
        let mut finder = Self { graph, instance, user, skeletons: Vec::new() };
        let mut roots = Vec::new();
        for skeleton in instance.children("skeleton") {
            let url = skeleton.text();
            Quota::Steps.spend(16 + url.len(), skeleton)?;
            // A root in another file is an error. One that is merely missing does not restrict the
            // search.
            let found = skeleton.find(url.trim(), &["node"])?.and_then(|root| root.attribute("id"));
            let id = found.unwrap_or(url.trim().trim_start_matches('#'));
            roots.extend(finder.search(id, [Handle::Id, Handle::Sid, Handle::Name], false)?);
        }
        roots.sort_unstable();
        for root in roots {
            if finder.skeletons.last().is_none_or(|last| last.end <= root) {
                finder.skeletons.push(root..graph.nodes[root].end);
            }
        }
        Ok(finder)
    }

    /// Whether any node has this sid, id or name.
    pub fn knows(&self, name: &str) -> bool {
        let handles = [Handle::Sid, Handle::Id, Handle::Name];
        handles.into_iter().any(|handle| !self.graph.called(handle, name).is_empty())
    }

    /// The node for one entry of `array`.
    pub fn find(&self, name: &str, array: Element) -> Result<Option<usize>> {
        if array.tag() == "SIDREF_array"
            && let Some(node) = self.follow_path(name)?
        {
            return Ok(Some(node));
        }
        let (name, order) = match array.tag() {
            "IDREF_array" => (name, [Handle::Id, Handle::Sid, Handle::Name]),
            "SIDREF_array" => {
                (name.rsplit('/').next().unwrap_or(name), [Handle::Sid, Handle::Id, Handle::Name])
            }
            _ => (name, [Handle::Sid, Handle::Id, Handle::Name]),
        };
        // A unique id means the same node, in or out of the skeleton.
        let scoped = array.tag() != "IDREF_array" || self.graph.called(Handle::Id, name).len() != 1;
        for (name, in_skeleton) in [(name, scoped), (name, false), (&unescape_id(name), false)] {
            if let Some(node) = self.search(name, order, in_skeleton)? {
                return Ok(Some(node));
            }
        }
        Ok(None)
    }

    /// An id, and then sids, each searched for breadth-first under the one before.
    fn follow_path(&self, path: &str) -> Result<Option<usize>> {
        let (graph, mut steps) = (self.graph, path.split('/'));
        let id = steps.next().unwrap_or_default();
        Quota::Steps.spend(graph.called(Handle::Id, id).len(), self.instance)?;
        let mut found = graph.choose(graph.called(Handle::Id, id).to_vec(), self.user)?;
        for sid in steps {
            let Some(scope) = found else { break };
            let called = graph.called(Handle::Sid, sid);
            Quota::Steps.spend(called.len(), self.instance)?;
            let inside =
                called.iter().filter(|&&node| (scope..graph.nodes[scope].end).contains(&node));
            found = inside.copied().min_by_key(|&node| graph.nodes[node].depth);
        }
        Ok(found)
    }

    fn search(&self, name: &str, order: [Handle; 3], in_skeleton: bool) -> Result<Option<usize>> {
        for handle in order {
            let called = self.graph.called(handle, name);
            Quota::Steps.spend(called.len(), self.instance)?;
            let nodes =
                called.iter().copied().filter(|&node| !in_skeleton || self.is_in_skeleton(node));
            let mut nodes: Vec<_> = nodes.collect();
            if in_skeleton && handle == Handle::Sid {
                // The search is breadth-first.
                let rank =
                    |node: usize| (!self.graph.nodes[node].is_joint, self.graph.nodes[node].depth);
                let best = nodes.iter().map(|&node| rank(node)).min();
                nodes.retain(|&node| Some(rank(node)) == best);
            }
            if let Some(node) = self.graph.choose(nodes, self.user)? {
                return Ok(Some(node));
            }
        }
        Ok(None)
    }

    fn is_in_skeleton(&self, node: usize) -> bool {
        let next = self.skeletons.partition_point(|range| range.end <= node);
        self.skeletons.get(next).is_some_and(|range| range.contains(&node))
    }
}
