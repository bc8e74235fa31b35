//! Builds a person's skeleton in any scheme, build and rest pose, and writes it as Collada.

use glam::{DAffine3, DQuat, DVec3};

use super::schemes::Scheme;
use crate::support::{Channel, Dae, cells, words};

/// Lengths in metres.
#[derive(Clone, Copy, Debug)]
pub struct Build {
    pub thigh: f64,
    pub shin: f64,
    pub foot: f64,
    pub half_hips: f64,
    pub trunk: f64,
    pub arm: f64,
    /// Degrees by which the arms hang below a T-pose.
    pub arm_drop: f64,
}

pub const ORDINARY: Build = Build {
    thigh: 0.43,
    shin: 0.42,
    foot: 0.14,
    half_hips: 0.09,
    trunk: 0.55,
    arm: 0.55,
    arm_drop: 0.0,
};
pub const STOCKY: Build = Build {
    thigh: 0.36,
    shin: 0.28,
    foot: 0.17,
    half_hips: 0.15,
    trunk: 0.75,
    arm: 0.7,
    arm_drop: 50.0,
};
pub const LANKY: Build = Build {
    thigh: 0.48,
    shin: 0.56,
    foot: 0.11,
    half_hips: 0.07,
    trunk: 0.42,
    arm: 0.5,
    arm_drop: 80.0,
};

impl Build {
    /// A point of the left side, with X to the left, Y up and Z ahead.
    fn landmark(&self, name: &str) -> DVec3 {
        if let Some((a, b)) = name.split_once('+') {
            return self.landmark(a).midpoint(self.landmark(b));
        }
        let hip = 0.09 + self.shin + self.thigh;
        let trunk = |share: f64| DVec3::Y * (hip + self.trunk * share);
        let leg = |y, z| DVec3::new(self.half_hips, y, z);
        let arm = |along: f64, down: f64, ahead: f64| {
            let drop = DQuat::from_rotation_z(-self.arm_drop.to_radians());
            trunk(0.9).with_x(0.19) + drop * DVec3::new(along, -down, ahead)
        };
        match name {
            "origin" => DVec3::ZERO,
            "hips" => trunk(0.08),
            "waist" => trunk(0.25),
            "ribs" => trunk(0.47),
            "chest" => trunk(0.7),
            "neck" => trunk(1.0),
            "head" => trunk(1.0) + DVec3::Y * 0.1,
            "crown" => trunk(1.0) + DVec3::Y * 0.31,
            "collar" => trunk(0.92).with_x(0.04),
            "shoulder" => arm(0.0, 0.0, 0.0),
            "elbow" => arm(0.52 * self.arm, 0.0, 0.0),
            "wrist" => arm(self.arm, 0.0, 0.0),
            "knuckles" => arm(self.arm + 0.1, 0.0, 0.0),
            "thumb1" => arm(self.arm + 0.025, 0.01, 0.03),
            "thumb2" => arm(self.arm + 0.05, 0.02, 0.06),
            "index1" => arm(self.arm + 0.1, 0.0, 0.03),
            "index2" => arm(self.arm + 0.14, 0.0, 0.03),
            "little1" => arm(self.arm + 0.1, 0.0, -0.03),
            "little2" => arm(self.arm + 0.13, 0.0, -0.03),
            "hip" => leg(hip, 0.0),
            "knee" => leg(0.09 + self.shin, 0.01),
            "ankle" => leg(0.09, 0.0),
            "ball" => leg(0.02, self.foot),
            "toe" => leg(0.02, self.foot + 0.06),
            _ => panic!("there is no landmark {name}"),
        }
    }
}

#[derive(Clone)]
pub struct Joint {
    pub name: String,
    pub parent: Option<usize>,
    pub role: Option<String>,
    /// Relative to its parent.
    pub rest: DAffine3,
}

#[derive(Clone)]
pub struct Person {
    pub joints: Vec<Joint>,
}

impl Person {
    /// Every joint has axes of its own, chosen at random.
    pub fn new(scheme: Scheme, build: Build) -> Self {
        let mut random = fastrand::Rng::with_seed(scheme.outline.len() as u64);
        Self::with_axes(scheme, build, move || {
            DQuat::from_array([(); 4].map(|()| random.f64() - 0.5)).normalize()
        })
    }

