//! What the viewer's keys do.

use skin_render::{Input, Key, Look};
use skin_runtime::{Joint, Model};

use super::Viewer;
use crate::show::framing::Framing;
use crate::show::studio::lod_count;

pub const HELP: &str = "\
drag        orbit
right drag  pan
wheel       zoom
F           frame
Space       pause
Left Right  scrub
, .         step
Up Down     clip
L           layer
J K         layer's joint
- =         layer's weight
N           level of detail
H           hide keys
Esc         quit";

pub const LOOKS: [(char, Look); 15] = [
    ('t', Look::Toon),
    ('s', Look::Shadow),
    ('y', Look::Sky),
    ('g', Look::Glow),
    ('a', Look::Ao),
    ('x', Look::Ghost),
    ('o', Look::Outline),
    ('i', Look::Wibbly),
    ('m', Look::Lightmap),
    ('c', Look::Hue),
    ('v', Look::Wobble),
    ('d', Look::Dither),
    ('b', Look::Bones),
    ('w', Look::Weights),
    ('u', Look::Uv),
];

/// Seconds in one step.
const STEP: f32 = 1.0 / 30.0;
/// Seconds that scrubbing takes to cross a clip.
const SCRUB: f32 = 3.0;

impl Viewer {
    /// Handles the keys, and advances time.
    pub(super) fn handle_input(&mut self, model: &Model<'_>, input: &Input) {
        for &key in &input.pressed {
            self.press(model, key);
        }
        let is_down = |key| f32::from(input.is_held(key) || input.is_pressed(key));
        let scrub = is_down(Key::Right) - is_down(Key::Left);
        let [clip, layer] = self.stance.durations(model);
        let length = if clip > 0.0 { clip } else { layer };
        self.advance(model, input.dt * if self.paused { scrub * length / SCRUB } else { 1.0 });
    }

    fn advance(&mut self, model: &Model<'_>, seconds: f32) {
        self.stance = self.stance.later(model, seconds, seconds);
        self.clock += seconds;
    }

    fn press(&mut self, model: &Model<'_>, key: Key) {
        let (clips, skeleton) = (model.clips().len(), model.skeleton());
        match key {
            Key::Char(' ') => self.paused ^= true,
            Key::Left | Key::Right => self.paused = true,
            Key::Char(step @ (',' | '.')) => {
                self.paused = true;
                self.advance(model, if step == '.' { STEP } else { -STEP });
            }
            Key::Up | Key::Down => {
                self.stance.clip = cycle(self.stance.clip, clips, key == Key::Down);
                self.stance.time = 0.0;
                self.studio.framing = Framing::of_clip(model, &self.stance);
            }
            Key::Char('l') => {
                self.stance.layer = cycle(self.stance.layer, clips, true);
                self.stance.layer_time = 0.0;
            }
            Key::Char(way @ ('j' | 'k')) => {
                let next =
                    cycle(self.stance.from.map(Joint::index), skeleton.joint_count(), way == 'j');
                self.stance.from = next.and_then(|index| skeleton.joints().nth(index));
            }
            Key::Char(way @ ('-' | '=' | '+')) => {
                let tenths =
                    (self.stance.weight * 10.0).round() + if way == '-' { -1.0 } else { 1.0 };
                self.stance.weight = tenths.clamp(0.0, 10.0) / 10.0;
            }
            Key::Char('f') => {
                self.orbit = self.home;
                self.studio.framing = Framing::of_clip(model, &self.stance);
            }
            Key::Char('n') => match lod_count(model) {
                1 => self.notify("there are no levels of detail; start with --levels"),
                count => {
                    self.studio.looks.level = (self.studio.looks.level.min(count - 1) + 1) % count
                }
            },
            Key::Char('h') => self.help ^= true,
            _ => {
                if let Some(&(_, look)) = LOOKS.iter().find(|&&(letter, _)| key == letter.into()) {
                    self.toggle(look);
                }
            }
        }
    }

    fn toggle(&mut self, look: Look) {
        let looks = &mut self.studio.looks;
        if looks.on.contains(&look) {
            looks.on.retain(|&other| other != look);
        } else if look == Look::Lightmap && looks.lightmap.is_none() {
            self.notify("there is no lightmap; start with --lightmap FILE");
        } else {
            looks.on.push(look);
        }
    }
}

/// The next or the previous of `count` things, with none between the last and the first.
fn cycle(index: Option<usize>, count: usize, forward: bool) -> Option<usize> {
    let slot = index.map_or(0, |index| index + 1);
    ((slot + if forward { 1 } else { count }) % (count + 1)).checked_sub(1)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cycling_passes_through_none_both_ways() {
        let next = |forward| [None, Some(0), Some(1)].map(|index| cycle(index, 2, forward));
        assert_eq!(next(true), [Some(0), Some(1), None]);
        assert_eq!(next(false), [Some(1), None, Some(0)]);
        assert_eq!(cycle(None, 0, true), None);
    }

    #[test]
    fn every_look_but_phong_has_a_key() {
        assert_eq!(LOOKS.map(|(_, look)| look), Look::ALL[1..]);
    }
}
