//! Blends that own their lists of clips.

use skin_runtime::{BlendSpace, Clip, Event, Locomotion};

use super::{Owner, SharedBlendSpace, SharedClip, SharedLocomotion};

type Gaits<P> = Vec<(P, &'static Clip<'static>)>;

fn split<P>(gaits: impl IntoIterator<Item = (P, SharedClip)>) -> (Gaits<P>, Vec<SharedClip>) {
    gaits.into_iter().map(|(point, clip)| ((point, clip.value), clip)).unzip()
}

impl SharedLocomotion {
    /// As [`Locomotion::new`].
    ///
    /// # Panics
    /// If there is no gait, or their parameters are not finite and ascending.
    #[must_use]
    pub fn of(gaits: impl IntoIterator<Item = (f32, SharedClip)>) -> Self {
        let (gaits, clips) = split(gaits);
        Self::new(Owner::Line { gaits, clips }, |owner| match owner {
            Owner::Line { gaits, .. } => Locomotion::new(gaits),
            _ => unreachable!(),
        })
    }

    /// As [`Locomotion::with_parameter`].
    #[must_use]
    pub fn with_parameter(&self, parameter: f32) -> Self {
        self.with(self.value.with_parameter(parameter))
    }
}

impl SharedBlendSpace {
    /// As [`BlendSpace::new`].
    ///
    /// # Panics
    /// If there is no clip or there are more than 64, or their points are not finite and distinct.
    #[must_use]
    pub fn of(clips: impl IntoIterator<Item = (impl Into<[f32; 2]>, SharedClip)>) -> Self {
        let (gaits, clips) = split(clips.into_iter().map(|(point, clip)| (point.into(), clip)));
        Self::new(Owner::Plane { gaits, clips }, |owner| match owner {
            Owner::Plane { gaits, .. } => BlendSpace::new(gaits),
            _ => unreachable!(),
        })
    }

    /// As [`BlendSpace::with_parameter`].
    #[must_use]
    pub fn with_parameter(&self, parameter: impl Into<[f32; 2]>) -> Self {
        self.with(self.value.with_parameter(parameter.into()))
    }
}

macro_rules! cycles {
    ($($type:ty),*) => {$(
        impl $type {
            /// As [`Locomotion::in_step_on`].
            #[must_use]
            pub fn in_step_on(&self, event: Event<'static>) -> Self {
                self.with(self.value.in_step_on(event))
            }

            /// As [`Locomotion::with_phase`].
            #[must_use]
            pub fn with_phase(&self, phase: f32) -> Self {
                self.with(self.value.with_phase(phase))
            }
        }
    )*};
}
cycles!(SharedLocomotion, SharedBlendSpace);
