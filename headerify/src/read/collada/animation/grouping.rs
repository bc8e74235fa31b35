//! Which channels make which clip.

use std::collections::HashSet;

use super::channel::ColladaChannel;
use crate::diagnostic::{WarningKind, short};
use crate::read::collada::Result;
use crate::read::collada::document::ColladaDocument;
use crate::read::collada::element::Element;
use crate::read::collada::numbers::parse_number;
use crate::read::common::{Quota, Site};

/// The channels of one clip.
pub struct Group<'a, 'b> {
    pub name: String,
    /// The element that errors about the whole clip point at.
    pub element: Element<'a>,
    pub channels: Vec<&'b ColladaChannel<'a>>,
    pub start: Option<f64>,
    pub end: Option<f64>,
    pub is_leftover: bool,
}

impl<'a, 'b> Group<'a, 'b> {
    pub fn new(name: String, element: Element<'a>, channels: Vec<&'b ColladaChannel<'a>>) -> Self {
        Self { name, element, channels, start: None, end: None, is_leftover: false }
    }

    fn of(name: Option<&str>, channels: &[&'b ColladaChannel<'a>]) -> Self {
        let top = channels[0].top;
        let name = name.map_or_else(|| top.document.reading.file.stem(), str::to_owned);
        Self::new(name, top, channels.to_vec())
    }
}

/// `channels` are in document order, and so are the clips.
pub fn group<'a, 'b>(
    document: &'a ColladaDocument<'a>,
    channels: &'b [ColladaChannel<'a>],
) -> Result<Vec<Group<'a, 'b>>> {
    let clips: Vec<_> = document.library("library_animation_clips", "animation_clip").collect();
    if !clips.is_empty() {
        return declared(&clips, channels);
    }
    undeclared(&channels.iter().collect::<Vec<_>>(), channels)
}

/// Groups into clips the `channels`, out of `all`, that no `<animation_clip>` uses.
fn undeclared<'a, 'b>(
    channels: &[&'b ColladaChannel<'a>],
    all: &[ColladaChannel<'a>],
) -> Result<Vec<Group<'a, 'b>>> {
    let takes = takes(channels);
    if takes.len() <= 1 && channels.len() == all.len() || takes.is_empty() {
        return Ok(takes.into_iter().map(|take| Group::of(None, take)).collect());
    }
    let tops: Vec<_> = channels.chunk_by(|a, b| a.top.key() == b.top.key()).collect();
    let parts = if takes.len() == 1 || is_flat_list_of_takes(&tops, &takes) {
        takes
    } else {
        tops.into_iter().flat_map(self::takes).collect()
    };
    Quota::Clips.check(parts.len(), channels[0].top)?;
    Ok(parts.into_iter().map(|part| Group::of(name_of(part, all), part)).collect())
}

/// Cuts channels into runs in which no number is driven twice. Scripts that export every action of
/// a rig write them one after another, with or without an `<animation>` around each.
fn takes<'a, 'b, 'c>(channels: &'c [&'b ColladaChannel<'a>]) -> Vec<&'c [&'b ColladaChannel<'a>]> {
    let (mut takes, mut start) = (Vec::new(), 0);
    let mut driven = HashSet::new();
    for (at, channel) in channels.iter().enumerate() {
        let numbers =
            || channel.components().map(|(_, index)| (channel.target.element.key(), index));
        if numbers().any(|number| driven.contains(&number)) {
            takes.push(&channels[start..at]);
            (start, driven) = (at, HashSet::new());
        }
        driven.extend(numbers());
    }
    takes.extend(Some(&channels[start..]).filter(|rest| !rest.is_empty()));
    takes
}

/// Exporters that write a top-level `<animation>` for each joint write the same list again for each
/// action.
fn is_flat_list_of_takes(tops: &[&[&ColladaChannel]], takes: &[&[&ColladaChannel]]) -> bool {
    let node = |channel: &&ColladaChannel| channel.target.node().map(Element::key);
    let same_nodes =
        |a: &[&ColladaChannel], b: &[&ColladaChannel]| a.iter().map(node).eq(b.iter().map(node));
    tops.iter().all(|top| top.iter().all(|channel| node(channel) == node(&top[0])))
        && takes.iter().all(|take| same_nodes(take, takes[0]))
        && takes[0].iter().any(|channel| node(channel) != node(&takes[0][0]))
}

