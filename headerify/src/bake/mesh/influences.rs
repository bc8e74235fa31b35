//! Measures the error from packing skin weights, and uses it to choose four or eight influences for
//! each mesh.

use std::collections::HashMap;

use glam::Vec3;
use skin_runtime::BoneMatrix;

use super::weights::packed_weights;
use crate::bake::extent::{BoneBox, morph_offset_ranges, weight_ranges};
use crate::bake::rest::Rig;
use crate::scene::{Influence, Mesh, Scene};

/// The fraction of the budget that dropping influences may use. The clip's keys get the rest.
const BUDGET_FRACTION: f32 = 0.5;
/// A vertex whose error bound is under this fraction of the budget is not measured: the bound is used.
const NEGLIGIBLE: f32 = 0.04;
/// With no clips to measure, a dropped bone is assumed to move this fraction of the diagonal from
/// the others.
const LIKELY_MOVE: f32 = 0.1;
/// The most vertices times poses that are skinned for one mesh in one window of a clip, which keeps
/// the time linear. The remaining vertices lose less weight, and their error bound is used.
const MAX_MEASURED: usize = 1 << 24;

/// For each mesh, whether it keeps eight influences.
#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
pub struct Widths(pub Vec<bool>);

impl Widths {
    pub fn include(&mut self, other: &Self) {
        self.0.iter_mut().zip(&other.0).for_each(|(wide, other)| *wide |= other);
    }
}

pub struct InfluenceReducer<'a> {
    rig: &'a Rig,
    meshes: Vec<MeshWeights<'a>>,
}

struct MeshWeights<'a> {
    mesh: &'a Mesh,
    of_binds: &'a [u16],
    /// Each vertex's minimum and maximum morph offset along each axis. Empty with no morphs.
    morph_offsets: Vec<(Vec3, Vec3)>,
    with_four: Vec<Loss>,
    /// `None` if no vertex has more than four influences.
    with_eight: Option<Vec<Loss>>,
}

/// The weight that packing moves from some of a vertex's bones to others.
struct Loss {
    vertex: u32,
    weight: f32,
}

/// What packing adds to each influence's weight.
fn changes(influences: &[Influence], kept: usize) -> impl Iterator<Item = (&Influence, f32)> {
    let packed = packed_weights(influences, kept).chain(std::iter::repeat(0.0));
    influences.iter().zip(packed).map(|(influence, weight)| (influence, weight - influence.weight))
}

/// The vertices that have several influences, the worst first.
fn losses(mesh: &Mesh, kept: usize) -> Vec<Loss> {
    let loss = |vertex: usize| {
        let influences = Some(mesh.influences_of(vertex)).filter(|all| all.len() > 1)?;
        let moved: f32 = changes(influences, kept).map(|(_, change)| change.abs()).sum();
        Some(Loss { vertex: vertex as u32, weight: moved / 2.0 })
    };
    let mut losses: Vec<_> = (0..mesh.positions.len()).filter_map(loss).collect();
    losses.sort_unstable_by(|a, b| b.weight.total_cmp(&a.weight).then(a.vertex.cmp(&b.vertex)));
    losses
}

impl<'a> InfluenceReducer<'a> {
    pub fn new(scene: &'a Scene, rig: &'a Rig) -> Self {
        let skin = |((mesh, of_binds), ranges): ((&'a Mesh, &'a Vec<u16>), Vec<_>)| {
            let exceeds_four = mesh.influence_starts.windows(2).any(|run| run[1] - run[0] > 4);
            let (with_four, with_eight) = (losses(mesh, 4), exceeds_four.then(|| losses(mesh, 8)));
            MeshWeights {
                mesh,
                of_binds,
                morph_offsets: morph_offset_ranges(mesh, &ranges),
                with_four,
                with_eight,
            }
        };
        let meshes = scene.meshes.iter().zip(&rig.bones.of_binds).zip(weight_ranges(scene));
        Self { rig, meshes: meshes.map(skin).collect() }
    }

    /// Four influences for every mesh.
    pub fn narrow(&self) -> Widths {
        Widths(vec![false; self.meshes.len()])
    }

    /// Gives eight influences to the meshes that need them in these poses, and returns the
    /// remaining error.
    pub fn error_in(&self, poses: &[&[BoneMatrix]], widths: &mut Widths) -> f32 {
        if self.meshes.iter().all(|skin| skin.with_four.is_empty()) {
            return 0.0;
        }
        let span = poses.iter().map(|bones| span(self.rig, bones)).fold(0.0, f32::max);
        let mut pose_set = PoseSet { rig: self.rig, poses, span, spreads: HashMap::new() };
        let (allowed, mut worst) = (self.rig.budget * BUDGET_FRACTION, 0.0_f32);
        for (skin, wide) in self.meshes.iter().zip(&mut widths.0) {
            let error = match &skin.with_eight {
                None => skin.error(&skin.with_four, 4, &mut pose_set, f32::INFINITY),
                Some(with_eight) => {
                    let narrow =
                        (!*wide).then(|| skin.error(&skin.with_four, 4, &mut pose_set, allowed));
                    narrow.filter(|&error| error <= allowed).unwrap_or_else(|| {
                        *wide = true;
                        skin.error(with_eight, 8, &mut pose_set, f32::INFINITY)
                    })
                }
            };
            worst = worst.max(error);
        }
        worst
    }

