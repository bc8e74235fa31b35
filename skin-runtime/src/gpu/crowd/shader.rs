//! The compute shader that poses a crowd, and what it reads.

use core::fmt;
use std::format;
use std::string::String;
use std::vec::Vec;

use super::Library;
use super::pack::Packed;
use crate::gpu::{Blending, RecordLayout};

/// The maximum threads in a workgroup, and so joints in its memory, where they take 13 of 16 KiB.
const THREADS: usize = 256;
/// The maximum characters in a workgroup. Each one's plays take 200 bytes of its memory.
const BATCH: usize = 15;

/// A compute shader that makes a record of each [`Member`](super::Member) of one library. It needs
/// workgroups of 256 threads with 16 KiB of memory, which it writes before it reads.
///
/// | binding in group 0 | kind | content |
/// |---|---|---|
/// | 0 | storage | [`library_words`](Self::library_words) |
/// | 1 | storage | [`inverse_bind_words`](Self::inverse_bind_words) |
/// | 2 | storage | Each member's [`to_bytes`](super::Member::to_bytes) |
/// | 3 | writable storage | A record for each member that binding 2 can hold |
pub struct PoseShader {
    wgsl: String,
    library: Vec<u32>,
    inverse_binds: Vec<u32>,
    batch: usize,
}

impl PoseShader {
    /// Packs the library's clips and masks, and writes the shader for them.
    #[must_use]
    pub fn new(library: &Library<'_>, blending: Blending) -> Self {
        let skeleton = library.skeleton;
        let tile = skeleton.joint_count().min(THREADS);
        let batch = (THREADS / tile).min(BATCH);
        let packed = Packed::new(library, tile);
        Self {
            wgsl: source(library, &packed, RecordLayout::new(skeleton, blending), tile, batch),
            library: packed.words,
            inverse_binds: skeleton.inverse_binds.to_vec(),
            batch,
        }
    }

    /// The shader, which has one entry point.
    #[must_use]
    pub fn wgsl(&self) -> &str {
        &self.wgsl
    }

    /// The clips and masks.
    #[must_use]
    pub fn library_words(&self) -> &[u32] {
        &self.library
    }

    /// The skeleton's inverse binds.
    #[must_use]
    pub fn inverse_bind_words(&self) -> &[u32] {
        &self.inverse_binds
    }

    /// How many members a workgroup poses. Dispatch enough of them along X.
    #[must_use]
    pub const fn members_per_workgroup(&self) -> usize {
        self.batch
    }
}

impl fmt::Debug for PoseShader {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("PoseShader").field("words", &self.library.len()).finish_non_exhaustive()
    }
}

/// The shader for one library. With its sizes as constants, the driver drops what the skeleton does
/// not use, and divides by multiplying.
fn source(
    library: &Library<'_>,
    packed: &Packed,
    record: RecordLayout,
    tile: usize,
    batch: usize,
) -> String {
    let constants = [
        ("JOINTS", library.skeleton.joint_count()),
        ("BONES", record.bones),
        ("MORPHS", record.morphs),
        ("CURVES", record.curves),
        ("REMAPS", packed.remaps.into()),
        ("RECORD", record.texels()),
        ("DUAL_QUAT", (record.blending == Blending::DualQuat).into()),
        ("TILE", tile),
        ("BATCH", batch),
        ("REST", library.clips.len()),
        ("SHEARED", packed.sheared.into()),
        ("MASKS_AT", packed.masks_at),
        ("EXTRA_BONES_AT", packed.extra_bones_at),
        ("CURVE_DEFAULTS_AT", packed.curve_defaults_at),
        ("CURVE_TRACKS_AT", packed.curve_tracks_at),
        ("JUMPS_AT", packed.jumps_at),
        ("JUMP_COUNT", packed.jump_count),
        ("ANCHORS_AT", packed.anchors_at),
        ("LOD_AT", packed.lod_at),
    ];
    let constants = constants.map(|(name, value)| format!("const {name} = {value}u;\n"));
    let code = concat!(
        include_str!("pose.wgsl"),
        include_str!("layer.wgsl"),
        include_str!("../../codec/moment.wgsl"),
        include_str!("../../codec/bytewise/decode.wgsl"),
        include_str!("../../codec/dense/decode.wgsl"),
        include_str!("dual.wgsl"),
        include_str!("../affine.wgsl"),
    );
    constants.concat() + code
}
