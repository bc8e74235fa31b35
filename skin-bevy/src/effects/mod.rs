//! What changes a pose after its clips: inertialisation, foot placement, springs and expressions.

mod expressions;
mod feet;

use bevy::prelude::*;
use skin_runtime::internal::spring_slots;
use skin_runtime::{FootPlacement, Heap, Inertializer, Pose, Skeleton, Springs};

pub use self::expressions::Expressions;
pub use self::feet::{PlaceFeet, place_feet};
use crate::body::Body;
use crate::{CharacterPose, ToSkin};

/// The motion that a character carries from frame to frame.
#[derive(Component)]
pub struct Effects {
    inertializer: Option<Box<Inertializer<Pose<'static, Heap>>>>,
    feet: Option<Box<FootPlacement>>,
    springs: Option<Springs>,
    /// The animator's seconds in this frame.
    dt: f32,
    is_at_rest: bool,
}

impl Effects {
    pub fn new(skeleton: &Skeleton<'_>) -> Self {
        let springs = (spring_slots(skeleton) > 0).then(|| Springs::new(skeleton));
        Self { inertializer: None, feet: None, springs, dt: 0.0, is_at_rest: true }
    }

    /// Returns whether it has any.
    pub fn begin_frame(
        &mut self,
        dt: f32,
        is_inertial: bool,
        places_feet: bool,
        pose: &CharacterPose,
    ) -> bool {
        self.dt = dt.abs();
        if is_inertial != self.inertializer.is_some() {
            self.inertializer = is_inertial.then(|| Box::new(Inertializer::new(pose.get())));
        }
        if !places_feet {
            self.feet = None;
        }
        is_inertial || places_feet || self.springs.is_some()
    }

    /// `fade` is that of any cut in this frame.
    pub fn smooth(&mut self, pose: &mut CharacterPose, fade: f32) {
        self.is_at_rest = false;
        if let Some(inertializer) = &mut self.inertializer {
            inertializer.begin(fade);
            inertializer.apply(pose.get_mut(), self.dt);
        }
    }

    /// For a character that is not posed in this frame.
    pub fn forget_motion(&mut self) {
        if !std::mem::replace(&mut self.is_at_rest, true) {
            self.inertializer.iter_mut().for_each(|inertializer| inertializer.reset());
            self.feet.iter_mut().for_each(|feet| feet.reset());
            self.springs.iter_mut().for_each(Springs::reset);
        }
    }
}

pub fn swing_springs(
    mut characters: Query<(Entity, &mut CharacterPose, &mut Effects, &Body)>,
    transforms: TransformHelper,
) {
    if characters.iter().all(|(_, _, effects, _)| effects.springs.is_none()) {
        return;
    }
    characters.par_iter_mut().for_each(|(entity, mut pose, mut effects, body)| {
        let Effects { springs: Some(springs), dt, .. } = effects.bypass_change_detection() else {
            return;
        };
        if body.is_due()
            && let Ok(placement) = transforms.compute_global_transform(entity)
        {
            springs.update(pose.get_mut(), placement.to_skin(), *dt);
        }
    });
}
