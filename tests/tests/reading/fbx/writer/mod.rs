//! Builds FBX 7.4 files, object by object.

mod record;

use glam::DAffine3;

pub use self::record::{Record, Value, block, leaf};

/// Of FBX's clock, in a second.
const TICKS: f64 = 46_186_158_000.0;
pub const BLENDER: &str = "Blender (stable FBX IO) - 4.5.0 - 5.13.0";

/// An object's id.
pub type Id = i64;
pub const ROOT: Id = 0;

/// A property of an object, with one number or three.
pub fn property<const N: usize>(name: &str, numbers: [f64; N]) -> Record {
    let kind = if N == 1 { "Number" } else { "Vector" };
    let labels = [name, kind, "", "A"].map(Value::from);
    leaf("P", labels.into_iter().chain(numbers.map(Value::Real)))
}

pub fn text_property(name: &str, text: &str) -> Record {
    leaf("P", [name, "KString", "", "", text].map(Value::from))
}

pub fn reals(name: &str, numbers: &[f64]) -> Record {
    leaf(name, [Value::Reals(numbers.to_vec())])
}

pub fn integers(name: &str, numbers: &[i32]) -> Record {
    leaf(name, [Value::Integers(numbers.to_vec())])
}

pub fn text(name: &str, text: &str) -> Record {
    leaf(name, [text.into()])
}

/// Normals, UVs, colours or materials. `mapping` is `ByPolygonVertex`, `ByVertice` or `ByPolygon`.
pub fn layer_element(kind: &str, index: i64, mapping: &str, content: Vec<Record>) -> Record {
    let is_indexed = content.iter().any(|record| record.name.ends_with("Index"));
    let reference = if is_indexed { "IndexToDirect" } else { "Direct" };
    leaf(&format!("LayerElement{kind}"), [Value::Integer(index)])
        .with([
            text("MappingInformationType", mapping),
            text("ReferenceInformationType", reference),
        ])
        .with(content)
}

/// How a key leads to the next.
#[derive(Clone, Copy)]
pub enum Segment {
    Straight,
    Hold,
    /// Takes the next key's value at once.
    HoldNext,
    /// With its slopes out of this key and into the next, in units a second, and the parts of the
    /// segment that their handles cover.
    Cubic {
        slopes: [f32; 2],
        weights: Option<[f64; 2]>,
    },
}

#[derive(Clone)]
pub struct Fbx {
    pub creator: &'static str,
    pub settings: Vec<Record>,
    pub definitions: Vec<Record>,
    objects: Vec<Record>,
    connections: Vec<Record>,
}

impl Fbx {
    /// In metres, with Y up.
    pub fn new() -> Self {
        let mut fbx = Self {
            creator: "FBX SDK/FBX Plugins version 2020.2",
            settings: Vec::new(),
            definitions: Vec::new(),
            objects: Vec::new(),
            connections: Vec::new(),
        };
        fbx.set_space([1, 2, 3], 100.0);
        fbx
    }

    /// The file's axes that point right, up and to the front: 1 is X, and -3 is minus Z.
    pub fn set_space(&mut self, axes: [i32; 3], centimetres: f64) {
        self.settings = vec![property("UnitScaleFactor", [centimetres])];
        for (name, axis) in ["CoordAxis", "UpAxis", "FrontAxis"].into_iter().zip(axes) {
            self.settings.push(property(name, [f64::from(axis.abs() - 1)]));
            self.settings.push(property(&format!("{name}Sign"), [axis.signum().into()]));
        }
    }

    /// Adds an object. `content` is its properties and its other records, in any order.
    pub fn object(
        &mut self,
        class: &'static str,
        name: &str,
        kind: &str,
        content: Vec<Record>,
    ) -> Id {
        let id = self.objects.len() as Id + 1;
        let values = [Value::Integer(id), Value::Name(class, name.to_owned()), kind.into()];
        self.objects.push(leaf(class, values).with([block("Properties70", [])]));
        self.add(id, content);
        id
    }

    pub fn add(&mut self, object: Id, content: Vec<Record>) {
        let children = &mut self.objects[object as usize - 1].children;
        for record in content {
            if record.name == "P" { &mut children[0].children } else { &mut *children }
                .push(record);
        }
    }

