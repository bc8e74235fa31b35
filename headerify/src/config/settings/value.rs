//! Options' values, as the command, the macro and the manifest hand them over.

use std::path::PathBuf;

use super::kinds::{Prop, RootMotionKind};
use crate::diagnostic::choose;
use crate::{Axis, Direction, MapKind, WarningKind};

/// What a length must be, in words.
pub const LENGTH: &str = "a number from 1e-9 to 1e9";

/// Whether `value` can be a scale, a unit or an error budget.
pub fn is_length(value: f64) -> bool {
    (1e-9..=1e9).contains(&value)
}

/// What an option takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// [`Value::Flag`].
    Flag,
    /// [`Value::Length`].
    Length,
    /// [`Value::Word`].
    Word,
    /// [`Value::Path`].
    Path,
    /// [`Value::Replacement`].
    Replacement,
}

/// What an option is given.
#[derive(Clone, Debug)]
pub enum Value {
    /// True or false.
    Flag(bool),
    /// A scale, a unit or a distance.
    Length(f64),
    /// A name, or one of a few words.
    Word(String),
    /// A file or a folder, from the working folder.
    Path(PathBuf),
    /// A name and a file.
    Replacement(Replacement),
}

/// A file to use in place of what has some name.
#[derive(Clone, Debug)]
pub struct Replacement {
    /// What is replaced.
    pub name: String,
    /// What replaces it.
    pub file: PathBuf,
}

impl std::str::FromStr for Replacement {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (name, file) = text.split_once('=').ok_or("expected NAME=FILE")?;
        Ok(Self { name: name.to_owned(), file: file.into() })
    }
}

/// One value of an option.
pub trait OptionValue: Clone {
    const KIND: Kind;

    /// `None` for a value that is accepted but ignored.
    fn parse(value: Value) -> Result<Option<Self>, String>;
}

macro_rules! items {
    ($($type:ty: $kind:ident($value:ident) => $item:expr,)*) => {$(
        impl OptionValue for $type {
            const KIND: Kind = Kind::$kind;

            fn parse(value: Value) -> Result<Option<Self>, String> {
                let Value::$kind($value) = value else {
                    unreachable!("each way in gives an option the kind of value that it takes")
                };
                $item.map(Some)
            }
        }
    )*};
}

items! {
    bool: Flag(flag) => Ok(flag),
    f64: Length(length) => is_length(length).then_some(length).ok_or(format!("expected {LENGTH}")),
    u32: Length(count) => (count >= 1.0 && count.fract() == 0.0).then_some(count as u32).ok_or("expected a whole number above 0".to_owned()),
    String: Word(name) => Ok(name),
    Axis: Word(word) => parse_word(&word),
    Direction: Word(word) => parse_word(&word),
    RootMotionKind: Word(word) => parse_word(&word),
    MapKind: Word(word) => {
        let kinds = MapKind::ALL.iter().map(|&kind| (kind.name(), kind));
        choose("kind of map", &word, kinds).map_err(|error| error.to_string())
    },
    PathBuf: Path(path) => Ok(path),
    Replacement: Replacement(replacement) => Ok(replacement),
    Prop: Replacement(prop) => Ok(Prop::new(prop.name, prop.file)),
}

impl OptionValue for WarningKind {
    const KIND: Kind = Kind::Word;

    fn parse(value: Value) -> Result<Option<Self>, String> {
        match String::parse(value)? {
            Some(name) if !Self::is_retired(&name) => parse_word(&name).map(Some),
            _ => Ok(None),
        }
    }
}

fn parse_word<T: std::str::FromStr<Err: ToString>>(word: &str) -> Result<T, String> {
    word.parse().map_err(|error: T::Err| error.to_string())
}

/// Where an option's values are kept.
pub trait Slot {
    type Item: OptionValue;
    const KIND: Kind = Self::Item::KIND;
    const REPEATS: bool;

    fn put(&mut self, item: Self::Item);
    fn or(&self, other: &Self) -> Self;

    fn parse(&mut self, value: Value) -> Result<(), String> {
        Self::Item::parse(value).map(|item| item.into_iter().for_each(|item| self.put(item)))
    }
}

impl<T: OptionValue> Slot for Option<T> {
    type Item = T;
    const REPEATS: bool = false;

    fn put(&mut self, item: T) {
        *self = Some(item);
    }

    fn or(&self, other: &Self) -> Self {
        self.clone().or_else(|| other.clone())
    }
}

impl<T: OptionValue> Slot for Vec<T> {
    type Item = T;
    const REPEATS: bool = true;

    fn put(&mut self, item: T) {
        self.push(item);
    }

    /// These come last, so that they take precedence.
    fn or(&self, other: &Self) -> Self {
        [&other[..], self].concat()
    }
}
