//! Parses a manifest, and checks all that does not depend on the model.

use std::path::{Path, PathBuf};

use super::feet::FeetSetting;
use super::field::{Field, Located, Record};
use super::mirror::MirrorEntry;
use super::{Additive, ClipEntry, Manifest, MaskEntry, props, rigs};
use crate::config::settings::{Kind, LENGTH, OPTIONS, Replacement, Settings, Value, is_length};
use crate::diagnostic::{Text, nearest};
use crate::plan::GroundSpeed;
use crate::{Error, RootMotionKind, read};

const BACKSLASHES: &str = "write a path with forward slashes, or put it in single quotes";

pub fn manifest(file: &Path, text: &str) -> Result<Manifest, Error> {
    let text = &Text::new(file, text);
    let value = toml_span::parse(text.as_str()).map_err(|error| {
        use toml_span::ErrorKind::{InvalidEscape, InvalidEscapeValue, InvalidHexEscape};
        let location = text.location(error.span.start..error.span.end);
        match error.kind {
            InvalidEscape(_) | InvalidEscapeValue(_) | InvalidHexEscape(_) => {
                Error::new(location, "a backslash inside double quotes starts an escape")
                    .help(BACKSLASHES.to_owned())
            }
            _ => Error::new(location, format!("this is not valid TOML: {error}")),
        }
    })?;
    let mut manifest = Field { text, value: &value }.record(|record| {
        let mut manifest = Manifest {
            model: record.get("model", path)?,
            clips_from: record.list("clips_from", path)?,
            settings: settings(record)?,
            feet: record.get("feet", FeetSetting::parse)?,
            roles: record.get("humanoid", rigs::roles)?.unwrap_or_default(),
            rigs: record.table("rigs", |name, field| rigs::rig(existing(name, file)?, field))?,
            masks: record.table("masks", mask)?,
            ..Manifest::default()
        };
        for (name, field) in record.table("clips", |name, field| Ok((name, field)))? {
            match MirrorEntry::parse(&name, field, manifest.clips.len())? {
                Some(mirror) => manifest.mirrors.push(mirror),
                None => manifest.clips.push(clip(name, field)?),
            }
        }
        Ok(manifest)
    })?;
    // A clip that has an entry is kept, even if `keep_clips` does not list it.
    if !manifest.settings.keep_clips.is_empty() {
        let listed = manifest.clip_names().map(str::to_owned).collect::<Vec<_>>();
        manifest.settings.keep_clips.extend(listed);
    }
    Ok(manifest)
}

/// The path of an existing file or folder, relative to the manifest's folder.
pub fn path(field: Field<'_>) -> Result<PathBuf, Error> {
    existing(field.string()?, field.text.file())
}

fn existing(
    Located { value: name, location }: Located<String>,
    manifest: &Path,
) -> Result<PathBuf, Error> {
    let path = manifest.with_file_name("").join(name.replace('\\', "/"));
    if path.exists() || read::on_disk(&path).is_some() {
        return Ok(path);
    } else if name.contains(char::is_control) {
        let cause = format!("there is no file {name}: a backslash in it was read as an escape");
        return Err(Error::new(location, cause).help(BACKSLASHES.to_owned()));
    }
    let neighbours =
        Path::new(".").join(&path).with_file_name("").read_dir().into_iter().flatten().flatten();
    let neighbours: Vec<String> =
        neighbours.map(|entry| entry.file_name().to_string_lossy().into_owned()).collect();
    let help = nearest(
        &path.file_name().unwrap_or_default().to_string_lossy(),
        neighbours.iter().map(String::as_str),
    );
    Err(Error::new(location, format!("there is no file {}", path.display()))
        .help(help)
        .missing_file(path))
}

