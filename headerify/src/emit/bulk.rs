//! The `data` module of a generated file, which holds its blocks.

use std::borrow::Cow;
use std::fmt::{self, Display, Formatter};

use skin_runtime::internal::{Baked, Section, Writer};
use skin_runtime::{Indices, Mesh};

use super::items::Items;

/// Bytes on each line of a byte string.
const LINE_BYTES: usize = 64;
/// Fewer words than this are not worth a file.
const MIN_FILE_WORDS: usize = 256;

pub struct Data<'a> {
    blocks: Vec<(String, Cow<'a, [u32]>)>,
    /// The meshes whose vertices and indices are written as arrays.
    literals: Vec<&'a Mesh<'a>>,
    /// The folder in `OUT_DIR` that long blocks go to, if any.
    folder: Option<&'a str>,
}

impl<'a> Data<'a> {
    pub fn of(items: &Items<'a>, folder: Option<&'a str>) -> Self {
        let literals = if items.style.literals { items.meshes.clone() } else { Vec::new() };
        let mesh = |mesh: &&Mesh<'a>| {
            if !items.style.literals {
                return Cow::Borrowed(mesh.block().0);
            }
            let arrays = [Section::Vertices, Section::ExtraInfluences, Section::Indices];
            Cow::Owned(
                arrays
                    .into_iter()
                    .fold(Writer::copy_of(mesh.block()), |block, array| {
                        block.with::<u8>(array, &[])
                    })
                    .finish(),
            )
        };
        let mut blocks = vec![("SKELETON".to_owned(), items.model.skeleton().block().0.into())];
        blocks.extend(items.humanoid().map(|words| ("HUMANOID".to_owned(), words.into())));
        let mut add = |kind: &str, all: Vec<Cow<'a, [u32]>>| {
            blocks.extend(
                all.into_iter()
                    .enumerate()
                    .map(|(index, words)| (format!("{kind}_{index}"), words)),
            );
        };
        add("CLIP", items.model.clips().iter().map(|clip| clip.block().0.into()).collect());
        add("MESH", items.meshes.iter().map(mesh).collect());
        add("MATERIAL", items.materials.iter().map(|material| material.block().0.into()).collect());
        add("TEXTURE", items.textures.iter().map(|texture| texture.block().0.into()).collect());
        Self { blocks, literals, folder }
    }

    pub fn files(&self) -> impl Iterator<Item = (String, &[u8])> {
        let long = self
            .blocks
            .iter()
            .filter(|(_, words)| self.folder.is_some() && words.len() >= MIN_FILE_WORDS);
        long.map(|(name, words)| (format!("{name}.bin"), bytemuck::cast_slice(words)))
    }
}

impl Display for Data<'_> {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        writeln!(out, "    mod data {{\n        use super::v1;")?;
        let spellings = spellings();
        for (name, words) in &self.blocks {
            write!(out, "        pub static {name}: v1::Words<{}> = v1::words(", words.len())?;
            match self.folder.filter(|_| words.len() >= MIN_FILE_WORDS) {
                Some(folder) => write!(
                    out,
                    r#"include_bytes!(concat!(env!("OUT_DIR"), "/{folder}/{name}.bin"))"#
                )?,
                None => byte_string(out, bytemuck::cast_slice(words), &spellings)?,
            }
            out.write_str(");\n")?;
        }
        self.literals
            .iter()
            .enumerate()
            .try_for_each(|(index, mesh)| literals(out, &format!("MESH_{index}"), mesh))?;
        writeln!(out, "    }}")
    }
}

fn literals(out: &mut Formatter<'_>, name: &str, mesh: &Mesh<'_>) -> fmt::Result {
    array(
        out,
        &format!("{name}_VERTICES"),
        "::skin_runtime::Vertex",
        mesh.vertices(),
        |out, vertex| {
            let (position, normal, uv, set) =
                (vertex.position(), vertex.normal(), vertex.uv(), vertex.influences());
            write!(
                out,
                "v1::vertex({position:?}, {normal:?}, {uv:?}, {:?}, {:.6?})",
                set.bones(),
                set.weights()
            )
        },
    )?;
    let extra = mesh.extra_influences().unwrap_or_default();
    array(
        out,
        &format!("{name}_EXTRA_INFLUENCES"),
        "::skin_runtime::Influences",
        extra,
        |out, set| write!(out, "v1::influences({:?}, {:.6?})", set.bones(), set.weights()),
    )?;
    let (indices, kind): (Vec<_>, _) = (
        mesh.indices().iter().collect(),
        if matches!(mesh.indices(), Indices::U16(_)) { "[u16; 3]" } else { "[u32; 3]" },
    );
    array(out, &format!("{name}_TRIANGLES"), kind, indices.as_chunks::<3>().0, |out, triangle| {
        write!(out, "{triangle:?}")
    })
}

fn array<T>(
    out: &mut Formatter<'_>,
    name: &str,
    kind: &str,
    items: &[T],
    row: impl Fn(&mut Formatter<'_>, &T) -> fmt::Result,
) -> fmt::Result {
    writeln!(out, "        pub static {name}: [{kind}; {}] = [", items.len())?;
    for item in items {
        out.write_str("            ")?;
        row(out, item)?;
        out.write_str(",\n")?;
    }
    out.write_str("        ];\n")
}

/// Each byte's spelling in a byte string. Spaces are escaped, since one at the start of a line
/// would be lost.
fn spellings() -> Vec<String> {
    let spell = |byte: u8| match byte {
        0 => r"\0".to_owned(),
        // A digit after `\0` would look like octal.
        b'!'..=b'~' if !byte.is_ascii_digit() && !matches!(byte, b'"' | b'\\') => {
            char::from(byte).to_string()
        }
        _ => format!(r"\x{byte:02x}"),
    };
    (0..=u8::MAX).map(spell).collect()
}

/// In short lines, which editors and diffs cope with.
fn byte_string(out: &mut Formatter<'_>, bytes: &[u8], spellings: &[String]) -> fmt::Result {
    out.write_str("b\"")?;
    let mut text = String::new();
    for line in bytes.chunks(LINE_BYTES) {
        text.replace_range(.., "\\\n");
        for &byte in line {
            text.push_str(&spellings[usize::from(byte)]);
        }
        out.write_str(&text)?;
    }
    out.write_str("\"")
}
