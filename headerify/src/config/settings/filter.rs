//! Chooses meshes and clips by name.

use std::path::Path;

use crate::diagnostic::{Error, Location, nearest, short};

/// Patterns in which `*` stands for any text.
#[derive(Clone, Copy)]
pub struct Filter<'a> {
    /// Empty keeps all.
    pub keep: &'a [String],
    pub drop: &'a [String],
}

impl Filter<'_> {
    pub fn keeps(self, name: &str) -> bool {
        let any_fits = |patterns: &[String]| patterns.iter().any(|pattern| fits(pattern, name));
        (self.keep.is_empty() || any_fits(self.keep)) && !any_fits(self.drop)
    }

    /// For each name, whether it is kept. A pattern that matches no name is an error.
    pub fn apply<'n>(
        self,
        what: &str,
        names: impl Iterator<Item = &'n str> + Clone,
        model: &Path,
    ) -> Result<Vec<bool>, Error> {
        let mut kept = vec![self.keep.is_empty(); names.clone().count()];
        for (patterns, verdict) in [(self.keep, true), (self.drop, false)] {
            for pattern in patterns {
                let fitting = names.clone().zip(&mut kept).filter(|(name, _)| fits(pattern, name));
                if fitting.map(|(_, kept)| *kept = verdict).count() == 0 {
                    let cause = format!("there is no {what} `{}`", short(pattern));
                    let help = nearest(pattern, names);
                    let help = help.unwrap_or_else(|| "`headerify inspect` lists them".to_owned());
                    return Err(Error::new(Location::file(model), cause).help(help));
                }
            }
        }
        Ok(kept)
    }
}

fn fits(pattern: &str, name: &str) -> bool {
    // NUL is the single-character wildcard, so that a question mark is plain text.
    wildmatch::WildMatchPattern::<'*', '\0'>::new(pattern).matches(name)
}
