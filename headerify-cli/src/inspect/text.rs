//! The report for people.

use std::fmt;

use glam::Vec3;
use headerify::Baked;
use headerify::internal::{Binding, one_line};
use skin_runtime::{BoneMatrix, Clip, Model, Pose, RootMotion, Skeleton};

use super::{binding, extras, humanoid, material, materials};

/// Levels of the joint tree that are indented. A rope's thousand would not fit any screen.
const MAX_INDENT: usize = 24;

pub struct Report<'a> {
    pub baked: &'a Baked,
    pub model: &'a Model<'a>,
}

impl fmt::Display for Report<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.joints(f)?;
        self.humanoid(f)?;
        self.meshes(f)?;
        self.clips(f)?;
        writeln!(f, "\nSize at rest: about {:.3}", size(self.model.skeleton()))?;
        writeln!(
            f,
            "Error budget: {:.2e}\nWarnings: {}",
            self.baked.error_budget(),
            self.baked.warnings().len()
        )
    }
}

impl Report<'_> {
    fn joints(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let skeleton = self.model.skeleton();
        writeln!(
            f,
            "Joints: {} ({} bone matrices)",
            skeleton.joint_count(),
            skeleton.bone_count()
        )?;
        // Props come last in a skeleton, and are shown under their parents.
        let mut children = vec![Vec::new(); skeleton.joint_count()];
        let mut pending = Vec::new();
        for joint in skeleton.joints().rev() {
            match skeleton.parent(joint) {
                Some(parent) => children[parent.index()].push(joint),
                None => pending.push((joint, 0)),
            }
        }
        while let Some((joint, depth)) = pending.pop() {
            pending.extend(children[joint.index()].iter().map(|&child| (child, depth + 1)));
            writeln!(
                f,
                "{:5}  {}{}",
                joint.index(),
                "  ".repeat(MAX_INDENT.min(depth)),
                one_line(skeleton.joint_name(joint))
            )?;
        }
        Ok(())
    }

    /// As a manifest's table, so that its lines can be copied and changed.
    fn humanoid(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let map = humanoid(self.baked, self.model.skeleton());
        writeln!(f, "\nHumanoid map:{}", if map.is_empty() { " none" } else { "" })?;
        map.into_iter().try_for_each(|(role, joints)| {
            let joints = serde_json::Value::from(joints);
            let value = if joints[1].is_null() { &joints[0] } else { &joints };
            writeln!(f, "       {role} = {}", one_line(&value.to_string()))
        })
    }

    fn meshes(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let meshes = self.model.meshes();
        writeln!(f, "\nMeshes: {}", meshes.len())?;
        for (index, (mesh, report)) in meshes.iter().zip(self.baked.mesh_reports()).enumerate() {
            let (name, vertices, triangles) =
                (one_line(mesh.name()), mesh.vertex_count(), mesh.indices().len() / 3);
            write!(
                f,
                "{index:5}  {name}: {vertices} vertices, {triangles} triangles, {} bytes",
                report.bytes
            )?;
            extras(mesh).iter().try_for_each(|extra| write!(f, ", {extra}"))?;
            writeln!(f)?;
            for (number, level) in mesh.levels().enumerate().skip(1) {
                let (triangles, error) = (level.indices().len() / 3, level.error());
                writeln!(f, "         level {number}: {triangles} triangles, error {error:.2e}")?;
            }
        }
        list(
            f,
            "Meshes that never show",
            self.baked.hidden_meshes().iter().map(|mesh| mesh.name()),
        )?;
        list(f, "Morphs", self.model.skeleton().morphs().map(|(_, name)| name))?;
        list(f, "Curves", self.model.skeleton().curves().map(|(_, name)| name))?;
        list(f, "Expressions", self.model.skeleton().expressions().map(|(_, name)| name))?;
        let materials = materials(meshes);
        writeln!(f, "\nMaterials: {}", materials.len())?;
        for (index, material) in materials.into_iter().enumerate() {
            write!(f, "{index:5}  ")?;
            material::text(f, material)?;
        }
        Ok(())
    }

    fn clips(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "\nClips: {}", self.model.clips().len())?;
        for (index, (clip, report)) in
            self.model.clips().iter().zip(self.baked.clip_reports()).enumerate()
        {
            let (name, duration, motion) =
                (one_line(clip.name()), clip.duration(), clip.root_motion());
            write!(
                f,
                "{index:5}  {name}: {duration:.3} s, {} bytes, error {:.2e}",
                report.bytes, report.max_error
            )?;
            let origin = &self.baked.clip_origins()[index];
            let rest = binding(origin)
                .1
                .and_then(|file| file.file_name())
                .unwrap_or_default()
                .to_string_lossy();
            match origin.binding {
                Binding::Own => {}
                Binding::SameRig => write!(f, ", of the model's own rig")?,
                Binding::ByName => write!(f, ", bound by name alone")?,
                Binding::Humanoid(_) => {
                    write!(f, ", retargeted from the humanoid in {}", one_line(&rest))?
                }
                Binding::Paired(_) => {
                    write!(f, ", retargeted joint for joint from {}", one_line(&rest))?
                }
            }
            write!(f, ", {}", if clip.is_looping() { "loops" } else { "plays once" })?;
            if clip.is_additive() {
                write!(f, ", additive")?;
            }
            if motion != RootMotion::NONE {
                let (distance, degrees) =
                    (Vec3::from(motion.translation()).length(), motion.yaw().to_degrees());
                write!(f, ", travels {distance:.3} and turns {degrees:.0} degrees")?;
            }
            if let Some(distance) = drift(self.model.skeleton(), clip) {
                write!(f, ", ends {distance:.3} from where it starts")?;
            }
            clip.events().try_for_each(|(time, event)| {
                write!(f, ", {} at {time:.3}", one_line(event.name()))
            })?;
            writeln!(f)?;
        }
        Ok(())
    }
}

