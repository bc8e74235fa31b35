//! The manifest's `feet`: which joints step, and what their events are called.

use super::field::{Field, Located};
use crate::Error;
use crate::bind::{Humanoid, Name, Part, Side};
use crate::diagnostic::Place;
use crate::plan::Foot;
use crate::scene::Scene;

#[derive(Debug)]
pub enum Feet {
    /// A left and a right one, to be found by their names.
    Usual(Place),
    /// Each event's name, with its joint's.
    Listed(Vec<(String, Located<String>)>),
}

impl Feet {
    /// `None` for `false`.
    pub fn parse(field: Field<'_>) -> Result<Option<Self>, Error> {
        if let Some(wanted) = field.value.as_bool() {
            return Ok(wanted.then(|| Self::Usual(field.place())));
        } else if field.value.as_table().is_none() {
            return Err(field.expected(r#"`true`, or joints such as `{ left_foot = "LeftFoot" }`"#));
        }
        let feet =
            field.entries()?.into_iter().map(|(event, joint)| Ok((event.value, joint.string()?)));
        Ok(Some(Self::Listed(feet.collect::<Result<_, Error>>()?)))
    }

    /// Whether it names no joints, and so suits any model.
    pub fn is_usual(&self) -> bool {
        matches!(self, Self::Usual(_))
    }

    pub fn plan(
        &self,
        scene: &Scene,
        humanoid: Option<&Humanoid>,
        joint: impl Fn(&Located<String>) -> Result<usize, Error>,
    ) -> Result<Vec<Foot>, Error> {
        match self {
            Self::Listed(feet) => feet
                .iter()
                .map(|(event, name)| Ok(Foot { event: event.clone(), joint: joint(name)? }))
                .collect(),
            Self::Usual(place) => usual(scene, humanoid).ok_or_else(|| {
                let example = r#"feet = { left_foot = "JOINT", right_foot = "JOINT" }"#;
                Error::new(
                    place.clone(),
                    "the joints' names do not show one left foot and one right foot",
                )
                .help(format!("name each foot's event and joint: `{example}`"))
            }),
        }
    }
}

/// A humanoid's feet. Any other skeleton needs, on each side, exactly one highest joint that is
/// called a foot or an ankle.
fn usual(scene: &Scene, humanoid: Option<&Humanoid>) -> Option<Vec<Foot>> {
    let by_name = |side: Side| {
        let is_foot = |joint: usize| {
            let name = Name::new(&scene.joints[joint].name);
            let is_other = name.is_helper() || name.is_twist() || name.is_tip();
            name.side == Some(side) && name.has_word(&["foot", "ankle"]) && !is_other
        };
        let mut highest =
            (0..scene.joints.len()).filter(|&j| is_foot(j) && !scene.ancestors(j).any(is_foot));
        highest.next().filter(|_| highest.next().is_none())
    };
    let foot = |side: Side| {
        let role = Part::Foot.on(side);
        let joint = humanoid.and_then(|humanoid| humanoid.map.joint(role));
        Some(Foot { event: role.to_string(), joint: joint.or_else(|| by_name(side))? })
    };
    Side::BOTH.into_iter().map(foot).collect()
}
