//! The `HIERARCHY` section: joints, their offsets and their channels.

use glam::DVec3;

use super::words::{Word, Words};
use crate::limits;
use crate::read::common::{Result, Site};

/// One number of a frame, with the index of its axis.
#[derive(Clone, Copy)]
pub enum BvhChannel {
    Position(usize),
    Rotation(usize),
    Scale(usize),
}

pub struct BvhNode<'a> {
    pub name: String,
    pub site: Word<'a>,
    pub parent: Option<usize>,
    pub offset: DVec3,
    pub channels: Vec<BvhChannel>,
}

/// At least one node, in depth-first order. It reads the word `MOTION` too, if that follows.
pub fn read<'a>(words: &mut Words<'a>) -> Result<Vec<BvhNode<'a>>> {
    words.expect("HIERARCHY")?;
    let (mut nodes, mut open) = (Vec::<BvhNode>::new(), None::<usize>);
    loop {
        let word = words.word();
        match open {
            Some(node) if word.is("}") => open = nodes[node].parent,
            Some(node) if word.is("OFFSET") => {
                let mut next = || words.word().number();
                nodes[node].offset = DVec3::new(next()?, next()?, next()?);
            }
            Some(node) if word.is("CHANNELS") => {
                let channels = (0..words.word().count()?).map(|_| channel(words.word()));
                nodes[node].channels = channels.collect::<Result<_>>()?;
            }
            _ if word.is("ROOT") || word.is("JOINT") || word.is("End") && open.is_some() => {
                if nodes.len() == limits::JOINTS {
                    return Err(
                        word.error(format!("the joints pass the limit of {}", limits::JOINTS))
                    );
                }
                let site = words.name();
                let name = match open.filter(|_| word.is("End")) {
                    Some(parent) => format!("{}_End", nodes[parent].site.text),
                    None => site.text.to_owned(),
                };
                if name.len() > limits::NAME_BYTES {
                    return Err(site.error(format!(
                        "a name passes the limit of {} bytes",
                        limits::NAME_BYTES
                    )));
                }
                words.expect("{")?;
                nodes.push(BvhNode {
                    name,
                    site,
                    parent: open,
                    offset: DVec3::ZERO,
                    channels: Vec::new(),
                });
                open = Some(nodes.len() - 1);
            }
            Some(_) => return word.expected("`JOINT`, `End Site`, `OFFSET`, `CHANNELS` or `}`"),
            None if nodes.is_empty() => return word.expected("`ROOT`"),
            None if word.is("MOTION") || word.is("") => return Ok(nodes),
            None => return word.expected("`MOTION`"),
        }
    }
}

fn channel(word: Word) -> Result<BvhChannel> {
    let name = word.text.to_ascii_lowercase();
    let axis = name.chars().next().and_then(|letter| "xyz".find(letter));
    match (axis, name.get(1..)) {
        (Some(axis), Some("position")) => Ok(BvhChannel::Position(axis)),
        (Some(axis), Some("rotation")) => Ok(BvhChannel::Rotation(axis)),
        (Some(axis), Some("scale")) => Ok(BvhChannel::Scale(axis)),
        _ => word.expected("a channel, such as `Xposition` or `Zrotation`"),
    }
}