    pub fn with_axes(scheme: Scheme, build: Build, mut axes: impl FnMut() -> DQuat) -> Self {
        let lines: Vec<_> = scheme.outline.lines().skip(1).collect();
        let depth = |line: usize| lines[line].len() - lines[line].trim_start().len();
        let below = |line: Option<usize>| {
            let level = line.map_or(0, |line| depth(line) + 1);
            let later =
                (line.map_or(0, |line| line + 1)..lines.len()).take_while(|&l| depth(l) >= level);
            later.filter(|&later| depth(later) == level).collect::<Vec<_>>()
        };
        let (mut joints, mut worlds) = (Vec::<Joint>::new(), Vec::<DAffine3>::new());
        let mut pending = vec![(below(None)[0], None, None)];
        while let Some((line, parent, side)) = pending.pop() {
            let words: Vec<_> = lines[line].split_whitespace().collect();
            let name = words[0].replace('*', scheme.sides[side.unwrap_or(0)]).replace('~', " ");
            let place = build.landmark(words[1])
                * DVec3::new(if side == Some(1) { -1.0 } else { 1.0 }, 1.0, 1.0);
            let world = DAffine3::from_rotation_translation(axes(), place);
            let role = words.get(2).map(|role| {
                format!("{}{role}", side.map_or("", |s: usize| ["left_", "right_"][s]))
            });
            let rest = parent.map_or(world, |parent: usize| worlds[parent].inverse() * world);
            for child in below(Some(line)).into_iter().rev() {
                let splits = side.is_none() && lines[child].contains('*');
                let sides = if splits { vec![Some(1), Some(0)] } else { vec![side] };
                pending.extend(sides.into_iter().map(|side| (child, Some(joints.len()), side)));
            }
            joints.push(Joint { name, parent, role, rest });
            worlds.push(world);
        }
        Self { joints }
    }

    /// Under a new root that has this transform.
    pub fn under(mut self, rest: DAffine3) -> Self {
        self.joints
            .iter_mut()
            .for_each(|joint| joint.parent = Some(joint.parent.map_or(0, |p| p + 1)));
        self.joints
            .insert(0, Joint { name: "Armature".to_owned(), parent: None, role: None, rest });
        self
    }

    /// With a new last child of the first joint called `parent`.
    pub fn with_joint(mut self, name: &str, parent: &str, rest: DAffine3) -> Self {
        let parent = self.joints.iter().position(|joint| joint.name == parent).unwrap();
        let is_outside = |joint: &Joint| joint.parent.is_none_or(|above| above < parent);
        let place = self.joints[parent + 1..]
            .iter()
            .position(is_outside)
            .map_or(self.joints.len(), |at| parent + 1 + at);
        for above in self.joints.iter_mut().filter_map(|joint| joint.parent.as_mut()) {
            *above += usize::from(*above >= place);
        }
        self.joints
            .insert(place, Joint { name: name.to_owned(), parent: Some(parent), role: None, rest });
        self
    }

    /// The skeleton, and a clip if there are `frames`: each a time and every joint's local matrix.
    pub fn dae(&self, frames: &[(f64, Vec<DAffine3>)]) -> Dae {
        let channel = |joint: usize| {
            let keys: Vec<_> =
                frames.iter().map(|(time, pose)| (*time, cells(pose[joint]))).collect();
            Channel::new(&format!("keys{joint}"), &format!("j{joint}/transform"), &keys).text()
        };
        let animated = if frames.is_empty() { 0 } else { self.joints.len() };
        Dae {
            scene: self.nodes(None),
            animations: (0..animated).map(channel).collect(),
            ..Dae::default()
        }
    }

    pub fn text(&self) -> String {
        self.dae(&[]).text()
    }

    fn nodes(&self, parent: Option<usize>) -> String {
        let children = self.joints.iter().enumerate().filter(|(_, joint)| joint.parent == parent);
        let node = |(index, Joint { name, rest, .. }): (usize, &Joint)| {
            let (matrix, below) = (words(cells(*rest)), self.nodes(Some(index)));
            format!(
                "<node id=\"j{index}\" sid=\"j{index}\" name=\"{name}\" type=\"JOINT\"><matrix sid=\"transform\">{matrix}</matrix>{below}</node>\n"
            )
        };
        children.map(node).collect::<Vec<_>>().concat()
    }
}
