//! The result of a conversion.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::{fmt, fs, io};

use skin_runtime::{Model, OwnedModel};

use crate::bake::Packed;
use crate::diagnostic::{Log, Place};
use crate::formats::is_asset;
use crate::scene::Binding;
use crate::{Error, Warning, emit, output};

/// A converted model: to write as Rust source, or to play at once.
pub struct Baked {
    pub(crate) packed: Packed,
    pub(crate) style: emit::Style,
    pub(crate) origins: Vec<ClipOrigin>,
    pub(crate) log: Log,
}

/// Where a clip came from.
#[derive(Clone, Debug)]
pub struct ClipOrigin {
    /// The model, or a clip file.
    pub file: PathBuf,
    /// How it came to the model's skeleton.
    pub binding: Binding,
    /// What `retarget_from` names for that file.
    pub rig: Option<PathBuf>,
    /// Whether that file was named beside the model, and not by a manifest.
    pub is_named: bool,
}

/// What baking made of one clip.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ClipReport {
    /// The size of its packed data.
    pub bytes: usize,
    /// How far a skinned vertex is, at most, from where the file puts it, in output units. It is
    /// measured with the runtime's own sampler, at each frame and twice between any two.
    pub max_error: f32,
}

/// What baking made of one mesh.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct MeshReport {
    /// The size of its vertices, indices and morphs.
    pub bytes: usize,
}

impl Baked {
    /// Lends the model to `play`, with the same numbers that generated code holds. It copies no bulk
    /// data, so a tool can call it every frame.
    pub fn with_model<R>(&self, play: impl FnOnce(&Model<'_>) -> R) -> R {
        self.packed.with_model(play)
    }

    /// The model, to keep for as long as it is needed. It is freed when it is dropped.
    #[must_use]
    pub fn into_model(self) -> OwnedModel {
        self.with_model(OwnedModel::new)
    }

    /// The model, kept until the program ends, as generated code's is. Poses and animators of it
    /// can be stored anywhere. Its memory is never freed.
    #[must_use]
    pub fn leak(self) -> Model<'static> {
        self.packed.leak()
    }

    /// The generated Rust source. The same input gives the same text.
    #[must_use]
    pub fn to_source(&self) -> String {
        emit::source(&self.packed, &self.style, None).0.to_string()
    }

    /// Writes the generated source to `file`, unless it holds that already. A failure leaves an old
    /// file whole.
    ///
    /// # Errors
    /// If the file cannot be written, or is a model, an archive, an image or a manifest.
    pub fn write(&self, file: impl AsRef<Path>) -> Result<(), Error> {
        write_source(file.as_ref(), &emit::source(&self.packed, &self.style, None).0)
    }

    /// As [`write`](Self::write), with the bulk data in a `folder` of `out_dir` that holds nothing else.
    pub(crate) fn write_beside_data(
        &self,
        file: &Path,
        out_dir: &Path,
        folder: &str,
    ) -> Result<(), Error> {
        let (source, files) = emit::source(&self.packed, &self.style, Some(folder));
        let folder = out_dir.join(folder);
        fs::create_dir_all(&folder).map_err(unwritable(&folder))?;
        let mut stale: HashSet<_> =
            fs::read_dir(&folder).into_iter().flatten().flatten().map(|old| old.path()).collect();
        for data in files {
            let path = folder.join(data.name);
            output::write(&path, data.bytes).map_err(unwritable(&path))?;
            stale.remove(&path);
        }
        write_source(file, &source)?;
        stale.iter().try_for_each(|path| fs::remove_file(path).map_err(unwritable(path)))
    }

    /// The skeleton's humanoid map, as `emit_humanoid` generates it. `None` if it has none.
    #[must_use]
    pub fn humanoid(&self) -> Option<skin_runtime::Humanoid<'_>> {
        let words = self.packed.humanoid.as_ref()?.words.as_ref()?;
        Some(skin_runtime::v2::humanoid::build(self.packed.skeleton.id, words))
    }

    /// Each role of the humanoid map, by its key in a manifest, with its joints' indices. There are
    /// none if the skeleton is not known to be a person's. It serves the `headerify` program, and
    /// any release may change it.
    #[doc(hidden)]
    pub fn humanoid_roles(&self) -> impl Iterator<Item = (&str, &[usize])> {
        let roles = self.packed.humanoid.iter().flat_map(|humanoid| &humanoid.roles);
        roles.map(|(role, joints)| (role.as_str(), joints.as_slice()))
    }

    /// For each of the model's clips. It serves the `headerify` program, and any release may change it.
    #[doc(hidden)]
    #[must_use]
    pub fn clip_origins(&self) -> &[ClipOrigin] {
        &self.origins
    }

    /// The warnings that were not allowed.
    #[must_use]
    pub fn warnings(&self) -> &[Warning] {
        &self.log.warnings
    }

    /// Every file that was read: the manifest, the model, clip files and textures.
    #[must_use]
    pub fn inputs(&self) -> &[PathBuf] {
        &self.log.inputs
    }

    /// The error budget that was used, in output units: [`Config::max_error`](crate::Config::max_error)
    /// or its default.
    #[must_use]
    pub fn error_budget(&self) -> f32 {
        self.packed.budget
    }

    /// A report for each of the model's meshes, in their order.
    pub fn mesh_reports(&self) -> impl ExactSizeIterator<Item = MeshReport> {
        self.packed.meshes.iter().map(|mesh| MeshReport { bytes: mesh.bytes() })
    }

    /// A report for each of the model's clips, in their order.
    pub fn clip_reports(&self) -> impl ExactSizeIterator<Item = ClipReport> {
        let clips = self.packed.clips.iter();
        clips.map(|clip| ClipReport {
            bytes: size_of_val(&clip.tracks.words[..]),
            max_error: clip.error,
        })
    }
}

fn write_source(file: &Path, source: &impl fmt::Display) -> Result<(), Error> {
    if is_asset(file) {
        let cause = "this is a model or another asset, and Rust source would overwrite it";
        let help = "name a file that ends in `.rs`".to_owned();
        return Err(Error::new(Place::file(file), cause).help(help));
    }
    output::write_with(file, |out| write!(out, "{source}")).map_err(unwritable(file))
}

fn unwritable(file: &Path) -> impl Fn(io::Error) -> Error {
    move |error| Error::new(Place::file(file), format!("cannot be written: {error}"))
}

impl fmt::Debug for Baked {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.with_model(|model| f.debug_tuple("Baked").field(model).finish())
    }
}
