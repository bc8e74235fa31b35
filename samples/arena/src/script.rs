//! The keys that a recording presses.

use std::ops::Range;

use skin_render::{Input, Key};

const SECONDS: f32 = 20.0;

/// Each key, with the seconds for which it is down.
const KEYS: [(Key, Range<f32>); 17] = [
    (Key::Char('w'), 0.5..7.6),
    (Key::Shift, 0.5..2.0),
    (Key::Char('f'), 3.0..11.2),
    (Key::Char(' '), 3.8..5.0),
    (Key::Char('a'), 4.6..5.6),
    (Key::Char('r'), 5.5..5.6),
    (Key::Char('d'), 6.2..7.0),
    (Key::Char('q'), 7.6..9.2),
    (Key::Char(' '), 8.7..9.6),
    (Key::Char('e'), 9.2..10.2),
    (Key::Char('s'), 9.8..11.0),
    (Key::Char('j'), 11.6..11.7),
    (Key::Char('l'), 13.0..13.1),
    (Key::Char('k'), 14.3..14.4),
    (Key::Char('k'), 14.55..14.65),
    (Key::Char('k'), 15.0..15.1),
    (Key::Char('x'), 16.1..16.2),
];

/// One input for every `dt` seconds.
pub fn inputs(dt: f32) -> impl Iterator<Item = Input> {
    let down = move |frame: f32| {
        KEYS.iter().filter(move |(_, span)| span.contains(&(frame * dt))).map(|&(key, _)| key)
    };
    (0..(SECONDS / dt).round() as u32).map(move |frame| {
        let mut input = Input::new(dt);
        input.held.extend(down(frame as f32));
        let is_new = |key: &Key| down(frame as f32 - 1.0).all(|old| old != *key);
        input.pressed.extend(down(frame as f32).filter(is_new));
        input
    })
}
