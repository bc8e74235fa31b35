//! Poses that stay in a core's cache, for characters whose own poses nothing reads.

use skin_runtime::{Heap, Pose};

use crate::shared::SharedModel;

/// Few enough to search for each character.
const MAX_POSES: usize = 16;

/// A pose for each skeleton that a thread has met in this frame, beside the model that it borrows.
#[derive(Default)]
pub struct Scratch(Vec<(Pose<'static, Heap>, SharedModel)>);

impl Scratch {
    /// A pose to overwrite in place of `own`, which is of that model.
    pub fn pose<'p>(
        &'p mut self,
        model: &SharedModel,
        own: &'p mut Pose<'static, Heap>,
    ) -> &'p mut Pose<'static, Heap> {
        let skeleton = model.value.skeleton();
        let known = self.0.iter().position(|(_, met)| std::ptr::eq(met.value.skeleton(), skeleton));
        let index = known.unwrap_or(self.0.len());
        if known.is_none() && index < MAX_POSES {
            self.0.push((own.clone(), model.clone()));
        }
        self.0.get_mut(index).map_or(own, |(pose, _)| pose)
    }
}
