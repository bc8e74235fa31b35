//! From a `.gltf` or `.glb` file's bytes to its JSON and its binary chunk.

use serde::de::DeserializeOwned;

use super::json::{Header, Root};
use crate::diagnostic::{Error, Location, short};
use crate::limits;
use crate::read::common::{Reading, Result, decode_text};

/// The extensions that are read, and those that affect nothing that is converted.
const KNOWN: &str = "KHR_mesh_quantization EXT_meshopt_compression KHR_meshopt_compression \
    KHR_draco_mesh_compression KHR_texture_transform EXT_texture_webp KHR_texture_basisu \
    MSFT_texture_dds KHR_node_visibility KHR_animation_pointer KHR_lights_punctual KHR_xmp_json_ld \
    KHR_materials_unlit KHR_materials_emissive_strength KHR_materials_pbrSpecularGlossiness \
    KHR_materials_anisotropy KHR_materials_clearcoat KHR_materials_dispersion KHR_materials_ior \
    KHR_materials_iridescence KHR_materials_sheen KHR_materials_specular KHR_materials_variants \
    KHR_materials_transmission KHR_materials_volume VRM VRMC_vrm VRMC_vrm_animation \
    VRMC_materials_mtoon VRMC_springBone EXT_mesh_gpu_instancing MSFT_lod \
    VRMC_node_constraint";

const CUT_SHORT: &str = "it was cut short: copy, download or export it again";
const VERSION_1_HELP: &str = "convert it to glTF 2.0, or export it again";

pub fn open<'a>(reading: &Reading<'a>) -> Result<(Root, Option<&'a [u8]>)> {
    let (bytes, path) = (&reading.file.bytes, &reading.file.path);
    let file_error = |cause: String| Error::new(Location::file(path), cause);
    let is_binary = bytes.starts_with(b"glTF");
    let (json, binary) = if is_binary { chunks(bytes, &file_error)? } else { (&bytes[..], None) };
    let text = decode_text(json, encoding_rs::UTF_8, reading);
    // Some exporters pad the JSON chunk with zeros, and not with spaces.
    let text = text.trim_end_matches(['\0', ' ']);
    if text.len() > limits::JSON_OBJECTS && text.matches('{').count() > limits::JSON_OBJECTS {
        return Err(file_error(format!(
            "the file passes the limit of {} JSON objects",
            limits::JSON_OBJECTS
        )));
    }
    let locate = |error: serde_path_to_error::Error<serde_json::Error>| {
        let (at, error) = (error.path().to_string(), error.into_inner());
        let lines = text.split_inclusive('\n').take(error.line().saturating_sub(1));
        let offset = lines.map(str::len).sum::<usize>() + error.column().saturating_sub(1);
        let location = if is_binary {
            Location::file(path)
        } else {
            Location::at(path, text, offset..offset + 1)
        };
        let cause = error.to_string();
        let cause = short(cause.rsplit_once(" at line ").map_or(&cause[..], |(cause, _)| cause));
        if error.is_eof() {
            Error::new(location, "the glTF file ends in the middle of its JSON")
                .help(CUT_SHORT.to_owned())
        } else if error.is_data() {
            Error::new(location, format!("{} is not valid glTF: {cause}", short(&at)))
        } else {
            Error::new(location, format!("the glTF file's JSON is broken: {cause}"))
        }
    };

    let header: Header = parse(text).map_err(locate)?;
    let Some(asset) = header.asset else {
        return Err(file_error(
            "this is JSON, but it has no `asset`, so it is not glTF".to_owned(),
        ));
    };
    let version = asset.version.to_string();
    let version = version.trim_matches('"');
    if version.split('.').next() != Some("2") {
        let cause = format!("this is glTF {}, and only 2.0 is read", short(version));
        return Err(file_error(cause).help(VERSION_1_HELP.to_owned()));
    }
    let is_unknown = |name: &&String| !KNOWN.split(' ').any(|known| known == *name);
    if let Some(name) = header.extensions_required.iter().find(is_unknown) {
        let cause = format!("the file requires the extension `{}`, which is not read", short(name));
        return Err(file_error(cause).help("export it without that extension".to_owned()));
    }
    Ok((parse(text).map_err(locate)?, binary))
}

fn parse<T: DeserializeOwned>(
    text: &str,
) -> std::result::Result<T, serde_path_to_error::Error<serde_json::Error>> {
    serde_path_to_error::deserialize(&mut serde_json::Deserializer::from_str(text))
}

/// The JSON chunk of a `.glb` file, and its binary chunk if it has one.
fn chunks<'a>(
    bytes: &'a [u8],
    file_error: &dyn Fn(String) -> Error,
) -> Result<(&'a [u8], Option<&'a [u8]>)> {
    let cut = || {
        file_error("the binary glTF file ends inside a chunk".to_owned()).help(CUT_SHORT.to_owned())
    };
    let word = |at: usize| Some(u32::from_le_bytes(*bytes.get(at..)?.first_chunk()?) as usize);
    let (version, length) = word(4).zip(word(8)).ok_or_else(cut)?;
    if version != 2 {
        let cause = format!("this is binary glTF {version}.0, and only 2.0 is read");
        return Err(file_error(cause).help(VERSION_1_HELP.to_owned()));
    }
    let (mut json, mut binary, mut at) = (None, None, 12);
    while at + 8 <= length.min(bytes.len()) && (json.is_none() || binary.is_none()) {
        let size = word(at).ok_or_else(cut)?;
        let data = bytes[at + 8..].get(..size).ok_or_else(cut)?;
        match &bytes[at + 4..at + 8] {
            b"JSON" => json = json.or(Some(data)),
            b"BIN\0" => binary = Some(data),
            _ => {}
        }
        at += 8 + size;
    }
    match json {
        Some(json) if binary.is_some() || length <= bytes.len() => Ok((json, binary)),
        None if length <= bytes.len() => {
            Err(file_error("the binary glTF file has no JSON".to_owned()))
        }
        _ => Err(cut()),
    }
}
