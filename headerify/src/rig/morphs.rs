//! Pairs a model's morphs, meshes and materials with a clip file's, by name.

use std::collections::{BTreeMap, HashMap};

use crate::scene::{Clip, CurveTrack, Scene, Target, WeightTrack};

pub struct MorphNames<'a> {
    model: &'a Scene,
    by_name: HashMap<&'a str, Vec<MorphRef>>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct MorphRef {
    mesh: usize,
    morph: usize,
}

impl<'a> MorphNames<'a> {
    pub fn of(model: &'a Scene) -> Self {
        let mut by_name: HashMap<&str, Vec<_>> = HashMap::new();
        for (mesh, owner) in model.meshes.iter().enumerate() {
            for (morph, shape) in owner.morphs.iter().enumerate() {
                by_name.entry(&shape.name).or_default().push(MorphRef { mesh, morph });
            }
        }
        Self { model, by_name }
    }

    /// For each morph of each mesh of a clip file, whether the model has it.
    pub fn select(&self, source: &Scene) -> Vec<Vec<bool>> {
        let meshes = source.meshes.iter();
        meshes
            .map(|mesh| mesh.morphs.iter().map(|m| self.by_name.contains_key(&*m.name)).collect())
            .collect()
    }

    /// A clip's other curves, each bound to every mesh or material with its target's name.
    pub fn curves(&self, source: &Scene, clip: &Clip) -> Vec<CurveTrack> {
        let mut curves = BTreeMap::new();
        for CurveTrack { target, curve } in &clip.curves {
            let targets: Vec<_> = match *target {
                Target::Visibility(mesh) => {
                    let own = self.model.meshes.iter().map(|mesh| &mesh.name);
                    indices_named(own, &source.meshes[mesh].name).map(Target::Visibility).collect()
                }
                Target::Material(material, property) => {
                    let own = self.model.materials.iter().map(|material| &material.name);
                    indices_named(own, &source.materials[material].name)
                        .map(|own| Target::Material(own, property))
                        .collect()
                }
                Target::Game(_) | Target::Expression(_) => vec![target.clone()],
            };
            curves.extend(targets.into_iter().map(|target| (target, curve)));
        }
        curves
            .into_iter()
            .map(|(target, curve)| CurveTrack { target, curve: curve.clone() })
            .collect()
    }

    /// Morphs of one name move together, as a face's and its teeth's do, unless the clip has a
    /// track for that very mesh.
    pub fn tracks(&self, source: &Scene, clip: &Clip) -> Vec<WeightTrack> {
        let (mut by_name, mut by_mesh) = (HashMap::new(), HashMap::new());
        for track in &clip.weights {
            let mesh = &source.meshes[track.mesh];
            let name = mesh.morphs[track.morph].name.as_str();
            by_name.insert(name, &track.curve);
            by_mesh.insert((mesh.name.as_str(), name), &track.curve);
        }
        let mut curves = BTreeMap::new();
        for (name, shared) in by_name {
            for &index in self.by_name.get(name).into_iter().flatten() {
                let own = by_mesh.get(&(self.model.meshes[index.mesh].name.as_str(), name));
                curves.insert(index, own.copied().unwrap_or(shared));
            }
        }
        let tracks = curves.into_iter();
        tracks
            .map(|(MorphRef { mesh, morph }, curve)| WeightTrack {
                mesh,
                morph,
                curve: curve.clone(),
            })
            .collect()
    }
}

fn indices_named<'a>(
    names: impl Iterator<Item = &'a String>,
    name: &str,
) -> impl Iterator<Item = usize> {
    names.enumerate().filter(move |(_, own)| *own == name).map(|(index, _)| index)
}