fn settings(record: &Record<'_>) -> Result<Settings, Error> {
    let props = record
        .table("props", |joint, field| field.list(|field| props::prop(&joint.value, field)))?;
    let mut settings = Settings { props: props.concat(), ..Settings::default() };
    for option in OPTIONS.iter().filter(|option| option.name != "props") {
        let value = |field: Field<'_>| {
            Ok(field.located(match option.kind {
                Kind::Flag => Value::Flag(field.boolean()?),
                Kind::Length => Value::Length(field.number(LENGTH, is_length)?),
                Kind::Word => Value::Word(field.string()?.value),
                Kind::Path | Kind::Replacement => Value::Path(path(field)?),
            }))
        };
        let values = match option.kind {
            Kind::Replacement => record
                .table(option.name, |name, field| {
                    field.list(|field| {
                        let replacement =
                            Replacement { name: name.value.clone(), file: path(field)? };
                        Ok(field.located(Value::Replacement(replacement)))
                    })
                })?
                .concat(),
            _ if option.repeats => record.list(option.name, value)?,
            _ => record.get(option.name, value)?.into_iter().collect(),
        };
        for Located { value, location } in values {
            (option.set)(&mut settings, value).map_err(|cause| Error::new(location, cause))?;
        }
    }
    Ok(settings)
}

fn clip(name: Located<String>, field: Field<'_>) -> Result<ClipEntry, Error> {
    field.record(|record| {
        let fps =
            record.get("fps", |field| field.number("frames a second, above 0", |fps| fps > 0.0))?;
        let time = |field: Field<'_>| {
            Ok(field.located(
                field.number("a time of 0 or more", |time| time >= 0.0)? / fps.unwrap_or(1.0),
            ))
        };
        let range = |field: Field<'_>| match &field.list(time)?[..] {
            [start, end] if start.value <= end.value => Ok(field.located([start.value, end.value])),
            _ => Err(field.expected("`[start, end]`, in that order")),
        };
        let events = record.table("events", |name, field| {
            field.list(|field| Ok((name.value.clone(), time(field)?)))
        })?;
        let root_motion = record.get("root_motion", root_mode)?;
        let root_joint = record.get("root_joint", Field::string)?;
        if let (None, Some(joint)) = (root_motion, &root_joint) {
            return Err(Error::new(
                joint.location.clone(),
                "`root_joint` needs `root_motion` beside it",
            ));
        }
        // One span is a list of times, and several are a list of such lists.
        let spans = record.table("spans", |name, field| {
            let several = field.value.as_array().is_some_and(|items| items.iter().all(|item| item.as_array().is_some()));
            let spans = if several { field.list(range)? } else { vec![range(field)?] };
            Ok(spans.into_iter().map(|span| (name.value.clone(), span)).collect::<Vec<_>>())
        })?;
        let travels = matches!(root_motion, Some(RootMotionKind::Travel | RootMotionKind::TravelAndTurn));
        let vertical_motion = record.get("vertical_motion", |field| match field.boolean()? {
            true if !travels => Err(Error::new(field.location(), r#"`vertical_motion` needs `root_motion = "travel"` or `"travel-and-turn"` beside it"#)),
            vertical => Ok(vertical),
        })?;
        let ground_speed = record.get("ground_speed", |field| {
            let cause = "`ground_speed` is for a clip that stays in place, and this one has its own travel";
            if travels { Err(Error::new(field.location(), cause)) } else { ground_speed(field) }
        })?;
        let file = record.get("file", path)?;
        let retarget_from = record.get("retarget_from", |field| match file {
            Some(_) => Ok(field.located(path(field)?)),
            None => Err(Error::new(field.location(), "`retarget_from` needs `file` beside it")),
        })?;
        let retarget = record.get("retarget", |field| match file {
            Some(_) => Ok(field.located(field.boolean()?)),
            None => Err(Error::new(field.location(), "`retarget` needs `file` beside it")),
        })?;
        // It is read elsewhere, and asked for here so that a misspelling of it is recognised.
        record.get("mirror", Ok)?;
        Ok(ClipEntry {
            name,
            file,
            retarget_from,
            retarget,
            heading: record.get("heading", |field| field.number("degrees, from -360 to 360", |degrees| degrees.abs() <= 360.0))?,
            source: record.get("source", Field::string)?,
            range: record.get("range", range)?,
            looping: record.get("loop", Field::boolean)?,
            root_motion,
            root_joint,
            additive: record.get("additive", |field| additive(field, time))?,
            events: events.concat(),
            spans: spans.concat(),
            curves: record.table("curves", |name, field| Ok((name.value, curve(field, time)?)))?,
            vertical_motion: vertical_motion.unwrap_or(false),
            ground_speed,
            feet: record.get("feet", Field::boolean)?.unwrap_or(true),
        })
    })
}

