//! FBX's tree of records, written as ASCII or as binary.

use std::fmt::Write;

#[derive(Clone)]
pub enum Value {
    Integer(i64),
    Real(f64),
    Text(String),
    /// An object's class and name, which the two encodings join in different ways.
    Name(&'static str, String),
    Bytes(Vec<u8>),
    Integers(Vec<i32>),
    Longs(Vec<i64>),
    Reals(Vec<f64>),
    /// `f32`s, which ASCII writes as their bits.
    Bits(Vec<u32>),
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Self::Text(text.to_owned())
    }
}

#[derive(Clone)]
pub struct Record {
    pub name: String,
    pub values: Vec<Value>,
    pub children: Vec<Record>,
}

pub fn leaf(name: &str, values: impl IntoIterator<Item = Value>) -> Record {
    Record { name: name.to_owned(), values: Vec::from_iter(values), children: Vec::new() }
}

pub fn block(name: &str, children: impl IntoIterator<Item = Record>) -> Record {
    leaf(name, []).with(children)
}

impl Record {
    pub fn with(mut self, children: impl IntoIterator<Item = Record>) -> Self {
        self.children.extend(children);
        self
    }

    pub fn write_ascii(&self, out: &mut String) {
        let values: Vec<_> = self.values.iter().map(Value::ascii).collect();
        write!(out, "{}: {}", self.name, values.join(", ")).unwrap();
        if !self.children.is_empty() || self.values.is_empty() {
            out.push_str(" {\n");
            self.children.iter().for_each(|child| child.write_ascii(out));
            out.push('}');
        }
        out.push('\n');
    }

    pub fn write_binary(&self, out: &mut Vec<u8>, deflates: bool) {
        let start = out.len();
        out.extend([0; 12]);
        out.push(self.name.len() as u8);
        out.extend(self.name.bytes());
        let values_start = out.len();
        self.values.iter().for_each(|value| value.write_binary(out, deflates));
        let values_size = out.len() - values_start;
        if !self.children.is_empty() {
            self.children.iter().for_each(|child| child.write_binary(out, deflates));
            out.extend([0; 13]);
        }
        let header = [out.len(), self.values.len(), values_size].map(|n| (n as u32).to_le_bytes());
        out[start..start + 12].copy_from_slice(header.as_flattened());
    }
}

impl Value {
    fn ascii(&self) -> String {
        fn array<T: std::fmt::Debug>(items: impl ExactSizeIterator<Item = T>) -> String {
            let words: Vec<_> = items.map(|item| format!("{item:?}")).collect();
            format!("*{} {{\na: {}\n}}", words.len(), words.join(","))
        }
        match self {
            Self::Integer(number) => number.to_string(),
            Self::Real(number) => format!("{number:?}"),
            Self::Text(text) => format!("\"{text}\""),
            Self::Name(class, name) => format!("\"{class}::{name}\""),
            Self::Bytes(bytes) => format!(", \"{}\"", base64(bytes)),
            Self::Integers(numbers) => array(numbers.iter()),
            Self::Longs(numbers) => array(numbers.iter()),
            Self::Reals(numbers) => array(numbers.iter()),
            Self::Bits(bits) => array(bits.iter().map(|bits| bits.cast_signed())),
        }
    }

    fn write_binary(&self, out: &mut Vec<u8>, deflates: bool) {
        let sized = |tag: u8, bytes: &[u8]| {
            [&[tag][..], &(bytes.len() as u32).to_le_bytes(), bytes].concat()
        };
        let array = |tag: u8, count: usize, bytes: &[u8]| {
            let packed = deflates.then(|| miniz_oxide::deflate::compress_to_vec_zlib(bytes, 1));
            let bytes = packed.as_deref().unwrap_or(bytes);
            let header = [count as u32, deflates.into(), bytes.len() as u32].map(u32::to_le_bytes);
            [&[tag][..], header.as_flattened(), bytes].concat()
        };
        out.extend(match self {
            Self::Integer(number) => [&b"L"[..], &number.to_le_bytes()].concat(),
            Self::Real(number) => [&b"D"[..], &number.to_le_bytes()].concat(),
            Self::Text(text) => sized(b'S', text.as_bytes()),
            Self::Name(class, name) => sized(b'S', format!("{name}\0\x01{class}").as_bytes()),
            Self::Bytes(bytes) => sized(b'R', bytes),
            Self::Integers(numbers) => array(b'i', numbers.len(), bytemuck::cast_slice(numbers)),
            Self::Longs(numbers) => array(b'l', numbers.len(), bytemuck::cast_slice(numbers)),
            Self::Reals(numbers) => array(b'd', numbers.len(), bytemuck::cast_slice(numbers)),
            Self::Bits(bits) => array(b'f', bits.len(), bytemuck::cast_slice(bits)),
        });
    }
}

fn base64(bytes: &[u8]) -> String {
    const DIGITS: &[u8] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    let digits = |group: &[u8]| {
        let bits = (0..3).fold(0, |bits, at| bits << 8 | *group.get(at).unwrap_or(&0) as usize);
        [0, 1, 2, 3]
            .map(|at| if at > group.len() { b'=' } else { DIGITS[bits >> (18 - 6 * at) & 63] })
    };
    bytes.chunks(3).flat_map(digits).map(char::from).collect()
}
