//! A small glTF model whose poses are easy to work out.

use std::fs;
use std::path::Path;

use serde_json::Value;

/// A square of one metre on the node `tip`, with two morphs. The clip `slide` moves that node along
/// X at `speed` for two seconds, and takes the second morph from 0 to 1.
pub struct Flag {
    pub speed: f32,
    pub tip: &'static str,
    /// The JSON of its material, whose textures 0 and 1 are `a.png` and `b.png`.
    pub material: &'static str,
    /// Changes the file in any other way.
    pub edit: fn(&mut Value),
}

impl Flag {
    pub const PLAIN: Self =
        Self { speed: 1.0, tip: "tip", material: r#"{"doubleSided": true}"#, edit: |_| {} };

    /// Writes `flag.gltf` and `flag.bin`.
    pub fn write(&self, folder: &Path) {
        let arrays: [(&str, usize, &[f32]); 7] = [
            ("VEC3", 3, &[0., 0., 0., 1., 0., 0., 0., 1., 0., 1., 1., 0.]),
            ("VEC2", 2, &[0., 0., 1., 0., 0., 1., 1., 1.]),
            ("VEC3", 3, &[-1., 0., 0., 0., 0., 0., 0., 0., 0., 0., 0., 0.]),
            ("VEC3", 3, &[0., 0., 0., 0., 0., 0., 0., 0., 0., 0.5, 1., 0.]),
            ("SCALAR", 1, &[0., 2.]),
            ("VEC3", 3, &[0., 0., 0., 2. * self.speed, 0., 0.]),
            ("SCALAR", 1, &[0., 0., 0., 1.]),
        ];
        let (mut bytes, mut accessors) = (Vec::new(), Vec::new());
        for (kind, width, numbers) in arrays {
            let (offset, count) = (bytes.len(), numbers.len() / width);
            accessors.push(format!(
                r#"{{"bufferView": 0, "byteOffset": {offset}, "componentType": 5126, "count": {count}, "type": "{kind}"}}"#
            ));
            bytes.extend(numbers.iter().flat_map(|number| number.to_le_bytes()));
        }
        let (Self { tip, material, .. }, accessors, len) = (self, accessors.join(","), bytes.len());
        let text = format!(
            r#"{{"asset": {{"version": "2.0"}}, "scenes": [{{"nodes": [0]}}],
            "nodes": [{{"name": "{tip}", "mesh": 0}}],
            "meshes": [{{"name": "cloth", "primitives": [{{"mode": 5, "material": 0,
                "attributes": {{"POSITION": 0, "TEXCOORD_0": 1}}, "targets": [{{"POSITION": 2}}, {{"POSITION": 3}}]}}]}}],
            "animations": [{{"name": "slide", "samplers": [{{"input": 4, "output": 5}}, {{"input": 4, "output": 6}}],
                "channels": [{{"sampler": 0, "target": {{"node": 0, "path": "translation"}}}},
                    {{"sampler": 1, "target": {{"node": 0, "path": "weights"}}}}]}}],
            "materials": [{material}], "textures": [{{"source": 0}}, {{"source": 1}}],
            "images": [{{"uri": "a.png"}}, {{"uri": "b.png"}}], "accessors": [{accessors}],
            "bufferViews": [{{"buffer": 0, "byteLength": {len}}}], "buffers": [{{"uri": "flag.bin", "byteLength": {len}}}]}}"#
        );
        let mut json = serde_json::from_str(&text).unwrap();
        (self.edit)(&mut json);
        let text = json.to_string();
        fs::create_dir_all(folder).unwrap();
        // Only what differs is saved, so that a test can change one file.
        for (name, content) in [("flag.bin", &bytes[..]), ("flag.gltf", text.as_bytes())] {
            if !fs::read(folder.join(name)).is_ok_and(|old| old == content) {
                fs::write(folder.join(name), content).unwrap();
            }
        }
    }

    pub fn bake(&self) -> skin_runtime::Model<'static> {
        self.bake_in(tempfile::tempdir().unwrap().path())
    }

    pub fn bake_in(&self, folder: &Path) -> skin_runtime::Model<'static> {
        self.write(folder);
        headerify::Config::new(folder.join("flag.gltf")).bake().unwrap().leak()
    }
}
