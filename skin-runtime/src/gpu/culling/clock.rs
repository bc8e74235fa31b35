//! A crowd's time, which is as exact after a year as after a second.

/// Seconds since a crowd was made.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C)]
pub struct Clock {
    pub whole: u32,
    /// From 0 to 1 on a clock, and from -1 to 1 in a difference of two.
    pub fraction: f32,
}
crate::pod!(Clock, 8);

impl Clock {
    pub fn at(seconds: f64) -> Self {
        Self { whole: seconds as u64 as u32, fraction: seconds.fract() as f32 }
    }

    pub fn since(self, earlier: Self) -> Self {
        Self {
            whole: self.whole.wrapping_sub(earlier.whole),
            fraction: self.fraction - earlier.fraction,
        }
    }

    pub fn seconds(self) -> f32 {
        self.whole as f32 + self.fraction
    }
}
