//! Takes a `.skin` file as the model, so that tools can show what a game would load.

use std::path::Path;

use skin_runtime::OwnedModel;
use skin_runtime::internal::append_clips;

use crate::bake::humanoid::roles_in;
use crate::baked::ClipOrigin;
use crate::diagnostic::{Location, Log, short};
use crate::read::common::read_bytes;
use crate::scene::Binding;
use crate::{Baked, Config, Error};

impl Config {
    /// Its clip files must be `.skin` files of the same rig.
    pub(crate) fn load_skin(&self) -> Result<Baked, Error> {
        if let Some(option) =
            self.settings.given().find(|option| !OPTIONS_FOR_BAKED.contains(option))
        {
            let cause = format!("`{option}` cannot change a .skin file, which is baked already");
            return Err(Error::new(Location::file(&self.model), cause)
                .help("convert its source again".to_owned()));
        }
        let mut log = Log::default();
        let mut model = load(&self.model, &mut log)?;
        let origin = |file: &Path, binding| ClipOrigin {
            file: file.to_owned(),
            binding,
            rig: None,
            is_named: binding != Binding::Own,
        };
        let mut origins = vec![origin(&self.model, Binding::Own); model.model().clips().len()];
        for file in &self.clip_files {
            let pack = load(file, &mut log).map_err(|error| {
                error.help("a .skin model takes only .skin clips; convert these with the model's source and `--no-meshes`".to_owned())
            })?;
            let clips = pack.model().clips();
            if let Some(mismatched) = clips.iter().find(|clip| !clip.fits(model.model().skeleton()))
            {
                let cause = format!(
                    "the clip `{}` is for another rig than the model's",
                    short(mismatched.name())
                );
                return Err(Error::new(Location::file(file), cause)
                    .help("convert it with the model's source".to_owned()));
            }
            origins.extend(clips.iter().map(|_| origin(file, Binding::SameRig)));
            model = append_clips(&model, clips);
        }
        let roles =
            model.model().humanoid().map(|humanoid| roles_in(&humanoid)).unwrap_or_default();
        Ok(Baked { model, roles, style: self.style(&self.settings), origins, log })
    }
}

/// The options that affect only the output or the warnings, and so apply to a baked model.
const OPTIONS_FOR_BAKED: [&str; 4] = ["literals", "emit_humanoid", "allow", "deny_warnings"];

fn load(file: &Path, log: &mut Log) -> Result<OwnedModel, Error> {
    log.depends_on(file);
    let file_error = |cause| Error::new(Location::file(file), cause);
    let bytes =
        read_bytes(file).map_err(|error| file_error(format!("cannot read the file: {error}")))?;
    OwnedModel::from_bytes(&bytes).map_err(|error| file_error(error.to_string()))
}
