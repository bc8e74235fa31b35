//! Typed TOML values, each with its source location.

use std::cell::RefCell;

use toml_span::Span;
use toml_span::value::{Key, Value};

use crate::Error;
use crate::diagnostic::{Location, Text, nearest};

/// A value, with its source location for errors.
#[derive(Clone, Debug)]
pub struct Located<T> {
    pub value: T,
    pub location: Location,
}

#[derive(Clone, Copy)]
pub struct Field<'a> {
    pub text: &'a Text<'a>,
    pub value: &'a Value<'a>,
}

impl<'a> Field<'a> {
    fn location_of(&self, span: Span) -> Location {
        self.text.location(span.start..span.end)
    }

    pub fn location(&self) -> Location {
        self.location_of(self.value.span)
    }

    pub fn located<T>(&self, value: T) -> Located<T> {
        Located { value, location: self.location() }
    }

    pub fn expected(&self, what: &str) -> Error {
        Error::new(self.location(), format!("expected {what}"))
    }

    pub fn boolean(self) -> Result<bool, Error> {
        self.value.as_bool().ok_or_else(|| self.expected("`true` or `false`"))
    }

    /// A number that `fits`. `what` describes that in words, for the error.
    pub fn number(self, what: &str, fits: impl Fn(f64) -> bool) -> Result<f64, Error> {
        let number = self.value.as_float().or(self.value.as_integer().map(|whole| whole as f64));
        number
            .filter(|&number| number.is_finite() && fits(number))
            .ok_or_else(|| self.expected(what))
    }

    pub fn string(self) -> Result<Located<String>, Error> {
        let text = self.value.as_str().ok_or_else(|| self.expected("a string in quotes"))?;
        Ok(self.located(text.to_owned()))
    }

    /// Reads an array's items. A single value counts as an array of one.
    pub fn list<T>(self, read: impl Fn(Self) -> Result<T, Error>) -> Result<Vec<T>, Error> {
        let items = self.value.as_array().map_or(std::slice::from_ref(self.value), Vec::as_slice);
        items.iter().map(|value| read(Self { value, ..self })).collect()
    }

    /// A table whose keys the user chooses, in the file's order.
    pub fn entries(self) -> Result<Vec<(Located<String>, Self)>, Error> {
        let table = self.value.as_table().ok_or_else(|| self.expected("a table"))?;
        let mut entries: Vec<(&Key<'_>, &Value<'_>)> = table.iter().collect();
        entries.sort_by_key(|(key, _)| key.span.start);
        let name = |key: &Key<'_>| Located {
            value: key.name.to_string(),
            location: self.location_of(key.span),
        };
        Ok(entries.into_iter().map(|(key, value)| (name(key), Self { value, ..self })).collect())
    }

    /// A table with fixed keys. Any that `read` does not ask for is refused.
    pub fn record<T>(self, read: impl FnOnce(&Record<'a>) -> Result<T, Error>) -> Result<T, Error> {
        let record = Record { entries: self.entries()?, asked: RefCell::default() };
        let result = read(&record)?;
        let asked = record.asked.into_inner();
        let Some((key, _)) =
            record.entries.into_iter().find(|(key, _)| !asked.contains(&&*key.value))
        else {
            return Ok(result);
        };
        let help = nearest(&key.value, asked.iter().copied())
            .unwrap_or_else(|| format!("the keys here are {}", asked.join(", ")));
        Err(Error::new(key.location, format!("unknown key `{}`", key.value)).help(help))
    }
}

pub struct Record<'a> {
    entries: Vec<(Located<String>, Field<'a>)>,
    asked: RefCell<Vec<&'static str>>,
}

impl<'a> Record<'a> {
    pub fn get<T>(
        &self,
        key: &'static str,
        read: impl FnOnce(Field<'a>) -> Result<T, Error>,
    ) -> Result<Option<T>, Error> {
        self.asked.borrow_mut().push(key);
        self.entries
            .iter()
            .find(|(name, _)| name.value == key)
            .map(|&(_, field)| read(field))
            .transpose()
    }

    /// Empty if the key is absent.
    pub fn list<T>(
        &self,
        key: &'static str,
        read: impl Fn(Field<'a>) -> Result<T, Error>,
    ) -> Result<Vec<T>, Error> {
        Ok(self.get(key, |field| field.list(read))?.unwrap_or_default())
    }

    /// Reads each entry of a table whose keys the user chooses. Empty if the key is absent.
    pub fn table<T>(
        &self,
        key: &'static str,
        read: impl Fn(Located<String>, Field<'a>) -> Result<T, Error>,
    ) -> Result<Vec<T>, Error> {
        let entries = self.get(key, Field::entries)?.unwrap_or_default();
        entries.into_iter().map(|(name, field)| read(name, field)).collect()
    }
}
