//! Classifies surfaces by their transparency.

/// At this alpha and above, a surface hides what is behind it. `phong.wgsl` has it too.
const SOLID: f32 = 0.99;

/// Which passes draw a surface.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Alpha {
    Solid,
    /// Solid at some pixels and not at others, as hair and leaves are.
    Mixed,
    Transparent,
}

impl Alpha {
    pub fn of(opacity: f32) -> Self {
        if opacity < SOLID { Self::Transparent } else { Self::Solid }
    }

    /// For a map's or vertices' alphas. `None` if all are 0, as exporters write an unused channel.
    pub fn of_each(alphas: impl Iterator<Item = f32> + Clone) -> Option<Self> {
        let varies = alphas.clone().any(|alpha| alpha < SOLID);
        alphas.clone().any(|alpha| alpha > 0.0).then_some(if varies {
            Self::Mixed
        } else {
            Self::Solid
        })
    }
}