    /// For a model with no clips: gives eight influences to the meshes whose error would show in a
    /// likely pose.
    pub fn widen_at_risk(&self, widths: &mut Widths) {
        let negligible = self.rig.budget * BUDGET_FRACTION / (self.rig.diagonal * LIKELY_MOVE);
        for (skin, wide) in self.meshes.iter().zip(&mut widths.0) {
            let loses = skin.with_four.first().is_some_and(|loss| loss.weight > negligible);
            *wide |= skin.with_eight.is_some() && loses;
        }
    }
}

/// Some poses, with a cache of the distances between their bones.
struct PoseSet<'a> {
    rig: &'a Rig,
    poses: &'a [&'a [BoneMatrix]],
    /// An upper bound on the distance between one vertex's positions under any two bones.
    span: f32,
    spreads: HashMap<[usize; 2], f32>,
}

impl PoseSet<'_> {
    /// The greatest distance between a vertex of `bone` under that bone and under `other`.
    fn spread(&mut self, bone: usize, other: usize) -> f32 {
        let probe = &self.rig.probes[bone];
        let widest =
            |max_gap, bones: &&[BoneMatrix]| probe.gap(&bones[bone], &bones[other], max_gap);
        *self.spreads.entry([bone, other]).or_insert_with(|| self.poses.iter().fold(0.0, widest))
    }
}

fn span(rig: &Rig, bones: &[BoneMatrix]) -> f32 {
    let probes = || rig.probes.iter().zip(bones);
    let centres = probes().map(|(probe, bone)| Vec3::from(bone.transform_point(probe.centre)));
    let centre = centres.sum::<Vec3>() / bones.len() as f32;
    let to_centre = BoneMatrix::from_rows(centre.to_array().map(|part| [0.0, 0.0, 0.0, part]));
    2.0 * probes().fold(0.0, |radius, (probe, bone)| probe.gap(bone, &to_centre, radius))
}

impl MeshWeights<'_> {
    /// The greatest vertex error with `kept` influences, at any morph weights. It stops early past
    /// `allowed`.
    fn error(&self, losses: &[Loss], kept: usize, pose_set: &mut PoseSet<'_>, allowed: f32) -> f32 {
        let (negligible, mut worst, mut measured) = (pose_set.rig.budget * NEGLIGIBLE, 0.0_f32, 0);
        for loss in losses {
            let bound = loss.weight * pose_set.span;
            if bound <= worst.max(negligible) || worst > allowed || measured > MAX_MEASURED {
                return worst.max(bound);
            }
            let influences = self.mesh.influences_of(loss.vertex as usize);
            let bone = |influence: &Influence| usize::from(self.of_binds[influence.bind as usize]);
            // The changes sum to 0, so each counts by how far its bone is from the heaviest.
            let heaviest = bone(&influences[0]);
            let others: Vec<_> = changes(influences, kept)
                .skip(1)
                .map(|(one, change)| (bone(one), change))
                .collect();
            let bound =
                others.iter().map(|&(bone, change)| change.abs() * pose_set.spread(bone, heaviest));
            let bound: f32 = bound.sum();
            if bound <= worst.max(negligible) {
                worst = worst.max(bound);
                continue;
            }
            let morph_box = self.morph_box(loss.vertex as usize);
            for bones in pose_set.poses {
                worst =
                    morph_box.gap(&matrix_change(bones, heaviest, &others), &ZERO_MATRIX, worst);
            }
            measured += pose_set.poses.len();
        }
        worst
    }

    /// The box of all positions that the morphs can give a vertex.
    fn morph_box(&self, vertex: usize) -> BoneBox {
        let (down, up) = self.morph_offsets.get(vertex).copied().unwrap_or_default();
        let centre = Vec3::from(self.mesh.positions[vertex]) + down.midpoint(up);
        BoneBox { centre: centre.into(), half: ((up - down) / 2.0).into() }
    }
}

const ZERO_MATRIX: BoneMatrix = BoneMatrix::from_rows([[0.0; 4]; 3]);

/// What moving weight from the bone `heaviest` to the `others` adds to a vertex's matrix.
fn matrix_change(bones: &[BoneMatrix], heaviest: usize, others: &[(usize, f32)]) -> BoneMatrix {
    let (from, mut sum) = (bones[heaviest].to_rows(), [[0.0; 4]; 3]);
    for &(bone, weight) in others {
        let to = bones[bone].to_rows();
        let mut cell = 0;
        while cell < 12 {
            let (r, c) = (cell / 4, cell % 4);
            sum[r][c] += (to[r][c] - from[r][c]) * weight;
            cell += 1;
        }
    }
    BoneMatrix::from_rows(sum)
}
