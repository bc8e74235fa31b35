//! Gathers winit's events into an `Input`.

use std::collections::{HashMap, HashSet};

use glam::Vec2;
use winit::event::{KeyEvent, MouseButton, MouseScrollDelta, WindowEvent};
use winit::keyboard::{Key as Logical, NamedKey, PhysicalKey};

use super::{Input, Key};

/// A touch pad's pixels that count as one notch of a wheel.
const NOTCH: f32 = 40.0;

#[derive(Default)]
pub struct Controls {
    input: Input,
    /// By physical key, since a modifier may change a key's meaning before it is released.
    keys: HashMap<PhysicalKey, Key>,
    buttons: HashSet<MouseButton>,
    cursor: Option<Vec2>,
}

impl Controls {
    pub fn take(&mut self, dt: f32) -> Input {
        Input { dt, held: self.keys.values().copied().collect(), ..std::mem::take(&mut self.input) }
    }

    /// `height` is the window's, in pixels.
    pub fn handle(&mut self, event: &WindowEvent, height: u32) {
        match *event {
            WindowEvent::KeyboardInput { ref event, is_synthetic: false, .. } => self.key(event),
            WindowEvent::MouseInput { state, button, .. } if state.is_pressed() => {
                self.buttons.insert(button);
            }
            WindowEvent::MouseInput { button, .. } => _ = self.buttons.remove(&button),
            WindowEvent::CursorMoved { position, .. } => {
                self.move_cursor(Vec2::new(position.x as f32, position.y as f32), height);
            }
            WindowEvent::MouseWheel { delta, .. } => {
                self.input.scroll += match delta {
                    MouseScrollDelta::LineDelta(_, notches) => notches,
                    MouseScrollDelta::PixelDelta(pixels) => pixels.y as f32 / NOTCH,
                };
            }
            // Releases go to the window that has the focus.
            WindowEvent::Focused(false) => {
                self.keys.clear();
                self.buttons.clear();
            }
            _ => {}
        }
    }

    fn key(&mut self, event: &KeyEvent) {
        if !event.state.is_pressed() {
            self.keys.remove(&event.physical_key);
        } else if let Some(key) = to_key(&event.logical_key).filter(|_| !event.repeat) {
            self.keys.insert(event.physical_key, key);
            self.input.pressed.push(key);
        }
    }

    fn move_cursor(&mut self, to: Vec2, height: u32) {
        let moved = (to - self.cursor.replace(to).unwrap_or(to)) / height.max(1) as f32;
        let drag = match self.buttons.iter().min() {
            Some(MouseButton::Left) => &mut self.input.drag,
            Some(MouseButton::Right | MouseButton::Middle) => &mut self.input.right_drag,
            _ => return,
        };
        *drag = (Vec2::from(*drag) + moved).into();
    }
}

fn to_key(key: &Logical) -> Option<Key> {
    match key {
        Logical::Character(text) => text.to_lowercase().chars().next().map(Key::Char),
        Logical::Named(NamedKey::Space) => Some(Key::Char(' ')),
        Logical::Named(NamedKey::ArrowLeft) => Some(Key::Left),
        Logical::Named(NamedKey::ArrowRight) => Some(Key::Right),
        Logical::Named(NamedKey::ArrowUp) => Some(Key::Up),
        Logical::Named(NamedKey::ArrowDown) => Some(Key::Down),
        Logical::Named(NamedKey::Shift) => Some(Key::Shift),
        _ => None,
    }
}