/// One value, or a list of `[time, value]`.
fn curve(
    field: Field<'_>,
    time: impl Fn(Field<'_>) -> Result<Located<f64>, Error>,
) -> Result<Vec<(Located<f64>, f64)>, Error> {
    let value =
        |field: Field<'_>| field.number("a value from -1e9 to 1e9", |value| value.abs() <= 1e9);
    if field.value.as_array().is_none() {
        return Ok(vec![(field.located(0.0), value(field)?)]);
    }
    let keys = field.list(|key| match key.list(Ok)?[..] {
        [when, what] => Ok((time(when)?, value(what)?)),
        _ => Err(key.expected("a key, as `[time, value]`")),
    })?;
    let is_in_order = !keys.is_empty() && keys.is_sorted_by(|a, b| a.0.value <= b.0.value);
    if is_in_order {
        Ok(keys)
    } else {
        Err(field.expected("keys in order of time, as `[[0, 0], [0.5, 1]]`"))
    }
}

fn root_mode(field: Field<'_>) -> Result<RootMotionKind, Error> {
    let kind = field.value.as_str().and_then(|name| name.parse().ok());
    kind.ok_or_else(|| {
        field.expected(r#""auto", "keep", "in-place", "travel" or "travel-and-turn""#)
    })
}

fn ground_speed(field: Field<'_>) -> Result<GroundSpeed, Error> {
    const WHAT: &str = "a speed, or a velocity `[x, y, z]`, in units a second up to 1e9";
    match field.list(|field| field.number(WHAT, |speed| speed.abs() <= 1e9))?[..] {
        [speed] if speed >= 0.0 => Ok(GroundSpeed::Speed(speed)),
        [x, y, z] => Ok(GroundSpeed::Velocity([x, y, z].into())),
        _ => Err(field.expected(WHAT)),
    }
}

fn additive(
    field: Field<'_>,
    time: impl Fn(Field<'_>) -> Result<Located<f64>, Error>,
) -> Result<Additive, Error> {
    let refusal = || field.expected(r#""start", "rest" or `{ clip = "name", time = 0.0 }`"#);
    match field.value.as_str() {
        Some("rest") => Ok(Additive::Rest),
        Some("start") => Ok(Additive::Start),
        _ if field.value.as_table().is_none() => Err(refusal()),
        _ => {
            let (name, time) = field.record(|record| {
                Ok((record.get("clip", Field::string)?, record.get("time", time)?))
            })?;
            Ok(Additive::Clip { name: name.ok_or_else(refusal)?, time })
        }
    }
}

fn mask(name: Located<String>, field: Field<'_>) -> Result<MaskEntry, Error> {
    let weight = |joint, field: Field<'_>| {
        Ok((
            joint,
            field.number("a weight from 0 to 1", |weight| (0.0..=1.0).contains(&weight))? as f32,
        ))
    };
    let roots = |field: Field<'_>| match field.list(Field::string)? {
        roots if roots.is_empty() => Err(field.expected("a joint; leave `from` out to mean all")),
        roots => Ok(roots),
    };
    field.record(|record| {
        Ok(MaskEntry {
            name: name.value,
            from: record.get("from", roots)?.unwrap_or_default(),
            except: record.list("except", Field::string)?,
            weights: record.table("weights", weight)?,
        })
    })
}
