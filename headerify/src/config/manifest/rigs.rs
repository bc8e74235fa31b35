//! The manifest's `humanoid` and `rigs` tables.

use std::path::PathBuf;

use super::field::{Field, Located};
use crate::Error;
use crate::diagnostic::nearest;
use crate::rig::{JointName, RigTable, Role, Roles};

/// A table of roles, each with a joint, a list of joints for a chain, or `false` for none.
pub fn roles(field: Field<'_>) -> Result<Roles, Error> {
    let role = |(key, field): (Located<String>, Field<'_>)| {
        let Some(role) = Role::all().find(|role| role.to_string() == key.value) else {
            let names: Vec<_> = Role::all().map(|role| role.to_string()).collect();
            let help = nearest(&key.value, names.iter().map(String::as_str))
                .unwrap_or_else(|| "`headerify inspect` shows a map, with its keys".to_owned());
            return Err(
                Error::new(key.location, format!("a humanoid has no `{}`", key.value)).help(help)
            );
        };
        let joints =
            if field.value.as_bool() == Some(false) { Vec::new() } else { field.list(joint)? };
        match joints.len() {
            0 if role.is_required() => {
                Err(field.expected(&format!("a joint, since every humanoid has `{role}`")))
            }
            2.. if !role.is_chain() => Err(field.expected("one joint")),
            _ => Ok((role, joints)),
        }
    };
    Ok(Roles(field.entries()?.into_iter().map(role).collect::<Result<_, _>>()?))
}

/// `[rigs."FILE"]`.
pub fn rig(file: PathBuf, field: Field<'_>) -> Result<RigTable, Error> {
    let pair = |Located { value: name, location }, field: Field<'_>| {
        let partner = if field.value.as_bool() == Some(false) { None } else { Some(joint(field)?) };
        Ok((JointName { name, location }, partner))
    };
    field.record(|record| {
        let roles = record.get("humanoid", roles)?.unwrap_or_default();
        Ok(RigTable { file, roles, pairs: record.table("pairs", pair)? })
    })
}

fn joint(field: Field<'_>) -> Result<JointName, Error> {
    field.string().map(|Located { value: name, location }| JointName { name, location })
}
