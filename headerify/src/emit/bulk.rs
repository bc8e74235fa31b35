//! The `data` module of a generated file, which holds its large arrays.
//!
//! Their text is spliced in after the rest is printed. Passing it through syn and the printer would
//! take several copies of it, and spread each readable vertex over seven lines.

use std::fmt::{self, Display, Formatter};

use proc_macro2::{Literal, TokenStream};
use quote::{format_ident, quote};
use skin_runtime::{Indices, Influences, Vertex};

/// Stands for one array. Quotes in a string are escaped, and doc text has none, so no name can forge it.
const MARK: &str = "b\"\"";
/// The line that stands for items that are printed already. A name's line ends are escaped too.
const LIST_MARK: &str = "\n        use list;\n";
/// Bytes on each line of a byte string.
const LINE: usize = 64;
/// Fewer bytes than this are not worth a file.
const FILE_BYTES: usize = 1024;

enum Array<'a> {
    Bytes(&'a [u8]),
    /// Bytes in a file, by its path from `OUT_DIR`.
    File(String),
    Vertices(&'a [Vertex]),
    Influences(&'a [Influences]),
    Triangles(Indices<'a>),
}

/// An item of a module inside the outer one. A syntax tree takes a hundred times the room of its
/// text, so items that come by the thousand are printed one at a time.
pub fn print_item(item: &TokenStream) -> String {
    let printed = super::print(quote!(mod outer { mod inner { #item } }));
    let lines: Vec<_> = printed.split_inclusive('\n').collect();
    lines[2..lines.len() - 2].concat()
}

#[derive(Default)]
pub struct Bulk<'a> {
    literals: bool,
    /// The printed items of the `data` module.
    items: String,
    /// What each [`LIST_MARK`] stands for.
    lists: Vec<String>,
    arrays: Vec<Array<'a>>,
    /// The folder in `OUT_DIR` that long byte strings go to, if any.
    folder: Option<&'a str>,
    files: Vec<DataFile<'a>>,
}

/// Bytes that the source takes from a file of their own.
pub struct DataFile<'a> {
    pub name: String,
    pub bytes: &'a [u8],
}

impl<'a> Bulk<'a> {
    pub fn new(literals: bool, folder: Option<&'a str>) -> Self {
        Self { literals, folder, ..Self::default() }
    }

    pub fn take_files(&mut self) -> Vec<DataFile<'a>> {
        std::mem::take(&mut self.files)
    }

    /// Each of these adds a static, and returns an expression for its slice.
    pub fn words(&mut self, name: &str, words: &'a [u32]) -> TokenStream {
        if words.is_empty() {
            return quote!(&[]);
        }
        let len = Literal::usize_unsuffixed(words.len());
        let path = self.add(
            name,
            quote!(v1::Words<#len>),
            quote!(v1::words(b"")),
            Array::Bytes(bytemuck::cast_slice(words)),
        );
        quote!(&#path.0)
    }

    pub fn bytes(&mut self, name: &str, bytes: &'a [u8]) -> TokenStream {
        let path = self.array(name, quote!(u8), bytes.len(), quote!(*b""), Array::Bytes(bytes));
        quote!(&#path)
    }

    pub fn vertices(&mut self, name: &str, words: &'a [u32]) -> TokenStream {
        let vertices: &[Vertex] = bytemuck::cast_slice(words);
        self.readable(
            name,
            words,
            quote!(::skin_runtime::Vertex),
            vertices.len(),
            Array::Vertices(vertices),
        )
    }

    pub fn influences(&mut self, name: &str, words: &'a [u32]) -> TokenStream {
        let sets: &[Influences] = bytemuck::cast_slice(words);
        self.readable(
            name,
            words,
            quote!(::skin_runtime::Influences),
            sets.len(),
            Array::Influences(sets),
        )
    }

    pub fn indices(&mut self, name: &str, indices: Indices<'a>) -> TokenStream {
        let (variant, index) = match indices {
            Indices::U16(_) => (quote!(U16), quote!(u16)),
            Indices::U32(_) => (quote!(U32), quote!(u32)),
        };
        let slice = match indices {
            _ if self.literals => {
                let path = self.array(
                    name,
                    quote!([#index; 3]),
                    indices.len() / 3,
                    quote!(b""),
                    Array::Triangles(indices),
                );
                quote!(#path.as_flattened())
            }
            Indices::U16(_) => {
                let path = self.array(
                    name,
                    index,
                    indices.len(),
                    quote!(v1::halves(b"")),
                    Array::Bytes(indices.as_bytes()),
                );
                quote!(&#path)
            }
            Indices::U32(words) => self.words(name, words),
        };
        quote!(::skin_runtime::Indices::#variant(#slice))
    }

    /// A mark for items from [`print_item`], unless there are none. Marks must stay in order.
    pub fn list(&mut self, items: String) -> Option<TokenStream> {
        (!items.is_empty()).then(|| {
            self.lists.push(items);
            quote!(
                use list;
            )
        })
    }

    /// The module, with a mark for its items.
    pub fn module(&mut self) -> TokenStream {
        let items = std::mem::take(&mut self.items);
        let items = self.list(items);
        quote!(mod data { use super::v1; #items })
    }

    /// Replaces the marks in the printed file.
    pub fn splice(self, printed: &str) -> impl Display + use<'a> {
        let mut parts = printed.split(LIST_MARK);
        let mut text = parts.next().unwrap_or_default().to_owned();
        for (list, part) in self.lists.into_iter().zip(parts) {
            text.extend(["\n", &list, part]);
        }
        let arrays = self.arrays;
        fmt::from_fn(move |out| {
            let (mut parts, spellings) = (text.split(MARK), spellings());
            out.write_str(parts.next().unwrap_or_default())?;
            arrays.iter().zip(parts).try_for_each(|(array, part)| {
                array.write(out, &spellings)?;
                out.write_str(part)
            })
        })
    }

    fn readable(
        &mut self,
        name: &str,
        words: &'a [u32],
        item: TokenStream,
        len: usize,
        array: Array<'a>,
    ) -> TokenStream {
        if !self.literals || words.is_empty() {
            return self.words(name, words);
        }
        let path = self.array(name, item, len, quote!(b""), array);
        quote!(v1::flatten(&#path))
    }

    fn array(
        &mut self,
        name: &str,
        item: TokenStream,
        len: usize,
        value: TokenStream,
        array: Array<'a>,
    ) -> TokenStream {
        let len = Literal::usize_unsuffixed(len);
        self.add(name, quote!([#item; #len]), value, array)
    }

    fn add(
        &mut self,
        name: &str,
        kind: TokenStream,
        value: TokenStream,
        array: Array<'a>,
    ) -> TokenStream {
        let name = format_ident!("{name}");
        self.items += &print_item(&quote!(pub static #name: #kind = #value;));
        self.arrays.push(match (array, self.folder) {
            (Array::Bytes(bytes), Some(folder)) if bytes.len() >= FILE_BYTES => {
                // Numbered names, since two names from a file may differ only in case.
                let name = format!("{}.bin", self.files.len());
                let path = format!("{folder}/{name}");
                self.files.push(DataFile { name, bytes });
                Array::File(path)
            }
            (array, _) => array,
        });
        quote!(data::#name)
    }
}

impl Array<'_> {
    fn write(&self, out: &mut Formatter<'_>, spellings: &[String]) -> fmt::Result {
        match self {
            Self::Bytes(bytes) => byte_string(out, bytes, spellings),
            Self::File(path) => {
                write!(out, r#"include_bytes!(concat!(env!("OUT_DIR"), "/{path}"))"#)
            }
            Self::Vertices(vertices) => rows(out, vertices.iter(), |out, v| {
                let (position, normal, uv, set) =
                    (v.position(), v.normal(), v.uv(), v.influences());
                write!(
                    out,
                    "v1::vertex({position:?}, {normal:?}, {uv:?}, {:?}, {:.6?})",
                    set.bones(),
                    set.weights()
                )
            }),
            Self::Influences(sets) => rows(out, sets.iter(), |out, set| {
                write!(out, "v1::influences({:?}, {:.6?})", set.bones(), set.weights())
            }),
            Self::Triangles(indices) => {
                let indices: Vec<u32> = indices.iter().collect();
                rows(out, indices.chunks(3), |out, triangle| write!(out, "{triangle:?}"))
            }
        }
    }
}

fn rows<T>(
    out: &mut Formatter<'_>,
    items: impl Iterator<Item = T>,
    row: impl Fn(&mut Formatter<'_>, T) -> fmt::Result,
) -> fmt::Result {
    out.write_str("[\n")?;
    for item in items {
        out.write_str("            ")?;
        row(out, item)?;
        out.write_str(",\n")?;
    }
    out.write_str("        ]")
}

/// Each byte as a byte string holds it. None is a space, which a line's start would lose.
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
    for line in bytes.chunks(LINE) {
        text.replace_range(.., "\\\n");
        for &byte in line {
            text.push_str(&spellings[usize::from(byte)]);
        }
        out.write_str(&text)?;
    }
    out.write_str("\"")
}
