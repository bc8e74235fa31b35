//! The result of a conversion.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::{fmt, fs, io};

use skin_runtime::internal::{Baked as _, ClipInfo, Section, SkeletonInfo, is_skin_file};
use skin_runtime::{Mesh, Model, OwnedModel};

use crate::diagnostic::{Location, Log};
use crate::read::{head_of, is_asset};
use crate::scene::Binding;
use crate::{Error, Warning, emit, output};

/// A converted model: to write as Rust source or a `.skin` file, or to play at once.
pub struct Baked {
    pub(crate) model: OwnedModel,
    /// Each role of the humanoid map, with its joints.
    pub(crate) roles: Vec<(String, Vec<usize>)>,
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
    /// The size of its vertices, indices, morphs and bounds for ray casts.
    pub bytes: usize,
}

impl Baked {
    /// Lends the model to `play`, with the same numbers that generated code holds. It costs nothing.
    pub fn with_model<R>(&self, play: impl FnOnce(&Model<'_>) -> R) -> R {
        play(&self.model.model())
    }

    /// The model, to keep for as long as it is needed. It is freed when it is dropped.
    #[must_use]
    pub fn into_model(self) -> OwnedModel {
        self.model
    }

    /// The model, kept until the program ends, as generated code's is. Poses and animators of it
    /// can be stored anywhere. Its memory is never freed.
    #[must_use]
    pub fn leak(self) -> Model<'static> {
        self.model.leak()
    }

    /// The model as a `.skin` file, which [`OwnedModel::from_bytes`] loads.
    #[must_use]
    pub const fn as_bytes(&self) -> &[u8] {
        self.model.as_bytes()
    }

    /// The generated Rust source. The same input gives the same text.
    #[must_use]
    pub fn to_source(&self) -> String {
        emit::Source::new(&self.model, &self.style, None).to_string()
    }

    /// Writes a `.skin` file if `file` ends so, and otherwise the generated source. A file that holds
    /// that already is not touched, and a failure leaves an old one whole.
    ///
    /// # Errors
    /// If the file cannot be written, or is a model, an archive, an image or a manifest.
    pub fn write(&self, file: impl AsRef<Path>) -> Result<(), Error> {
        let file = file.as_ref();
        if is_skin_name(file) {
            refuse_to_overwrite_asset(file)?;
            return output::write(file, self.model.as_bytes()).map_err(unwritable(file));
        }
        write_source(file, &emit::Source::new(&self.model, &self.style, None))
    }

    /// As [`write`](Self::write), with the bulk data in a `folder` of `out_dir` that holds nothing else.
    pub(crate) fn write_beside_data(
        &self,
        file: &Path,
        out_dir: &Path,
        folder: &str,
    ) -> Result<(), Error> {
        let source = emit::Source::new(&self.model, &self.style, Some(folder));
        let folder = out_dir.join(folder);
        fs::create_dir_all(&folder).map_err(unwritable(&folder))?;
        let mut stale: HashSet<_> =
            fs::read_dir(&folder).into_iter().flatten().flatten().map(|old| old.path()).collect();
        for (name, bytes) in source.files() {
            let path = folder.join(name);
            output::write(&path, bytes).map_err(unwritable(&path))?;
            stale.remove(&path);
        }
        write_source(file, &source)?;
        stale.iter().try_for_each(|path| fs::remove_file(path).map_err(unwritable(path)))
    }

    /// The skeleton's humanoid map, as `emit_humanoid` generates it. `None` if it has none.
    #[must_use]
    pub fn humanoid(&self) -> Option<skin_runtime::Humanoid<'_>> {
        self.model.model().humanoid()
    }

    /// Each role of the humanoid map, by its key in a manifest, with its joints' indices. There are
    /// none if the skeleton is not known to be a person's. It serves the `headerify` program, and
    /// any release may change it.
    #[doc(hidden)]
    pub fn humanoid_roles(&self) -> impl Iterator<Item = (&str, &[usize])> {
        self.roles.iter().map(|(role, joints)| (role.as_str(), joints.as_slice()))
    }

    /// The meshes that the file never shows, which the model leaves out.
    #[must_use]
    pub const fn hidden_meshes(&self) -> &[&Mesh<'_>] {
        self.model.hidden_meshes()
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
        self.model.model().skeleton().block().info::<SkeletonInfo, 7>().error_budget
    }

    /// A report for each of the model's meshes, in their order.
    pub fn mesh_reports(&self) -> impl ExactSizeIterator<Item = MeshReport> {
        self.model.model().meshes().iter().map(|mesh| MeshReport { bytes: bulk_bytes(mesh) })
    }

    /// A report for each of the model's clips, in their order.
    pub fn clip_reports(&self) -> impl ExactSizeIterator<Item = ClipReport> {
        self.model.model().clips().iter().map(|clip| ClipReport {
            bytes: clip.block().bytes(Section::Tracks).len(),
            max_error: clip.block().info::<ClipInfo, 16>().max_error,
        })
    }
}

fn bulk_bytes(mesh: &Mesh<'_>) -> usize {
    use Section::{
        Clusters, Colors, ExtraInfluences, Indices, LevelIndices, MorphDeltas, MorphStarts,
        SecondUvs, Tangents, Vertices,
    };
    let sections = [
        Vertices,
        Indices,
        LevelIndices,
        ExtraInfluences,
        Colors,
        SecondUvs,
        Tangents,
        MorphStarts,
        MorphDeltas,
        Clusters,
    ];
    sections.into_iter().map(|section| mesh.block().bytes(section).len()).sum()
}

/// Whether it ends in `.skin`, in any case.
#[must_use]
pub fn is_skin_name(file: &Path) -> bool {
    file.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("skin"))
}

fn write_source(file: &Path, source: &impl fmt::Display) -> Result<(), Error> {
    refuse_to_overwrite_asset(file)?;
    output::write_with(file, |out| write!(out, "{source}")).map_err(unwritable(file))
}

fn refuse_to_overwrite_asset(file: &Path) -> Result<(), Error> {
    if !is_asset(file) && (is_skin_name(file) || !is_skin_file(&head_of(file))) {
        return Ok(());
    }
    let cause = "this is a model or another asset, and the output would overwrite it";
    Err(Error::new(Location::file(file), cause)
        .help("name a file that ends in `.rs` or `.skin`".to_owned()))
}

fn unwritable(file: &Path) -> impl Fn(io::Error) -> Error {
    move |error| Error::new(Location::file(file), format!("cannot be written: {error}"))
}

impl fmt::Debug for Baked {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.with_model(|model| f.debug_tuple("Baked").field(model).finish())
    }
}
