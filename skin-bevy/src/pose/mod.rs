//! A character's pose, which is worked out only when something looks at it.

mod checked;
mod scratch;

use std::fmt;
use std::ops::{Deref, DerefMut};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use bevy::prelude::*;
use skin_runtime::internal::hosted::{Misfit, Snapshot, has_curves};
use skin_runtime::{BoneMatrix, Bounds, Expression, Heap, Pose, Skeleton};

pub use self::scratch::Scratch;
use crate::prefetch::prefetch;
use crate::shared::{Owner, SharedModel};
use crate::{Animator, Expressions, Layer};

/// A character's [`Pose`], which it has once it is [ready](crate::CharacterReady).
///
/// Its animator overwrites it in every frame. Change it in [`SkinSystems::Adjust`](crate::SkinSystems).
/// Its model space is the space of the character's `Transform`.
///
/// A character that no view sees is not posed until a system reads this, so what is read is never stale.
#[derive(Component)]
pub struct CharacterPose {
    posed: OnceLock<Pose<'static, Heap>>,
    /// Holds the pose while it is out of date.
    spare: Mutex<Option<Pose<'static, Heap>>>,
    /// Whether that is up to date but for its small joints.
    spare_is_coarse: bool,
    snapshot: Snapshot<'static>,
    expressions: Vec<(Expression, f32)>,
    /// Of what the snapshot borrows.
    owners: Vec<Arc<Owner>>,
    pub(crate) model: SharedModel,
    /// Whether the game has looked at it, or changed it, since the animator last ran.
    was_read: AtomicBool,
    pub(crate) is_adjusted: bool,
    /// The last error that was logged, so that it is not repeated in every frame.
    misfit: Option<usize>,
    has_logged_misuse: AtomicBool,
    /// Its entity, for errors.
    name: String,
}

