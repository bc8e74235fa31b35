//! Tells a surface that cannot work from one whose window is only changing.

use std::fmt::Display;

use glam::UVec2;

use crate::Error;

/// Tries at one size before giving up. With the delay between them, that is about two seconds.
const TRIES: u32 = 40;

/// How often a surface has failed since its last frame, or since its window's size changed.
#[derive(Default)]
pub struct Failures {
    size: UVec2,
    count: u32,
}

impl Failures {
    /// Counts a failure, and fails with its cause once there have been too many.
    pub fn add(&mut self, size: UVec2, cause: &dyn Display) -> Result<(), Error> {
        let count = if size == self.size { self.count + 1 } else { 1 };
        *self = Self { size, count };
        if count < TRIES {
            return Ok(());
        }
        let cause = cause.to_string().split_whitespace().collect::<Vec<_>>().join(" ");
        Err(Error::new(format!(
            "cannot draw to a window of {} by {} pixels: {cause}; \
             WGPU_POWER_PREF=low or WGPU_BACKEND chooses another adapter",
            size.x, size.y
        )))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_surface_that_keeps_failing_gives_its_cause() {
        let mut failures = Failures::default();
        let mut tries = (0..1000).map(|_| failures.add(UVec2::new(960, 600), &"no\n  swapchain"));
        assert!(tries.next().unwrap().is_ok());
        let message = tries.find_map(Result::err).unwrap().to_string();
        assert!(message.contains("960 by 600 pixels: no swapchain"), "{message}");
    }

    #[test]
    fn a_window_that_is_being_resized_may_fail_for_as_long_as_it_likes() {
        let mut failures = Failures::default();
        assert!((1..1000).all(|width| failures.add(UVec2::new(width, 600), &"stale").is_ok()));
    }
}
