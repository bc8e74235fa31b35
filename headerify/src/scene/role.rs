//! The parts of a humanoid, and which joints play them.

use std::collections::BTreeMap;
use std::fmt;

use skin_runtime::internal::humanoid::RIGHT;
use skin_runtime::internal::retarget_rules::Roles;

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize,
)]
pub enum Side {
    Left,
    Right,
}

impl Side {
    pub const BOTH: [Self; 2] = [Self::Left, Self::Right];

    pub fn other(self) -> Self {
        Self::BOTH[1 - self as usize]
    }

    /// Which way it lies along a body's X axis.
    pub fn sign(self) -> f64 {
        if self == Self::Left { 1.0 } else { -1.0 }
    }
}

macro_rules! parts {
    ($($(#[$doc:meta])* $part:ident = $name:literal,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, serde::Deserialize)]
        pub enum Part {
            $($(#[$doc])* $part,)*
        }

        impl Part {
            const NAMED: &[(Self, &str)] = &[$((Self::$part, $name)),*];
        }
    };
}

parts! {
    /// A joint on the ground, above the hips in the hierarchy.
    Root = "root",
    Hips = "hips",
    /// From the waist up to the chest.
    Spine = "spine",
    Neck = "neck",
    Head = "head",
    /// The collarbone.
    Shoulder = "shoulder",
    UpperArm = "upper_arm",
    LowerArm = "lower_arm",
    /// The joints that spread the wrist's roll along the forearm.
    ForearmTwist = "forearm_twist",
    Hand = "hand",
    Thumb = "thumb",
    Index = "index",
    Middle = "middle",
    Ring = "ring",
    Little = "little",
    UpperLeg = "upper_leg",
    LowerLeg = "lower_leg",
    Foot = "foot",
    Toes = "toes",
}

impl Part {
    pub const ARM: [Self; 3] = [Self::UpperArm, Self::LowerArm, Self::Hand];
    pub const LEG: [Self; 3] = [Self::UpperLeg, Self::LowerLeg, Self::Foot];
    /// Without the thumb.
    pub const FINGERS: [Self; 4] = [Self::Index, Self::Middle, Self::Ring, Self::Little];

    pub fn on(self, side: Side) -> Role {
        Role { side: Some(side), part: self }
    }
}

/// A part, on one side if a body has two of it.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, serde::Deserialize,
)]
pub struct Role {
    pub side: Option<Side>,
    pub part: Part,
}

impl From<Part> for Role {
    fn from(part: Part) -> Self {
        Self { side: None, part }
    }
}

impl Role {
    pub fn all() -> impl Iterator<Item = Self> {
        [None, Some(Side::Left), Some(Side::Right)].into_iter().flat_map(|side| {
            let parts = Part::NAMED.iter().map(|&(part, _)| part);
            let parts = parts.filter(move |&part| (part > Part::Head) == side.is_some());
            parts.map(move |part| Self { side, part })
        })
    }

    /// Its number in the runtime's map, which has no root.
    pub fn number(self) -> Option<u32> {
        Some(
            (self.part as u32).checked_sub(1)?
                + if self.side == Some(Side::Right) { RIGHT } else { 0 },
        )
    }

    /// Whether several joints can play it.
    pub fn is_chain(self) -> bool {
        matches!(self.part, Part::Spine | Part::Neck | Part::ForearmTwist | Part::Thumb)
            || Part::FINGERS.contains(&self.part)
    }

    /// Whether every humanoid has a joint for it.
    pub fn is_required(self) -> bool {
        matches!(self.part, Part::Hips | Part::UpperArm | Part::UpperLeg)
    }

    pub fn mirrored(self) -> Self {
        Self { side: self.side.map(Side::other), ..self }
    }
}

/// Its key in a manifest.
impl fmt::Display for Role {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let side = self.side.map_or("", |side| ["left_", "right_"][side as usize]);
        write!(f, "{side}{}", Part::NAMED[self.part as usize].1)
    }
}

/// Each role's joints, from the hips outward. A role that is set to no joints is known to be absent.
#[derive(Clone, Debug, Default, serde::Serialize, serde::Deserialize)]
pub struct RoleMap(BTreeMap<Role, Vec<usize>>);

impl RoleMap {
    pub fn chain(&self, role: impl Into<Role>) -> &[usize] {
        self.0.get(&role.into()).map_or(&[], Vec::as_slice)
    }

    pub fn joint(&self, role: impl Into<Role>) -> Option<usize> {
        self.chain(role).first().copied()
    }

    /// A limb's upper, middle and end joints, if it has all three.
    pub fn limb(&self, parts: [Part; 3], side: Side) -> Option<[usize; 3]> {
        let [upper, middle, end] = parts.map(|part| self.joint(part.on(side)));
        Some([upper?, middle?, end?])
    }

    /// Sets a role, unless it is set already. Joints that have a role are left out.
    pub fn suggest(&mut self, role: impl Into<Role>, joints: impl IntoIterator<Item = usize>) {
        let free: Vec<_> = joints.into_iter().filter(|&j| self.role_of(j).is_none()).collect();
        if !free.is_empty() {
            self.0.entry(role.into()).or_insert(free);
        }
    }

    pub fn set(&mut self, role: Role, joints: Vec<usize>) {
        self.0.insert(role, joints);
    }

    /// Whether the role has its joints, or is known to be absent.
    pub fn is_settled(&self, role: Role) -> bool {
        self.0.contains_key(&role)
    }

    pub fn joints_mut(&mut self) -> impl Iterator<Item = &mut usize> {
        self.0.values_mut().flatten()
    }

    pub fn role_of(&self, joint: usize) -> Option<Role> {
        self.iter().find(|(_, joints)| joints.contains(&joint)).map(|(role, _)| role)
    }

    /// The roles that have joints.
    pub fn iter(&self) -> impl Iterator<Item = (Role, &[usize])> {
        self.0.iter().filter(|(_, joints)| !joints.is_empty()).map(|(&role, j)| (role, &j[..]))
    }

    /// The hips, spine, neck and head, in that order.
    pub fn trunk(&self) -> Vec<usize> {
        [Part::Hips, Part::Spine, Part::Neck, Part::Head].map(|part| self.chain(part)).concat()
    }

    /// The joint that the arms and the neck are attached to.
    pub fn chest(&self) -> Option<usize> {
        self.chain(Part::Spine).last().copied().or(self.joint(Part::Hips))
    }
}

impl Roles for RoleMap {
    fn chain(&self, number: u32) -> impl Iterator<Item = usize> + Clone {
        let found = self.0.iter().find(|(role, _)| role.number() == Some(number));
        found.into_iter().flat_map(|(_, joints)| joints.iter().copied())
    }
}
