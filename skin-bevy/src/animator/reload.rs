//! Lets a clip go on as its new self when its file is saved.

use std::hash::BuildHasher;

use bevy::platform::collections::{HashMap, HashSet};
use bevy::platform::hash::FixedHasher;
use bevy::prelude::*;
use skin_runtime::Clip;
use skin_runtime::internal::Baked;

use super::Animator;
use crate::shared::{SharedClips, SharedModel};
use crate::{Character, CharacterModel, SharedClip};

#[derive(Resource, Default)]
pub struct Reloads {
    models: HashMap<AssetId<CharacterModel>, Versions>,
    /// The digests of compiled clips, by their addresses.
    compiled: HashMap<usize, u64>,
}

struct Versions {
    newest: SharedModel,
    /// The digests of the clips that it had before.
    earlier: HashSet<u64>,
}

fn digest(clip: &Clip<'_>) -> u64 {
    FixedHasher.hash_one(clip.block().0)
}

impl Reloads {
    fn note(&mut self, id: AssetId<CharacterModel>, newest: Option<&SharedModel>) {
        let Some(newest) = newest else {
            self.models.remove(&id);
            return;
        };
        let versions = self
            .models
            .entry(id)
            .or_insert_with(|| Versions { newest: newest.clone(), earlier: default() });
        if !versions.newest.has_owner_of(newest) {
            let old = std::mem::replace(&mut versions.newest, newest.clone());
            versions.earlier.extend(old.value.clips().iter().map(|clip| digest(clip)));
        }
    }

    /// A loaded clip follows its own file. A compiled one follows the character's, if that once held the very same clip.
    fn newest(&mut self, clip: SharedClip, character: &Character) -> SharedClip {
        let versions = match (clip.path(), character) {
            (Some(path), _) => {
                self.models.values().find(|versions| versions.newest.path() == Some(path))
            }
            (None, Character::Loaded(handle)) => self.models.get(&handle.id()).filter(|versions| {
                let address = std::ptr::from_ref(clip.value).addr();
                clip.owner.is_none()
                    && versions.earlier.contains(
                        self.compiled.entry(address).or_insert_with(|| digest(clip.value)),
                    )
            }),
            _ => None,
        };
        let reloaded = versions.filter(|versions| !versions.newest.has_owner_of(&clip));
        reloaded.and_then(|versions| versions.newest.clip(clip.name())).unwrap_or(clip)
    }
}

pub fn follow_reloads(
    mut events: MessageReader<AssetEvent<CharacterModel>>,
    models: Res<Assets<CharacterModel>>,
    mut reloads: ResMut<Reloads>,
    mut animators: Query<(&mut Animator, &Character)>,
    mut has_reloaded: Local<bool>,
) {
    if events.read().count() > 0 || models.is_changed() {
        let ids: Vec<_> = reloads.models.keys().copied().chain(models.ids()).collect();
        ids.into_iter().for_each(|id| reloads.note(id, models.get(id).map(|model| &model.shared)));
        *has_reloaded |= reloads.models.values().any(|versions| !versions.earlier.is_empty());
    }
    if !*has_reloaded {
        return;
    }
    for (mut animator, character) in &mut animators {
        for layer in &mut animator.bypass_change_detection().layers {
            // Of two clips with one name, the first in the list plays for both while one fades out.
            let mut clips: Vec<_> =
                layer.clips().map(|clip| reloads.newest(clip, character)).collect();
            clips.reverse();
            if layer.reloaded.clips() != clips {
                layer.reloaded = SharedClips::own(clips);
            }
        }
    }
}