/// Numbered names under a heading, if there are any.
fn list<'n>(
    f: &mut fmt::Formatter<'_>,
    heading: &str,
    names: impl Iterator<Item = &'n str> + Clone,
) -> fmt::Result {
    if let count @ 1.. = names.clone().count() {
        writeln!(f, "\n{heading}: {count}")?;
    }
    names.enumerate().try_for_each(|(index, name)| writeln!(f, "{index:5}  {}", one_line(name)))
}

/// The size of a box around the model at rest.
fn size(skeleton: &Skeleton<'_>) -> Vec3 {
    let mut bones = vec![BoneMatrix::IDENTITY; skeleton.bone_count()];
    Pose::new(skeleton).bone_matrices(&mut bones);
    let bounds = skeleton.bounds(&bones);
    Vec3::from(bounds.max) - Vec3::from(bounds.min)
}

/// How far a clip moves most joints from start to end, if that is over a tenth of the model's size.
/// Raised arms do not count, nor does a root that stays behind.
fn drift(skeleton: &Skeleton<'_>, clip: &Clip<'_>) -> Option<f32> {
    let mut pose = Pose::new(skeleton);
    let [start, end] = [0.0, clip.duration()].map(|time| {
        let mut joints = vec![BoneMatrix::IDENTITY; skeleton.joint_count()];
        pose.sample(clip, time);
        pose.model_matrices(&mut joints);
        joints.into_iter().map(|joint| Vec3::from(joint.translation()))
    });
    let mut distances: Vec<f32> = start.zip(end).map(|(start, end)| start.distance(end)).collect();
    distances.sort_by(f32::total_cmp);
    // Not the median, since with their fingers the arms are most of a person's joints.
    Some(distances[distances.len() / 4])
        .filter(|&distance| distance > size(skeleton).length() / 10.0)
}
