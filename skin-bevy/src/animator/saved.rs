//! An animator as data, which names its clips.

use bevy::asset::{AssetPath, LoadState};
use bevy::prelude::*;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use skin_runtime::internal::{OwnedMask, hosted, rig_of};
use skin_runtime::{AnimatorState, Catalog, Source};

use super::events::lasting;
use super::{Animator, Layer};
use crate::{
    CharacterModel, CompiledModels, SharedBlendSpace, SharedClip, SharedLocomotion, SharedMask,
    SharedSource,
};

#[derive(Clone, Debug, Serialize, Deserialize)]
struct SavedAnimator {
    speed: f32,
    layers: Vec<SavedLayer>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct SavedLayer {
    mask: Vec<u32>,
    is_inertial: bool,
    clips: Vec<SavedClip>,
    blends: Vec<SavedBlend>,
    /// An [`AnimatorState`].
    state: Vec<u8>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct SavedClip {
    /// `None` if it is compiled in.
    asset: Option<AssetPath<'static>>,
    rig: u32,
    name: String,
    duration: f32,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct SavedBlend {
    is_plane: bool,
    /// Each point, with the index of its clip.
    gaits: Vec<([f32; 2], usize)>,
    in_step_on: Option<String>,
}

#[derive(Clone, Debug)]
pub struct Restoring {
    saved: SavedAnimator,
    /// The files that it waits for.
    handles: Vec<Handle<CharacterModel>>,
}

impl Serialize for Animator {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match &self.restoring {
            Some(restoring) => restoring.saved.serialize(serializer),
            None => SavedAnimator {
                speed: self.speed,
                layers: self.layers.iter().map(SavedLayer::of).collect(),
            }
            .serialize(serializer),
        }
    }
}

impl<'de> Deserialize<'de> for Animator {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let saved = SavedAnimator::deserialize(deserializer)?;
        let masks: Option<Vec<_>> = saved
            .layers
            .iter()
            .map(|layer| OwnedMask::from_words(&layer.mask).map(SharedMask::own))
            .collect();
        let mut animator =
            Self::new(masks.ok_or_else(|| serde::de::Error::custom("a layer's mask is damaged"))?);
        animator.set_speed(saved.speed);
        animator.restoring = Some(Box::new(Restoring { saved, handles: Vec::new() }));
        Ok(animator)
    }
}

impl SavedLayer {
    fn of(layer: &Layer) -> Self {
        let clips: Vec<_> = layer.clips().collect();
        let blends = hosted::sources(&layer.inner)
            .filter(|source| !matches!(source, Source::Clip(_)))
            .map(|source| SavedBlend {
                is_plane: matches!(source, Source::BlendSpace(_)),
                gaits: hosted::gaits(source)
                    .filter_map(|(point, clip)| {
                        Some((point, clips.iter().position(|own| own == clip)?))
                    })
                    .collect(),
                in_step_on: hosted::step_event(source).map(|event| event.name().to_owned()),
            });
        let name = |clip: &SharedClip| SavedClip {
            asset: clip.path().cloned(),
            rig: rig_of(clip.get()),
            name: clip.name().to_owned(),
            duration: clip.duration(),
        };
        Self {
            mask: OwnedMask::words(&layer.mask()),
            is_inertial: layer.is_inertial,
            blends: blends.collect(),
            clips: clips.iter().map(name).collect(),
            state: hosted::save_layer(&layer.inner).as_bytes().to_vec(),
        }
    }

