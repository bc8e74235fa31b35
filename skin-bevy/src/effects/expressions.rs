//! A VRM avatar's face.

use std::collections::BTreeMap;

use bevy::prelude::*;
use skin_runtime::{Expression, Skeleton};

/// The weights, from 0 to 1, of a VRM avatar's expressions, by their names: `happy` or `blink`, say.
///
/// They replace what its clips give those expressions. A name that the model lacks does nothing.
#[derive(Component, Clone, Debug, Default, Reflect)]
#[reflect(Component, Clone, Debug, Default)]
#[type_path = "skin_bevy"]
pub struct Expressions(pub BTreeMap<String, f32>);

impl Expressions {
    /// Sets one weight, until it is set again or removed.
    pub fn set(&mut self, name: impl Into<String>, weight: f32) {
        self.0.insert(name.into(), weight);
    }

    pub(crate) fn of(
        &self,
        skeleton: &Skeleton<'_>,
    ) -> impl Iterator<Item = (Expression, f32)> + Clone {
        self.0.iter().filter_map(|(name, &weight)| Some((skeleton.expression(name)?, weight)))
    }
}
