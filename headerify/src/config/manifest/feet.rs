//! The manifest's `feet`: which joints step, and what their events are called.

use glam::DVec3;

use super::field::{Field, Located};
use crate::Error;
use crate::diagnostic::Location;
use crate::plan::{Foot, Legs};
use crate::rig::{Humanoid, Name, Part, Side, ball_of_foot, rotation_of};
use crate::scene::Scene;

#[derive(Debug)]
pub enum FeetSetting {
    /// No footsteps, even in a humanoid's gaits.
    Ignored,
    /// A left and a right one, to be found by their names.
    Usual(Location),
    /// Each event's name, with its joint's.
    Listed(Vec<(String, Located<String>)>),
}

impl FeetSetting {
    pub fn parse(field: Field<'_>) -> Result<Self, Error> {
        if let Some(wanted) = field.value.as_bool() {
            return Ok(if wanted { Self::Usual(field.location()) } else { Self::Ignored });
        } else if field.value.as_table().is_none() {
            return Err(field.expected(r#"`true`, or joints such as `{ left_foot = "LeftFoot" }`"#));
        }
        let feet =
            field.entries()?.into_iter().map(|(event, joint)| Ok((event.value, joint.string()?)));
        Ok(Self::Listed(feet.collect::<Result<_, Error>>()?))
    }

    pub fn suits_any_model(&self) -> bool {
        !matches!(self, Self::Listed(_))
    }

    /// The legs to detect footsteps on. `feet` is the manifest's setting, if it has one.
    pub fn plan(
        feet: Option<&Self>,
        scene: &Scene,
        humanoid: Option<&Humanoid>,
        up: DVec3,
        joint: impl Fn(&Located<String>) -> Result<usize, Error>,
    ) -> Result<Option<Legs>, Error> {
        let event = |side: Side| Part::Foot.on(side).to_string();
        let joints: Vec<_> = match (feet, humanoid) {
            (Some(Self::Ignored), _) | (None, None) => Vec::new(),
            (Some(Self::Listed(feet)), _) => feet
                .iter()
                .map(|(event, name)| Ok((event.clone(), joint(name)?)))
                .collect::<Result<_, Error>>()?,
            (_, Some(humanoid)) => {
                Side::BOTH.map(|side| (event(side), humanoid.limbs.legs[side as usize][2])).into()
            }
            (Some(Self::Usual(location)), None) => {
                let feet =
                    Side::BOTH.into_iter().map(|side| Some((event(side), by_name(scene, side)?)));
                feet.collect::<Option<_>>().ok_or_else(|| {
                    let example = r#"feet = { left_foot = "JOINT", right_foot = "JOINT" }"#;
                    Error::new(
                        location.clone(),
                        "the joints' names do not show one left foot and one right foot",
                    )
                    .help(format!("name each foot's event and joint: `{example}`"))
                })?
            }
        };
        if joints.is_empty() {
            return Ok(None);
        }
        let (hips, length) = match humanoid {
            Some(Humanoid { map, body, .. }) => (map.trunk()[0], body.size),
            None => guess_hips(scene, joints[0].1, up),
        };
        let foot = |(event, joint): (String, usize)| {
            let own = humanoid.and_then(|humanoid| of_humanoid(scene, humanoid, joint));
            Foot { event, ..own.unwrap_or_else(|| at_rest(scene, joint, up)) }
        };
        let are_stiff = humanoid.is_some_and(|humanoid| humanoid.is_stiff(humanoid.limbs.legs[0]));
        Ok(Some(Legs {
            hips,
            feet: joints.into_iter().map(foot).collect(),
            length,
            are_stiff,
            are_asked_for: feet.is_some(),
        }))
    }
}

/// The topmost joint on a side that is named foot or ankle, if there is exactly one.
fn by_name(scene: &Scene, side: Side) -> Option<usize> {
    let is_foot = |joint: usize| {
        let name = Name::new(&scene.joints[joint].name);
        let is_other = name.is_helper() || name.is_twist() || name.is_tip();
        name.side == Some(side) && name.has_word(&["foot", "ankle"]) && !is_other
    };
    let mut highest =
        (0..scene.joints.len()).filter(|&j| is_foot(j) && !scene.ancestors(j).any(is_foot));
    highest.next().filter(|_| highest.next().is_none())
}

/// `None` if the joint is not one of its feet.
fn of_humanoid(scene: &Scene, Humanoid { map, body, .. }: &Humanoid, foot: usize) -> Option<Foot> {
    let side = map.role_of(foot).filter(|role| role.part == Part::Foot)?.side?;
    let joint = body.figure(scene).real(foot);
    Some(Foot {
        event: String::new(),
        joint,
        ankle: body.rest[joint].inverse().transform_point3(body.rest[foot].translation),
        flat: rotation_of(&(body.frame * body.reference(joint))),
        to_ball: body.frame * ball_of_foot(scene, body, foot, map.joint(Part::Toes.on(side))),
        height: body.usual_ankle_height,
    })
}

/// A foot that is flat on the ground at rest, with its ball at the lowest joint below it.
fn at_rest(scene: &Scene, joint: usize, up: DVec3) -> Foot {
    let rest = scene.rest_in_model_space();
    let below = (joint..rest.len())
        .take_while(|&other| other == joint || scene.ancestors(other).any(|j| j == joint));
    let offsets = below.map(|other| rest[other].translation - rest[joint].translation);
    Foot {
        event: String::new(),
        joint,
        ankle: DVec3::ZERO,
        flat: rotation_of(&rest[joint].matrix3),
        to_ball: offsets.min_by(|a, b| a.dot(up).total_cmp(&b.dot(up))).unwrap_or_default(),
        height: rest[joint].translation.dot(up),
    }
}

/// Guesses the hips: the joint with the largest subtree that is well above `foot`. Also returns its
/// height above the foot.
fn guess_hips(scene: &Scene, foot: usize, up: DVec3) -> (usize, f64) {
    let (rest, mut sizes) = (scene.rest_in_model_space(), vec![1; scene.joints.len()]);
    for (index, joint) in scene.joints.iter().enumerate().rev() {
        if let Some(parent) = joint.parent {
            sizes[parent] += sizes[index];
        }
    }
    let rise = |joint: usize| (rest[joint].translation - rest[foot].translation).dot(up);
    let top = (0..rest.len()).map(rise).fold(0.0, f64::max);
    let hips = (0..rest.len())
        .rev()
        .filter(|&joint| rise(joint) > 0.3 * top)
        .max_by_key(|&joint| sizes[joint]);
    hips.map_or((foot, 1.0), |hips| (hips, rise(hips)))
}
