//! `--screenshot FILE.png`: a few frames with a fixed step, and a picture of the last.

use std::env;
use std::ffi::OsString;
use std::process::{Command, exit};

use macroquad::prelude::get_screen_data;

pub struct Screenshot {
    file: OsString,
    frame: u32,
}

impl Screenshot {
    /// Seconds a frame.
    pub const STEP: f32 = 1.0 / 30.0;
    const FRAMES: u32 = 6;

    /// Ends the program if the arguments are wrong, or there is no display.
    pub fn from_arguments() -> Option<Self> {
        let screenshot = match &env::args_os().skip(1).collect::<Vec<_>>()[..] {
            [] => None,
            [flag, file] if flag == "--screenshot" => Some(Self { file: file.clone(), frame: 0 }),
            _ => fail("usage: macroquad-game [--screenshot FILE.png]"),
        };
        if cfg!(target_os = "linux") && env::var_os("DISPLAY").is_none_or(|name| name.is_empty()) {
            match screenshot {
                Some(_) => run_under_xvfb(),
                None => {
                    fail("there is no X display to open a window on; try --screenshot FILE.png")
                }
            }
        }
        screenshot
    }

    pub const fn shoots(&self) -> bool {
        self.frame == 0
    }

    /// Returns true once it has saved the picture.
    pub fn end_frame(&mut self) -> bool {
        self.frame += 1;
        if self.frame < Self::FRAMES {
            return false;
        }
        let screen = get_screen_data();
        // OpenGL's rows go upwards.
        let picture =
            image::RgbImage::from_fn(screen.width.into(), screen.height.into(), |x, y| {
                let row = usize::from(screen.height) - 1 - y as usize;
                let [red, green, blue, _] =
                    screen.get_image_data()[row * screen.width() + x as usize];
                image::Rgb([red, green, blue])
            });
        if let Err(cause) = picture.save(&self.file) {
            fail(&format!("{}: cannot be written: {cause}", self.file.display()));
        }
        true
    }
}

/// macroquad draws only in a window, so this runs the program again on a virtual display.
fn run_under_xvfb() -> ! {
    match Command::new("xvfb-run").arg("-a").args(env::args_os()).status() {
        Ok(status) => exit(status.code().unwrap_or(1)),
        Err(_) => fail(
            "there is no display, and no xvfb-run to make one \
             (Debian and Ubuntu: apt install xvfb xauth libgl1 libgl1-mesa-dri libxi6 libxkbcommon0)",
        ),
    }
}

fn fail(message: &str) -> ! {
    eprintln!("{message}");
    exit(2)
}
