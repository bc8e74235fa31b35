//! The manifest's `props`.

use super::field::Field;
use super::parse::path;
use crate::Error;
use crate::config::settings::{LENGTH, Prop, is_length};

/// A file, or a table with a file and its transform.
pub fn prop(joint: &str, field: Field<'_>) -> Result<Prop, Error> {
    if field.value.as_table().is_none() {
        return Ok(Prop::new(joint.to_owned(), path(field)?));
    }
    let vector = |field: Field<'_>| {
        const WHAT: &str = "`[x, y, z]`, each up to 1e9";
        let numbers = field.list(|field| field.number(WHAT, |number| number.abs() <= 1e9))?;
        numbers.try_into().map_err(|_| field.expected(WHAT))
    };
    let (file, prop) = field.record(|record| {
        let prop = Prop {
            is_in_palm: record.get("palm", Field::boolean)?.unwrap_or(true),
            offset: record.get("offset", vector)?.unwrap_or_default(),
            rotation: record.get("rotation", vector)?.unwrap_or_default(),
            scale: record.get("scale", |field| field.number(LENGTH, is_length))?.unwrap_or(1.0),
            ..Prop::new(joint.to_owned(), Default::default())
        };
        Ok((record.get("file", path)?, prop))
    })?;
    Ok(Prop { file: file.ok_or_else(|| field.expected("a table with the prop's `file`"))?, ..prop })
}
