//! Phase synchronisation for the clips of a blend.

use super::blend::{Blend, BlendGait, Gaits, STANDING, STEPPING};
use super::cue::{Cue, OpenSpans};
use super::interval::{Advance, Interval, Played};
use super::save::{Reader, RestoreError, Writer, fingerprint};
use super::{BLENDED, EVEN_STEP, MAX_SUBSTEPS, Step, finite};
use crate::asset::clip::wrap_time;
use crate::{Clip, Event, RootMotion, WeightedClip};

/// A blend's phase.
#[derive(Clone, Copy, Debug)]
pub struct Cycle<'a> {
    pub start: Start<'a>,
    /// From 0 up to 1, for each clock.
    phases: [f64; 2],
    /// The stepping gait whose events fire.
    leader: u32,
    /// The open spans of the two gaits whose events fired. Used only when it plays with no
    /// animator.
    open: [OpenInGait; 2],
}

/// Where each clip's cycle starts.
#[derive(Clone, Copy, Debug)]
pub enum Start<'a> {
    /// At its beginning.
    Clip,
    /// At the offset that aligns its footsteps with those of the first gait that has any.
    InStep,
    Event(Event<'a>),
}

#[derive(Clone, Copy, Debug)]
struct OpenInGait {
    gait: u32,
    bits: u32,
}

impl<'a> Cycle<'a> {
    pub const START: Self = Self {
        start: Start::InStep,
        phases: [0.0; 2],
        leader: 0,
        open: [OpenInGait { gait: 0, bits: 0 }; 2],
    };

    pub fn set_phase(&mut self, phase: f32) {
        self.phases = [wrap_time(phase, 1.0).into(); 2];
    }

    pub const fn phase(&self) -> f32 {
        self.phase_on(STEPPING)
    }

