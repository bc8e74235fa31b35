//! Checks an untrusted file, so that nothing which reads, plays or draws it can panic or hang.
//!
//! It takes time linear in the file's size. Values that only make a wrong picture are accepted.

use bytemuck::Pod;
use fearless_simd::{dispatch, prelude::*, u16x8, u16x32};

use crate::asset::block::{Block, Section};
use crate::asset::clip::{ClipInfo, EventRow, MAX_SPANS};
use crate::asset::curve::CurveDef;
use crate::asset::humanoid::HEADER_WORDS;
use crate::asset::humanoid_layout as role;
use crate::asset::joint::JointRow;
use crate::asset::layout::{Layout, MAX_JOINTS, Prop};
use crate::asset::mesh::MeshInfo;
use crate::asset::skeleton::SkeletonInfo;
use crate::asset::{Checked, require};
use crate::codec::{LANES, Tracks, groups};
use crate::hit::shape::{HitShapeRow, MAX_SHAPES};
use crate::material::rows::MapRow;
use crate::pose::expression::{ExpressionBind, ExpressionRow};
use crate::spring::avatar::{ColliderRow, MAX_COLLIDERS, SpringRow};
use crate::{Humanoid, Influences, MorphDelta, Vertex};

/// The minimum duration, in seconds, of a clip that is not a single pose. It bounds the work of a
/// loop, which fires its events on every lap.
const MIN_DURATION: f32 = 1e-5;
/// The maximum number of LODs in a mesh. Each has about half the triangles of the one before.
const MAX_LODS: usize = 64;

/// What the other blocks must agree with.
struct Rig<'a> {
    layout: Layout<'a>,
    bones: usize,
    morphs: usize,
    curves: usize,
}

pub fn file(words: &[u32]) -> Checked {
    let root = Block::checked(words)?;
    let each = |section, check: &dyn Fn(Block<'_>) -> Checked| {
        root.all(section).try_for_each(|words| check(Block::checked(words)?))
    };
    let rig = skeleton(Block::checked(root.words(Section::Skeleton))?)?;
    let [textures, materials] =
        [Section::Texture, Section::Material].map(|section| root.all(section).count());
    each(Section::Texture, &|_| Ok(()))?;
    each(Section::Material, &|block| material(block, textures))?;
    each(Section::Mesh, &|block| mesh(block, &rig, materials))?;
    each(Section::HiddenMesh, &|block| mesh(block, &rig, materials))?;
    each(Section::Clip, &|block| clip(block, &rig))?;
    each(Section::Mask, &|block| mask(block, &rig))?;
    root.find(Section::Humanoid).map_or(Ok(()), |(words, _)| humanoid(words, &rig))
}

/// A section, if it holds a whole number of rows.
fn rows<T: Pod>(block: Block<'_>, section: Section) -> Checked<&[T]> {
    bytemuck::try_cast_slice(block.words(section)).map_err(|_| "a section ends inside a row")
}

fn all_below(numbers: &[u32], limit: usize) -> bool {
    numbers.iter().copied().max().is_none_or(|maximum| (maximum as usize) < limit)
}

fn are_finite(words: &[u32]) -> bool {
    words.iter().all(|&word| f32::from_bits(word).is_finite())
}

