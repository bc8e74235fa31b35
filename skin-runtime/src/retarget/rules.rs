//! Which of the source's joints drive each of the target's. The converter follows the same rules.

use crate::asset::humanoid_layout::{
    FOREARM_TWIST, HEAD, HIPS, INDEX, LITTLE, LOWER_ARM, NECK, RIGHT, SPINE,
};

/// A humanoid map.
pub trait Roles {
    /// The joints that have a role, from the hips outward.
    fn chain(&self, role: u32) -> impl Iterator<Item = usize> + Clone;

    /// Whether any joint has this role.
    fn has(&self, role: u32) -> bool {
        self.chain(role).next().is_some()
    }
}

/// The rotation that lies a `fraction` of the way between those of two of the source's joints.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs)]
pub struct Between {
    pub from: usize,
    pub to: usize,
    pub fraction: f32,
}

impl Between {
    /// One joint's rotation.
    #[must_use]
    pub const fn of(joint: usize) -> Self {
        Self { from: joint, to: joint, fraction: 0.0 }
    }
}

/// What drives the target's joint at `index` in the chain of a role, if anything does.
pub fn partner(
    source: &impl Roles,
    target: &impl Roles,
    role: u32,
    index: usize,
) -> Option<Between> {
    let (part, side) = (role % RIGHT, role & RIGHT);
    let spine = source.chain(HIPS).chain(source.chain(SPINE));
    match part {
        // A torso with no spine joints takes the lean of the source's whole spine.
        HIPS if !target.has(SPINE) => {
            Some(Between { from: spine.clone().next()?, to: spine.last()?, fraction: 0.6 })
        }
        SPINE => spread(spine, index, target.chain(SPINE).count()),
        NECK | HEAD => {
            let neck = spine.last().into_iter().chain(source.chain(NECK)).chain(source.chain(HEAD));
            let necks = target.chain(NECK).count();
            spread(
                neck,
                index + if part == HEAD { necks } else { 0 },
                necks + target.chain(HEAD).count(),
            )
        }
        FOREARM_TWIST => None,
        // A missing finger uses the nearest one, so a mitten's one finger drives all four.
        INDEX..=LITTLE => {
            let present = (INDEX..=LITTLE).filter(|finger| source.has(finger + side));
            let nearest = present.min_by_key(|finger| finger.abs_diff(part))?;
            source.chain(nearest + side).nth(index).map(Between::of)
        }
        _ => source.chain(role).nth(index).map(Between::of),
    }
}

/// The fraction of the wrist's roll that a joint takes, if it takes any. A twist joint lies
/// `along_forearm`, from 0 at the elbow to 1 at the wrist.
pub fn wrist_roll(
    source: &impl Roles,
    target: &impl Roles,
    role: u32,
    along_forearm: f32,
) -> Option<f32> {
    let twist = FOREARM_TWIST + (role & RIGHT);
    match role % RIGHT {
        FOREARM_TWIST => Some(along_forearm.clamp(0.25, 1.0)),
        // The source's wrist roll is more than a forearm without twist joints can hide.
        LOWER_ARM if source.has(twist) && !target.has(twist) => Some(0.5),
        _ => None,
    }
}

/// Spreads the bend of the source's chain, whose first joint is its base, evenly over `count`
/// target joints. The last target joint copies the last source joint's rotation.
fn spread(
    mut source: impl Iterator<Item = usize> + Clone,
    index: usize,
    count: usize,
) -> Option<Between> {
    let along = (index + 1) * source.clone().count().checked_sub(1)?;
    let from = source.nth(along / count)?;
    Some(match along % count {
        0 => Between::of(from),
        part => Between { from, to: source.next()?, fraction: part as f32 / count as f32 },
    })
}
