//! Writes binary glTF files.

use glam::{DAffine3, DMat4};
use serde_json::{Value, json};

use super::TRIANGLE;

#[derive(Clone)]
pub struct Gltf {
    pub json: Value,
    pub binary: Vec<u8>,
}

impl Gltf {
    pub fn new() -> Self {
        Self { json: json!({ "asset": { "version": "2.0" }, "buffers": [{}] }), binary: Vec::new() }
    }

    /// [`TRIANGLE`], on the node `thing`.
    pub fn triangle() -> Self {
        Self::mesh(&TRIANGLE)
    }

    /// One primitive with these positions and nothing else, on the node `thing`.
    pub fn mesh(positions: &[[f64; 3]]) -> Self {
        let mut gltf = Self::new();
        let positions = gltf.floats(positions);
        gltf.push("meshes", json!({ "primitives": [{ "attributes": { "POSITION": positions } }] }));
        gltf.push("nodes", json!({ "name": "thing", "mesh": 0 }));
        gltf
    }

    pub fn primitive(&mut self) -> &mut Value {
        &mut self.json["meshes"][0]["primitives"][0]
    }

    /// Adds an entry to one of the file's lists, and returns its index.
    pub fn push(&mut self, list: &str, entry: Value) -> usize {
        append(&mut self.json[list], entry)
    }

    pub fn view(&mut self, bytes: &[u8]) -> usize {
        let view =
            json!({ "buffer": 0, "byteOffset": self.binary.len(), "byteLength": bytes.len() });
        self.binary.extend(bytes);
        self.binary.resize(self.binary.len().next_multiple_of(4), 0);
        self.push("bufferViews", view)
    }

    /// An accessor of these rows, whose `componentType` is `code`.
    pub fn accessor<T: bytemuck::Pod, const N: usize>(
        &mut self,
        code: u32,
        rows: &[[T; N]],
    ) -> usize {
        let view = self.view(bytemuck::cast_slice(rows.as_flattened()));
        let kind = if N == 16 { "MAT4" } else { ["SCALAR", "VEC2", "VEC3", "VEC4"][N - 1] };
        self.push(
            "accessors",
            json!({ "bufferView": view, "componentType": code, "count": rows.len(), "type": kind }),
        )
    }

    pub fn floats<const N: usize>(&mut self, rows: &[[f64; N]]) -> usize {
        self.accessor(5126, &rows.iter().map(|row| row.map(|part| part as f32)).collect::<Vec<_>>())
    }

    /// Gives the first primitive an attribute of floats.
    pub fn attribute<const N: usize>(&mut self, semantic: &str, rows: &[[f64; N]]) {
        self.primitive()["attributes"][semantic] = self.floats(rows).into();
    }

    /// Adds a channel to the first animation, which is called `move`.
    pub fn animate<const N: usize>(
        &mut self,
        (node, path): (usize, &str),
        interpolation: &str,
        times: &[f64],
        values: &[[f64; N]],
    ) {
        let (input, output) = (self.floats(times.as_chunks::<1>().0), self.floats(values));
        if self.json["animations"].is_null() {
            self.push("animations", json!({ "name": "move" }));
        }
        let animation = &mut self.json["animations"][0];
        let sampler = json!({ "input": input, "output": output, "interpolation": interpolation });
        let sampler = append(&mut animation["samplers"], sampler);
        append(
            &mut animation["channels"],
            json!({ "sampler": sampler, "target": { "node": node, "path": path } }),
        );
    }

    /// Adds a texture whose image is in the file, and returns a reference to it.
    pub fn texture(&mut self, name: &str, bytes: &[u8]) -> Value {
        let view = self.view(bytes);
        let image = self.push("images", json!({ "name": name, "bufferView": view }));
        json!({ "index": self.push("textures", json!({ "source": image })) })
    }

    /// Gives the first primitive a material.
    pub fn paint(&mut self, material: Value) {
        self.primitive()["material"] = self.push("materials", material).into();
    }

    pub fn glb(&self) -> Vec<u8> {
        let mut text = self.json.to_string().into_bytes();
        text.resize(text.len().next_multiple_of(4), b' ');
        let word = |number: usize| (number as u32).to_le_bytes();
        let total = word(28 + text.len() + self.binary.len());
        let (text_size, binary_size) = (word(text.len()), word(self.binary.len()));
        [
            &b"glTF"[..],
            &word(2),
            &total,
            &text_size,
            b"JSON",
            &text,
            &binary_size,
            b"BIN\0",
            &self.binary,
        ]
        .concat()
    }

    /// As a `.gltf` file, whose buffer is at `uri`.
    pub fn text(&self, uri: &str) -> String {
        let mut json = self.json.clone();
        json["buffers"][0]["uri"] = uri.into();
        format!("{json:#}")
    }
}

pub fn append(list: &mut Value, entry: Value) -> usize {
    if list.is_null() {
        *list = json!([]);
    }
    let list = list.as_array_mut().unwrap();
    list.push(entry);
    list.len() - 1
}

pub fn columns(matrix: DAffine3) -> [f64; 16] {
    DMat4::from(matrix).to_cols_array()
}
