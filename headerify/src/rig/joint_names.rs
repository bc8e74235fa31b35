//! Finds a joint from a name that the user typed.

use std::collections::HashMap;

use super::names::letters;
use crate::diagnostic::nearest;
use crate::emit::constants;
use crate::scene::Scene;
use crate::scene::prefix::{after_rig_word, shared_prefix, without_namespace};

/// Finds a joint by its own name, by its constant's, or by either with or without the rig's prefix.
pub struct JointNames<'a> {
    names: Vec<&'a str>,
    prefix: &'a str,
    /// By name, and where no joint has that name, by constant.
    exact: HashMap<String, usize>,
    /// By the letters of a name, and of that name without its prefix.
    loose: HashMap<String, Vec<usize>>,
}

impl<'a> JointNames<'a> {
    /// From a skeleton's names, in order.
    pub fn new(names: impl IntoIterator<Item = &'a str>) -> Self {
        let names: Vec<_> = names.into_iter().collect();
        let constants = constants(names.iter().copied()).into_iter();
        let mut exact = HashMap::new();
        for (name, joint) in
            names.iter().map(|&name| name.to_owned()).zip(0..).chain(constants.zip(0..))
        {
            exact.entry(name).or_insert(joint);
        }
        let mut this = Self { prefix: shared_prefix(&names), names, exact, loose: HashMap::new() };
        for joint in 0..this.names.len() {
            let [whole, bare] = this.spellings(this.names[joint]);
            for key in [Some(bare).filter(|bare| *bare != whole), Some(whole)].into_iter().flatten()
            {
                this.loose.entry(key).or_default().push(joint);
            }
        }
        this
    }

    pub(crate) fn of(scene: &'a Scene) -> Self {
        Self::new(scene.joints.iter().map(|joint| joint.name.as_str()))
    }

    fn spellings(&self, name: &str) -> [String; 2] {
        [name, without_namespace(name.strip_prefix(self.prefix).unwrap_or(name))].map(letters)
    }

    /// The joint's index.
    ///
    /// # Errors
    /// If no joint, or more than one, goes by that name. The error is a line of help, if any.
    pub fn find(&self, name: &str) -> Result<usize, Option<String>> {
        if let Some(&joint) = self.exact.get(name) {
            return Ok(joint);
        }
        // The name may have a prefix that the rig lacks.
        let mut keys = self.spellings(name).into_iter().chain(after_rig_word(name).map(letters));
        match keys.find_map(|key| self.loose.get(&key)).map(Vec::as_slice) {
            Some(&[joint]) => Ok(joint),
            Some(&[one, other, ..]) => {
                Err(Some(format!("it could be `{}` or `{}`", self.names[one], self.names[other])))
            }
            _ => Err(nearest(name, self.names.iter().copied())),
        }
    }
}
