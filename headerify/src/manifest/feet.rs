//! The manifest's `feet`: which joints step, and what their events are called.

use super::field::{Field, Located};
use crate::Error;
use crate::diagnostic::Place;
use crate::plan::Foot;
use crate::scene::Scene;

/// Words of a helper joint's name, such as `ik_foot_l`.
const HELPERS: [&str; 8] = ["ik", "target", "pole", "ctrl", "control", "roll", "end", "tip"];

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
        joint: impl Fn(&Located<String>) -> Result<usize, Error>,
    ) -> Result<Vec<Foot>, Error> {
        match self {
            Self::Listed(feet) => feet
                .iter()
                .map(|(event, name)| Ok(Foot { event: event.clone(), joint: joint(name)? }))
                .collect(),
            Self::Usual(place) => usual(scene).ok_or_else(|| {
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

/// `None` unless each side has exactly one highest joint that is called a foot or an ankle.
fn usual(scene: &Scene) -> Option<Vec<Foot>> {
    let foot = |side: &str| {
        let is_foot = |joint: usize| {
            let words = words(&scene.joints[joint].name);
            let has = |any: &[&str]| words.iter().any(|word| any.contains(&word.as_str()));
            let joined = [format!("{side}foot"), format!("{}foot", &side[..1])];
            let named = has(&["foot", "ankle"]) && has(&[side, &side[..1]]);
            (named || words.iter().any(|word| joined.contains(word))) && !has(&HELPERS)
        };
        let above = |joint: usize| {
            std::iter::successors(scene.joints[joint].parent, |&j| scene.joints[j].parent)
        };
        let mut highest = (0..scene.joints.len()).filter(|&j| is_foot(j) && !above(j).any(is_foot));
        let joint = highest.next().filter(|_| highest.next().is_none())?;
        Some(Foot { event: format!("{side}_foot"), joint })
    };
    ["left", "right"].into_iter().map(foot).collect()
}

/// The lower-case words of `mixamorig:LeftFoot`, `foot.L` or `LFoot`.
fn words(name: &str) -> Vec<String> {
    let letters: Vec<char> = name.chars().collect();
    let mut spaced = String::new();
    for (at, letter) in letters.iter().enumerate() {
        let is_lower = |at: usize| letters.get(at).is_some_and(|letter| letter.is_lowercase());
        if letter.is_uppercase() && (is_lower(at.wrapping_sub(1)) || is_lower(at + 1)) {
            spaced.push(' ');
        }
        spaced.push(if letter.is_alphabetic() { letter.to_ascii_lowercase() } else { ' ' });
    }
    spaced.split_whitespace().map(str::to_owned).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn names_split_into_words() {
        for (name, words) in [
            ("mixamorig:LeftFoot", "mixamorig left foot"),
            ("Bip01 L Foot", "bip l foot"),
            ("DEF-foot.R", "def foot r"),
            ("LFootIK", "l foot ik"),
        ] {
            assert_eq!(super::words(name).join(" "), words);
        }
    }
}