/// The name of the outermost `<animation>` that holds all of `part` and no other channel, else what
/// the ids of its animations start with.
fn name_of<'a>(part: &[&ColladaChannel<'a>], all: &[ColladaChannel<'a>]) -> Option<&'a str> {
    let (first, last) = (part[0].element, part[part.len() - 1].element);
    let around = first.ancestors().skip(1).take_while(|element| element.tag() == "animation");
    let own = around.filter(|&animation| {
        animation.contains(last) && inside(animation, all).len() == part.len()
    });
    own.filter_map(Element::label).last().or_else(|| {
        let mut ids = part.iter().filter_map(|channel| channel.element.parent()?.attribute("id"));
        let first = ids.next()?;
        let shared = ids
            .map(|id| first.bytes().zip(id.bytes()).take_while(|(a, b)| a == b).count())
            .min()?;
        let prefix = &first[..first.floor_char_boundary(shared)];
        Some(&prefix[..prefix.rfind(['_', '-', '.', '|', ' '])?]).filter(|name| !name.is_empty())
    })
}

/// The range of the channels that an `<animation>` holds.
fn inside(animation: Element, channels: &[ColladaChannel]) -> std::ops::Range<usize> {
    let start =
        channels.partition_point(|channel| channel.element.key().get() < animation.key().get());
    start..start + channels[start..].partition_point(|channel| animation.contains(channel.element))
}

fn declared<'a, 'b>(
    clips: &[Element<'a>],
    channels: &'b [ColladaChannel<'a>],
) -> Result<Vec<Group<'a, 'b>>> {
    let mut groups = Vec::new();
    let mut used = vec![false; channels.len()];
    Quota::Clips.check(clips.len(), clips[0])?;
    for &clip in clips {
        let mut members = Vec::new();
        for instance in clip.children("instance_animation") {
            let url = instance.attribute("url").unwrap_or_default();
            let Some(animation) = instance.find(url, &["animation"])? else {
                instance.warn(WarningKind::SkippedAnimation, || {
                    format!("{clip} names the animation `{}`, which is not in the file", short(url))
                });
                continue;
            };
            let range = inside(animation, channels);
            Quota::Steps.spend(8 * range.len(), instance)?;
            members.extend(range);
        }
        // Some exporters only mark ranges of one time line.
        if clip.child("instance_animation").is_none() {
            Quota::Steps.spend(8 * channels.len(), clip)?;
            members.extend(0..channels.len());
        }
        members.sort_unstable();
        members.dedup();
        members.iter().for_each(|&member| used[member] = true);
        let name = clip.label().map_or_else(|| clip.document.reading.file.stem(), str::to_owned);
        let group =
            Group::new(name, clip, members.into_iter().map(|member| &channels[member]).collect());
        groups.push(Group {
            start: time(clip, "start")?.or(Some(0.0)),
            end: time(clip, "end")?,
            ..group
        });
    }
    let unused: Vec<_> =
        channels.iter().zip(used).filter(|(_, used)| !used).map(|(channel, _)| channel).collect();
    let moves = |group: &Group| {
        group
            .channels
            .iter()
            .flat_map(|channel| &channel.sampler.curves)
            .any(|curve| !curve.is_constant())
    };
    let leftovers = undeclared(&unused, channels)?.into_iter().filter(moves);
    groups.extend(leftovers.map(|group| Group { is_leftover: true, ..group }));
    Ok(groups)
}

fn time(clip: Element, name: &str) -> Result<Option<f64>> {
    let Some(text) = clip.attribute(name).map(str::trim).filter(|text| !text.is_empty()) else {
        return Ok(None);
    };
    let time = parse_number(text).filter(|time| time.is_finite());
    time.map(Some).ok_or_else(|| {
        clip.error(format!("the {name} of {clip} is `{}`, which is no time", short(text)))
    })
}
