//! The skeleton's curve table: a row for each morph name, and for each other value that a clip
//! animates.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;

use skin_runtime::internal::{CurveKind, CurveRef, Factors, hash};

use crate::diagnostic::{Error, Location};
use crate::limits;
use crate::plan::ClipPlan;
use crate::scene::{Curve, MapKind, Property, Scene, Target};

#[derive(Debug, serde::Serialize)]
pub struct Row {
    pub name: String,
    pub id: u32,
    pub default: f32,
    #[serde(skip)]
    pub kind: CurveKind,
    /// How many of the following rows are morphs of the same name in other meshes.
    pub namesakes: u16,
    /// Whether it stands for every morph of its name.
    is_shared: bool,
}

#[derive(Debug, Default, serde::Serialize)]
pub struct CurveTable {
    /// The morphs come first.
    pub rows: Vec<Row>,
    pub morph_count: usize,
    /// For each morph of each mesh, its row.
    pub of_morphs: Vec<Vec<u32>>,
    pub of_targets: BTreeMap<Target, usize>,
}

/// One mesh's morph.
#[derive(Clone, Copy)]
struct MeshMorph {
    mesh: usize,
    morph: usize,
    id: u32,
}

impl CurveTable {
    pub fn new(scene: &Scene, plans: &[ClipPlan], model: &Path) -> Result<Self, Error> {
        let mut table = Self::default();
        table.add_morphs(scene, plans);
        table.add_targets(scene, plans);
        if table.rows.len() > limits::CURVES {
            let cause = format!("its morphs and other curves pass the limit of {}", limits::CURVES);
            return Err(Error::new(Location::file(model), cause));
        }
        Ok(table)
    }

    /// The reference to a row that a clip's track stores.
    pub fn track_of(&self, row: usize) -> CurveRef {
        let flag = if self.rows[row].is_shared { CurveRef::WITH_NAMESAKES } else { 0 };
        CurveRef { id: self.rows[row].id, index: row as u32 | flag }
    }

    /// Morphs of one name share a row, unless they differ in their default, a clip or an expression.
    fn add_morphs(&mut self, scene: &Scene, plans: &[ClipPlan]) {
        let mut curves: HashMap<_, Vec<(usize, &Curve)>> = HashMap::new();
        for plan in plans {
            for track in &scene.clips[plan.source].weights {
                let default = scene.meshes[track.mesh].morphs[track.morph].default_weight;
                if !is_always(&track.curve, default) {
                    curves
                        .entry((track.mesh, track.morph))
                        .or_default()
                        .push((plan.source, &track.curve));
                }
            }
        }
        let morph = |member: &MeshMorph| &scene.meshes[member.mesh].morphs[member.morph];
        let mut binds: HashMap<_, Vec<_>> = HashMap::new();
        for (index, expression) in scene.avatar.expressions.iter().enumerate() {
            expression.morphs.iter().for_each(|bind| {
                binds.entry((bind.mesh, bind.morph)).or_default().push((index, bind.weight))
            });
        }
        let motion = |member: &MeshMorph| {
            let key = (member.mesh, member.morph);
            (morph(member).default_weight, curves.get(&key), binds.get(&key))
        };
        self.of_morphs = scene.meshes.iter().map(|mesh| vec![0; mesh.morphs.len()]).collect();
        for members in morphs_by_name(scene) {
            let is_shared = members.iter().all(|member| motion(member) == motion(&members[0]));
            for (index, member) in members.iter().enumerate() {
                if index == 0 || !is_shared {
                    let (own, mesh) = (morph(member), &scene.meshes[member.mesh].name);
                    let name =
                        if index == 0 { own.name.clone() } else { format!("{mesh}/{}", own.name) };
                    let namesakes =
                        if index == 0 && !is_shared { members.len() as u16 - 1 } else { 0 };
                    let (id, default) = (member.id, own.default_weight);
                    self.rows.push(Row {
                        name,
                        id,
                        default,
                        kind: CurveKind::Morph,
                        namesakes,
                        is_shared,
                    });
                }
                self.of_morphs[member.mesh][member.morph] = self.rows.len() as u32 - 1;
            }
        }
        self.morph_count = self.rows.len();
    }

