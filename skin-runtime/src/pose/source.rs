//! Where a kernel gets a group's local transforms: from a clip, or from a group that is decoded already.
//!
//! A clip of another character or format may have its joints in other lanes. Those groups are gathered
//! one lane at a time, and the rest are decoded straight into the pose.

use fearless_simd::{Level, dispatch, f32x8, prelude::*};
use glam::Affine3A;

use super::mix::store;
use super::storage::Group;
use super::{PoseState, PoseView};
use crate::asset::layout::Layout;
use crate::codec::{Channel, Entry, LANES, Moment, groups};
use crate::{Clip, Skeleton};

pub trait GroupSource {
    /// A rotation need not be of unit length.
    fn channel<S: Simd, const C: usize>(&self, simd: S, channel: Channel) -> [f32x8<S>; C];

    /// If not, every scale is 1.
    fn may_scale(&self) -> bool;
}

impl GroupSource for (Moment<'_>, &[Entry; 4]) {
    #[inline(always)]
    fn channel<S: Simd, const C: usize>(&self, simd: S, channel: Channel) -> [f32x8<S>; C] {
        self.0.channel(simd, self.1, channel)
    }

    #[inline(always)]
    fn may_scale(&self) -> bool {
        !self.1[Channel::Scale as usize].is_identity()
    }
}

impl GroupSource for Group {
    #[inline(always)]
    fn channel<S: Simd, const C: usize>(&self, simd: S, channel: Channel) -> [f32x8<S>; C] {
        let rows = &self.rows()[[0, 4, 7, 10][channel as usize]..];
        let mut value = [f32x8::splat(simd, 0.0); C];
        for (value, row) in value.iter_mut().zip(rows) {
            *value = f32x8::load_array_ref(simd, row);
        }
        value
    }

    #[inline(always)]
    fn may_scale(&self) -> bool {
        self.scale != Self::IDENTITY.scale
    }
}

#[inline(always)]
pub fn copy_group<S: Simd>(
    simd: S,
    source: &impl GroupSource,
    group: &mut Group,
    scale: bool,
    shear: bool,
) {
    store(&mut group.rotation, source.channel(simd, Channel::Rotation));
    store(&mut group.translation, source.channel(simd, Channel::Translation));
    if scale {
        store(&mut group.scale, source.channel(simd, Channel::Scale));
    }
    if shear {
        store(&mut group.shear, source.channel(simd, Channel::Shear));
    }
}

/// A clip at one time, mapped to a pose's skeleton.
pub struct Sampler<'a> {
    pub moment: Moment<'a>,
    /// The number of leading groups whose joints the clip has in the same lanes.
    pub shared_groups: usize,
    clip: &'a Clip<'a>,
    state: PoseState<'a>,
}

impl<'a> Sampler<'a> {
    /// # Panics
    /// If the clip is for another skeleton.
    #[inline(always)]
    #[track_caller]
    pub fn new(state: PoseState<'a>, clip: &'a Clip<'a>, time: f32) -> Self {
        let skeleton = state.skeleton;
        let mut shared_groups = groups(skeleton.joint_count());
        if !skeleton.layout.is_twin_of(&clip.layout) {
            clip.check_fits(skeleton);
            shared_groups = skeleton.layout.groups_shared_with(&clip.layout, shared_groups);
        }
        Self { moment: Moment::new(clip.tracks, clip.clamp(time)), shared_groups, clip, state }
    }

    /// Whether any group that it gives may have shear.
    #[inline(always)]
    pub fn is_sheared(&self) -> bool {
        let skeleton = self.state.skeleton;
        self.moment.is_sheared()
            || self.shared_groups < groups(skeleton.joint_count()) && skeleton.rest.is_sheared()
    }

    /// Any one group. A prop that the clip lacks is at rest.
    pub fn group(&self, index: usize) -> Group {
        let PoseState { skeleton, level, .. } = self.state;
        if index < self.shared_groups {
            return decode(level, &self.moment, index);
        }
        let mut group = if self.clip.is_additive() {
            Group::IDENTITY
        } else {
            decode(level, &Moment::new(skeleton.rest, 0.0), index)
        };
        gather(&mut group, index, skeleton, &self.clip.layout, |source| {
            decode(level, &self.moment, source)
        });
        group
    }
}

fn decode(level: Level, moment: &Moment<'_>, index: usize) -> Group {
    let mut group = Group::ZERO;
    dispatch!(level, simd => copy_group(simd, &(*moment, &moment.entries(index + 1)[index]), &mut group, true, true));
    group
}

/// Fills the lanes of `skeleton`'s group `index` whose joints `source` has.
pub fn gather(
    group: &mut Group,
    index: usize,
    skeleton: &Skeleton<'_>,
    source: &Layout<'_>,
    get: impl Fn(usize) -> Group,
) {
    let (mut held, mut held_index) = (Group::ZERO, usize::MAX);
    for (lane, joint) in (index * LANES..skeleton.joint_count()).take(LANES).enumerate() {
        let Some(from) = skeleton.layout.index_in(source, joint) else { continue };
        if from / LANES != held_index {
            (held, held_index) = (get(from / LANES), from / LANES);
        }
        group
            .rows_mut()
            .iter_mut()
            .zip(held.rows())
            .for_each(|(row, held)| row[lane] = held[from % LANES]);
    }
}

impl Skeleton<'_> {
    /// A joint's matrix in model space at rest, for code that has no pose at hand.
    pub(crate) fn rest_matrix(&self, joint: usize) -> Affine3A {
        let state = PoseState::new(self);
        self.lineage(Some(joint)).fold(Affine3A::IDENTITY, |below, joint| {
            let groups = &[decode(state.level, &Moment::new(self.rest, 0.0), joint / LANES)];
            PoseView { state, groups, values: &[] }.local(joint % LANES) * below
        })
    }
}
