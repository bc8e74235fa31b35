//! Mirrored clips.

use std::collections::HashMap;

use glam::DVec3;

use super::field::{Field, Located};
use super::lookup::Clips;
use crate::Error;
use crate::diagnostic::nearest;
use crate::plan::{ClipPlan, GroundSpeed, Plan, Reference};
use crate::rig::{Humanoid, Mirror, swap_sides};
use crate::scene::Scene;

#[derive(Debug)]
pub struct MirrorEntry {
    pub name: Located<String>,
    pub original: Located<String>,
    /// How many of the manifest's other clips come before it.
    pub index_in_list: usize,
}

impl MirrorEntry {
    /// `None` if the entry has no `mirror` key.
    pub fn parse(
        name: &Located<String>,
        field: Field<'_>,
        index_in_list: usize,
    ) -> Result<Option<Self>, Error> {
        let (mirror, others): (Vec<_>, Vec<_>) =
            field.entries()?.into_iter().partition(|(key, _)| key.value == "mirror");
        let Some((_, original)) = mirror.first() else { return Ok(None) };
        if let Some((key, _)) = others.into_iter().next() {
            let help = "a mirrored clip takes everything from its original, so say it there";
            return Err(Error::new(
                key.location,
                format!("`{}` cannot stand beside `mirror`", key.value),
            )
            .help(help.to_owned()));
        }
        Ok(Some(Self { name: name.clone(), original: original.string()?, index_in_list }))
    }
}

/// Adds each entry's clip to the scene and to the plan.
pub fn add(
    entries: &[MirrorEntry],
    scene: &mut Scene,
    plan: &mut Plan,
    humanoid: Option<&Humanoid>,
    up: DVec3,
) -> Result<(), Error> {
    let Some(first) = entries.first() else { return Ok(()) };
    let mirror = Mirror::new(scene, humanoid, up).ok_or_else(|| {
        let help = "name them `Left` and `Right`, or `.L` and `.R`; or give a `[humanoid]` map";
        Error::new(
            first.name.location.clone(),
            "the model's joints have no left and right to mirror",
        )
        .help(help.to_owned())
    })?;
    let mut names = Clips::default();
    plan.clips.iter().enumerate().for_each(|(index, clip)| names.add(index, &clip.name));
    let find = |Located { value, location }: &Located<String>| {
        names.get(value).ok_or_else(|| {
            Error::new(location.clone(), format!("there is no clip `{value}` to mirror"))
                .help(nearest(value, names.names()))
        })
    };
    let originals: Vec<_> =
        entries.iter().map(|entry| find(&entry.original)).collect::<Result<_, _>>()?;
    let mirror_of: HashMap<_, _> =
        originals.iter().enumerate().map(|(at, clip)| (clip, at)).collect();

    let (mut clips, mut plans) = (Vec::new(), Vec::new());
    for (entry, &original) in entries.iter().zip(&originals) {
        let mut own = reflected(&plan.clips[original], &mirror);
        clips.push(mirror.clip(&scene.clips[own.source]));
        (own.name, own.location) = (entry.name.value.clone(), entry.name.location.clone());
        own.source = scene.clips.len() + plans.len();
        if let Some(Reference::Clip { clip, .. }) = &mut own.additive {
            let reference = mirror_of.get(clip).ok_or_else(|| {
                let name = &plan.clips[*clip].name;
                Error::new(
                    own.location.clone(),
                    format!("this clip is measured from `{name}`, which has no mirror image"),
                )
                .help(format!("add a clip with `mirror = \"{name}\"`"))
            })?;
            *clip = plan.clips.len() + reference;
        }
        plans.push(own);
    }
    scene.clips.append(&mut clips);

    // Each goes just before the clip that follows it in the manifest.
    let sort_keys = entries.iter().map(|entry| entry.index_in_list).chain(0..plan.clips.len());
    let indices = (plan.clips.len()..).take(plans.len()).chain(0..);
    let mut all: Vec<_> =
        sort_keys.zip(indices).zip(plans.into_iter().chain(plan.clips.drain(..))).collect();
    all.sort_by_key(|((key, _), _)| *key);
    let mut moved_to = vec![0; all.len()];
    all.iter().enumerate().for_each(|(new, ((_, old), _))| moved_to[*old] = new);
    plan.clips.extend(all.into_iter().map(|(_, clip)| clip));
    for own in &mut plan.clips {
        if let Some(Reference::Clip { clip, .. }) = &mut own.additive {
            *clip = moved_to[*clip];
        }
    }
    Ok(())
}

/// A plan with its sides swapped.
fn reflected(plan: &ClipPlan, mirror: &Mirror) -> ClipPlan {
    let mut plan = plan.clone();
    plan.root_joint = plan.root_joint.map(|joint| mirror.twin(joint));
    plan.events.iter_mut().for_each(|(_, name)| *name = swap_sides(name));
    plan.curves.iter_mut().for_each(|(name, _)| *name = swap_sides(name));
    plan.spans.iter_mut().for_each(|span| span.name = swap_sides(&span.name));
    plan.spans.sort_by(|a, b| a.name.cmp(&b.name));
    if let Some(GroundSpeed::Velocity(velocity)) = &mut plan.ground_speed {
        *velocity = mirror.vector(*velocity);
    }
    plan
}
