//! Writes Collada rigs in which every joint moves some vertices, and bakes them.

use std::fmt::{Display, Write};
use std::fs;

use glam::{Mat4, Quat, Vec3};
use headerify::{Baked, Config};

const MORPHS: usize = 5;
const SOCKETS: [&str; 2] = ["front", "back"];

/// Its clips are `sway` and `flail`, then `nudge`, which is additive.
#[derive(Clone, Copy)]
pub struct Rig {
    pub joints: usize,
    /// One line of joints, not a tree.
    pub chain: bool,
    /// Triangles for each joint.
    pub triangles: usize,
    pub influences: usize,
    /// Colours, second UVs and tangents.
    pub streams: bool,
    pub morphs: bool,
    /// Uneven scale, and a mirrored leaf.
    pub scale: bool,
    pub shear: bool,
    /// A mesh that binds the joints differently, and one that follows none.
    pub extra_bones: bool,
}

impl Rig {
    pub const PLAIN: Self = Self {
        joints: 21,
        chain: false,
        triangles: 2,
        influences: 4,
        streams: false,
        morphs: false,
        scale: false,
        shear: false,
        extra_bones: false,
    };

    pub const EVERYTHING: Self = Self {
        influences: 8,
        streams: true,
        morphs: true,
        scale: true,
        shear: true,
        extra_bones: true,
        ..Self::PLAIN
    };

    /// Its vertices fit a binding of the tight device, and its streams with its morph deltas do not.
    pub const MANY_MORPH_DELTAS: Self =
        Self { triangles: 21, influences: 8, morphs: true, ..Self::PLAIN };

    pub fn bake(self) -> Baked {
        self.bake_with(5, |config| config)
    }

    /// `sway` has `keys` for each of the first eight joints.
    pub fn bake_with(self, keys: usize, options: impl FnOnce(Config) -> Config) -> Baked {
        let folder = tempfile::tempdir().unwrap();
        let write = |name, text: &str| fs::write(folder.path().join(name), text).unwrap();
        write("rig.dae", &self.document(""));
        write("sway.dae", &self.document(&self.animations(1, keys, "LINEAR")));
        // More frames than one word of an index holds, and jumps.
        write("flail.dae", &self.document(&self.animations(2, 41, "STEP")));
        write("nudge.dae", &self.document(&self.animations(3, 3, "LINEAR")));
        write("rig.toml", include_str!("rig.toml"));
        options(Config::new(folder.path().join("rig.toml"))).tangents(self.streams).bake().unwrap()
    }

    fn parent(self, joint: usize) -> Option<usize> {
        joint.checked_sub(1).map(|before| if self.chain { before } else { before / 3 })
    }

    /// `seed` 0 is the rest pose.
    fn local(self, joint: usize, seed: usize) -> Mat4 {
        let reach = if self.chain { 0.1 } else { 1.0 };
        let random = |part| vector([joint, seed, part]) * reach;
        let last = joint + 1 == self.joints;
        let scale = match self.scale {
            true if last => Vec3::new(-1.0, 1.2, 0.8),
            true => 1.0 + random(0) * 0.2,
            false => Vec3::ONE,
        };
        let mut shear = Mat4::IDENTITY;
        if self.shear && joint % 4 == 1 {
            (shear.y_axis.x, shear.z_axis.x, shear.z_axis.y) = (random(3) * 0.3).into();
        }
        // The root turns far, so that quaternions of every kind and sign come up.
        let turn = Quat::from_scaled_axis(random(1) * if joint == 0 { 3.0 } else { 0.4 });
        Mat4::from_scale_rotation_translation(scale, turn, random(2) * 0.3) * shear
    }