    /// Exporters key everything, so a target gets a row only if some clip changes it from its default.
    fn add_targets(&mut self, scene: &Scene, plans: &[ClipPlan]) {
        let mut changed = BTreeMap::new();
        for plan in plans {
            for track in &scene.clips[plan.source].curves {
                if let Some(default) = default_of(&track.target, scene)
                    .filter(|&value| !is_always(&track.curve, value))
                {
                    changed.insert(track.target.clone(), default);
                }
            }
            changed.extend(plan.curves.iter().map(|(name, _)| (Target::Game(name.clone()), 0.0)));
        }
        for expression in &scene.avatar.expressions {
            let materials = expression
                .materials
                .iter()
                .map(|bind| Target::Material(bind.material, bind.property));
            let targets = materials.chain([Target::Expression(expression.name.clone())]);
            changed.extend(
                targets.filter_map(|target| Some((target.clone(), default_of(&target, scene)?))),
            );
        }
        let mut repeats = HashMap::new();
        for (target, default) in changed {
            let (kind, name) = match &target {
                Target::Visibility(mesh) => {
                    (CurveKind::Visibility, scene.meshes[*mesh].name.clone())
                }
                Target::Material(material, property) => (
                    CurveKind::Material,
                    format!("{}/{}", scene.materials[*material].name, label(*property)),
                ),
                Target::Game(name) => (CurveKind::Game, name.clone()),
                Target::Expression(name) => (CurveKind::Expression, name.clone()),
            };
            let repeat: &mut u32 =
                repeats.entry((kind, name.clone())).and_modify(|count| *count += 1).or_default();
            let id = hash(&[name.as_bytes(), &repeat.to_le_bytes(), &[kind as u8]]);
            self.of_targets.insert(target, self.rows.len());
            self.rows.push(Row { name, id, default, kind, namesakes: 0, is_shared: false });
        }
    }
}

/// Groups morphs by name, in order of first appearance. Two morphs of one mesh are never grouped.
fn morphs_by_name(scene: &Scene) -> Vec<Vec<MeshMorph>> {
    let (mut groups, mut indices, mut repeats) =
        (Vec::<Vec<MeshMorph>>::new(), HashMap::new(), HashMap::new());
    for (mesh, owner) in scene.meshes.iter().enumerate() {
        let mut in_mesh = HashMap::new();
        for (morph, shape) in owner.morphs.iter().enumerate() {
            let count = |counts: &mut HashMap<_, u32>| {
                *counts.entry(&shape.name).and_modify(|count| *count += 1).or_default()
            };
            // Clips baked earlier identify a morph by this id, so its inputs must never change.
            let id = hash(&[shape.name.as_bytes(), &count(&mut repeats).to_le_bytes()]);
            let group = *indices.entry((&shape.name, count(&mut in_mesh))).or_insert(groups.len());
            groups.resize(groups.len().max(group + 1), Vec::new());
            groups[group].push(MeshMorph { mesh, morph, id });
        }
    }
    groups
}

fn is_always(curve: &Curve, value: f32) -> bool {
    let (low, high) = curve.range();
    [low, high].iter().all(|&end| (end as f32 - value).abs() <= 1e-6 * value.abs().max(1.0))
}

/// `None` for a map or an expression that the model lacks.
fn default_of(target: &Target, scene: &Scene) -> Option<f32> {
    match *target {
        Target::Visibility(mesh) => Some((!scene.meshes[mesh].is_hidden).into()),
        Target::Material(material, property) => scene.materials[material]
            .properties()
            .into_iter()
            .find(|own| own.0 == property)
            .map(|own| own.1),
        Target::Game(_) => Some(0.0),
        Target::Expression(ref name) => {
            scene.avatar.expressions.iter().any(|own| own.name == *name).then_some(0.0)
        }
    }
}

/// Such as `emission.2`, or `diffuse_uv.5`.
fn label(Property { map, index }: Property) -> String {
    if let Some(kind) = map.checked_sub(1) {
        return format!("{}_uv.{index}", MapKind::ALL[usize::from(kind)].name());
    }
    let mut numbers =
        Factors::NAMES.iter().flat_map(|&(name, len)| (0..len).map(move |part| (name, part)));
    numbers.nth(index.into()).map(|(name, part)| format!("{name}.{part}")).unwrap_or_default()
}
