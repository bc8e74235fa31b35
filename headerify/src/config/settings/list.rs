//! Every option, once. The builder's methods, the command's flags, the macro's arguments and the
//! manifest's keys all come from this list.

/// Calls the macro `$with` on the list.
///
/// Each entry is the builder's method, then the type and value that it stores, then the command's
/// flag, the name of its value, and its line of help. An `Option` takes the last value that it is
/// given, and a `Vec` takes them all.
macro_rules! with_options {
    ($with:ident) => { $with! {
    /// The axis that points up in the output. The default is Y.
    fn up(axis: Axis) -> Option<Axis> = axis;
    "up" "AXIS" "The axis that points up in the output: x, y or z [default: y]"

    /// Rotates the model and its clips to face this way. By default it faces as in its file.
    fn forward(direction: Direction) -> Option<Direction> = direction;
    "forward" "AXIS" "Turn the model to face along x, -x, y, -y, z or -z"

    /// Output units in a metre. The default is 1.
    fn scale(scale: f64) -> Option<f64> = scale;
    "scale" "FACTOR" "Output units in a metre [default: 1]"

    /// The files' up axis, for files that state the wrong one.
    fn source_up(axis: Axis) -> Option<Axis> = axis;
    "source-up" "AXIS" "The files' up axis, if they state the wrong one"

    /// Metres in the files' unit, for files that state the wrong one.
    fn source_unit(metres: f64) -> Option<f64> = metres;
    "source-unit" "METRES" "Metres in the files' unit, if they state the wrong one"

    /// The error budget: how far a skinned vertex may be from where the file puts it, in output
    /// units. The default is 0.05% of the diagonal of what moves, about 1 mm on a person.
    fn max_error(distance: f64) -> Option<f64> = distance;
    "max-error" "DISTANCE"
    "How far a skinned vertex may be off, in output units [default: 0.05% of the size of what moves]"

    /// What becomes of each clip's travel. A clip's own entry in a manifest overrides it. The default
    /// is [`RootMotionKind::Auto`].
    fn root_motion(kind: RootMotionKind) -> Option<RootMotionKind> = kind;
    "root-motion" "KIND"
    "What becomes of clips' travel: auto, keep, in-place, travel or travel-and-turn [default: auto]"

    /// Whether a clip file of another rig is retargeted. Otherwise it is bound by joint name, with its
    /// own bone lengths. The default is true.
    fn retarget(allowed: bool) -> Option<bool> = allowed;
    "no-retarget" "" "Bind clip files by joint name, even if they are of another rig"

    /// Takes a better rest pose from `file` for the clip files that use its rig. It is usually the
    /// character that they were made for. With no clip file, its own clips are taken.
    fn retarget_from(file: impl AsRef<Path>) -> Option<PathBuf> = file.as_ref().to_owned();
    "retarget-from" "FILE" "Take the rest pose of the clip files that are of this file's rig from it"

    /// Whether to generate `HUMANOID`, the map that retargeting at run time needs. The default is
    /// false.
    fn emit_humanoid(emit: bool) -> Option<bool> = emit;
    "emit-humanoid" "" "Generate the humanoid map, for retargeting at run time"

    /// Adds the meshes of a file that was skinned to the model's skeleton, and any joints that it
    /// adds to it. Call it once for each file.
    fn outfits(file: impl AsRef<Path>) -> Vec<PathBuf> = file.as_ref().to_owned();
    "outfits" "FILE" "Add the meshes and joints of a file that shares the model's skeleton"

    /// Adds the meshes and joints of a file, with its origin on a joint, or in the palm of a hand.
    /// `joint` may be a role, such as `right_hand`. Call it once for each file.
    fn props(joint: impl Into<String>, file: impl AsRef<Path>) -> Vec<Prop> =
        Prop::new(joint.into(), file.as_ref().to_owned());
    "props" "JOINT=FILE" "Put a file's meshes on a joint, or in the palm of left_hand or right_hand"

    /// Whether to keep meshes and materials, or only the skeleton and clips. The default is true.
    fn meshes(keep: bool) -> Option<bool> = keep;
    "no-meshes" "" "Keep only the skeleton and clips"

    /// Keeps only the meshes of this name. `*` stands for any text. Call it once for each name.
    fn keep_meshes(name: impl Into<String>) -> Vec<String> = name.into();
    "keep-meshes" "NAME" "Keep only these meshes; * stands for any text"

    /// Leaves out the meshes of this name, though their joints stay. `*` stands for any text. Call
    /// it once for each name.
    fn drop_meshes(name: impl Into<String>) -> Vec<String> = name.into();
    "drop-meshes" "NAME" "Leave out these meshes"

    /// Keeps only the clips of this name. `*` stands for any text. Call it once for each name.
    fn keep_clips(name: impl Into<String>) -> Vec<String> = name.into();
    "keep-clips" "NAME" "Keep only these clips; * stands for any text"

    /// Leaves out the clips of this name. `*` stands for any text. Call it once for each name.
    fn drop_clips(name: impl Into<String>) -> Vec<String> = name.into();
    "drop-clips" "NAME" "Leave out these clips"

    /// Whether to embed texture files, or only their names. The default is true.
    fn textures(embed: bool) -> Option<bool> = embed;
    "no-textures" "" "Keep textures' names, but not their bytes"

    /// Lets the model read from a folder and those inside it, and searches them for textures that are
    /// not where it says. Call it once for each folder.
    fn textures_from(folder: impl AsRef<Path>) -> Vec<PathBuf> = folder.as_ref().to_owned();
    "textures-from" "FOLDER" "Let the model read from this folder, and search it for textures"

    /// Uses the image in `file` in place of the texture called `name`. If a material is called
    /// that instead, the image becomes its diffuse map. Call it once for each texture.
    fn replace_texture(name: impl Into<String>, file: impl AsRef<Path>) -> Vec<Replacement> =
        Replacement { name: name.into(), file: file.as_ref().to_owned() };
    "replace-texture" "NAME=FILE" "Use an image in place of a texture, or as a material's diffuse map"

    /// Keeps only the maps of this kind. Call it once for each kind.
    fn keep_maps(kind: MapKind) -> Vec<MapKind> = kind;
    "keep-maps" "KIND"
    "Keep only these maps: diffuse, specular, emission, normal, occlusion, metallic, roughness, opacity, transmission, shade"

    /// Halves each texture until neither side is longer than this.
    fn max_texture_size(texels: u32) -> Option<u32> = texels;
    "max-texture-size" "TEXELS" "Halve each texture until neither side is longer than this"

    /// Whether to store textures as BC7 with mipmaps, which a desktop GPU takes as they are, in a
    /// quarter of the memory. It needs the `bc7` feature. The default is false.
    fn compress_textures(compress: bool) -> Option<bool> = compress;
    "compress-textures" "" "Store textures as BC7 with mipmaps, for desktop GPUs"

    /// Whether to compute MikkTSpace tangents for every mesh with UVs. By default only meshes
    /// with a normal map get them.
    fn tangents(compute: bool) -> Option<bool> = compute;
    "tangents" "" "Compute MikkTSpace tangents for meshes without a normal map too"

    /// Whether to make levels of detail (LODs) for each mesh. They share its vertices, and each has
    /// about half the triangles of the one before. The default is false.
    fn levels(make: bool) -> Option<bool> = make;
    "levels" "" "Make levels of detail for each mesh"

    /// Whether to write vertices and indices as readable arrays, which compile over ten times
    /// more slowly. The default is false.
    fn literals(readable: bool) -> Option<bool> = readable;
    "literals" "" "Write vertices and indices as readable arrays, which compile more slowly"

    /// Silences one kind of warning. Call it once for each kind.
    fn allow(kind: WarningKind) -> Vec<WarningKind> = kind;
    "allow" "KIND" "Silence a kind of warning; each warning ends with its kind"

    /// Whether a warning that is not allowed is an error. The default is false.
    fn deny_warnings(deny: bool) -> Option<bool> = deny;
    "deny-warnings" "" "Fail on any warning that is not allowed"
    } };
}
pub(crate) use with_options;
