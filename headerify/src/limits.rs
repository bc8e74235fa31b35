//! The largest input that is converted. Past a limit the file is refused at once, by name.

/// Bytes in one file, after unzipping.
pub const FILE_BYTES: u64 = 1 << 30;
/// Joints in a skeleton, and bone matrices in a pose.
pub const JOINTS: usize = 16_384;
/// Morphs and other curves in a model, and morph targets on one mesh.
pub const CURVES: usize = 16_384;
/// Vertices in all of a model's meshes together, after instancing.
pub const VERTICES: usize = 8_000_000;
/// Seconds in a clip.
pub const CLIP_SECONDS: f64 = 3600.0;
/// Samples times bones in one clip, at three samples for each time that its file has a key.
pub const BAKED_KEYS: usize = 12_000_000;
/// The same over all of a model's clips.
pub const ALL_BAKED_KEYS: usize = 200_000_000;

/// How many times larger than its archive a file of over [`SMALL_BYTES`] may be.
pub const ZIP_RATIO: u64 = 200;
/// Bytes that unzipping, or expanding XML entities, may always give.
pub const SMALL_BYTES: u64 = 1 << 24;

/// How many bytes a compressed file of this size may give.
pub fn unpacked_bytes(packed: u64) -> u64 {
    (packed * ZIP_RATIO).clamp(SMALL_BYTES, FILE_BYTES)
}

/// Objects in one glTF file's JSON.
#[cfg(feature = "gltf")]
pub const JSON_OBJECTS: usize = 4_000_000;
/// Elements, attributes and runs of text in one file.
pub const XML_NODES: usize = 10_000_000;
/// Elements inside one another: the longest chain of joints, and what is around it.
pub const NESTING: usize = JOINTS + 64;
/// Bytes in a name, an id or a reference.
pub const NAME_BYTES: usize = 4096;
/// Nodes and what they hold (transforms, instances) in one file's scene, after instancing.
pub const NODES: usize = 500_000;
/// Meshes in a model, after instancing.
pub const MESHES: usize = 65_536;
/// Triangles in all of a model's meshes together, after instancing.
pub const TRIANGLES: usize = 16_000_000;
/// Skin weights and morph deltas in all of a model's meshes together, after instancing.
pub const DEFORMATIONS: usize = 32_000_000;
/// Numbers and names read from one file's arrays.
pub const NUMBERS: usize = 100_000_000;
/// Frames of motion capture in one file.
pub const FRAMES: usize = 1_000_000;
/// Texels along a side of an image that is decoded.
pub const IMAGE_SIDE: usize = 16_384;
/// Texels in such an image.
pub const TEXELS: usize = 8192 * 8192;
/// Clips in one file.
pub const CLIPS: usize = 4096;
/// Keys in one file's clips: one for each number keyed, with cycles written out, and one more for
/// each 45 degrees that an angle sweeps.
pub const KEYS: usize = 32_000_000;
/// Steps spent in one file on work that can outgrow its size: telling apart nodes of one name,
/// cutting up concave polygons, and reading data that many things share.
pub const STEPS: usize = 200_000_000;
/// The largest magnitude of any number. Its square must fit an `f32` with room to spare.
pub const MAGNITUDE: f64 = 1e15;
/// The largest scale of a bone matrix. Skinning a normal takes its fourth power, in an `f32`.
pub const STRETCH: f32 = 1e9;
