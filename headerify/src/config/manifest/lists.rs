//! Clip lists: manifests that are given as clip files, so that several characters can share their
//! clips.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use super::{Additive, Manifest, identity};
use crate::Error;
use crate::config::settings::Settings;
use crate::diagnostic::Log;
use crate::rig::{ClipSource, Retargeting, RigTable};

pub fn is_manifest(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml"))
}

impl Manifest {
    /// Merges in each clip list among its clip files and `more`. `seen` holds the manifests that
    /// have been read, so that none is merged twice.
    pub(super) fn merge_lists(
        &mut self,
        more: &[PathBuf],
        seen: &mut Vec<PathBuf>,
        log: &mut Log,
    ) -> Result<(), Error> {
        let own = std::mem::take(&mut self.clips_from);
        for (index, path) in own.iter().chain(more).enumerate() {
            if !is_manifest(path) {
                if index < own.len() { &mut self.clips_from } else { &mut self.more_clips }
                    .push(path.clone());
            } else if !seen.contains(&identity(path)) {
                seen.push(identity(path));
                let mut list = Self::read(path, log)?;
                list.merge_lists(&[], seen, log)?;
                self.merge(list);
            }
        }
        Ok(())
    }

    /// A list that has a model is another character's manifest. That model is its clips' source
    /// rig, and its options and masks are not merged.
    fn merge(&mut self, mut list: Self) {
        let model = list.model.take();
        let rig = list.settings.retarget_from.take().or(model.clone());
        if let Some(model) = model {
            let has_own_clips = list.clips.iter().any(|clip| clip.file.is_none());
            if has_own_clips || list.clips.is_empty() && list.clips_from.is_empty() {
                list.clips_from.insert(0, model.clone());
                self.source_rigs.push((model.clone(), model.clone()));
            }
            list.clips.iter_mut().for_each(|clip| clip.root_joint = None);
            list.rigs.iter_mut().for_each(|rig| rig.pairs.clear());
            list.rigs.push(RigTable { file: model, roles: list.roles, pairs: Vec::new() });
            list.feet = list.feet.filter(super::FeetSetting::suits_any_model);
        } else {
            self.settings = Settings::or(&self.settings, &list.settings);
            self.roles.0.splice(0..0, list.roles.0);
            list.masks.retain(|mask| self.masks.iter().all(|own| own.name != mask.name));
            self.masks.append(&mut list.masks);
        }
        self.feet = self.feet.take().or(list.feet);
        self.rigs.splice(0..0, list.rigs);

        // A character's own entry replaces the list's.
        let own: HashSet<_> = self.clip_names().map(str::to_owned).collect();
        list.mirrors.retain(|mirror| !own.contains(&mirror.name.value));
        let mut new_indices = vec![self.clips.len()];
        for clip in &list.clips {
            new_indices.push(
                new_indices[new_indices.len() - 1] + usize::from(!own.contains(&clip.name.value)),
            );
        }
        list.mirrors
            .iter_mut()
            .for_each(|each| each.index_in_list = new_indices[each.index_in_list]);
        self.source_rigs.append(&mut list.source_rigs);
        let files =
            list.clips_from.iter().chain(list.clips.iter().filter_map(|clip| clip.file.as_ref()));
        self.source_rigs.extend(files.filter_map(|file| Some((file.clone(), rig.clone()?))));
        list.clips.retain(|clip| !own.contains(&clip.name.value));
        self.clips_from.append(&mut list.clips_from);
        self.clips.append(&mut list.clips);
        self.mirrors.append(&mut list.mirrors);
    }

    pub(super) fn clip_names(&self) -> impl Iterator<Item = &str> {
        let mirrors = self.mirrors.iter().map(|mirror| &mirror.name);
        self.clips.iter().map(|clip| &clip.name).chain(mirrors).map(|name| name.value.as_str())
    }

    /// The rig of each of `files`: its clip's, else its list's, else the one in `settings`.
    pub fn retargeting(
        &self,
        files: &[PathBuf],
        settings: &Settings,
    ) -> Result<Retargeting, Error> {
        let mut named = HashMap::new();
        for clip in &self.clips {
            let Some((file, rig)) = clip.file.as_ref().zip(clip.retarget_from.as_ref()) else {
                continue;
            };
            if identity(named.entry(identity(file)).or_insert(&rig.value)) != identity(&rig.value) {
                let cause = "another clip of the same file names another rig";
                return Err(Error::new(rig.location.clone(), cause));
            }
        }
        for (file, rig) in &self.source_rigs {
            named.entry(identity(file)).or_insert(rig);
        }
        let mut allowed = HashMap::new();
        for (file, retarget) in
            self.clips.iter().filter_map(|clip| clip.file.as_ref().zip(clip.retarget.as_ref()))
        {
            if *allowed.entry(identity(file)).or_insert(retarget.value) != retarget.value {
                return Err(Error::new(
                    retarget.location.clone(),
                    "another clip of the same file says otherwise",
                ));
            }
        }
        let source = |(index, file): (usize, &PathBuf)| ClipSource {
            rig: named
                .get(&identity(file))
                .copied()
                .or(settings.retarget_from.as_ref())
                .filter(|_| index > 0)
                .cloned(),
            refuses_retargeting: allowed.get(&identity(file)).copied().or(settings.retarget)
                == Some(false),
        };
        let files = files.iter().enumerate().map(source).collect();
        let of_entries = self.clips.iter().flat_map(|clip| {
            let reference = match &clip.additive {
                Some(Additive::Clip { name, .. }) => Some(name),
                _ => None,
            };
            [clip.source.as_ref().unwrap_or(&clip.name)].into_iter().chain(reference)
        });
        let sources = of_entries.chain(self.mirrors.iter().map(|mirror| &mirror.original));
        let sources = sources.map(|name| name.value.clone()).collect();
        Ok(Retargeting { files, roles: self.roles.clone(), tables: self.rigs.clone(), sources })
    }
}
