//! What the keys mean.

use skin_render::{Input, Key};

use crate::player::{Orders, RUN_SPEED, WALK_SPEED};

pub const HELP: &str = "W: run   Shift+W: walk   S: back   A, D: turn   Q, E: strafe\n\
    F: aim   Space: shoot   R: reload   J: jump   K: strike   L: roll   X: die";

/// The arrow keys do what W, A, S and D do.
pub fn read(input: &Input) -> Orders {
    // A tap can begin and end within one frame.
    let down = |key: Key| input.is_held(key) || input.is_pressed(key);
    let either = |letter: char, arrow: Key| f32::from(down(letter.into()) || down(arrow));
    Orders {
        speed: (either('w', Key::Up) - either('s', Key::Down))
            * if down(Key::Shift) { WALK_SPEED } else { RUN_SPEED },
        strafe: f32::from(down('q'.into())) - f32::from(down('e'.into())),
        turn: either('a', Key::Left) - either('d', Key::Right),
        aim: down('f'.into()),
        shoot: down(' '.into()),
        reload: input.is_pressed('r'),
        jump: input.is_pressed('j'),
        strike: input.is_pressed('k'),
        roll: input.is_pressed('l'),
        die: input.is_pressed('x'),
    }
}
