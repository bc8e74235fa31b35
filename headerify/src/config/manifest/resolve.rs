//! Checks a manifest's names and times against the model.

use std::collections::HashSet;
use std::path::PathBuf;

use glam::DAffine3;
use skin_runtime::internal::MAX_SPANS;

use super::feet::FeetSetting;
use super::field::Located;
use super::lookup::{Clips, Lookup};
use super::{Additive, ClipEntry, Manifest, MaskEntry};
use crate::config::settings::Settings;
use crate::diagnostic::Location;
use crate::plan::{ClipPlan, MaskPlan, Plan, Reference, Span};
use crate::rig::Humanoid;
use crate::scene::{Key, Scene};
use crate::{Error, RootMotionKind};

/// Seconds by which a time may pass a clip's end, as 0.667 does for two thirds.
const ROUNDING: f64 = 0.005;

impl Manifest {
    /// Plans the manifest's clips in its order, then the scene's clips that no entry uses as its
    /// source.
    pub fn plan(
        &self,
        scene: &mut Scene,
        files: &[PathBuf],
        settings: &Settings,
        humanoid: Option<&Humanoid>,
    ) -> Result<Plan, Error> {
        let lookup = Lookup::new(scene, files);
        let mut clips: Vec<ClipPlan> =
            self.clips.iter().map(|entry| entry.plan(&lookup)).collect::<Result<_, _>>()?;
        let listed: HashSet<_> = clips.iter().map(|plan| plan.source).collect();
        for (source, clip) in scene.clips.iter().enumerate() {
            if !listed.contains(&source) {
                clips.push(ClipPlan::whole(source, clip, Location::file(&files[clip.file])));
            }
        }
        let mut names = Clips::default();
        clips.iter().enumerate().for_each(|(index, clip)| names.add(index, &clip.name));
        let reference = |entry: &ClipEntry| {
            entry.additive.as_ref().map(|additive| additive.plan(&clips, &names, scene)).transpose()
        };
        let references = self.clips.iter().map(reference).collect::<Result<Vec<_>, _>>()?;
        clips.iter_mut().zip(references).for_each(|(clip, reference)| clip.additive = reference);
        let up = settings.space().up.direction();
        let legs =
            FeetSetting::plan(self.feet.as_ref(), scene, humanoid, up, |name| lookup.joint(name))?;
        let masks = self.masks.iter().map(|mask| mask.plan(&lookup)).collect::<Result<_, _>>()?;
        for (index, clip) in clips.iter_mut().enumerate() {
            let entry = self.clips.get(index);
            clip.is_humanoid = humanoid.is_some();
            clip.legs = legs.clone().filter(|_| entry.is_none_or(|entry| entry.feet));
            let additive_default = clip.additive.is_some().then_some(RootMotionKind::Keep);
            let kind = entry
                .and_then(|entry| entry.root_motion)
                .or(additive_default)
                .or(settings.root_motion);
            clip.root_motion = kind.unwrap_or_default();
            if let Some(degrees) = entry.and_then(|entry| entry.heading) {
                let mut rotated = scene.clips[clip.source].clone();
                rotated
                    .transform(&scene.joints, DAffine3::from_axis_angle(up, degrees.to_radians()));
                clip.source = scene.clips.len();
                scene.clips.push(rotated);
            }
        }
        Ok(Plan { clips, masks })
    }
}

impl ClipEntry {
    fn plan(&self, lookup: &Lookup) -> Result<ClipPlan, Error> {
        let source = self.find_source(lookup)?;
        let clip = &lookup.scene.clips[source];
        let mut plan = ClipPlan::whole(source, clip, self.name.location.clone());
        if let Some(Located { value: [start, end], location }) = &self.range {
            (plan.start, plan.lead_in) = (clip.snap(clip.start).min(clip.end), 0.0);
            let (start, end) =
                (clamp_to_clip(*start, location, &plan)?, clamp_to_clip(*end, location, &plan)?);
            let [start, end] = [start, end].map(|time| clip.snap(plan.start + time));
            (plan.start, plan.end) = (start, end.max(start));
        }
        plan.name.clone_from(&self.name.value);
        for (name, time) in &self.events {
            plan.events
                .push((clamp_to_clip(time.value, &time.location, &plan)? as f32, name.clone()));
        }
        plan.events.sort_by(|a, b| a.0.total_cmp(&b.0));
        plan.spans = self.spans(&plan)?;
        for (name, keys) in &self.curves {
            let key = |(time, value): &(Located<f64>, f64)| {
                Ok(Key {
                    time: plan.start + clamp_to_clip(time.value, &time.location, &plan)?,
                    value: *value,
                    handles: None,
                })
            };
            let curve = keys.iter().map(key).collect::<Result<_, Error>>()?;
            plan.curves.push((name.clone(), curve));
        }
        (plan.vertical_motion, plan.ground_speed) = (self.vertical_motion, self.ground_speed);
        let root_joint = self.root_joint.as_ref().map(|name| lookup.joint(name)).transpose()?;
        Ok(ClipPlan { looping: self.looping, root_joint, ..plan })
    }

