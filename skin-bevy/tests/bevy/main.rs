//! Characters in Bevy.

mod animating;
mod drawing;
mod flag;
mod headless;
mod loading;
mod materials;
mod studio;