    pub fn clips<'m>(&self, blend: &Blend<'_, 'm>) -> [Option<WeightedClip<'m>>; BLENDED] {
        let weighted = |gait: BlendGait<'m>| WeightedClip {
            clip: gait.clip,
            time: self.clip_time(&gait).time,
            weight: gait.weight,
        };
        blend.showing.map(|gait| gait.map(weighted))
    }

    /// Advances with no animator, and so keeps the open spans itself.
    pub fn update(&mut self, blend: &Blend<'a, 'a>, dt: f32) -> Step<'a> {
        let Advance { root_motion, played, .. } = self.advance(blend, dt);
        let cues = [0, 1].map(|slot| {
            let OpenInGait { gait, bits } = self.open[slot];
            let cue = Cue {
                was_open: OpenSpans::new(blend.gaits.clip(gait as usize), bits),
                interval: played[slot].map(|played| played.interval),
                weight: played[slot].map_or(0.0, |played| played.weight),
            };
            let OpenSpans { clip, bits } = cue.open();
            let gait =
                clip.and_then(|clip| blend.gaits.iter().position(|g| core::ptr::eq(g.1, clip)));
            self.open[slot] = OpenInGait { gait: gait.unwrap_or(0) as u32, bits };
            cue
        });
        Step::single(root_motion, cues)
    }

    pub fn advance<'m>(&mut self, blend: &Blend<'a, 'm>, dt: f32) -> Advance<'a, 'm>
    where
        'a: 'm,
    {
        let dt = finite(dt);
        let leader = self.choose_leader(blend);
        let standing = blend.heaviest(|_| true).filter(|gait| gait.clock == STANDING);

        let (before, laps) = (*self, self.advance_phases(blend, dt));
        let curves = || blend.showing().any(|gait| gait.clip.root_motion().yaw() != 0.0);
        let root_motion = if dt.abs() > EVEN_STEP && blend.showing().count() > 1 && curves() {
            before.motion_in_parts(blend, dt)
        } else {
            self.motion_since(&before, laps, blend, dt)
        };
        let played = [leader, standing].map(|gait| {
            gait.map(|gait| Played {
                original: blend.gaits.clip(gait.index),
                interval: self.interval_since(&before, laps, &gait, dt),
                weight: gait.weight,
            })
        });
        let additive = blend.showing().filter(|gait| gait.clip.is_additive());
        let replacing = additive.fold(1.0, |left, gait| left - gait.weight);
        Advance { root_motion, replacing, root_joint: blend.gait(0).clip.root_joint(), played }
    }

    pub fn save(&self, out: &mut Writer<'_>, gaits: Gaits<'_>) {
        out.put(match self.start {
            Start::Clip => 0,
            Start::InStep => gaits.are_out_of_step().into(),
            Start::Event(event) => fingerprint(event.name().bytes()),
        });
        out.put(self.phases);
        out.put(self.leader);
    }

    pub fn restore(from: &mut Reader<'_>, gaits: Gaits<'a>) -> Result<Self, RestoreError> {
        let (start, phases, leader): (u64, [f64; 2], u32) = (from.get()?, from.get()?, from.get()?);
        let in_range = phases.iter().all(|phase| (0.0..=1.0).contains(phase));
        from.require(in_range && gaits.get(leader as usize).is_some())?;
        // If no gait has the saved event, each cycle starts at its clip's beginning.
        let mut events = gaits.iter().flat_map(|(_, clip)| clip.events()).map(|(_, event)| event);
        let event = events.find(|event| fingerprint(event.name().bytes()) == start);
        let start =
            event.map_or(if start == 1 { Start::InStep } else { Start::Clip }, Start::Event);
        Ok(Self { start, phases, leader, ..Self::START })
    }

    const fn phase_on(&self, clock: usize) -> f32 {
        (self.phases[clock] as f32).min(1.0_f32.next_down())
    }

    /// Advances the phases, and returns how often each wrapped.
    fn advance_phases(&mut self, blend: &Blend<'_, '_>, dt: f32) -> [i32; 2] {
        [STEPPING, STANDING].map(|clock| {
            let unwrapped = self.phases[clock] + f64::from(finite(dt * blend.cycle_rates[clock]));
            let laps = libm::floor(unwrapped);
            self.phases[clock] = unwrapped - laps;
            laps as i32
        })
    }

    fn interval_since<'m>(
        &self,
        before: &Self,
        laps: [i32; 2],
        gait: &BlendGait<'m>,
        dt: f32,
    ) -> Interval<'m> {
        let (from, to) = (before.clip_time(gait), self.clip_time(gait));
        let laps = laps[gait.clock].saturating_add(to.lap - from.lap);
        Interval {
            clip: gait.clip,
            from: from.time,
            to: to.time,
            laps,
            backwards: dt < 0.0,
            stops: false,
        }
    }

    fn motion_since(
        &self,
        before: &Self,
        laps: [i32; 2],
        blend: &Blend<'_, '_>,
        dt: f32,
    ) -> RootMotion {
        blend.showing.iter().flatten().fold(RootMotion::NONE, |sum, gait| {
            sum.plus(self.interval_since(before, laps, gait, dt).root_motion(), gait.weight)
        })
    }

    /// Root motion in substeps, since a blend of arcs is the arc of the blend only if they are
    /// short.
    fn motion_in_parts(mut self, blend: &Blend<'_, '_>, dt: f32) -> RootMotion {
        let parts = (libm::ceilf(dt.abs() / EVEN_STEP) as usize).min(MAX_SUBSTEPS);
        (0..parts).fold(RootMotion::NONE, |sum, _| {
            let (before, laps) = (self, self.advance_phases(blend, dt / parts as f32));
            sum.then(self.motion_since(&before, laps, blend, dt))
        })
    }

    /// Where a gait's cycle starts in its clip, in seconds.
    fn offset(&self, gait: &BlendGait<'_>) -> f32 {
        match self.start {
            Start::Clip => 0.0,
            Start::InStep => gait.phase_offset * gait.clip.duration(),
            Start::Event(start) => {
                gait.clip.events().find(|&(_, event)| event == start).map_or(0.0, |(time, _)| time)
            }
        }
    }

    fn clip_time(&self, gait: &BlendGait<'_>) -> ClipTime {
        let (duration, offset) = (gait.clip.duration(), self.offset(gait));
        let time = offset + self.phase_on(gait.clock) * duration;
        // Rounding must not carry the end of a cycle past its start.
        if time >= duration && duration > 0.0 {
            ClipTime { lap: 1, time: (time - duration).min(offset) }
        } else {
            ClipTime { lap: 0, time }
        }
    }

    /// Chooses the gait whose events fire: the stepping gait with the greatest weight among those
    /// that have events, however small that weight is, since its feet move the character's. `None`
    /// while no gait has stepped.
    fn choose_leader<'m>(&mut self, blend: &Blend<'a, 'm>) -> Option<BlendGait<'m>>
    where
        'a: 'm,
    {
        let leader = blend.gait(self.leader as usize);
        let fires = |clip: &Clip<'_>| !(clip.events.is_empty() && clip.spans.is_empty());
        let candidate = blend.heaviest(|gait| gait.clock == STEPPING && fires(gait.clip));
        if let Some(candidate) = candidate.or_else(|| blend.heaviest(|gait| gait.clock == STEPPING))
            && (candidate.index == leader.index
                || leader.clock == STANDING
                || self.may_hand_over(&leader, &candidate))
        {
            self.leader = candidate.index as u32;
            return Some(candidate);
        }
        let showing = blend.showing().find(|gait| gait.index == leader.index);
        Some(*showing.unwrap_or(&leader)).filter(|gait| gait.clock == STEPPING)
    }

    /// Whether `candidate` has passed each event of this cycle as often as the leader has. An event
    /// that occurs a different number of times in the two clips never lines up, and is ignored.
    fn may_hand_over(&self, leader: &BlendGait<'_>, candidate: &BlendGait<'_>) -> bool {
        let count = |gait: &BlendGait<'_>, event: Event<'_>| {
            let events = gait.clip.events().filter(|found| found.1 == event);
            let before = |time: f32| events.clone().filter(|found| found.0 < time).count();
            let (ClipTime { lap, time }, all) = (self.clip_time(gait), events.clone().count());
            (all, lap as usize * all + before(time) - before(self.offset(gait)))
        };
        candidate.clip.events().all(|(_, event)| {
            let ((new_all, new_passed), (all, passed)) =
                (count(candidate, event), count(leader, event));
            new_all != all || new_passed == passed
        })
    }
}

/// The time in a clip that a phase maps to.
struct ClipTime {
    /// 1 if it is past the clip's end, because the cycle starts inside the clip.
    lap: i32,
    time: f32,
}
