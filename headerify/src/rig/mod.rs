//! Makes one scene of a model, its outfits and its clip files, whatever their formats and rigs.

mod attach;
mod axes;
mod binder;
mod clip_file;
pub mod contact;
mod convention;
mod forward;
mod hierarchy;
mod humanoid;
mod joint_names;
mod load;
mod mirror;
mod morphs;
mod names;
mod outfit;
mod overrides;
mod prop;
mod retarget;
mod review;
mod same_rig;
mod skin;
mod source_rig;
mod trim;
mod unseen;

pub use self::humanoid::{Humanoid, Name, Part, Role, Side, rotation_of, swap_sides};
pub use self::joint_names::JointNames;
pub use self::load::load;
pub use self::mirror::Mirror;
pub use self::overrides::{ClipSource, JointName, Retargeting, RigTable, Roles, identity};
pub use self::retarget::ball_of_foot;
pub use self::review::review;
pub use self::trim::trim;