    pub fn connect(&mut self, from: Id, to: Id) {
        self.connections.push(leaf("C", ["OO".into(), Value::Integer(from), Value::Integer(to)]));
    }

    pub fn plug(&mut self, from: Id, to: Id, property: &str) {
        let values = ["OP".into(), Value::Integer(from), Value::Integer(to), property.into()];
        self.connections.push(leaf("C", values));
    }

    /// Has one property take the value of another.
    pub fn link(&mut self, from: (Id, &str), to: (Id, &str)) {
        let ends = [Value::Integer(from.0), from.1.into(), Value::Integer(to.0), to.1.into()];
        self.connections.push(leaf("C", ["PP".into()].into_iter().chain(ends)));
    }

    pub fn node(&mut self, name: &str, parent: Id, properties: Vec<Record>) -> Id {
        let node = self.object("Model", name, "Null", properties);
        self.connect(node, parent);
        node
    }

    /// Gives a node an attribute such as `Camera` or `LodGroup`.
    pub fn attribute(&mut self, node: Id, kind: &str) {
        let attribute = self.object("NodeAttribute", "", kind, Vec::new());
        self.connect(attribute, node);
    }

    pub fn bone(&mut self, name: &str, parent: Id, properties: Vec<Record>) -> Id {
        let bone = self.node(name, parent, properties);
        self.attribute(bone, "LimbNode");
        bone
    }

    pub fn geometry<P: AsRef<[i32]>>(
        &mut self,
        node: Id,
        positions: &[[f64; 3]],
        polygons: &[P],
    ) -> Id {
        let mut corners = Vec::new();
        for polygon in polygons {
            let (last, others) = polygon.as_ref().split_last().unwrap();
            corners.extend(others.iter().copied().chain([!last]));
        }
        let content = vec![
            reals("Vertices", positions.as_flattened()),
            integers("PolygonVertexIndex", &corners),
        ];
        let geometry = self.object("Geometry", "", "Mesh", content);
        self.connect(geometry, node);
        geometry
    }

    pub fn skin(&mut self, geometry: Id) -> Id {
        let skin = self.object("Deformer", "", "Skin", Vec::new());
        self.connect(skin, geometry);
        skin
    }

    /// A cluster that is connected to no bone yet. `matrices` are `Transform` and `TransformLink`.
    pub fn cluster(&mut self, skin: Id, matrices: [DAffine3; 2], weights: &[(i32, f64)]) -> Id {
        let (indices, weights): (Vec<_>, Vec<_>) = weights.iter().copied().unzip();
        let [transform, link] = matrices.map(|matrix| glam::DMat4::from(matrix).to_cols_array());
        let content = vec![
            integers("Indexes", &indices),
            reals("Weights", &weights),
            reals("Transform", &transform),
            reals("TransformLink", &link),
        ];
        let cluster = self.object("Deformer", "", "Cluster", content);
        self.connect(cluster, skin);
        cluster
    }

    pub fn bind(&mut self, skin: Id, bone: Id, inverse_bind: DAffine3, weights: &[(i32, f64)]) {
        let cluster = self.cluster(skin, [inverse_bind, inverse_bind.inverse()], weights);
        self.connect(bone, cluster);
    }

    /// A channel under a deformer called `blendShape1`. Each target has the percentage at which it
    /// is whole, and an offset for each of the `moved` positions.
    pub fn channel(
        &mut self,
        geometry: Id,
        name: &str,
        percent: f64,
        moved: &[i32],
        targets: &[(f64, [f64; 3])],
    ) -> Id {
        let deformer = self.object("Deformer", "blendShape1", "BlendShape", Vec::new());
        self.connect(deformer, geometry);
        let stops: Vec<_> = targets.iter().map(|target| target.0).collect();
        let content = vec![property("DeformPercent", [percent]), reals("FullWeights", &stops)];
        let channel = self.object("Deformer", name, "BlendShapeChannel", content);
        self.connect(channel, deformer);
        for (_, offset) in targets {
            let content =
                vec![integers("Indexes", moved), reals("Vertices", &offset.repeat(moved.len()))];
            let shape = self.object("Geometry", "shape", "Shape", content);
            self.connect(shape, channel);
        }
        channel
    }