    fn document(self, animations: &str) -> String {
        let (mut geometries, mut controllers) = (self.geometry("body", 0), String::new());
        let mut instances = String::new();
        let mut skinned = "body";
        if self.morphs {
            geometries
                .extend((1..=MORPHS).map(|shape| self.geometry(&format!("shape{shape}"), shape)));
            controllers += &morph();
            skinned = "morph";
        }
        let mut skins = vec![("skin", skinned, 0.0)];
        if self.extra_bones {
            geometries += &self.geometry("coat", 0);
            skins.push(("coat-skin", "coat", 0.25));
            instances += r##"<node id="floor"><instance_geometry url="#coat"/></node>"##;
        }
        let bound = SOCKETS
            .map(|name| format!(r##"<instance_material symbol="{name}" target="#{name}"/>"##));
        for (id, mesh, offset) in skins {
            controllers += &self.skin(id, mesh, offset);
            _ = write!(
                instances,
                r##"<node id="{id}-node"><instance_controller url="#{id}"><skeleton>#j0</skeleton>
                <bind_material><technique_common>{}</technique_common></bind_material>
                </instance_controller></node>"##,
                bound.concat(),
            );
        }
        let materials = SOCKETS.map(|name| {
            format!(r##"<material id="{name}"><instance_effect url="#effect"/></material>"##)
        });
        format!(
            r##"<COLLADA xmlns="http://www.collada.org/2005/11/COLLADASchema" version="1.4.1">
            <library_effects><effect id="effect"><profile_COMMON><technique sid="t"><phong/>
            </technique></profile_COMMON></effect></library_effects>
            <library_materials>{}</library_materials>
            <library_geometries>{geometries}</library_geometries>
            <library_controllers>{controllers}</library_controllers>
            <library_animations>{animations}</library_animations>
            <library_visual_scenes><visual_scene id="scene">{}{instances}</visual_scene>
            </library_visual_scenes><scene><instance_visual_scene url="#scene"/></scene></COLLADA>"##,
            materials.concat(),
            self.node(0),
        )
    }

    fn node(self, joint: usize) -> String {
        let children = (0..self.joints).filter(|&child| self.parent(child) == Some(joint));
        format!(
            r#"<node id="j{joint}" sid="j{joint}" name="j{joint}" type="JOINT">
            <matrix sid="m">{}</matrix>{}</node>"#,
            list(cells(self.local(joint, 0))),
            children.map(|child| self.node(child)).collect::<String>(),
        )
    }

    fn vertex_count(self) -> usize {
        self.joints * self.triangles * 3
    }

    /// `shape` above 0 is a morph target, which moves some of the vertices.
    fn geometry(self, id: &str, shape: usize) -> String {
        let values = |part, width: usize, map: fn(Vec3) -> Vec3| {
            let of_vertex = |vertex: usize| {
                let moved = if shape > 0 && vertex.is_multiple_of(shape + 1) { 0.3 } else { 0.0 };
                let value = vector([vertex, 0, part]) + vector([vertex, shape, part]) * moved;
                map(value).extend(0.75).to_array().into_iter().take(width)
            };
            (0..self.vertex_count()).flat_map(of_vertex).collect::<Vec<_>>()
        };
        let mut sources = floats(&format!("{id}-p"), "X Y Z", values(10, 3, |v| v));
        let mut inputs = format!(r##"<input semantic="VERTEX" source="#{id}-v" offset="0"/>"##);
        let mut streams = vec![
            ("NORMAL", 0, "X Y Z", values(11, 3, Vec3::normalize)),
            ("TEXCOORD", 0, "S T", values(12, 2, Vec3::abs)),
        ];
        if self.streams {
            streams.push(("TEXCOORD", 1, "S T", values(13, 2, Vec3::abs)));
            streams.push(("COLOR", 0, "R G B A", values(14, 4, Vec3::abs)));
        }
        for (semantic, set, params, values) in streams {
            let source = format!("{id}-{semantic}{set}");
            sources += &floats(&source, params, values);
            _ = write!(
                inputs,
                r##"<input semantic="{semantic}" source="#{source}" offset="0" set="{set}"/>"##
            );
        }
        let half = self.vertex_count() / 6 * 3;
        let halves = SOCKETS.into_iter().zip([0..half, half..self.vertex_count()]);
        let triangles: String = halves
            .map(|(material, corners)| {
                let (count, corners) = (corners.len() / 3, list(corners));
                format!(r#"<triangles material="{material}" count="{count}">{inputs}<p>{corners}</p></triangles>"#)
            })
            .collect();
        format!(
            r##"<geometry id="{id}" name="{id}"><mesh>{sources}<vertices id="{id}-v">
            <input semantic="POSITION" source="#{id}-p"/></vertices>{triangles}</mesh></geometry>"##
        )
    }

    fn skin(self, id: &str, mesh: &str, offset: f32) -> String {
        let names = (0..self.joints).map(|joint| format!("j{joint}")).collect();
        let bind = |joint| cells(Mat4::from_translation(vector([joint, 0, 20]) * (0.1 + offset)));
        let count = self.influences.min(self.joints);
        // The vertex's own joint outweighs the others, so that no blend comes near to flat.
        let weights =
            (0..count).map(|k| if k == 0 { 1.0 - 0.03 * (count - 1) as f32 } else { 0.03 });
        let pairs = (0..self.vertex_count())
            .flat_map(|vertex| (0..count).flat_map(move |k| [(vertex / 3 + k) % self.joints, k]));
        format!(
            r##"<controller id="{id}"><skin source="#{mesh}">{}{}{}<joints>
            <input semantic="JOINT" source="#{id}-j"/><input semantic="INV_BIND_MATRIX" source="#{id}-b"/>
            </joints><vertex_weights count="{}"><input semantic="JOINT" source="#{id}-j" offset="0"/>
            <input semantic="WEIGHT" source="#{id}-w" offset="1"/><vcount>{}</vcount><v>{}</v>
            </vertex_weights></skin></controller>"##,
            source(&format!("{id}-j"), "Name", "JOINT", 1, names),
            source(
                &format!("{id}-b"),
                "float",
                "TRANSFORM",
                16,
                (0..self.joints).flat_map(bind).collect()
            ),
            floats(&format!("{id}-w"), "WEIGHT", weights.collect()),
            self.vertex_count(),
            list(vec![count; self.vertex_count()]),
            list(pairs),
        )
    }

    /// Some joints stay still, and the others have their keys at one of two paces.
    fn animations(self, clip: usize, keys: usize, interpolation: &str) -> String {
        let channel = |id: String, target: String, keys: usize, stride, values: Vec<f32>| {
            let times = (0..keys).map(|key| key as f32 / (keys - 1) as f32).collect();
            format!(
                r##"<animation>{}{}{}<sampler id="{id}"><input semantic="INPUT" source="#{id}-t"/>
                <input semantic="OUTPUT" source="#{id}-o"/><input semantic="INTERPOLATION" source="#{id}-i"/>
                </sampler><channel source="#{id}" target="{target}"/></animation>"##,
                floats(&format!("{id}-t"), "TIME", times),
                source(&format!("{id}-o"), "float", "VALUE", stride, values),
                source(&format!("{id}-i"), "Name", "INTERPOLATION", 1, vec![interpolation; keys]),
            )
        };
        let moving = (0..self.joints).filter(|joint| joint / 8 % 4 != clip);
        let joints = moving.map(|joint| {
            let keys = if joint < 8 { keys } else { 3 };
            let matrices = (0..keys).flat_map(|key| cells(self.local(joint, clip * 100 + key)));
            channel(format!("a{joint}"), format!("j{joint}/m"), keys, 16, matrices.collect())
        });
        let morphs = (0..MORPHS).filter(|&morph| self.morphs && morph != clip).map(|morph| {
            let weights = (0..keys).map(|key| vector([morph, key, clip]).x.abs());
            channel(format!("w{morph}"), format!("weights({morph})"), keys, 1, weights.collect())
        });
        joints.chain(morphs).collect()
    }
}

fn morph() -> String {
    let targets = (1..=MORPHS).map(|shape| format!("shape{shape}")).collect();
    format!(
        r##"<controller id="morph"><morph source="#body" method="NORMALIZED">{}{}<targets>
        <input semantic="MORPH_TARGET" source="#targets"/><input semantic="MORPH_WEIGHT" source="#weights"/>
        </targets></morph></controller>"##,
        source("targets", "IDREF", "MORPH_TARGET", 1, targets),
        floats("weights", "MORPH_WEIGHT", (0..MORPHS).map(|morph| morph as f32 * 0.2).collect()),
    )
}

/// Components from -1 to 1, which depend on nothing but `seed`.
fn vector(seed: [usize; 3]) -> Vec3 {
    let [a, b, c] = seed.map(|part| part as f64);
    let component = |axis: f64| ((a * 12.9 + b * 78.2 + c * 37.7 + axis).sin() * 4375.85).fract();
    glam::DVec3::new(1.0, 2.0, 3.0).map(component).as_vec3()
}

fn cells(matrix: Mat4) -> [f32; 16] {
    matrix.transpose().to_cols_array()
}

fn list<T: Display>(items: impl IntoIterator<Item = T>) -> String {
    items.into_iter().map(|item| format!("{item} ")).collect()
}

fn floats(id: &str, params: &str, values: Vec<f32>) -> String {
    source(id, "float", params, params.split(' ').count(), values)
}

fn source<T: Display>(id: &str, kind: &str, params: &str, stride: usize, values: Vec<T>) -> String {
    let ty = if stride == 16 { "float4x4" } else { kind };
    let params =
        list(params.split(' ').map(|name| format!(r#"<param name="{name}" type="{ty}"/>"#)));
    let count = values.len();
    format!(
        r##"<source id="{id}"><{kind}_array id="{id}-a" count="{count}">{}</{kind}_array>
        <technique_common><accessor source="#{id}-a" count="{}" stride="{stride}">{params}</accessor>
        </technique_common></source>"##,
        list(values),
        count / stride,
    )
}