    fn spans(&self, clip: &ClipPlan) -> Result<Vec<Span>, Error> {
        let mut spans: Vec<Span> = Vec::new();
        for (name, Located { value: [begin, end], location }) in &self.spans {
            let (begin, end) = (
                clamp_to_clip(*begin, location, clip)? as f32,
                clamp_to_clip(*end, location, clip)? as f32,
            );
            let overlaps = |span: &Span| span.name == *name && span.begin < end && begin < span.end;
            let cause = if begin == end {
                format!("the span `{name}` has no length; for a moment, use `events`")
            } else if spans.iter().any(overlaps) {
                format!("two spans called `{name}` overlap")
            } else if spans.len() == MAX_SPANS {
                format!("a clip can have at most {MAX_SPANS} spans")
            } else {
                spans.push(Span { name: name.clone(), begin, end });
                continue;
            };
            return Err(Error::new(location.clone(), cause));
        }
        spans.sort_by(|a, b| a.name.cmp(&b.name));
        Ok(spans)
    }

    /// The clip that `source` names; else the one with the entry's own name; else, for an entry
    /// that has a `file` or a `range`, the only one. Without either, the user has probably
    /// forgotten `file`.
    fn find_source(&self, lookup: &Lookup) -> Result<usize, Error> {
        let Some(clips) = lookup.clips(self.file.as_deref()) else {
            let file = self.file.as_ref().unwrap_or(&lookup.files[0]).display();
            return Err(Error::new(
                self.name.location.clone(),
                format!("{file} holds no animation"),
            )
            .help("name this clip's own file with `file = \"...\"`".to_owned()));
        };
        if let Some(source) = &self.source {
            return clips.find(source);
        }
        match (clips.get(&self.name.value), &clips.main[..]) {
            (None, &[only]) if self.file.is_some() || self.range.is_some() => Ok(only),
            _ => clips.find(&self.name).map_err(|error| {
                let names = clips.names().take(20).collect::<Vec<_>>().join(", ");
                error.help(format!("name its `file`, or choose a `source` from: {names}"))
            }),
        }
    }
}

impl Additive {
    fn plan(&self, clips: &[ClipPlan], names: &Clips, scene: &Scene) -> Result<Reference, Error> {
        match self {
            Self::Rest => Ok(Reference::Rest),
            Self::Start => Ok(Reference::Start),
            Self::Clip { name, time } => {
                let clip = names.find(name)?;
                let time = time.as_ref().map_or(Ok(0.0), |time| {
                    clamp_to_clip(time.value, &time.location, &clips[clip])
                })?;
                let ClipPlan { source, start, .. } = clips[clip];
                let snapped = scene.clips[source].snap(start + time);
                let time = if snapped == start + time { time } else { snapped - start + 1e-12 };
                Ok(Reference::Clip { clip, time })
            }
        }
    }
}

impl MaskEntry {
    fn plan(&self, lookup: &Lookup) -> Result<MaskPlan, Error> {
        let joints = |names: &[Located<String>]| {
            names.iter().map(|name| lookup.joint(name)).collect::<Result<_, _>>()
        };
        let weights = self.weights.iter().map(|(name, weight)| Ok((lookup.joint(name)?, *weight)));
        Ok(MaskPlan {
            name: self.name.clone(),
            roots: joints(&self.from)?,
            except: joints(&self.except)?,
            weights: weights.collect::<Result<_, Error>>()?,
        })
    }
}

/// Clamps `time` to the clip's length. It is an error if it is well past the end.
fn clamp_to_clip(time: f64, location: &Location, clip: &ClipPlan) -> Result<f64, Error> {
    let length = clip.end - clip.start;
    if time <= length + ROUNDING + clip.lead_in {
        return Ok(time.min(length));
    }
    let cause =
        format!("{time:.3} s is past the end of `{}`, which lasts {length:.3} s", clip.name);
    Err(Error::new(location.clone(), cause)
        .help("times are seconds, or frames if the clip gives `fps`; an event's counts from the start of the clip's `range`".to_owned()))
}
