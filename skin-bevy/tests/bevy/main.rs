//! Characters in Bevy.

mod animating;
mod drawing;
mod effects;
mod flag;
mod headless;
mod loading;
mod materials;
mod memory;
mod parts;
mod picking;
mod props;
mod saving;
mod studio;
mod swapping;
