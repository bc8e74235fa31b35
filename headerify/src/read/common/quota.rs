//! Counts what a small file could otherwise multiply without end.

use super::Result;
use super::site::Site;
use crate::limits;

#[derive(Clone, Copy)]
pub enum Quota {
    Nodes,
    Meshes,
    Vertices,
    Triangles,
    Deformations,
    Numbers,
    Clips,
    Keys,
    Steps,
}

impl Quota {
    fn limit(self) -> (usize, &'static str) {
        match self {
            Self::Nodes => (limits::NODES, "nodes, transforms and instances after instancing"),
            Self::Meshes => (limits::MESHES, "meshes after instancing"),
            Self::Vertices => (limits::VERTICES, "vertices after instancing"),
            Self::Triangles => (limits::TRIANGLES, "triangles after instancing"),
            Self::Deformations => (limits::DEFORMATIONS, "skin weights and morph deltas"),
            Self::Numbers => (limits::NUMBERS, "numbers"),
            Self::Clips => (limits::CLIPS, "clips"),
            Self::Keys => (limits::KEYS, "keys, counting cycles and each 45 degrees of a turn"),
            Self::Steps => {
                (limits::STEPS, "steps spent on repeated names, shared data and concave faces")
            }
        }
    }

    /// How much is left in the file that holds `site`.
    pub fn left(self, site: impl Site) -> usize {
        self.limit().0.saturating_sub(site.reading().spent[self as usize].get())
    }

    /// Fails at `site` if `amount` more would pass the limit.
    pub fn check(self, amount: usize, site: impl Site) -> Result<()> {
        if amount > self.left(&site) {
            let (limit, what) = self.limit();
            return Err(site.error(format!("{site} passes the limit of {limit} {what}")));
        }
        Ok(())
    }

    /// As [`Self::check`], and counts it.
    pub fn spend(self, amount: usize, site: impl Site) -> Result<()> {
        self.check(amount, &site)?;
        site.reading().spent[self as usize].update(|spent| spent + amount);
        Ok(())
    }
}