fn skeleton(block: Block<'_>) -> Checked<Rig<'_>> {
    let info = block.info::<SkeletonInfo, 7>();
    let (layout, joints) =
        (Layout::read(info.identity, block), rows::<JointRow>(block, Section::Joints)?);
    require(
        layout.is_valid() && joints.len() == layout.len.into() && info.up < 3,
        "the skeleton's sizes disagree",
    )?;
    let texts = block.texts();
    joints.iter().try_for_each(|joint| joint.name.within(texts).map(drop))?;
    require(is_depth_first(joints, &layout), "the joints are not a tree")?;

    let curves = CurveDef::rows(block);
    let morphs = info.morph_count as usize;
    require(
        morphs <= curves.len() && curves.len() <= MAX_JOINTS,
        "the skeleton has too many curves",
    )?;
    for (index, curve) in curves.iter().enumerate() {
        curve.name.within(texts)?;
        let namesakes_fit = curve.namesakes == 0 || index + usize::from(curve.namesakes) < morphs;
        require(namesakes_fit && curve.default.is_finite(), "a curve is out of range")?;
    }
    let bones = joints.len() + block.words(Section::ExtraBones).len();
    let lens = [Section::InverseBinds, Section::Boxes].map(|section| block.words(section).len());
    require(bones <= MAX_JOINTS && lens == [12 * bones, 6 * bones], "the bones' sizes disagree")?;
    let lod_errors = block.words(Section::LodErrors).len();
    require(
        lod_errors == 0 || lod_errors == joints.len().next_multiple_of(LANES),
        "the LOD errors do not match the joints",
    )?;
    require(
        Tracks::Keys(block.words(Section::Tracks)).are_sound(groups(joints.len())),
        "the rest pose is malformed",
    )?;
    shapes_expressions_and_springs(block, joints.len(), curves.len())?;
    Ok(Rig { layout, bones, morphs, curves: curves.len() })
}

/// Checks a skeleton's hit shapes, expressions and springs.
fn shapes_expressions_and_springs(block: Block<'_>, joints: usize, curves: usize) -> Checked {
    let is_joint = |joint: u16| usize::from(joint) < joints;
    let shapes = rows::<HitShapeRow>(block, Section::HitShapes)?;
    let is_linked = |(index, shape): (u16, &HitShapeRow)| {
        is_joint(shape.joint) && (shape.parent < index || shape.parent == u16::MAX)
    };
    let shapes_valid = shapes.len() <= MAX_SHAPES && (0..).zip(shapes).all(is_linked);
    require(
        shapes_valid && all_below(block.words(Section::Legs), joints),
        "a limb names no joint",
    )?;

    let expressions_valid = rows::<ExpressionRow>(block, Section::Expressions)?
        .iter()
        .all(|row| usize::from(row.curve) < curves)
        && rows::<ExpressionBind>(block, Section::ExpressionBinds)?
            .iter()
            .all(|bind| (bind.curve as usize) < curves);
    require(expressions_valid, "an expression names no curve")?;

    let (colliders, lists) =
        (rows::<ColliderRow>(block, Section::Colliders)?, block.words(Section::ColliderLists));
    let holds = |spring: &SpringRow| {
        let [start, end] = spring.colliders.map(|at| at as usize);
        is_joint(spring.joint)
            && (is_joint(spring.center) || spring.center == u16::MAX)
            && lists.get(start..end).is_some_and(|list| list.len() <= MAX_COLLIDERS)
    };
    let springs = rows::<SpringRow>(block, Section::Springs)?;
    let colliders_valid = colliders.len() <= MAX_COLLIDERS
        && colliders.iter().all(|row| (row.joint as usize) < joints);
    require(
        springs.len() <= joints
            && springs.iter().all(holds)
            && colliders_valid
            && all_below(lists, colliders.len()),
        "a spring is malformed",
    )
}

/// Whether the rig and the props are each in depth-first order, with matching subtree ends and
/// anchors.
fn is_depth_first(joints: &[JointRow], layout: &Layout<'_>) -> bool {
    let rig_len = joints.len() - layout.props.len();
    let mut path = alloc::vec::Vec::<usize>::new();
    let holds = |(index, joint): (usize, &JointRow)| {
        let (parent, end) = (usize::from(joint.parent), usize::from(joint.end));
        while path.pop_if(|above| usize::from(joints[*above].end) <= index).is_some() {}
        let is_linked = match (path.last(), layout.prop(index)) {
            (Some(&above), prop) => {
                let anchor = |prop: &Prop| prop.anchor;
                parent == above
                    && joint.end <= joints[above].end
                    && prop.map(anchor) == layout.prop(above).map(anchor)
            }
            (None, Some(prop)) if prop.anchor != u16::MAX => joint.parent == prop.anchor,
            (None, _) => parent == index,
        };
        path.push(index);
        is_linked && index < end && end <= if index < rig_len { rig_len } else { joints.len() }
    };
    joints.iter().enumerate().all(holds)
}

fn clip(block: Block<'_>, rig: &Rig<'_>) -> Checked {
    let info = block.info::<ClipInfo, 16>();
    let layout = Layout::read(info.identity, block);
    require(layout.is_valid() && layout.fits(&rig.layout), "a clip is for another skeleton")?;
    let numbers = [&[info.duration, info.gait.first_step], &info.gait.ground_velocity[..]];
    require(
        numbers.into_iter().flatten().all(|number| number.abs() < 1e15)
            && (info.duration == 0.0 || info.duration >= MIN_DURATION)
            && (0.0..=2.0).contains(&info.gait.first_step)
            && !info.bounds.as_flattened().iter().any(|side| side.is_nan()),
        "a clip's numbers are out of range",
    )?;
    let [events, spans] = [rows::<EventRow>(block, Section::Events)?, rows(block, Section::Spans)?];
    let texts = block.texts();
    for EventRow { name, times } in events.iter().chain(spans) {
        name.within(texts)?;
        require(
            times.iter().all(|time| (0.0..=info.duration).contains(time)),
            "an event is outside its clip",
        )?;
    }
    let spans_valid =
        spans.len() <= MAX_SPANS && spans.iter().all(|span| span.times[0] < span.times[1]);
    require(
        spans_valid && events.is_sorted_by_key(|event| event.times[0]),
        "a clip's events are out of order",
    )?;
    let words = block.words(Section::Tracks);
    let tracks = if info.is_windowed != 0 { Tracks::Windows(words) } else { Tracks::Keys(words) };
    require(tracks.are_sound(groups(layout.len.into())), "a clip's tracks are malformed")
}

fn material(block: Block<'_>, textures: usize) -> Checked {
    let (maps, links) = (rows::<MapRow>(block, Section::Maps)?, block.words(Section::Links));
    require(maps.len() == links.len() && all_below(links, textures), "a map has no texture")?;
    require(are_finite(block.words(Section::Factors)), "a material's numbers are not finite")
}

fn mesh(block: Block<'_>, rig: &Rig<'_>, materials: usize) -> Checked {
    let info = block.info::<MeshInfo, 3>();
    let counts = (info.bone_count as usize, info.morph_count as usize);
    require(counts == (rig.bones, rig.morphs), "a mesh is for another skeleton")?;
    let vertices = rows::<Vertex>(block, Section::Vertices)?;
    let streams = [
        (Section::ExtraInfluences, 4),
        (Section::Colors, 2),
        (Section::SecondUvs, 2),
        (Section::Tangents, 4),
    ];
    let is_whole =
        |(section, words)| [0, words * vertices.len()].contains(&block.words(section).len());
    require(
        !vertices.is_empty() && streams.into_iter().all(is_whole),
        "a mesh's streams differ in length",
    )?;

    let extras = rows::<Influences>(block, Section::ExtraInfluences)?;
    let lanes: [u16; 8] = dispatch!(crate::simd::level(), simd => {
        let mut maximum = u16x8::splat(simd, 0);
        for set in vertices.iter().map(|vertex| &vertex.influences) {
            maximum = maximum.max(u16x8::load_array_ref(simd, bytemuck::must_cast_ref(set)));
        }
        maximum.into()
    });
    let mut bones = lanes[..4].iter().chain(extras.iter().flat_map(|set| &set.bones));
    require(bones.all(|&bone| usize::from(bone) < rig.bones), "a vertex names no bone")?;

    let (starts, deltas) =
        (block.words(Section::MorphStarts), rows::<MorphDelta>(block, Section::MorphDeltas)?);
    let starts_valid = starts.len() == vertices.len() + 1
        && starts.is_sorted()
        && all_below(starts, deltas.len() + 1);
    let morphs_valid = deltas.iter().all(|delta| delta.morph < info.morph_count);
    require((starts.is_empty() || starts_valid) && morphs_valid, "a mesh's morphs are malformed")?;
    let visibility = block.words(Section::Visibility).get(1);
    require(
        visibility.is_none_or(|&curve| (rig.morphs..rig.curves).contains(&(curve as usize))),
        "a mesh names no curve",
    )?;

    let (ends, links) = (block.words(Section::SubmeshEnds), block.words(Section::Links));
    require(
        !ends.is_empty() && ends.len() == links.len() && all_below(links, materials),
        "a submesh has no material",
    )?;
    let (errors, level_ends) = (block.words(Section::LevelErrors), block.words(Section::LevelEnds));
    let levels_valid = errors.len() <= MAX_LODS
        && level_ends.len() == errors.len() * ends.len()
        && are_finite(errors);
    require(levels_valid && errors.is_sorted(), "a mesh's levels are malformed")?;
    for (section, all_ends) in [(Section::Indices, ends), (Section::LevelIndices, level_ends)] {
        let levels = all_ends.chunks(ends.len());
        let are_triangles =
            levels.clone().all(|ends| ends.is_sorted() && ends.iter().all(|end| end % 3 == 0));
        let count: u64 = levels.map(|ends| u64::from(ends[ends.len() - 1])).sum();
        let (bytes, width) = (block.bytes(section), if info.has_wide_indices != 0 { 4 } else { 2 });
        require(
            are_triangles && bytes.len() as u64 == count * width,
            "a mesh's triangles are cut",
        )?;
        let in_range = if width == 4 {
            all_below(block.words(section), vertices.len())
        } else {
            let (lines, rest) = bytemuck::cast_slice::<_, u16>(bytes).as_chunks();
            let lanes: [u16; 32] = dispatch!(crate::simd::level(), simd => {
            let mut maximum = u16x32::splat(simd, 0);
            for line in lines { maximum = maximum.max(u16x32::load_array_ref(simd, line)); }
            maximum.into()
            });
            lanes.iter().chain(rest).all(|&index| usize::from(index) < vertices.len())
        };
        require(in_range, "a triangle names no vertex")?;
    }
    require(ends[ends.len() - 1] > 0, "a mesh has no triangle")
}

fn mask(block: Block<'_>, rig: &Rig<'_>) -> Checked {
    let (roots, joints) = (block.words(Section::Roots), usize::from(rig.layout.len));
    let holds = [0, joints].contains(&block.words(Section::Weights).len()) && roots.len() <= joints;
    require(holds && all_below(roots, joints), "a mask is for another skeleton")
}

fn humanoid(words: &[u32], rig: &Rig<'_>) -> Checked {
    const MALFORMED: &str = "the humanoid map is malformed";
    let rest = words.len().checked_sub(HEADER_WORDS).ok_or(MALFORMED)?;
    let map = Humanoid { skeleton: 0, words };
    let count = map.header().nodes as usize;
    require(count <= role::MAX_NODES, MALFORMED)?;
    let carried = (4 * rest).checked_sub(count * size_of::<role::Node>()).ok_or(MALFORMED)?;
    let joints = u32::from(rig.layout.len) - rig.layout.props.len() as u32;
    require(
        carried % size_of::<role::Carried>() == 0 && map.carried().len() <= joints as usize,
        MALFORMED,
    )?;
    require(
        map.carried().iter().all(|carried| carried.joint.max(carried.carrier) < joints),
        MALFORMED,
    )?;
    for (node, index) in map.nodes().iter().zip(0..) {
        let is_role = node.role <= role::TOES
            || (role::SHOULDER..=role::TOES).contains(&node.role.wrapping_sub(role::RIGHT));
        let is_linked = node.joint < joints && (node.parent < index || node.parent == role::NONE);
        require(is_linked && (is_role || node.role == role::NONE), MALFORMED)?;
    }
    let limbs = [
        role::UPPER_ARM,
        role::LOWER_ARM,
        role::HAND,
        role::UPPER_LEG,
        role::LOWER_LEG,
        role::FOOT,
    ];
    let mut needed =
        limbs.into_iter().flat_map(|part| [part, part + role::RIGHT]).chain([role::HIPS]);
    require(needed.all(|role| map.chain(role).next().is_some()), MALFORMED)
}
