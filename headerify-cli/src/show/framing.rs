//! Puts a model of any size, position and up axis in the middle of the studio, and keeps it there.

use glam::{Affine3A, Mat4, Quat, Vec3};
use skin_render::Ground;
use skin_runtime::{BoneMatrix, Model, Playhead, Pose, SkinnedVertex};

use crate::stance::Stance;

/// The diagonal that a model is scaled to, in metres: a person's, which the looks are tuned for.
const SIZE: f32 = 2.1;
/// How far a model may stray from a straight path before the camera follows it.
const SLACK: f32 = 0.2 * SIZE;
/// A clip that ends nearer than this to where it starts does not travel.
const MIN_TRAVEL: f32 = 0.1 * SIZE;
/// A clip is measured at up to this many times, and fewer if that would skin too many vertices.
const SAMPLES: usize = 48;
const MAX_VERTICES: usize = 4_000_000;

/// How one clip of a model is staged. The model stays near the origin, and the ground moves.
pub struct Framing {
    /// From model space to the studio's size and up axis.
    fit: Affine3A,
    /// The middle of the model when the clip starts, and how far that has moved when it ends.
    start: Vec3,
    travel: Vec3,
    floor: f32,
    /// Outermost points of the staged model, through the whole clip.
    pub hull: Vec<Vec3>,
}

/// Where things are at one time.
pub struct Staging {
    pub placement: BoneMatrix,
    pub ground: Ground,
}

/// One pose's bounds, in model space.
struct PoseExtent {
    fraction: f32,
    middle: Vec3,
    hull: Vec<Vec3>,
}

impl Framing {
    /// For the stance's clip and layer, from start to end.
    pub fn of_clip(model: &Model<'_>, stance: &Stance) -> Self {
        let [clip, layer] = stance.durations(model);
        let vertices: usize = model.meshes().iter().map(|mesh| mesh.vertex_count()).sum();
        let steps =
            if clip + layer > 0.0 { (MAX_VERTICES / vertices.max(1)).clamp(2, SAMPLES) } else { 1 };
        let measure = |step| {
            let fraction = step as f32 / steps as f32;
            PoseExtent::of(
                model,
                &Stance { time: fraction * clip, layer_time: fraction * layer, ..*stance },
                fraction,
            )
        };
        Self::new(model, &(0..=steps).map(measure).collect::<Vec<_>>())
    }

    /// For a picture of only this stance. The floor is still the clip's, so a leap stays in the air.
    pub fn of_still(model: &Model<'_>, stance: &Stance) -> Self {
        let clip = Self::of_clip(model, stance);
        let extent = PoseExtent::of(model, stance, progress(model, stance));
        Self { hull: clip.staged(&extent).collect(), ..clip }
    }

    fn new(model: &Model<'_>, extents: &[PoseExtent]) -> Self {
        let diagonal = |extent: &PoseExtent| {
            let [low, high] = corners(&extent.hull);
            low.distance(high)
        };
        let size = extents.iter().map(diagonal).filter(|size| size.is_normal()).reduce(f32::max);
        let fit = Affine3A::from_scale_rotation_translation(
            Vec3::splat(SIZE / size.unwrap_or(SIZE)),
            Quat::from_rotation_arc(model.skeleton().up().into(), Vec3::Y),
            Vec3::ZERO,
        );
        let [start, end] =
            [0, extents.len() - 1].map(|end| fit.transform_point3(extents[end].middle));
        let travel = Some((end - start).with_y(0.0)).filter(|travel| travel.length() > MIN_TRAVEL);
        let heights = extents
            .iter()
            .flat_map(|extent| &extent.hull)
            .map(|&point| fit.transform_point3(point).y);
        let lowest = heights.reduce(f32::min).unwrap_or(0.0);
        // A toe that dips under the file's own floor must not leave the character hovering.
        let floor = if (-0.02 * SIZE..0.0).contains(&lowest) { 0.0 } else { lowest };
        // Just under it, so that a flat model does not flicker against it.
        let floor = floor - 1e-3;
        let mut framing =
            Self { fit, start, travel: travel.unwrap_or_default(), floor, hull: Vec::new() };
        framing.hull = extents.iter().flat_map(|extent| framing.staged(extent)).collect();
        framing
    }