    fn restore(
        &self,
        layer: &mut Layer,
        find: impl Fn(&SavedClip) -> Option<SharedClip>,
    ) -> Result<(), String> {
        let found = self.clips.iter().map(|clip| find(clip).ok_or_else(|| clip.missing()));
        let clips = found.collect::<Result<Vec<_>, _>>()?;
        let blends: Option<Vec<_>> = self.blends.iter().map(|blend| blend.source(&clips)).collect();
        let blends = blends.ok_or("a blend is damaged")?;
        let (bare_clips, bare_blends): (Vec<_>, Vec<_>) = (
            clips.iter().map(|clip| clip.value).collect(),
            blends.iter().map(|blend| blend.value).collect(),
        );
        let catalog = Catalog::new(&bare_clips).with_blends(&bare_blends);
        let restored = AnimatorState::from_bytes(&self.state)
            .and_then(|state| hosted::restore_layer(&state, &catalog));
        layer.inner = restored.map_err(|error| error.to_string())?;
        layer.held.extend(clips.into_iter().map(SharedSource::from).chain(blends));
        layer.set_mask(layer.mask.clone());
        layer.set_inertial(self.is_inertial);
        Ok(())
    }
}

impl SavedClip {
    fn missing(&self) -> String {
        match &self.asset {
            Some(path) => format!("{path} has no clip `{}`, or did not load", self.name),
            None => format!(
                "no known model has its clip `{}`; give that `MODEL` to `CompiledModels::register`",
                self.name
            ),
        }
    }
}

impl SavedBlend {
    /// `None` for points that no blend could have had.
    fn source(&self, clips: &[SharedClip]) -> Option<SharedSource> {
        let gaits = self.gaits.iter().map(|&(point, clip)| {
            Some((Vec2::from(point), clips.get(clip)?.clone())).filter(|gait| gait.0.is_finite())
        });
        let gaits: Vec<_> = gaits.collect::<Option<Vec<_>>>().filter(|gaits| !gaits.is_empty())?;
        let event = self.in_step_on.as_deref().map(|name| lasting(skin_runtime::Event::new(name)));
        if self.is_plane {
            let are_distinct = gaits
                .iter()
                .enumerate()
                .all(|(index, gait)| gaits[..index].iter().all(|other| other.0 != gait.0));
            let blend = (gaits.len() <= 64 && are_distinct).then(|| SharedBlendSpace::of(gaits))?;
            Some(event.map_or_else(|| blend.clone(), |event| blend.in_step_on(event)).into())
        } else {
            let ascend = gaits.is_sorted_by(|a, b| a.0.x < b.0.x);
            let blend = ascend.then(|| {
                SharedLocomotion::of(gaits.into_iter().map(|(point, clip)| (point.x, clip)))
            })?;
            Some(event.map_or_else(|| blend.clone(), |event| blend.in_step_on(event)).into())
        }
    }
}

/// Finds the clips of each animator that was deserialised.
pub fn restore(
    mut animators: Query<(NameOrEntity, &mut Animator)>,
    compiled: Res<CompiledModels>,
    (server, models): (Option<Res<AssetServer>>, Option<Res<Assets<CharacterModel>>>),
) {
    for (name, mut animator) in &mut animators {
        let Some(mut restoring) = animator.bypass_change_detection().restoring.take() else {
            continue;
        };
        if let Some(server) = &server {
            let paths = restoring
                .saved
                .layers
                .iter()
                .flat_map(|layer| &layer.clips)
                .flat_map(|clip| &clip.asset);
            if restoring.handles.is_empty() {
                restoring.handles = paths.map(|path| server.load(path)).collect();
            }
            if restoring.handles.iter().any(|handle| {
                matches!(server.load_state(handle), LoadState::Loading | LoadState::NotLoaded)
            }) {
                animator.restoring = Some(restoring);
                continue;
            }
        }
        let find = |clip: &SavedClip| match &clip.asset {
            Some(path) => {
                let handle = restoring.handles.iter().find(|handle| handle.path() == Some(path))?;
                models.as_ref()?.get(handle)?.clip(&clip.name)
            }
            None => {
                let named = compiled
                    .clips()
                    .filter(|own| rig_of(own) == clip.rig && own.name() == clip.name);
                named.min_by_key(|own| own.duration() != clip.duration).map(SharedClip::from)
            }
        };
        for (saved, layer) in restoring.saved.layers.iter().zip(&mut animator.layers) {
            if let Err(cause) = saved.restore(layer, find) {
                error!("{name}: a layer of its saved animator stays empty: {cause}");
            }
        }
    }
}
