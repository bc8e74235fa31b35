//! Format 3: each item is read from its block, at compile time.

use crate::asset::block::Block;
use crate::asset::clip::{Span, event_at, span_at};
use crate::asset::curve::CurveDef;
use crate::asset::joint::JointDef;
use crate::asset::level::LevelDef;
use crate::{
    Clip, Curve, Event, Expression, Humanoid, Indices, Influences, Joint, Mask, Material, Mesh,
    Model, Morph, Skeleton, Springs, Submesh, Texture, Vertex,
};

/// Defines a function that gives a block's list of `N` items, where `N` is at least 1.
macro_rules! list {
    ($name:ident, $item:ty, $read:path) => {
        pub const fn $name<'a, const N: usize>(block: &'a [u32]) -> [$item; N] {
            let (mut items, mut index) = ([$read(Block(block), 0); N], 1);
            while index < N {
                items[index] = $read(Block(block), index);
                index += 1;
            }
            items
        }
    };
}

list!(curves, CurveDef<'a>, CurveDef::read);
list!(events, (f32, Event<'a>), event_at);
list!(spans, Span<'a>, span_at);
list!(levels, LevelDef<'a>, LevelDef::read);

pub const fn skeleton<'a>(
    block: &'a [u32],
    joints: &'a [JointDef<'a>],
    curves: &'a [CurveDef<'a>],
) -> Skeleton<'a> {
    Skeleton::read(Block(block), joints, curves)
}

pub const fn joint(skeleton: &Skeleton<'_>, index: usize) -> Joint {
    skeleton.joint_at(index)
}

pub const fn morph(skeleton: &Skeleton<'_>, index: usize) -> Morph {
    Morph(skeleton.curve_at(index))
}

pub const fn curve(skeleton: &Skeleton<'_>, index: usize) -> Curve {
    Curve(skeleton.curve_at(index))
}

pub const fn expression(skeleton: &Skeleton<'_>, index: usize) -> Expression {
    Expression(skeleton.curve_at(index))
}

pub const fn springs<const N: usize>() -> Springs<N> {
    Springs::AT_REST
}

pub const fn humanoid<'a>(skeleton: &Skeleton<'_>, words: &'a [u32]) -> Humanoid<'a> {
    Humanoid { skeleton: skeleton.layout.rig, words }
}

pub const fn clip<'a>(
    block: &'a [u32],
    events: &'a [(f32, Event<'a>)],
    spans: &'a [Span<'a>],
) -> Clip<'a> {
    Clip::read(Block(block), events, spans)
}

pub const fn mesh<'a>(
    block: &'a [u32],
    submeshes: &'a [Submesh<'a>],
    levels: &'a [LevelDef<'a>],
) -> Mesh<'a> {
    Mesh::read(Block(block), submeshes, levels)
}

/// Gives a mesh the arrays that `literals` keeps out of its block.
pub const fn with_literals<'a>(
    mesh: Mesh<'a>,
    vertices: &'a [Vertex],
    extra_influences: &'a [Influences],
    indices: Indices<'a>,
) -> Mesh<'a> {
    let (vertices, extra_influences) =
        (super::v1::flatten(vertices), super::v1::flatten(extra_influences));
    Mesh { vertices, extra_influences, indices, ..mesh }
}

pub const fn material<'a>(block: &'a [u32], textures: &[&'a Texture<'a>]) -> Material<'a> {
    Material::read(Block(block), textures)
}

pub const fn texture(block: &[u32]) -> Texture<'_> {
    Texture::read(Block(block))
}

pub const fn model<'a>(
    skeleton: &'a Skeleton<'a>,
    meshes: &'a [&'a Mesh<'a>],
    clips: &'a [&'a Clip<'a>],
    masks: &'a [(&'a str, Mask<'a>)],
    humanoid: Option<Humanoid<'a>>,
) -> Model<'a> {
    Model { skeleton, meshes, clips, masks, humanoid }
}
