//! A member that shows what a playhead, a locomotion or a blend space plays.

use std::vec::Vec;

use super::{ClipId, Library, Member};
use crate::{BoneMatrix, Clip, Source};

/// The id of each clip of a [`Library`], which a game keeps once a crowd has taken the library.
///
/// It identifies a clip by its address, so the clips must not move, which generated ones never do.
#[derive(Clone, Debug)]
pub struct ClipIds {
    /// In order of address.
    ids: Vec<(usize, ClipId)>,
}

impl Library<'_> {
    /// The ids of the clips that have been added, for [`Member::playing`].
    #[must_use]
    pub fn clip_ids(&self) -> ClipIds {
        let clips = self.clips.iter().zip(0..=u16::MAX);
        let mut ids: Vec<_> =
            clips.map(|(clip, index)| (address(clip), self.clip_id(index))).collect();
        ids.sort_by_key(|&(address, _)| address);
        ClipIds { ids }
    }
}

impl ClipIds {
    /// `None` if the clip is not in the library.
    #[must_use]
    pub fn get(&self, clip: &Clip<'_>) -> Option<ClipId> {
        let found = self.ids.binary_search_by_key(&address(clip), |&(address, _)| address);
        found.ok().map(|at| self.ids[at].1)
    }
}

fn address(clip: &Clip<'_>) -> usize {
    core::ptr::from_ref(clip).addr()
}

impl Member {
    /// A character that shows what a [`Playhead`](crate::Playhead), a [`Locomotion`](crate::Locomotion)
    /// or a [`BlendSpace`](crate::BlendSpace) plays now. Each clip after the first is one of its three
    /// blends and layers.
    ///
    /// # Panics
    /// If a clip that shows is not in `ids`, or an additive one is blended with others. To add such a
    /// blend to a member, [`blend`](Self::blend) in each of its [`Source::clips`].
    #[track_caller]
    pub fn playing<'a>(
        placement: impl Into<BoneMatrix>,
        source: impl Into<Source<'a>>,
        ids: &ClipIds,
    ) -> Self {
        Self::of_source(placement.into(), &source.into(), ids)
    }

    #[track_caller]
    fn of_source(placement: BoneMatrix, source: &Source<'_>, ids: &ClipIds) -> Self {
        let (mut member, mut total) = (None::<Self>, 0.0);
        for part in source.clips() {
            let name = part.clip.name();
            let Some(id) = ids.get(part.clip) else {
                panic!("clip `{name}` is not in the library")
            };
            let blends = part.weight < 1.0 && part.clip.is_additive();
            assert!(!blends, "a member cannot start from a blend with the additive clip `{name}`");
            total += part.weight;
            member = Some(match member {
                None => Self::new(placement, id, part.time),
                Some(member) => member.blend(id, part.time, part.weight / total),
            });
        }
        member.expect("a source shows a clip")
    }
}
