//! The clips that a locomotion or a blend space shows, with their weights and pace.

use glam::Vec3;

use super::overrides::Overrides;
use super::save::fingerprint;
use super::{BLENDED, finite};
use crate::Clip;

/// The clock of the gaits that step, or of all of them if none covers ground.
pub const STEPPING: usize = 0;
/// The clock of gaits that cover no ground among gaits that do, such as an idle.
pub const STANDING: usize = 1;

/// A blend's clips, each with its parameter.
#[derive(Clone, Copy)]
pub enum Gaits<'a> {
    Line(&'a [(f32, &'a Clip<'a>)]),
    Plane(&'a [([f32; 2], &'a Clip<'a>)]),
}

impl<'a> Gaits<'a> {
    pub fn get(self, gait: usize) -> Option<([f32; 2], &'a Clip<'a>)> {
        match self {
            Self::Line(gaits) => gaits.get(gait).map(|&(x, clip)| ([x, 0.0], clip)),
            Self::Plane(gaits) => gaits.get(gait).copied(),
        }
    }

    pub fn clip(self, gait: usize) -> &'a Clip<'a> {
        self.get(gait).expect("a blend names only its own gaits").1
    }

    pub fn iter(self) -> impl Iterator<Item = ([f32; 2], &'a Clip<'a>)> {
        (0..).map_while(move |gait| self.get(gait))
    }

    #[cfg(feature = "std")]
    pub fn address(self) -> usize {
        match self {
            Self::Line(gaits) => gaits.as_ptr().addr(),
            Self::Plane(gaits) => gaits.as_ptr().addr(),
        }
    }

    pub fn is(self, other: Self) -> bool {
        let identity = |(point, clip)| (point, core::ptr::from_ref(clip));
        self.iter().map(identity).eq(other.iter().map(identity))
    }

    /// Whether any gait must be shifted to step with the others.
    pub fn are_out_of_step(self) -> bool {
        let first_step = self.iter().find_map(|(_, clip)| clip.first_step());
        self.iter().any(|(_, clip)| clip.lag_after(first_step) != 0.0)
    }

    /// Names it in a saved state, by its parameters and its clips' names.
    pub fn key(self) -> u64 {
        fingerprint(self.iter().flat_map(|(point, clip)| {
            point.into_iter().flat_map(f32::to_le_bytes).chain(clip.name().bytes()).chain([0xff])
        }))
    }
}

/// One gait's part in a blend.
#[derive(Clone, Copy, Debug, Default)]
pub struct Part {
    pub gait: u32,
    pub weight: f32,
}

/// A blend at one value of its parameter.
#[derive(Clone, Copy)]
pub struct Blend<'a, 'm> {
    pub gaits: Gaits<'a>,
    overrides: Overrides<'m>,
    /// In the order of the gaits.
    pub showing: [Option<Gait<'m>>; BLENDED],
    /// Whether any of its gaits covers ground.
    travels: bool,
    /// That of the first gait that has one.
    first_step: Option<f32>,
    /// Cycles a second, for each clock.
    pub paces: [f32; 2],
}

#[derive(Clone, Copy)]
pub struct Gait<'m> {
    pub index: usize,
    pub clip: &'m Clip<'m>,
    pub clock: usize,
    pub weight: f32,
    /// The fraction of its length by which its first step is later than the first gait's.
    pub lag: f32,
}

impl<'a: 'm, 'm> Blend<'a, 'm> {
    /// The gaits go at a mean of their paces. If they all travel one way, the blend of their strides
    /// then passes at the blend of their speeds.
    pub fn new(gaits: Gaits<'a>, overrides: Overrides<'m>, parts: [Part; BLENDED]) -> Self {
        let travels = gaits.iter().any(|(_, clip)| overrides.of(clip).covers_ground());
        let first_step = gaits.iter().find_map(|(_, clip)| overrides.of(clip).first_step());
        let mut blend = Self {
            gaits,
            overrides,
            showing: [None; BLENDED],
            travels,
            first_step,
            paces: [0.0; 2],
        };
        blend.showing = parts.map(|Part { gait, weight }| {
            (weight > 0.0).then(|| Gait { weight, ..blend.gait(gait as usize) })
        });
        blend.paces = [STEPPING, STANDING].map(|clock| blend.mean_pace(clock));
        blend
    }

    pub fn travels(&self) -> bool {
        self.travels
    }

    /// Makes the velocity `rate` times the blend of the gaits' velocities, whichever ways they go.
    ///
    /// In step, a gait with a long cycle covers more ground than its weight asks for, and would pull
    /// the blend its way. So each gait is weighted by its cycles a second.
    pub fn match_velocity(&mut self, rate: f32) {
        let (mut weight, mut pace) = (0.0, 0.0);
        for gait in self.cycling(STEPPING) {
            (weight, pace) = (weight + gait.weight, pace + gait.weight / gait.clip.duration());
        }
        for gait in self.showing.iter_mut().flatten().filter(|gait| gait.cycles_on(STEPPING)) {
            gait.weight = (gait.weight / gait.clip.duration() * weight / pace).min(1.0);
        }
        self.paces[STEPPING] = finite(pace / weight * rate);
    }

    pub fn gait(&self, index: usize) -> Gait<'m> {
        let clip = self.overrides.of(self.gaits.clip(index));
        let clock = if self.travels && !clip.covers_ground() { STANDING } else { STEPPING };
        Gait { index, clip, clock, weight: 0.0, lag: clip.lag_after(self.first_step) }
    }

    pub fn showing(&self) -> impl Iterator<Item = &Gait<'m>> + Clone {
        self.showing.iter().flatten()
    }

    fn cycling(&self, clock: usize) -> impl Iterator<Item = &Gait<'m>> + Clone {
        self.showing().filter(move |gait| gait.cycles_on(clock))
    }

    fn mean_pace(&self, clock: usize) -> f32 {
        let gaits = self.cycling(clock);
        if gaits.clone().nth(1).is_none() {
            return gaits.map(|gait| 1.0 / gait.clip.duration()).next().unwrap_or(0.0);
        }
        let stride = |gait: &Gait<'_>| gait.clip.stride();
        let in_place = gaits.clone().any(|gait| stride(gait) == 0.0);
        let (mut distance, mut speed) = (0.0, 0.0);
        for gait in gaits {
            let part = if in_place { gait.weight } else { stride(gait) * gait.weight };
            (distance, speed) = (distance + part, speed + part / gait.clip.duration());
        }
        speed / distance
    }

    /// The first of the heaviest gaits that are `wanted`.
    pub fn heaviest(&self, wanted: impl Fn(&Gait<'_>) -> bool) -> Option<Gait<'m>> {
        let gaits = self.showing().copied().filter(|gait| wanted(gait));
        gaits.reduce(|best, gait| if gait.weight > best.weight { gait } else { best })
    }
}

impl Gait<'_> {
    /// A single pose has no pace of its own, and takes its neighbours'.
    fn cycles_on(&self, clock: usize) -> bool {
        self.clock == clock && self.clip.duration() > 0.0
    }
}

/// Gaits whose steps are this near, as a fraction of their cycles, were made in step. A run's foot lands
/// earlier in its cycle than a walk's.
const IN_STEP: f32 = 0.15;

impl Clip<'_> {
    /// Whether it has root motion, or is a gait that was made in place.
    pub(super) fn covers_ground(&self) -> bool {
        self.has_root_motion() || self.gait.ground_velocity != [0.0; 3]
    }

    /// The ground that one cycle covers.
    fn stride(&self) -> f32 {
        if self.has_root_motion() {
            Vec3::from(self.root_motion().translation()).length()
        } else {
            Vec3::from(self.gait.ground_velocity).length() * self.duration()
        }
    }

    fn first_step(&self) -> Option<f32> {
        (self.gait.first_step >= 1.0).then_some(self.gait.first_step - 1.0)
    }

    fn lag_after(&self, other_step: Option<f32>) -> f32 {
        let lag =
            self.first_step().zip(other_step).map_or(0.0, |(own, other)| (own - other + 1.0) % 1.0);
        if (IN_STEP..1.0 - IN_STEP).contains(&lag) { lag } else { 0.0 }
    }
}
