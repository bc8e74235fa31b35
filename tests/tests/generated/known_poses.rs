//! The skinned points that the frozen fixtures must give, from an `f64` evaluation of their source
//! files that shares no code with this project.

use glam::Vec3;
use serde_json::{Value, from_value};

/// The error budget in the fixtures' manifests.
pub const BUDGET: f32 = 0.001;

pub struct KnownPose {
    /// `None` is the rest pose.
    pub clip: Option<String>,
    pub time: f32,
    pub points: Vec<Vec3>,
}

/// Reads the text of a `poses.json`.
pub fn parse(json: &str) -> Vec<KnownPose> {
    let pose = |pose: Value| {
        let points: Vec<[f32; 3]> = from_value(pose["points"].clone()).unwrap();
        KnownPose {
            clip: pose["clip"].as_str().map(String::from),
            time: pose["time"].as_f64().unwrap() as f32,
            points: points.into_iter().map(Vec3::from).collect(),
        }
    };
    serde_json::from_str::<Vec<Value>>(json).unwrap().into_iter().map(pose).collect()
}

/// Format 2's pose for `clip` at `time`.
pub fn robot_at(clip: Option<&str>, time: f32) -> KnownPose {
    let poses = parse(include_str!("../../fixtures/format-2/poses.json"));
    poses.into_iter().find(|pose| pose.clip.as_deref() == clip && pose.time == time).unwrap()
}

impl KnownPose {
    /// Baking chooses the vertices' order, so each set is compared with the other.
    #[track_caller]
    pub fn assert_is(&self, got: &[Vec3]) {
        for (these, those) in [(got, &*self.points), (&self.points, got)] {
            for point in these {
                let is_matched = those.iter().any(|other| other.distance(*point) <= BUDGET);
                assert!(is_matched, "{:?} at {}: {point}", self.clip, self.time);
            }
        }
    }
}
