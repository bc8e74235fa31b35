//! Converts people with clips, and measures them by their roles.

use std::path::{Path, PathBuf};

use glam::{DAffine3, DMat3, DVec3, Vec3};
use headerify::{Baked, Config, RootMotionKind};
use skin_runtime::{BoneMatrix, Pose};

use super::person::Person;
use crate::support::Folder;

pub const SIDES: [&str; 2] = ["left", "right"];

pub fn sample(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../samples/assets").join(name)
}

/// The sample character's skeleton, with one of its clips.
pub fn ranger(clip: &str) -> Baked {
    Config::new(sample("idle.dae"))
        .clips_from(sample(&format!("{clip}.dae")))
        .keep_clips(clip)
        .root_motion(RootMotionKind::Keep)
        .bake()
        .unwrap()
}

/// A person with one of the sample character's clips.
pub fn playing(person: &Person, clip: &str) -> Baked {
    playing_with(person, clip, |config| config)
}

pub fn playing_with(person: &Person, clip: &str, options: fn(Config) -> Config) -> Baked {
    let folder = Folder::new();
    let config = Config::new(folder.write("person.dae", person.text())).deny_warnings(true);
    options(config)
        .clips_from(sample(&format!("{clip}.dae")))
        .retarget_from(sample("hero.dae"))
        .root_motion(RootMotionKind::Keep)
        .bake()
        .unwrap()
}

/// A person with the clip of a file, retargeted from that file's own rig.
pub fn playing_file(person: &Person, name: &str, text: &str) -> Baked {
    let folder = Folder::new();
    let config = Config::new(folder.write("person.dae", person.text())).deny_warnings(true);
    config.clips_from(folder.write(name, text)).root_motion(RootMotionKind::Keep).bake().unwrap()
}

/// Every joint in model space.
pub struct Frame<'a> {
    baked: &'a Baked,
    pub joints: Vec<DAffine3>,
}

impl<'a> Frame<'a> {
    pub fn of(baked: &'a Baked, pose: &Pose) -> Self {
        let mut matrices = vec![BoneMatrix::IDENTITY; pose.skeleton().joint_count()];
        pose.model_matrices(&mut matrices);
        let wide = |matrix: &BoneMatrix| {
            let rows = matrix.to_rows().map(|[x, y, z, _]| Vec3::new(x, y, z).as_dvec3());
            let axes = DMat3::from_cols(rows[0], rows[1], rows[2]).transpose();
            DAffine3::from_mat3_translation(axes, Vec3::from(matrix.translation()).as_dvec3())
        };
        Self { baked, joints: matrices.iter().map(wide).collect() }
    }

    /// A clip's index and a time in it, or the rest pose.
    pub fn new(baked: &'a Baked, when: Option<(usize, f64)>) -> Self {
        baked.with_model(|model| {
            let mut pose = Pose::new(model.skeleton());
            if let Some((clip, time)) = when {
                pose.sample(model.clips()[clip], time as f32);
            }
            Self::of(baked, &pose)
        })
    }

    pub fn joint(&self, role: &str) -> DAffine3 {
        let (_, joints) = self.baked.humanoid_roles().find(|(name, _)| *name == role).expect(role);
        self.joints[joints[0]]
    }

    pub fn at(&self, role: &str) -> DVec3 {
        self.joint(role).translation
    }

    pub fn bone(&self, side: &str, from: &str, to: &str) -> DVec3 {
        self.at(&format!("{side}_{to}")) - self.at(&format!("{side}_{from}"))
    }

    pub fn leg(&self) -> f64 {
        self.bone("left", "upper_leg", "lower_leg").length()
            + self.bone("left", "lower_leg", "foot").length()
    }

    /// Where a joint has turned what was `direction` at rest.
    pub fn turned(&self, role: &str, direction: DVec3) -> DVec3 {
        self.joint(role).matrix3
            * Self::new(self.baked, None).joint(role).matrix3.inverse()
            * direction
    }

    pub fn seen_through(mut self, transform: DAffine3) -> Self {
        self.joints.iter_mut().for_each(|joint| *joint = transform.inverse() * *joint);
        self
    }

    /// The greatest distance between the same joint in two frames.
    pub fn gap(&self, other: &Self) -> f64 {
        let gaps = self
            .joints
            .iter()
            .zip(&other.joints)
            .map(|(a, b)| a.translation.distance(b.translation));
        gaps.fold(0.0, |most, gap| if gap.is_nan() { f64::INFINITY } else { most.max(gap) })
    }
}

/// Times through the first clip, both ends included.
pub fn times(baked: &Baked, rate: f64) -> Vec<f64> {
    let duration = f64::from(baked.with_model(|model| model.clips()[0].duration()));
    let steps = (duration * rate).round();
    (0..=steps as usize).map(|step| duration * step as f64 / steps).collect()
}

pub fn frames(baked: &Baked, rate: f64) -> Vec<Frame<'_>> {
    times(baked, rate).into_iter().map(|time| Frame::new(baked, Some((0, time)))).collect()
}

/// The first clip as local matrices at 60 frames a second, to write into a file.
pub fn recording(person: &Person, baked: &Baked) -> Vec<(f64, Vec<DAffine3>)> {
    let locals = |Frame { joints, .. }: Frame| {
        let parents = person
            .joints
            .iter()
            .map(|joint| joint.parent.map_or(DAffine3::IDENTITY, |p| joints[p]));
        parents.zip(&joints).map(|(parent, joint)| parent.inverse() * *joint).collect()
    };
    times(baked, 60.0).into_iter().zip(frames(baked, 60.0).into_iter().map(locals)).collect()
}

pub fn degrees(a: DVec3, b: DVec3) -> f64 {
    a.angle_between(b).to_degrees()
}

/// Arms point as the source's do. Legs may differ more, since their feet are put back.
#[track_caller]
pub fn assert_limbs_match(got: &Frame, wanted: &Frame, arm_degrees: f64, about: &str) {
    let bones = [
        ("upper_arm", "lower_arm", arm_degrees),
        ("lower_arm", "hand", arm_degrees),
        ("upper_leg", "lower_leg", 20.0),
        ("lower_leg", "foot", 20.0),
    ];
    for (side, (from, to, most)) in
        SIDES.into_iter().flat_map(|side| bones.map(|bone| (side, bone)))
    {
        let angle = degrees(got.bone(side, from, to), wanted.bone(side, from, to));
        assert!(angle <= most, "{about}: the {side} {from} is {angle} degrees off");
    }
}

/// How far an ankle or a toe joint slides while the source's is still, and how far one sinks.
pub fn slide_and_sink(frames: &[Frame], source: &[Frame]) -> (f64, f64) {
    let (mut slide, mut sink, mut planted) = (0.0_f64, 0.0_f64, 0);
    for role in
        SIDES.into_iter().flat_map(|side| ["foot", "toes"].map(|part| format!("{side}_{part}")))
    {
        let floor = Frame::new(frames[0].baked, None).at(&role).y;
        let mut anchor = frames[0].at(&role);
        for step in 1..frames.len() {
            let place = frames[step].at(&role);
            if source[step].at(&role).distance(source[step - 1].at(&role)) < 4e-4 {
                slide = slide.max((place - anchor).with_y(0.0).length());
                planted += 1;
            } else {
                anchor = place;
            }
            sink = sink.max(floor - place.y);
        }
    }
    assert!(planted > frames.len() / 4, "the source's feet are planted in only {planted} frames");
    (slide, sink)
}