impl CharacterPose {
    /// Its skeleton, which finds joints and morphs by name.
    #[must_use]
    pub fn skeleton(&self) -> &Skeleton<'_> {
        self.model.value.skeleton()
    }

    pub(crate) fn new(model: SharedModel, rest: Pose<'static, Heap>, name: String) -> Self {
        Self {
            posed: OnceLock::new(),
            spare: Mutex::new(Some(rest)),
            spare_is_coarse: false,
            snapshot: Snapshot::default(),
            expressions: Vec::new(),
            owners: Vec::new(),
            model,
            was_read: AtomicBool::new(false),
            is_adjusted: false,
            misfit: None,
            has_logged_misuse: AtomicBool::new(false),
            name,
        }
    }

    /// Takes what the animator shows now. Returns whether that makes a new pose, as it does if `is_forced`.
    pub(crate) fn show(
        &mut self,
        animator: &Animator,
        expressions: Option<&Expressions>,
        is_forced: bool,
        name: &dyn fmt::Display,
    ) -> bool {
        let (skeleton, mut misfit) = (self.model.value.skeleton(), None);
        let mut changed =
            self.snapshot.take(animator.layers().iter().map(Layer::parts), skeleton, |found| {
                misfit = Some(found)
            });
        self.report(misfit, name);
        let owners = animator.layers().iter().flat_map(Layer::owners);
        if !owners.clone().map(Arc::as_ptr).eq(self.owners.iter().map(Arc::as_ptr)) {
            self.owners = owners.cloned().collect();
        }
        let weights = expressions.into_iter().flat_map(|expressions| expressions.of(skeleton));
        if !weights.clone().eq(self.expressions.iter().copied()) {
            (self.expressions, changed) = (weights.collect(), true);
        }
        changed |= std::mem::take(&mut self.is_adjusted) || is_forced;
        if changed {
            self.invalidate();
        }
        changed
    }

    fn report(&mut self, misfit: Option<Misfit<'_>>, name: &dyn fmt::Display) {
        let key = misfit.map(|misfit| match misfit {
            Misfit::Clip(clip) => std::ptr::from_ref(clip).addr(),
            Misfit::Mask(layer) => layer,
        });
        match misfit.filter(|_| std::mem::replace(&mut self.misfit, key) != key) {
            Some(Misfit::Clip(clip)) => error!(
                "{name}: clip `{}` is for another skeleton, and is left out. To retarget it, convert its file with this character's model.",
                clip.name()
            ),
            Some(Misfit::Mask(layer)) => error!(
                "{name}: the mask of layer {layer} is for another skeleton, so that layer is left out."
            ),
            None => {}
        }
    }

    fn invalidate(&mut self) {
        self.spare_is_coarse = false;
        if let Some(pose) = self.posed.take() {
            *self.spare.get_mut().unwrap_or_else(PoisonError::into_inner) = Some(pose);
        }
    }

    pub(crate) fn take_was_read(&mut self) -> bool {
        std::mem::take(self.was_read.get_mut())
    }

    /// A box around its clips, for which it need not be posed.
    pub(crate) fn clip_bounds(&self) -> Bounds {
        self.snapshot.bounds()
    }

    /// The plugin's own look at it, which does not keep the character awake.
    pub(crate) fn get(&self) -> &Pose<'static, Heap> {
        self.posed.get_or_init(|| {
            let spare = self.spare.lock().unwrap_or_else(PoisonError::into_inner).take();
            let mut pose = spare.expect("a pose is either up to date or spare");
            apply(&self.snapshot, &self.expressions, &mut pose);
            pose
        })
    }

    /// Writes its bones, and leaves out the joints that `allowed_error` does. No reader gets such a pose.
    pub(crate) fn write_unread_bones(
        &mut self,
        allowed_error: f32,
        scratch: &mut Scratch,
        bones: &mut [BoneMatrix],
    ) {
        let Some(spare) = self.spare.get_mut().unwrap_or_else(PoisonError::into_inner) else {
            return self.get().bone_matrices(bones);
        };
        // Parts read their morphs and other curves from the character's own pose.
        self.spare_is_coarse = has_curves(self.model.value.skeleton());
        let pose = if self.spare_is_coarse { spare } else { scratch.pose(&self.model, spare) };
        pose.set_allowed_error(allowed_error);
        apply(&self.snapshot, &self.expressions, pose);
        pose.bone_matrices(bones);
        pose.set_allowed_error(0.0);
    }

    pub(crate) fn prefetch(&self) {
        let (layers, clips) = self.snapshot.buffers();
        prefetch(layers, usize::MAX);
        prefetch(clips, usize::MAX);
    }

    /// Lends a pose whose morphs and other curves are up to date.
    pub(crate) fn with_curves<R>(&self, read: impl FnOnce(&Pose<'static, Heap>) -> R) -> R {
        if self.spare_is_coarse
            && let Some(pose) = &*self.spare.lock().unwrap_or_else(PoisonError::into_inner)
        {
            return read(pose);
        }
        read(self.get())
    }

    pub(crate) fn get_mut(&mut self) -> &mut Pose<'static, Heap> {
        self.get();
        self.posed.get_mut().expect("it has just been posed")
    }
}

fn apply(snapshot: &Snapshot<'_>, expressions: &[(Expression, f32)], pose: &mut Pose<'_>) {
    snapshot.apply(pose);
    for &(expression, weight) in expressions {
        pose.set_expression(expression, weight);
    }
}

impl Deref for CharacterPose {
    type Target = Pose<'static, Heap>;

    fn deref(&self) -> &Self::Target {
        self.was_read.store(true, Ordering::Relaxed);
        self.get()
    }
}

impl DerefMut for CharacterPose {
    fn deref_mut(&mut self) -> &mut Self::Target {
        (*self.was_read.get_mut(), self.is_adjusted) = (true, true);
        self.get_mut()
    }
}

impl fmt::Debug for CharacterPose {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.get().fmt(f)
    }
}
