//! The items that a game names. Each is a call that reads its block, in the `data` module.

use std::collections::BTreeSet;
use std::fmt::{self, Display, Formatter};

use skin_runtime::internal::{self, Baked, Section};
use skin_runtime::{Clip, Indices, Mask, Material, Mesh, Model, OwnedModel, Texture};

use super::Style;
use super::names::{constants, in_docs};

pub struct Items<'a> {
    pub model: Model<'a>,
    /// The model's, and then the hidden ones.
    pub meshes: Vec<&'a Mesh<'a>>,
    pub materials: &'a [Material<'a>],
    pub textures: &'a [Texture<'a>],
    pub style: &'a Style,
    names: ConstantNames,
}

/// The constants that other items refer to.
struct ConstantNames {
    joints: Vec<String>,
    clips: Vec<String>,
    meshes: Vec<String>,
    materials: Vec<String>,
    textures: Vec<String>,
    masks: Vec<String>,
}

/// A constant or a static: its doc comment, its name and its value.
type ItemDef = (String, String, String);

impl<'a> Items<'a> {
    pub fn new(owned: &'a OwnedModel, style: &'a Style) -> Self {
        let (model, (materials, textures)) = (owned.model(), internal::looks(owned));
        let (meshes, skeleton) =
            ([model.meshes(), owned.hidden_meshes()].concat(), model.skeleton());
        let names = ConstantNames {
            joints: constants(skeleton.joints().map(|joint| skeleton.joint_name(joint))),
            clips: constants(model.clips().iter().map(|clip| clip.name())),
            meshes: constants(meshes.iter().map(|mesh| mesh.name())),
            materials: constants(materials.iter().map(Material::name)),
            textures: constants(textures.iter().map(Texture::name)),
            masks: constants(model.masks().iter().map(|mask| mask.0)),
        };
        Self { model, meshes, materials, textures, style, names }
    }

