//! A channel's `target`: an id, a path of sids, and a member or indices.

use super::binding::TargetBinding;
use crate::read::collada::element::Element;
use crate::read::collada::element::is_joint;
use crate::read::collada::escape::unescape_id;
use crate::read::collada::transform::{Transform, written_width};
use crate::read::collada::{Result, blender};
use crate::read::common::Quota;
use crate::scene::Operation;

/// The numbers that a channel drives.
#[derive(Clone, Copy)]
pub struct ChannelTarget<'a> {
    /// A transform; a `<node>`, for its whole stack as one matrix or for one of
    /// [`blender::PARTS`]; or a `<morph>`, for its weights.
    pub element: Element<'a>,
    /// `None` for all of its numbers.
    pub index: Option<usize>,
    /// Whether the element is instead a value of a material, or holds a visibility.
    pub is_look: bool,
}

pub enum ResolvedTarget<'a> {
    Playable(ChannelTarget<'a>),
    /// A colour, a camera's lens, a node's visibility and the like.
    Other(ChannelTarget<'a>),
    Nothing,
}

impl<'a> ChannelTarget<'a> {
    const fn new(element: Element<'a>, index: Option<usize>) -> Self {
        Self { element, index, is_look: false }
    }

    /// The node that it moves.
    pub fn node(self) -> Option<Element<'a>> {
        match self.element.tag() {
            _ if self.is_look => None,
            "morph" => None,
            "node" => Some(self.element),
            _ => self.element.parent(),
        }
    }

    /// Whether it moves anything in the scene.
    pub fn is_bound(self, binding: &TargetBinding) -> bool {
        match (self.node(), self.index) {
            (Some(node), _) => !binding.joints_of(node).is_empty(),
            (None, Some(index)) => !binding.morphs_of(self.element, index).is_empty(),
            (None, None) => binding.has_morph(self.element),
        }
    }

    pub fn is_angle(self) -> bool {
        let angle = Transform::of(self.element).and_then(|transform| transform.operation.angle());
        angle.is_some() && angle == self.index
    }

    /// How many numbers a key has. `None` for all of a morph's weights, or of a colour.
    pub fn width(self) -> Option<usize> {
        match (self.index, self.element.tag()) {
            (Some(_), _) => Some(1),
            _ if self.is_look => None,
            (None, "node") => Some(16),
            (None, _) => {
                Transform::of(self.element).map(|transform| written_width(transform.operation))
            }
        }
    }
}

#[derive(Clone, Copy)]
enum Selector<'a> {
    All,
    Member(&'a str),
    Index(usize),
    /// A column, then a row.
    Cell(usize, usize),
}

/// Splits off a last `(3)`.
fn last_index(text: &str) -> Option<(&str, usize)> {
    let (rest, index) = text.strip_suffix(')')?.rsplit_once('(')?;
    Some((rest, index.trim().parse::<u16>().ok()?.into()))
}

fn split_selector(text: &str) -> Option<(&str, Selector<'_>)> {
    match last_index(text) {
        Some((rest, last)) => Some(match last_index(rest) {
            Some((rest, first)) => (rest, Selector::Cell(first, last)),
            None => (rest, Selector::Index(last)),
        }),
        None => text.rsplit_once('.').map(|(rest, member)| (rest, Selector::Member(member))),
    }
}

/// Resolves the target of `channel`. Where an id repeats, it prefers a JOINT, then a node that a
/// skin names, and then any node of the model.
pub fn resolve_target<'a>(
    channel: Element<'a>,
    binding: &TargetBinding<'a>,
) -> Result<ResolvedTarget<'a>> {
    let document = binding.document;
    let text = channel.attribute("target").unwrap_or_default().trim_start_matches('#');
    // Ids and sids hold dots, brackets and slashes too, so every way to split is tried.
    let readings = [Some((text, Selector::All)), split_selector(text)];
    let (mut bare_node, mut deeper) = (None, None);
    for (path, selector) in readings.into_iter().flatten() {
        let slashes = path.match_indices('/').map(|(at, _)| at).take(32);
        for split in slashes.chain([path.len()]) {
            let (id, sids) = (&path[..split], path.get(split + 1..).unwrap_or_default());
            let mut scopes: Vec<_> = document.with_id(id).collect();
            if scopes.is_empty() {
                scopes.extend(document.with_id(&unescape_id(id)));
            }
            Quota::Steps.spend(4 * scopes.len() + id.len() / 8, channel)?;
            let own = std::ptr::eq(document, channel.document).then(|| document.part_of(channel));
            scopes.sort_by_key(|&scope| {
                let is_elsewhere = own.is_some_and(|own| own != document.part_of(scope));
                (
                    is_elsewhere,
                    !is_joint(scope),
                    !binding.is_bone(scope),
                    binding.joints_of(scope).is_empty(),
                )
            });
            for &scope in &scopes {
                match descend(scope, sids)? {
                    Some((element, true)) => return Ok(classify(element, selector)),
                    found => {
                        deeper = deeper.or(found.map(|(element, _)| classify(element, selector)))
                    }
                }
            }
            let node = scopes.into_iter().find(|scope| scope.tag() == "node");
            bare_node = bare_node.or(node.map(|node| (node, sids)));
        }
    }
    // A transform deeper down is another node's, and so the last resort.
    Ok(match bare_node.map(|(node, sid)| without_element(node, sid)) {
        None | Some(ResolvedTarget::Nothing) => deeper.unwrap_or(ResolvedTarget::Nothing),
        Some(resolve_target) => resolve_target,
    })
}

