//! A rig that clips were made for, and how its clips reach the model.

use std::path::{Path, PathBuf};

use glam::{DMat3, DVec3};

use super::JointNames;
use super::humanoid::{Humanoid, quoted};
use super::morphs::MorphNames;
use super::names::match_joints;
use super::overrides::{Retargeting, RigTable, Roles, identity};
use super::retarget::{Pair, Retargeter};
use crate::diagnostic::{Error, Place, short};
use crate::import::{File, Result};
use crate::limits;
use crate::scene::{Clip, Scene};

pub struct SourceRig {
    pub file: File,
    pub scene: Scene,
    /// As the user named it.
    pub path: PathBuf,
}

impl SourceRig {
    /// Whether the model is this very rig, so that its clips need no retargeting.
    pub fn is_rig_of(&self, model: &Scene, told: &Retargeting) -> bool {
        let [ours, theirs] = [model, &self.scene].map(Scene::rest_in_model_space);
        let size = ours.iter().map(|joint| joint.translation.length()).fold(0.0, f64::max);
        let partners = match_joints(&self.scene.joints, &model.joints);
        let is_same = |(node, partner): (usize, &Option<usize>)| match *partner {
            None => !self.scene.joints[node].is_bone,
            Some(joint) => {
                let parent = self.scene.joints[node].parent.and_then(|parent| partners[parent]);
                parent == model.joints[joint].parent
                    && ours[joint].translation.distance(theirs[node].translation) <= 1e-4 * size
                    && (ours[joint].matrix3 - theirs[node].matrix3)
                        .abs_diff_eq(DMat3::ZERO, 1e-3 * theirs[node].matrix3.x_axis.length())
            }
        };
        self.tables(told).all(|table| table.pairs.is_empty())
            && partners.iter().any(Option::is_some)
            && partners.iter().enumerate().all(is_same)
    }

    fn tables<'a>(&self, told: &'a Retargeting) -> impl Iterator<Item = &'a RigTable> {
        let own = identity(&self.path);
        told.tables.iter().filter(move |table| identity(&table.file) == own)
    }

    pub fn retargeter<'a>(
        &'a self,
        model: &'a Scene,
        model_path: &Path,
        told: &Retargeting,
        up: DVec3,
    ) -> Result<Retargeter<'a>> {
        let (mut roles, mut pairs) = (Roles::default(), Vec::<Pair>::new());
        let [our_names, their_names] = [model, &self.scene].map(JointNames::of);
        for table in self.tables(told) {
            roles.0.extend(table.roles.0.iter().cloned());
            for (joint, partner) in &table.pairs {
                let partner = partner.as_ref().map(|name| name.find(&their_names)).transpose()?;
                pairs.push((joint.find(&our_names)?, partner));
            }
        }
        let ours = Humanoid::find(model, told.roles.resolve(model)?, up);
        let theirs = Humanoid::find(&self.scene, roles.resolve(&self.scene)?, up);
        let scenes = [model, &self.scene];
        let error = match (&ours, &theirs) {
            (Ok(ours), Ok(theirs)) => {
                return Ok(Retargeter::of_humanoids(scenes, [ours, theirs], &pairs));
            }
            (Err(doubt), _) => doubt.error(model, model_path, "humanoid", Some(&self.table_name())),
            (_, Err(doubt)) => {
                let table = self.table_name();
                doubt.error(
                    &self.scene,
                    &self.file.path,
                    &format!("{table}.humanoid"),
                    Some(&table),
                )
            }
        };
        // Numbered names, such as `Bone.007`, agree by chance, so the hierarchies must agree too.
        let mut partners = match_joints(&model.joints, &self.scene.joints);
        let agrees = |&joint: &usize| {
            let above = model.joints[joint].parent.and_then(|parent| partners[parent]);
            partners[joint]
                .zip(above)
                .is_some_and(|(node, above)| self.scene.ancestors(node).take(4).any(|j| j == above))
        };
        let bones = |scene: &Scene| scene.joints.iter().filter(|joint| joint.is_bone).count();
        let agreeing = (0..partners.len()).filter(agrees).count();
        let is_alike =
            agreeing > 0 && 3 * (agreeing + 1) >= 2 * bones(model).min(bones(&self.scene));
        let is_ambiguous =
            [&ours, &theirs].iter().any(|rig| rig.as_ref().is_err_and(|doubt| doubt.has_guess()));
        if pairs.is_empty() && (!is_alike || is_ambiguous) {
            return Err(error);
        }
        pairs.into_iter().for_each(|(joint, partner)| partners[joint] = partner);
        Ok(Retargeter::of_animals(scenes, &partners, up))
    }

    /// The manifest's table for this rig, if the manifest is beside it.
    fn table_name(&self) -> String {
        format!("rigs.{}", quoted(&self.path.file_name().unwrap_or_default().to_string_lossy()))
    }

    /// One of this rig's clips, from `file`, as the model plays it.
    pub fn retarget(
        &self,
        clip: &Clip,
        file: &Path,
        retargeter: &Retargeter,
        morphs: &MorphNames,
    ) -> Result<Clip> {
        let fault = |cause: String| {
            Error::new(Place::file(file), format!("retargeting `{}` {cause}", short(&clip.name)))
        };
        let tracks = retargeter.tracks(clip).ok_or_else(|| {
            fault(format!("needs more than {} baked keys, which is the limit", limits::BAKED_KEYS))
                .help("export it in shorter takes".to_owned())
        })?;
        if !tracks.iter().all(|track| track.motion.is_moderate()) {
            return Err(fault(format!("moves a joint past the limit of {:e}", limits::MAGNITUDE)));
        }
        Ok(Clip {
            name: clip.name.clone(),
            tracks,
            weights: morphs.tracks(&self.scene, clip),
            ..*clip
        })
    }
}