    /// The point that the camera follows. It moves in a straight line, which keeps a gait's sway
    /// visible and lets a loop close, unless the model strays far from that line.
    fn follow(&self, middle: Vec3, fraction: f32) -> Vec3 {
        let line = self.start + self.travel * fraction;
        let stray = self.fit.transform_point3(middle) - line;
        line + stray - stray.clamp_length_max(SLACK)
    }

    fn staged(&self, extent: &PoseExtent) -> impl Iterator<Item = Vec3> {
        let followed = self.follow(extent.middle, extent.fraction);
        extent.hull.iter().map(move |&point| self.fit.transform_point3(point) - followed)
    }

    /// `pose` is the stance's.
    pub fn stage(&self, model: &Model<'_>, stance: &Stance, pose: &Pose<'_>) -> Staging {
        let fraction = progress(model, stance);
        let followed = self.follow(middle(pose), fraction);
        let placement = Affine3A::from_translation(-followed) * self.fit;

        // Root motion was extracted from the clip, so the ground moves the opposite way.
        let clip = stance.clip.map(|clip| model.clips()[clip]);
        let [now, lap] = [fraction, 1.0].map(|fraction| {
            let played = clip
                .map(|clip| Playhead::new(clip).update(fraction * clip.duration()).root_motion());
            played.map_or((Vec3::ZERO, 0.0), |motion| {
                (self.fit.transform_vector3(motion.translation().into()), motion.yaw())
            })
        });
        let lap = lap.0 + self.travel;
        let mut ground = Ground::default();
        ground.origin =
            (Quat::from_rotation_y(-now.1) * -now.0 + Vec3::Y * self.floor - followed).into();
        ground.yaw = -now.1;
        // A whole number of tiles pass in each play, so the ground loops with the clip.
        if lap.length() > MIN_TRAVEL {
            ground.yaw += lap.x.atan2(lap.z);
            ground.tile = lap.length() / lap.length().round().max(1.0);
        }
        Staging {
            placement: BoneMatrix::from_cols(Mat4::from(placement).to_cols_array_2d()),
            ground,
        }
    }
}

impl PoseExtent {
    fn of(model: &Model<'_>, stance: &Stance, fraction: f32) -> Self {
        let mut pose = Pose::new(model.skeleton());
        stance.apply(model, &mut pose);
        let skinned = crate::skinning::skin(model, &pose);
        let mut points: Vec<Vec3> = (model.meshes().iter().zip(&skinned))
            .filter(|(mesh, _)| pose.shows(mesh))
            .flat_map(|(_, vertices)| vertices)
            .map(|&SkinnedVertex { position, .. }| position.into())
            .collect();
        if points.is_empty() {
            let joints = model.skeleton().joints();
            points.extend(joints.map(|joint| Vec3::from(pose.model_matrix(joint).translation())));
        }
        points.retain(|point| point.is_finite());
        Self { fraction, middle: middle(&pose), hull: outermost(&points) }
    }
}

/// The farthest point in each of 26 directions.
fn outermost(points: &[Vec3]) -> Vec<Vec3> {
    let cells =
        (0..27).map(|cell| Vec3::from([1, 3, 9].map(|stride| (cell / stride % 3) as f32)) - 1.0);
    let farthest = |direction: Vec3| {
        points.iter().copied().max_by(|a, b| a.dot(direction).total_cmp(&b.dot(direction)))
    };
    cells.filter(|&direction| direction != Vec3::ZERO).filter_map(farthest).collect()
}

/// The minimum and maximum corners of the points' bounding box.
pub fn corners(points: &[Vec3]) -> [Vec3; 2] {
    [Vec3::min, Vec3::max].map(|pick| points.iter().copied().reduce(pick).unwrap_or_default())
}

fn middle(pose: &Pose<'_>) -> Vec3 {
    let mut bones = vec![BoneMatrix::IDENTITY; pose.skeleton().bone_count()];
    pose.bone_matrices(&mut bones);
    let bounds = pose.skeleton().bounds(&bones);
    Some(Vec3::from(bounds.min).midpoint(bounds.max.into()))
        .filter(|middle| middle.is_finite())
        .unwrap_or_default()
}

/// How far through its clip a stance is, from 0 to 1.
fn progress(model: &Model<'_>, stance: &Stance) -> f32 {
    let [duration, _] = stance.durations(model);
    if duration > 0.0 { (stance.time / duration).clamp(0.0, 1.0) } else { 0.0 }
}
