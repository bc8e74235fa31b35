//! Changes the values in a glTF file's JSON, or the numbers in its binary chunk.

use serde_json::Value;

use super::{NUMBERS, Random};

const WORDS: &[&str] = &[
    "STEP",
    "CUBICSPLINE",
    "SCALAR",
    "VEC2",
    "VEC3",
    "VEC4",
    "MAT4",
    "weights",
    "rotation",
    "MASK",
    "",
];
const CODES: &[u32] = &[5120, 5121, 5122, 5123, 5125, 5126];

pub fn change(bytes: &[u8], random: &mut Random) -> Option<Vec<u8>> {
    let (text, binary) = match bytes.strip_prefix(b"glTF") {
        Some(rest) => {
            let size = u32::from_le_bytes(*rest.get(8..)?.first_chunk()?);
            rest.get(16..)?.split_at_checked(size as usize)?
        }
        None => (bytes, &[][..]),
    };
    let (mut json, mut binary) = (serde_json::from_slice::<Value>(text).ok()?, binary.to_vec());
    if binary.len() >= 12 && random.below(3) == 0 {
        let (at, number) = (8 + random.below(binary.len() - 11), random.pick(NUMBERS)?);
        match number.parse::<f32>().ok().filter(|_| random.below(2) == 0) {
            Some(number) => binary[at / 4 * 4..][..4].copy_from_slice(&number.to_le_bytes()),
            None => binary[at] = random.below(256) as u8,
        }
    } else {
        let mut paths = Vec::new();
        list(&json, "", &mut paths);
        let other = json.pointer(&random.pick(&paths)?)?.clone();
        let value = json.pointer_mut(&random.pick(&paths)?)?;
        match (&mut *value, random.below(8)) {
            (_, 0) => *value = other,
            (Value::Number(_), 1) => *value = random.pick(CODES)?.into(),
            (Value::Number(_), 2..5) => *value = random.below(12).into(),
            (Value::Number(_), _) => *value = random.pick(NUMBERS)?.parse().ok()?,
            (Value::String(_), _) => *value = random.pick(WORDS)?.into(),
            (Value::Array(items), 1..4) => items.push(random.pick(items)?),
            (Value::Array(items), _) => items.truncate(random.below(items.len())),
            (Value::Object(fields), _) => fields.retain(|_, _| random.below(4) > 0),
            _ => return None,
        }
    }
    let (text, word) = (json.to_string().into_bytes(), |n: usize| (n as u32).to_le_bytes());
    let total = word(20 + text.len() + binary.len());
    let header = [*b"glTF", word(2), total, word(text.len()), *b"JSON"].concat();
    Some(if binary.is_empty() { text } else { [header, text, binary].concat() })
}

/// Adds the pointer to each value inside `value`.
fn list(value: &Value, path: &str, into: &mut Vec<String>) {
    let items = value.as_array().into_iter().flatten().enumerate();
    let fields = value.as_object().into_iter().flatten().map(|(key, value)| (key.clone(), value));
    for (key, value) in items.map(|(index, value)| (index.to_string(), value)).chain(fields) {
        let path = format!("{path}/{key}");
        list(value, &path, into);
        into.push(path);
    }
}