    pub fn humanoid(&self) -> Option<&'a [u32]> {
        self.model
            .humanoid()
            .filter(|_| self.style.humanoid)
            .map(|map| internal::humanoid_words(&map))
    }

    fn write_model(&self, out: &mut Formatter<'_>) -> fmt::Result {
        let Self { model, names, .. } = self;
        let meshes = lines(
            names.meshes[..model.meshes().len()].iter().map(|name| format!("&meshes::{name}")),
        );
        let clips = lines(names.clips.iter().map(|name| format!("&clips::{name}")));
        let masks = lines(
            model
                .masks()
                .iter()
                .zip(&names.masks)
                .map(|(mask, name)| format!("({:?}, masks::{name})", mask.0)),
        );
        let humanoid = if self.humanoid().is_some() { "Some(HUMANOID)" } else { "None" };
        writeln!(
            out,
            "    /// The skeleton with every mesh and clip, for look-up by name. Using it keeps them all in the binary.
    pub static MODEL: ::skin_runtime::Model<'static> = v3::model(
        &SKELETON,
        {meshes},
        {clips},
        {masks},
        {humanoid},
    );"
        )?;
        self.humanoid().map_or(Ok(()), |_| {
            writeln!(
                out,
                "    /// Which joints are the hips, the spine and the limbs, for a `skin_runtime::Retargeter`.
    pub static HUMANOID: ::skin_runtime::Humanoid<'static> = v3::humanoid(&SKELETON, &data::HUMANOID.0);"
            )
        })
    }

    fn write_skeleton(&self, out: &mut Formatter<'_>) -> fmt::Result {
        let skeleton = self.model.skeleton();
        let (joint_count, bone_count, curve_count) =
            (skeleton.joint_count(), skeleton.bone_count(), internal::curve_count(skeleton));
        let joints = lines(skeleton.joints().zip(internal::joint_links(skeleton)).map(
            |(joint, (parent, end))| {
                format!(
                    "v1::joint_def({}, {:?}, {parent}, {end})",
                    joint.index(),
                    skeleton.joint_name(joint)
                )
            },
        ));
        let curves = list("curves", curve_count, "&data::SKELETON.0");
        writeln!(
            out,
            "    /// How many joints the skeleton has, with its props.
    pub const JOINT_COUNT: usize = {joint_count};
    /// How many bone matrices a pose gives.
    pub const BONE_COUNT: usize = {bone_count};
    /// A pose of this skeleton, on the stack.
    pub type Pose = v1::Pose<{{ v1::groups(JOINT_COUNT) }}, {curve_count}>;
    /// The pose that the model has with no clip playing.
    #[must_use]
    pub fn rest_pose() -> Pose {{
        v1::rest_pose(&SKELETON)
    }}
    /// The rig in depth-first order, and then its props: index, name, parent (a root is its own), end of subtree.
    pub static SKELETON: ::skin_runtime::Skeleton<'static> = v3::skeleton(
        &data::SKELETON.0,
        {joints},
        {curves},
    );"
        )?;
        let joints: Vec<_> =
            skeleton.joints().map(|joint| (joint.index(), skeleton.joint_name(joint))).collect();
        let morphs: Vec<_> = skeleton.morphs().map(|(morph, name)| (morph.index(), name)).collect();
        let curves: Vec<_> =
            skeleton.curves().map(|(curve, name)| (internal::curve_index(curve), name)).collect();
        let expressions: Vec<_> = skeleton
            .expressions()
            .map(|(expression, name)| (internal::expression_index(expression), name))
            .collect();
        if let slots @ 1.. = internal::spring_slots(skeleton) {
            writeln!(
                out,
                "    /// The motion of one character's spring bones.
    pub type Springs = ::skin_runtime::Springs<{slots}>;
    /// Spring bones at rest.
    #[must_use]
    pub const fn springs() -> Springs {{
        v3::springs()
    }}"
            )?;
        }
        for (kind, what, rows) in [
            ("Joint", "joint", joints),
            ("Morph", "morph target", morphs),
            ("Curve", "curve", curves),
            ("Expression", "expression", expressions),
        ] {
            let call = kind.to_lowercase();
            let items = rows.iter().zip(constants(rows.iter().map(|row| row.1))).map(
                |((index, name), constant)| {
                    (
                        format!("The {what} {}.", in_docs(name)),
                        constant,
                        format!("v3::{call}(&super::SKELETON, {index})"),
                    )
                },
            );
            module(out, &format!("{call}s"), &format!("Every {what}."), ("const", kind), items)?;
        }
        Ok(())
    }

    fn mask(&self, (name, mask): &(&str, Mask<'_>), constant: &str) -> ItemDef {
        let value = match internal::plain_roots(mask) {
            Some([]) => "ALL".to_owned(),
            Some(roots) => {
                let roots = roots
                    .iter()
                    .map(|root| format!("super::joints::{}", self.names.joints[root.index()]));
                format!("subtrees({})", slice(roots))
            }
            None => format!(
                "weights({})",
                slice(
                    self.model.skeleton().joints().map(|joint| format!("{:?}", mask.weight(joint)))
                )
            ),
        };
        (
            format!("The mask {}.", in_docs(name)),
            constant.to_owned(),
            format!("::skin_runtime::Mask::{value}"),
        )
    }

    fn clip(&self, index: usize, clip: &Clip<'_>) -> ItemDef {
        let block = format!("&data::CLIP_{index}.0");
        let (events, spans) = (
            list("events", clip.events().len(), &block),
            list("spans", clip.spans().len(), &block),
        );
        let docs = format!("The clip {}, of {:.3} s.", in_docs(clip.name()), clip.duration());
        (docs, self.names.clips[index].clone(), format!("v3::clip({block}, {events}, {spans})"))
    }

    fn mesh(&self, index: usize, mesh: &Mesh<'_>) -> ItemDef {
        let block = format!("&data::MESH_{index}.0");
        let submeshes = slice(mesh.submeshes().iter().zip(mesh.block().words(Section::Links)).map(
            |(part, &material)| {
                let (range, material) = (part.indices(), &self.names.materials[material as usize]);
                format!(
                    "v1::submesh({}, {}, &super::materials::{material})",
                    range.start, range.end
                )
            },
        ));
        let mut value = format!(
            "v3::mesh({block}, {submeshes}, {})",
            list("levels", mesh.levels().len() - 1, &block)
        );
        if self.style.literals {
            let (array, width) = (
                format!("data::MESH_{index}"),
                if matches!(mesh.indices(), Indices::U16(_)) { 16 } else { 32 },
            );
            let indices =
                format!("::skin_runtime::Indices::U{width}({array}_TRIANGLES.as_flattened())");
            value = format!(
                "v3::with_literals({value}, &{array}_VERTICES, &{array}_EXTRA_INFLUENCES, {indices})"
            );
        }
        let hidden = if index < self.model.meshes().len() {
            ""
        } else {
            " The file never shows it, so `MODEL` leaves it out."
        };
        let docs = format!(
            "The mesh {}, of {} triangles.{hidden}",
            in_docs(mesh.name()),
            mesh.indices().len() / 3
        );
        (docs, self.names.meshes[index].clone(), value)
    }

    fn material(&self, index: usize, material: &Material<'_>) -> ItemDef {
        let links = material.block().words(Section::Links).iter();
        let textures = slice(links.map(|&texture| {
            format!("&super::textures::{}", self.names.textures[texture as usize])
        }));
        let docs = format!("The material {}.", in_docs(material.name()));
        (
            docs,
            self.names.materials[index].clone(),
            format!("v3::material(&data::MATERIAL_{index}.0, {textures})"),
        )
    }
}

