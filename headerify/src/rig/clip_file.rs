//! Binds a clip file's clips to a skeleton by joint name.

use super::convention::{self, Route};
use super::hierarchy::Pairing;
use super::morphs::MorphNames;
use super::same_rig::{BindTarget, is_same_rig};
use crate::diagnostic::{Error, Location, Log, WarningKind, short};
use crate::read::common::{ClipRequest, File, Options, Result, Selection};
use crate::scene::{Binding, Clip, Scene};
use crate::{limits, read};

/// What a clip file holds for the joints and morphs that a skeleton has too.
pub struct ByName<'a> {
    file: &'a File,
    target: BindTarget<'a>,
    pub source: Scene,
    routes: Vec<Route>,
    /// The warnings from reading it, which are reported only if its clips are used.
    log: Log,
}

impl<'a> ByName<'a> {
    /// `target_file` holds the target.
    pub fn read(
        file: &'a File,
        target: BindTarget<'a>,
        target_file: &File,
        options: &Options,
        log: &mut Log,
    ) -> Result<Self> {
        let (model, mut own_log) = (target.scene, Log::default());
        let select = |source: &Scene| Selection {
            joints: Pairing::by_name(model, source).used_nodes(),
            morphs: MorphNames::of(model).select(source),
        };
        let request = ClipRequest { select: &select, model: target_file };
        let source = read::read(file, Some(request), options, &mut own_log);
        own_log.inputs.iter().for_each(|input| log.depends_on(input));
        let source = source?;
        let routes = convention::routes(
            model,
            &source,
            Pairing::by_name(model, &source),
            options.space.up.direction(),
        );
        Ok(Self { file, target, source, routes, log: own_log })
    }

    pub fn is_same_rig(&self, options: &Options) -> bool {
        is_same_rig(self.target, &self.source, &self.routes, options.space.up.direction())
    }

    /// Whether all that moves in the file is unknown to the target.
    pub fn moves_only_others(&self) -> bool {
        self.log.warnings.iter().any(|warning| warning.kind() == WarningKind::UnmatchedJoint)
            && !self.source.clips.iter().any(Clip::moves)
    }

    /// Whether a clip moves one of the target's morphs, or has another curve.
    pub fn has_morphs(&self) -> bool {
        self.source.clips.iter().any(|clip| !clip.weights.is_empty() || !clip.curves.is_empty())
    }

    /// Drops the joint tracks, and keeps morphs and curves.
    pub fn without_joints(self) -> Self {
        Self { routes: Vec::new(), ..self }
    }

    /// The clips, bound to the target. It is an error if there are none.
    pub fn into_clips(self, binding: Binding, log: &mut Log) -> Result<Vec<Clip>> {
        let (model, location) = (self.target.scene, || Location::file(&self.file.path));
        let is_empty = self.source.clips.is_empty() || self.routes.is_empty() && !self.has_morphs();
        log.append(self.log);
        if is_empty {
            let help = "export it with its skeleton and its animation".to_owned();
            return Err(
                Error::new(location(), "nothing in this clip file moves the model").help(help)
            );
        }
        let morphs = MorphNames::of(model);
        let bind = |clip: &Clip| {
            let tracks: Vec<_> =
                self.routes.iter().filter_map(|route| route.track(&self.source, clip)).collect();
            if let Some(track) = tracks.iter().find(|track| !track.motion.is_moderate()) {
                let (name, limit) = (short(&model.joints[track.joint].name), limits::MAGNITUDE);
                let cause = format!("a clip moves or scales `{name}` past the limit of {limit:e}");
                return Err(Error::new(location(), cause));
            }
            let (weights, curves) =
                (morphs.tracks(&self.source, clip), morphs.curves(&self.source, clip));
            Ok(Clip { name: clip.name.clone(), tracks, weights, curves, binding, ..*clip })
        };
        self.source.clips.iter().map(bind).collect()
    }
}