/// Targets that have no element. Blender can target a node's `transform` with matrices where it
/// wrote that node as translate, rotate and scale; they replace the whole stack. The FBX exporter
/// targets a `visibility` with no sid.
fn without_element<'a>(node: Element<'a>, sid: &str) -> ResolvedTarget<'a> {
    match sid {
        "transform" | "matrix" => ResolvedTarget::Playable(ChannelTarget::new(node, None)),
        "visibility" => {
            ResolvedTarget::Other(ChannelTarget { element: node, index: None, is_look: true })
        }
        _ => part_index(sid).map_or(ResolvedTarget::Nothing, |index| {
            ResolvedTarget::Playable(ChannelTarget::new(node, Some(index)))
        }),
    }
}

fn part_index(path: &str) -> Option<usize> {
    let (sid, member) = path.split_once('.')?;
    let &(_, operation, first) = blender::PARTS.iter().find(|part| part.0 == sid)?;
    Some(first + member_index(member, operation)?)
}

/// The element at a path of sids, and false if the path reaches a transform of a descendant node.
fn descend<'a>(mut scope: Element<'a>, sids: &'a str) -> Result<Option<(Element<'a>, bool)>> {
    let (document, mut is_own) = (scope.document, true);
    if let Some(found) =
        if sids.is_empty() { Some(scope) } else { document.child_with_sid(scope, sids) }
    {
        return Ok(Some((found, true)));
    }
    for sid in sids.split('/') {
        let Some(found) = document.with_sid(scope, sid)? else { return Ok(None) };
        is_own &= Transform::of(found).is_none()
            || found.parent().is_some_and(|parent| parent.key() == scope.key());
        scope = found;
    }
    Ok(Some((scope, is_own)))
}

fn classify<'a>(element: Element<'a>, selector: Selector) -> ResolvedTarget<'a> {
    let in_node = element.parent().is_some_and(|parent| parent.tag() == "node");
    if let Some(Transform { operation, .. }) = Transform::of(element).filter(|_| in_node) {
        let index = match (selector, operation) {
            (Selector::All, _) => {
                return ResolvedTarget::Playable(ChannelTarget::new(element, None));
            }
            (Selector::Index(index), _) => Some(index),
            (Selector::Cell(column @ ..4, row @ ..4), Operation::Matrix) => Some(row * 4 + column),
            (Selector::Cell(index, 0), _) => Some(index),
            (Selector::Cell(..), _) => None,
            (Selector::Member(member), _) => member_index(member, operation),
        };
        let index = index.filter(|&index| index < written_width(operation));
        return index.map_or(ResolvedTarget::Nothing, |index| {
            ResolvedTarget::Playable(ChannelTarget::new(element, Some(index)))
        });
    }
    // A morph's weights are named by their source, or by the array in it.
    let morph = element.ancestors().take(3).find(|ancestor| ancestor.tag() == "morph");
    match (morph, selector) {
        (Some(element), Selector::All) => {
            ResolvedTarget::Playable(ChannelTarget::new(element, None))
        }
        (Some(element), Selector::Index(index)) => {
            ResolvedTarget::Playable(ChannelTarget::new(element, Some(index)))
        }
        _ => {
            let index = match selector {
                Selector::All => None,
                Selector::Member(member) => member_index(member, Operation::Translate),
                Selector::Index(index) | Selector::Cell(index, _) => Some(index),
            };
            // A channel for a whole node says nothing of its visibility.
            ResolvedTarget::Other(ChannelTarget {
                element,
                index,
                is_look: element.tag() != "node",
            })
        }
    }
}

fn member_index(member: &str, operation: Operation) -> Option<usize> {
    match member.to_ascii_uppercase().as_str() {
        "ANGLE" => operation.angle(),
        "X" | "R" | "S" | "U" => Some(0),
        "Y" | "G" | "T" | "V" => Some(1),
        "Z" | "B" | "P" => Some(2),
        "W" | "A" | "Q" => Some(3),
        _ => None,
    }
}
