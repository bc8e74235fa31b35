//! Characters that are posed on the GPU.

mod compute;
mod pipeline;

use core::fmt;

use super::{Characters, Skinning};
use crate::gpu::{Blending, CpuPoser, Library, Member, PoseShader};
use compute::PoseCompute;
pub(super) use pipeline::PosePipeline;

/// [`Characters`] that a compute shader poses: it samples, fades and layers their clips, runs FK and
/// writes their bones, from one 96-byte [`Member`] each.
///
/// Without [`Skinning::has_compute`] the CPU poses them instead, to the same result.
pub struct Crowd {
    library: u32,
    characters: Characters,
    poser: Poser,
}

enum Poser {
    Gpu(PoseCompute),
    Cpu(CpuPoser),
}

impl Crowd {
    /// Uploads the library. The crowd has the blending that the skins were made for, and no members
    /// until an update.
    ///
    /// # Panics
    /// If the library or one character is past the device's [limits](super#limits).
    #[must_use]
    #[track_caller]
    pub fn new(skinning: &Skinning, library: Library<'_>) -> Self {
        let blending = Blending::of(library.skeleton());
        Self::with_blending(skinning, library, blending)
    }

    /// As [`new`](Self::new), with a choice of blending.
    ///
    /// # Panics
    /// As [`new`](Self::new).
    #[must_use]
    #[track_caller]
    pub fn with_blending(skinning: &Skinning, library: Library<'_>, blending: Blending) -> Self {
        let (id, skeleton) = (library.id(), library.skeleton());
        let characters = Characters::with_blending(skinning, skeleton, blending);
        let poser = if skinning.has_compute() {
            Poser::Gpu(PoseCompute::new(skinning, &PoseShader::new(&library, blending)))
        } else {
            Poser::Cpu(CpuPoser::new(library))
        };
        Self { library: id, characters, poser }
    }

    /// Uploads `members`, and records the compute pass that poses them. They replace the characters
    /// that were drawn, in passes that come after this one. Call it at most once a submit.
    ///
    /// # Panics
    /// If one plays clips from another library.
    #[track_caller]
    pub fn update(&mut self, encoder: &mut wgpu::CommandEncoder, members: &[Member]) {
        if let Some(index) = members.iter().position(|member| member.library() != self.library) {
            panic!("member {index} plays clips from another library than this crowd's");
        }
        match &mut self.poser {
            Poser::Gpu(compute) => compute.pose(encoder, members, &mut self.characters),
            Poser::Cpu(poser) => {
                poser.pose(members, &mut self.characters.pushed);
                self.characters.upload();
            }
        }
    }

    /// The posed characters, to draw or to skin, in the order of the members.
    #[must_use]
    pub fn characters(&self) -> &Characters {
        &self.characters
    }
}

impl fmt::Debug for Crowd {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Crowd").field("characters", &self.characters).finish_non_exhaustive()
    }
}
