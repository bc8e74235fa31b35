//! A character's pose, which is worked out only when something looks at it.

use std::fmt;
use std::ops::{Deref, DerefMut};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use bevy::prelude::*;
use skin_runtime::internal::hosted::{Misfit, Snapshot};
use skin_runtime::{Bounds, Expression, Heap, Joint, Pose, Skeleton};

use crate::shared::{Owner, SharedModel};
use crate::{Animator, Expressions, Layer, ToBevy};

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
}

impl CharacterPose {
    /// Its skeleton, which finds joints and morphs by name.
    #[must_use]
    pub fn skeleton(&self) -> &Skeleton<'_> {
        self.model.value.skeleton()
    }

    /// Where a joint is, relative to the character.
    ///
    /// # Panics
    /// If the joint is from another skeleton.
    #[must_use]
    #[track_caller]
    pub fn joint_transform(&self, joint: Joint) -> Transform {
        self.model_matrix(joint).to_transform().to_bevy()
    }

    pub(crate) fn new(model: SharedModel, rest: Pose<'static, Heap>) -> Self {
        Self {
            posed: OnceLock::new(),
            spare: Mutex::new(Some(rest)),
            snapshot: Snapshot::default(),
            expressions: Vec::new(),
            owners: Vec::new(),
            model,
            was_read: AtomicBool::new(false),
            is_adjusted: false,
            misfit: None,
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

    pub(crate) fn invalidate(&mut self) {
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
            self.snapshot.apply(&mut pose);
            for &(expression, weight) in &self.expressions {
                pose.set_expression(expression, weight);
            }
            pose
        })
    }

    pub(crate) fn get_mut(&mut self) -> &mut Pose<'static, Heap> {
        self.get();
        self.posed.get_mut().expect("it has just been posed")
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
