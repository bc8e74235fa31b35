//! VRM's expressions. A pose's curves always include its expressions' contributions.

use super::{Pose, PoseViewMut, Storage};
use crate::Expression;
use crate::asset::block::Section;
use crate::simd::unit;

/// One expression in a block.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct ExpressionRow {
    /// The index of the curve that holds its weight.
    pub curve: u16,
    /// 1 if its weight is rounded to 0 or 1.
    pub is_binary: u16,
    /// 0 for speech, 1 for a blink, 2 for a gaze, and 3 for any other.
    pub group: u8,
    /// Its override of each of those three groups: 0 none, 1 block, and 2 attenuate by its weight.
    pub overrides: [u8; 3],
    /// How many binds it has. They follow those of the row before.
    pub binds: u32,
}

/// What an expression adds to one curve, at weight 1.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
#[allow(missing_docs)]
pub struct ExpressionBind {
    pub curve: u32,
    pub offset: f32,
}

crate::pod!(ExpressionRow, 12);
crate::pod!(ExpressionBind, 8);

impl<S: Storage + ?Sized> Pose<'_, S> {
    /// Sets an expression's weight, from 0 to 1, until the next sample. Its morphs and material values
    /// follow, and so do any blinks and speech that it overrides. A model that lacks it is left alone.
    pub fn set_expression(&mut self, Expression(curve): Expression, weight: f32) {
        if let Some(index) = self.state.skeleton.find_curve(curve) {
            self.view_mut().changing_expressions(|pose| pose.values[index] = unit(weight));
        }
    }
}

impl PoseViewMut<'_, '_> {
    /// Calls `change` with the expressions' contributions taken out of the curves.
    pub(super) fn changing_expressions(&mut self, change: impl FnOnce(&mut Self)) {
        self.add_expressions(-1.0);
        change(self);
        self.add_expressions(1.0);
    }

    pub(super) fn add_expressions(&mut self, sign: f32) {
        let block = self.state.skeleton.block;
        let rows = block.rows::<ExpressionRow, 3>(Section::Expressions);
        if rows.is_empty() {
            return;
        }
        let rounded = |row: &ExpressionRow, weight: f32| {
            if row.is_binary != 0 { f32::from(weight > 0.5) } else { weight }
        };
        let mut left = [1.0_f32; 3];
        for row in rows {
            let weight = rounded(row, self.values[usize::from(row.curve)]);
            for (left, kind) in left.iter_mut().zip(row.overrides) {
                *left -=
                    [0.0, f32::from(weight > 0.0), weight].get(usize::from(kind)).unwrap_or(&0.0);
            }
        }
        let mut binds = block.rows::<ExpressionBind, 2>(Section::ExpressionBinds).iter();
        for row in rows {
            let left = left.get(usize::from(row.group)).map_or(1.0, |&left| unit(left));
            let weight = rounded(row, self.values[usize::from(row.curve)])
                * if row.is_binary != 0 { f32::from(left == 1.0) } else { left };
            for bind in binds.by_ref().take(row.binds as usize) {
                self.values[bind.curve as usize] += sign * weight * bind.offset;
            }
        }
    }
}