    /// A take, and its base layer.
    pub fn take(&mut self, name: &str, start: f64, end: f64) -> (Id, Id) {
        let time = |name: &str, seconds: f64| {
            let labels = [name, "KTime", "Time", ""].map(Value::from);
            leaf("P", labels.into_iter().chain([Value::Integer((seconds * TICKS).round() as i64)]))
        };
        let span = vec![time("LocalStart", start), time("LocalStop", end)];
        let take = self.object("AnimationStack", name, "", span);
        (take, self.layer(take, Vec::new()))
    }

    pub fn layer(&mut self, take: Id, properties: Vec<Record>) -> Id {
        let layer = self.object("AnimationLayer", "layer", "", properties);
        self.connect(layer, take);
        layer
    }

    /// A curve of times and values, whose segments are all alike.
    pub fn curve(&mut self, keys: &[(f64, f64)], segment: Segment) -> Id {
        let (flags, slopes, weights) = match segment {
            Segment::Straight => (0x4, [0.0; 2], None),
            Segment::Hold => (0x2, [0.0; 2], None),
            Segment::HoldNext => (0x102, [0.0; 2], None),
            Segment::Cubic { slopes, weights } => (0xc08, slopes, weights),
        };
        let flags = flags | if weights.is_some() { 0x300_0000 } else { 0 };
        let [out, into] = weights.unwrap_or_default().map(|weight| (weight * 1e4).round() as u32);
        let data = vec![slopes[0].to_bits(), slopes[1].to_bits(), out | into << 16, 0];
        let times = keys.iter().map(|key| (key.0 * TICKS).round() as i64);
        let content = vec![
            leaf("KeyTime", [Value::Longs(times.collect())]),
            reals("KeyValueFloat", &keys.iter().map(|key| key.1).collect::<Vec<_>>()),
            integers("KeyAttrFlags", &[flags]),
            leaf("KeyAttrDataFloat", [Value::Bits(data)]),
            integers("KeyAttrRefCount", &[keys.len() as i32]),
        ];
        self.object("AnimationCurve", "", "", content)
    }

    /// Has a layer drive each number of a property by a curve.
    pub fn drive(&mut self, layer: Id, object: Id, name: &str, curves: &[Id]) {
        let node = self.object("AnimationCurveNode", "", "", Vec::new());
        self.connect(node, layer);
        self.plug(node, object, name);
        for (&curve, part) in curves.iter().zip(["d|X", "d|Y", "d|Z"]) {
            self.plug(curve, node, part);
        }
    }

    /// Drives a property along straight lines.
    pub fn animate<const N: usize>(
        &mut self,
        layer: Id,
        object: Id,
        name: &str,
        keys: &[(f64, [f64; N])],
    ) {
        let curves: [Id; N] = std::array::from_fn(|part| {
            let keys: Vec<_> = keys.iter().map(|(time, values)| (*time, values[part])).collect();
            self.curve(&keys, Segment::Straight)
        });
        self.drive(layer, object, name, &curves);
    }

    fn records(&self) -> [Record; 5] {
        let header = [leaf("FBXVersion", [Value::Integer(7400)]), text("Creator", self.creator)];
        [
            block("FBXHeaderExtension", header),
            block("GlobalSettings", [block("Properties70", self.settings.clone())]),
            block("Definitions", self.definitions.clone()),
            block("Objects", self.objects.clone()),
            block("Connections", self.connections.clone()),
        ]
    }

    pub fn ascii(&self) -> String {
        let mut text = "; FBX 7.4.0 project file\n".to_owned();
        self.records().iter().for_each(|record| record.write_ascii(&mut text));
        text
    }

    /// With its arrays compressed, as exporters write it.
    pub fn binary(&self) -> Vec<u8> {
        self.encoded(true)
    }

    pub fn encoded(&self, deflates: bool) -> Vec<u8> {
        let mut bytes = [&b"Kaydara FBX Binary  \0\x1a\0"[..], &7400_u32.to_le_bytes()].concat();
        self.records().iter().for_each(|record| record.write_binary(&mut bytes, deflates));
        bytes.extend([0; 13 + 16]);
        bytes
    }
}
