//! Which joints are a humanoid's hips, spine, limbs and fingers, and how they stand in a T-pose.

mod ambiguity;
mod body;
mod extremities;
mod facing;
mod implied;
mod named;
mod reference;
mod shape;
mod stance;
mod tree;
mod trunk;
mod words;

use glam::DVec3;

pub use self::ambiguity::{Ambiguity, list, quoted};
pub use self::body::{Body, Hierarchy, arc, rotation_of, twist_about};
pub use self::implied::{Figure, Implied};
pub use self::stance::{Limbs, Purpose, nearest_axis};
use self::tree::Tree;
pub use self::words::{Name, swap_sides};
use crate::scene::Scene;
pub use crate::scene::role::{Part, Role, RoleMap, Side};

/// The joint counts that are searched: at least a trunk and four limbs, and fewer than a crowd or a
/// machine has.
const JOINT_COUNTS: std::ops::RangeInclusive<usize> = 5..=4096;

/// A skeleton that has been identified as a humanoid.
#[derive(Clone, Debug)]
pub struct Humanoid {
    /// It has every joint of every limb, of which some may be [`Implied`].
    pub map: RoleMap,
    pub limbs: Limbs,
    pub body: Body,
}

impl Humanoid {
    /// `given` holds the roles that a manifest sets.
    pub fn find(
        scene: &Scene,
        given: RoleMap,
        purpose: Purpose,
        up: DVec3,
    ) -> Result<Self, Ambiguity> {
        let count = scene.joints.len();
        if !JOINT_COUNTS.contains(&count) {
            let (min, max) = JOINT_COUNTS.into_inner();
            let cause = format!("a humanoid has {min} to {max} joints, and this has {count}");
            return Err(Ambiguity::new(cause));
        }
        let (tree, mut map) = (Tree::new(scene), given);
        for (role, joints) in scene.stated.roles.iter() {
            map.suggest(role, joints.iter().copied());
        }
        if map.iter().next().is_none() {
            named::refuse_animal(&tree)?;
        }
        for side in Side::BOTH {
            named::LEG.find(&tree, side, up, &mut map)?;
            named::ARM.find(&tree, side, up, &mut map)?;
        }
        shape::find_limbs(&tree, up, &mut map)?;
        let tops =
            |part: Part| Some([map.joint(part.on(Side::Left))?, map.joint(part.on(Side::Right))?]);
        if let Some((thighs, arms)) = tops(Part::UpperLeg).zip(tops(Part::UpperArm)) {
            trunk::find(&tree, thighs, arms, up, &mut map);
            Side::BOTH.into_iter().for_each(|side| extremities::find(&tree, side, &mut map));
        }
        Ambiguity::of_missing(&map).map_or(Ok(()), Err)?;
        let (implied, limbs) = Implied::complete(&tree, up, &mut map);
        let body = reference::body(Figure { scene, implied: &implied }, &map, limbs, purpose, up)?;
        Ok(Self { map, limbs, body })
    }

    /// The roles that the skeleton has joints for.
    pub fn roles(&self) -> impl Iterator<Item = (Role, &[usize])> {
        self.map.iter().filter(|(_, joints)| !self.body.is_implied(joints[0]))
    }

    /// Whether a limb has no elbow or knee.
    pub fn is_stiff(&self, [_, middle, _]: [usize; 3]) -> bool {
        self.body.is_implied(middle)
    }
}