impl Display for Items<'_> {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        let Self { model, names, .. } = self;
        self.write_model(out)?;
        self.write_skeleton(out)?;
        let masks = model
            .masks()
            .iter()
            .zip(&names.masks)
            .map(|(mask, constant)| self.mask(mask, constant));
        module(out, "masks", "The manifest's masks.", ("const", "Mask<'static>"), masks)?;

        let unless_named = "One that a game does not name stays out of its binary.";
        let clips = model.clips().iter().enumerate().map(|(index, clip)| self.clip(index, clip));
        module(
            out,
            "clips",
            &format!("Every clip. {unless_named}"),
            ("static", "Clip<'static>"),
            clips,
        )?;
        let moments =
            model.clips().iter().flat_map(|clip| clip.events()).map(|(_, event)| event.name());
        let spans =
            model.clips().iter().flat_map(|clip| clip.spans()).map(|(_, event)| event.name());
        let events: BTreeSet<_> = moments.chain(spans).collect();
        let events =
            events.iter().zip(constants(events.iter().copied())).map(|(name, constant)| {
                (format!("The event {}.", in_docs(name)), constant, format!("v1::event({name:?})"))
            });
        module(
            out,
            "events",
            "Every event and span of the clips.",
            ("const", "Event<'static>"),
            events,
        )?;

        let meshes = self.meshes.iter().enumerate().map(|(index, mesh)| self.mesh(index, mesh));
        module(
            out,
            "meshes",
            &format!("Every mesh. {unless_named}"),
            ("static", "Mesh<'static>"),
            meshes,
        )?;
        let materials = self
            .materials
            .iter()
            .enumerate()
            .map(|(index, material)| self.material(index, material));
        module(
            out,
            "materials",
            "The meshes' materials.",
            ("static", "Material<'static>"),
            materials,
        )?;
        let textures = self.textures.iter().zip(&names.textures).enumerate().map(
            |(index, (texture, constant))| {
                (
                    format!("The image {}.", in_docs(texture.name())),
                    constant.clone(),
                    format!("v3::texture(&data::TEXTURE_{index}.0)"),
                )
            },
        );
        module(out, "textures", "The materials' images.", ("static", "Texture<'static>"), textures)
    }
}

/// A module of items of one keyword and type, or nothing if there are none.
fn module(
    out: &mut Formatter<'_>,
    name: &str,
    docs: &str,
    (keyword, kind): (&str, &str),
    items: impl Iterator<Item = ItemDef>,
) -> fmt::Result {
    let mut items = items.peekable();
    if items.peek().is_none() {
        return Ok(());
    }
    writeln!(out, "    /// {docs}\n    pub mod {name} {{\n        use super::{{data, v1, v3}};")?;
    for (docs, name, value) in items {
        writeln!(
            out,
            "        /// {docs}\n        pub {keyword} {name}: ::skin_runtime::{kind} = {value};"
        )?;
    }
    writeln!(out, "    }}")
}

/// One of a block's lists.
fn list(name: &str, len: usize, block: &str) -> String {
    if len == 0 { "&[]".to_owned() } else { format!("&v3::{name}::<{len}>({block})") }
}

fn slice(items: impl Iterator<Item = String>) -> String {
    format!("&[{}]", items.collect::<Vec<_>>().join(", "))
}

/// A slice with an item on each line.
fn lines(items: impl Iterator<Item = String>) -> String {
    let lines: String = items.map(|item| format!("\n            {item},")).collect();
    if lines.is_empty() { "&[]".to_owned() } else { format!("&[{lines}\n        ]") }
}
