//! The active clips of a locomotion or a blend space, with their weights and cycle rates.

use glam::Vec3;

use super::overrides::Overrides;
use super::save::fingerprint;
use super::{BLENDED, finite};
use crate::Clip;

/// The clock of the gaits that travel, or of all gaits if none does.
pub const STEPPING: usize = 0;
/// The clock of stationary gaits, such as an idle, in a blend where others travel.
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

    /// Whether any gait needs a phase offset to synchronise with the others.
    pub fn are_out_of_step(self) -> bool {
        let first_step = self.iter().find_map(|(_, clip)| clip.first_step());
        self.iter().any(|(_, clip)| clip.phase_offset_from(first_step) != 0.0)
    }

    /// Identifies it in a saved state, by its parameters and its clips' names.
    pub fn key(self) -> u64 {
        fingerprint(self.iter().flat_map(|(point, clip)| {
            point.into_iter().flat_map(f32::to_le_bytes).chain(clip.name().bytes()).chain([0xff])
        }))
    }
}

/// One gait's index and weight in a blend.
#[derive(Clone, Copy, Debug, Default)]
pub struct GaitWeight {
    pub gait: u32,
    pub weight: f32,
}

/// A blend at one value of its parameter.
#[derive(Clone, Copy)]
pub struct Blend<'a, 'm> {
    pub gaits: Gaits<'a>,
    overrides: Overrides<'m>,
    /// In the order of the gaits.
    pub showing: [Option<BlendGait<'m>>; BLENDED],
    /// Whether any of its gaits covers ground.
    travels: bool,
    /// The phase of the first footstep, in the first gait that has one.
    first_step: Option<f32>,
    /// Cycles a second, for each clock.
    pub cycle_rates: [f32; 2],
}

#[derive(Clone, Copy)]
pub struct BlendGait<'m> {
    pub index: usize,
    pub clip: &'m Clip<'m>,
    pub clock: usize,
    pub weight: f32,
    /// The fraction of its cycle by which its first footstep is later than the first gait's.
    pub phase_offset: f32,
}

impl<'a: 'm, 'm> Blend<'a, 'm> {
    /// The gaits cycle at a weighted mean of their rates. If they all travel in one direction, the
    /// blended stride then moves at the blend of their speeds.
    pub fn new(gaits: Gaits<'a>, overrides: Overrides<'m>, parts: [GaitWeight; BLENDED]) -> Self {
        let travels = gaits.iter().any(|(_, clip)| overrides.of(clip).covers_ground());
        let first_step = gaits.iter().find_map(|(_, clip)| overrides.of(clip).first_step());
        let mut blend = Self {
            gaits,
            overrides,
            showing: [None; BLENDED],
            travels,
            first_step,
            cycle_rates: [0.0; 2],
        };
        blend.showing = parts.map(|GaitWeight { gait, weight }| {
            (weight > 0.0).then(|| BlendGait { weight, ..blend.gait(gait as usize) })
        });
        blend.cycle_rates = [STEPPING, STANDING].map(|clock| blend.mean_cycle_rate(clock));
        blend
    }

    pub fn travels(&self) -> bool {
        self.travels
    }

    /// Makes the velocity `rate` times the blend of the gaits' velocities, whatever their
    /// directions.
    ///
    /// Once synchronised, a gait with a long cycle covers more ground than its weight asks for, and
    /// would pull the blend in its direction. So each gait is weighted by its cycles a second.
    pub fn match_velocity(&mut self, rate: f32) {
        let (mut weight, mut cycle_rate) = (0.0, 0.0);
        for gait in self.cycling(STEPPING) {
            (weight, cycle_rate) =
                (weight + gait.weight, cycle_rate + gait.weight / gait.clip.duration());
        }
        for gait in self.showing.iter_mut().flatten().filter(|gait| gait.cycles_on(STEPPING)) {
            gait.weight = (gait.weight / gait.clip.duration() * weight / cycle_rate).min(1.0);
        }
        self.cycle_rates[STEPPING] = finite(cycle_rate / weight * rate);
    }

    pub fn gait(&self, index: usize) -> BlendGait<'m> {
        let clip = self.overrides.of(self.gaits.clip(index));
        let clock = if self.travels && !clip.covers_ground() { STANDING } else { STEPPING };
        BlendGait {
            index,
            clip,
            clock,
            weight: 0.0,
            phase_offset: clip.phase_offset_from(self.first_step),
        }
    }

    pub fn showing(&self) -> impl Iterator<Item = &BlendGait<'m>> + Clone {
        self.showing.iter().flatten()
    }

    fn cycling(&self, clock: usize) -> impl Iterator<Item = &BlendGait<'m>> + Clone {
        self.showing().filter(move |gait| gait.cycles_on(clock))
    }

    fn mean_cycle_rate(&self, clock: usize) -> f32 {
        let gaits = self.cycling(clock);
        if gaits.clone().nth(1).is_none() {
            return gaits.map(|gait| 1.0 / gait.clip.duration()).next().unwrap_or(0.0);
        }
        let stride = |gait: &BlendGait<'_>| gait.clip.stride();
        let in_place = gaits.clone().any(|gait| stride(gait) == 0.0);
        let (mut distance, mut speed) = (0.0, 0.0);
        for gait in gaits {
            let part = if in_place { gait.weight } else { stride(gait) * gait.weight };
            (distance, speed) = (distance + part, speed + part / gait.clip.duration());
        }
        speed / distance
    }

    /// Of the gaits that are `wanted`, the first with the greatest weight.
    pub fn heaviest(&self, wanted: impl Fn(&BlendGait<'_>) -> bool) -> Option<BlendGait<'m>> {
        let gaits = self.showing().copied().filter(|gait| wanted(gait));
        gaits.reduce(|best, gait| if gait.weight > best.weight { gait } else { best })
    }
}

impl BlendGait<'_> {
    /// Whether it contributes to a clock's rate. A single pose has no rate of its own.
    fn cycles_on(&self, clock: usize) -> bool {
        self.clock == clock && self.clip.duration() > 0.0
    }
}

/// Gaits whose footsteps are this near, as a fraction of their cycles, were authored in sync. A
/// run's foot lands earlier in its cycle than a walk's.
const SYNC_TOLERANCE: f32 = 0.15;

impl Clip<'_> {
    /// Whether it has root motion, or is an in-place gait.
    pub(super) fn covers_ground(&self) -> bool {
        self.has_root_motion() || self.gait.ground_velocity != [0.0; 3]
    }

    /// The distance that one cycle covers.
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

    fn phase_offset_from(&self, other_step: Option<f32>) -> f32 {
        let phase_offset =
            self.first_step().zip(other_step).map_or(0.0, |(own, other)| (own - other + 1.0) % 1.0);
        if (SYNC_TOLERANCE..1.0 - SYNC_TOLERANCE).contains(&phase_offset) {
            phase_offset
        } else {
            0.0
        }
    }
}
