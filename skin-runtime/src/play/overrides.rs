//! Clips that stand in for others.

use crate::Clip;

/// Each of these plays in place of any clip with its name.
#[derive(Clone, Copy)]
pub struct Overrides<'m>(pub &'m [&'m Clip<'m>]);

impl<'m> Overrides<'m> {
    pub const NONE: Self = Self(&[]);

    pub fn of(self, clip: &'m Clip<'m>) -> &'m Clip<'m> {
        self.0.iter().copied().find(|other| other.name() == clip.name()).unwrap_or(clip)
    }
}
