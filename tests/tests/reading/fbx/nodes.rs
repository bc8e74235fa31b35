//! Units, axes, pivots and inherit modes, and which nodes become joints.

use glam::{DAffine3, DVec3};
use headerify::{Axis, WarningKind};

use super::*;
use crate::support::{REST, assert_near, assert_points, assert_shifted, assert_triangle};
use crate::support::{at, corners, facings, joint_names, turned};

#[test]
fn units_and_axes_are_converted_in_meshes_and_clips() {
    type Conversion = fn([f64; 3]) -> [f64; 3];
    let spaces: [([i32; 3], f64, Conversion); 4] = [
        ([1, 2, 3], 1.0, |p| p.map(|part| part / 100.0)),
        ([1, 3, -2], 2.54, |[x, y, z]| [x, z, -y].map(|part| part * 0.0254)),
        ([2, 1, -3], 100.0, |[x, y, z]| [y, x, -z]),
        // Left-handed.
        ([1, 2, -3], 100.0, |[x, y, z]| [x, y, -z]),
    ];
    for (axes, centimetres, convert) in spaces {
        let Prop { mut fbx, node, .. } = prop(vec![property(TRANSLATION, [0.0, 0.0, 5.0])]);
        fbx.set_space(axes, centimetres);
        let (_, layer) = fbx.take("spin", 0.0, 1.0);
        fbx.animate(layer, node, ROTATION, &[(0.0, [0.0; 3]), (1.0, [0.0, 0.0, 80.0])]);
        fbx.animate(layer, node, SCALING, &[(0.0, [1.0; 3]), (1.0, [1.0, 3.0, 1.0])]);
        fbx.animate(layer, node, TRANSLATION, &[(0.0, [0.0; 3]), (1.0, [0.0, 0.0, 4.0])]);
        let baked = fbx.baked();
        assert_triangle(&baked, REST, |[x, y, _]| convert([x, y, 5.0]));
        assert_triangle(&baked, at(0.5), |[x, y, _]| convert(turned(40.0)([x, 2.0 * y, 2.0])));
        let front = DVec3::from(convert([0.0, 0.0, 1.0])).normalize();
        assert_near(facings(&baked)[0].normalize(), front);
        assert_near(corners(&baked, REST)[0].normal, front);
    }
}

#[test]
fn source_up_and_source_unit_overrule_the_file_but_not_its_handedness() {
    let Prop { mut fbx, .. } = prop(vec![property(TRANSLATION, [0.0, 0.0, 5.0])]);
    let overruled = |fbx: &Fbx, up| fbx.baked_with(|c| c.source_up(up).source_unit(2.0), &[]);
    assert_triangle(&overruled(&fbx, Axis::Z), REST, |[x, y, _]| [2.0 * x, 10.0, -2.0 * y]);
    fbx.set_space([1, 2, -3], 1.0);
    assert_triangle(&overruled(&fbx, Axis::Y), REST, |[x, y, _]| [2.0 * x, 2.0 * y, -10.0]);
}

#[test]
fn an_unusable_unit_or_set_of_axes_has_its_default() {
    let Prop { mut fbx, .. } = prop(Vec::new());
    fbx.set_space([1, 2, 3], 0.0);
    let baked = fbx.warned(WarningKind::BadValue, &["source_unit"]);
    assert_triangle(&baked, REST, |point| point.map(|part| part / 100.0));
    fbx.set_space([1, 3, 3], 100.0);
    assert_shifted(&fbx.warned(WarningKind::BadValue, &["source_up"]), REST, [0.0; 3]);
}

/// A turn about each axis by its angle, in the `order` that they act on a point.
fn euler(degrees: [f64; 3], order: [usize; 3]) -> DAffine3 {
    let turn =
        |axis: usize| DAffine3::from_axis_angle(DVec3::AXES[axis], degrees[axis].to_radians());
    turn(order[2]) * turn(order[1]) * turn(order[0])
}

#[test]
fn pivots_offsets_and_each_rotation_order_hold_at_rest_and_between_keys() {
    const XYZ: [usize; 3] = [0, 1, 2];
    let orders = [XYZ, [0, 2, 1], [1, 2, 0], [1, 0, 2], [2, 0, 1], [2, 1, 0]];
    let (pre, post, end) = ([10.0, 20.0, 30.0], [-40.0, 15.0, 5.0], [100.0, -60.0, 250.0]);
    for (number, order) in orders.into_iter().enumerate() {
        let is_active = number != 5;
        let Prop { mut fbx, node, .. } = prop(vec![
            property("RotationActive", [f64::from(is_active)]),
            property("RotationOrder", [number as f64]),
            property(TRANSLATION, [1.0, 2.0, 3.0]),
            property("RotationOffset", [0.5, 0.0, 0.0]),
            property("RotationPivot", [0.0, 1.0, 0.5]),
            property("PreRotation", pre),
            property(ROTATION, end),
            property("PostRotation", post),
            property("ScalingOffset", [0.0, 0.0, 0.25]),
            property("ScalingPivot", [2.0, 1.0, 0.0]),
            property(SCALING, [2.0, 0.5, 1.0]),
        ]);
        let (_, layer) = fbx.take("spin", 0.0, 1.0);
        fbx.animate(layer, node, ROTATION, &[(0.0, [0.0; 3]), (1.0, end)]);
        let baked = fbx.baked();
        assert_eq!(joint_names(&baked), ["prop"]);
        for (when, part) in [(REST, 1.0), (at(0.37), 0.37), (at(0.81), 0.81)] {
            let shift = |x, y, z| DAffine3::from_translation(DVec3::new(x, y, z));
            let angles = end.map(|degrees| degrees * part);
            let rotation = match is_active {
                true => euler(pre, XYZ) * euler(angles, order) * euler(post, XYZ).inverse(),
                false => euler(angles, XYZ),
            };
            let transform = shift(1.5, 3.0, 3.5)
                * rotation
                * shift(2.0, 0.0, -0.25)
                * DAffine3::from_scale(DVec3::new(2.0, 0.5, 1.0))
                * shift(-2.0, -1.0, 0.0);
            assert_triangle(&baked, when, |point| transform.transform_point3(point.into()).into());
        }
    }
}

#[test]
fn a_missing_property_comes_from_the_template() {
    let Prop { mut fbx, .. } = prop(Vec::new());
    let properties = block("Properties70", [property(TRANSLATION, [0.0, 7.0, 0.0])]);
    let template = text("PropertyTemplate", "FbxNode").with([properties]);
    fbx.definitions.push(text("ObjectType", "Model").with([template]));
    assert_shifted(&fbx.baked(), REST, [0.0, 7.0, 0.0]);
}

#[test]
fn a_geometric_transform_moves_one_instance_and_no_child() {
    let Prop { mut fbx, node, geometry } =
        prop(vec![property("GeometricTranslation", [0.0, 0.0, 5.0])]);
    let child = fbx.node("child", node, vec![property(TRANSLATION, [0.0, 0.0, 1.0])]);
    let mirrored = fbx.node("mirrored", ROOT, vec![property("GeometricScaling", [-1.0, 1.0, 1.0])]);
    let twin = fbx.node("twin", ROOT, Vec::new());
    [child, mirrored, twin].into_iter().for_each(|node| fbx.connect(geometry, node));
    let baked = fbx.baked();
    let copies = |[x, y, _]: [f64; 3]| [[x, y, 5.0], [x, y, 1.0], [-x, y, 0.0], [x, y, 0.0]];
    assert_points(&baked, REST, TRIANGLE.map(copies).as_flattened());
    facings(&baked).into_iter().for_each(|facing| assert_near(facing, [0.0, 0.0, 3.0]));
    assert_eq!(joint_names(&baked), ["prop", "child", "mirrored", "twin"]);
}

/// A child that is a quarter turn round and 1 along X, under a parent whose scale is keyed.
fn under_scale(inherit_type: f64, rest: [f64; 3], end: [f64; 3]) -> Baked {
    let mut fbx = Fbx::new();
    let parent = fbx.bone("parent", ROOT, vec![property(SCALING, rest)]);
    let child = vec![
        property("InheritType", [inherit_type]),
        property(TRANSLATION, [1.0, 0.0, 0.0]),
        property(ROTATION, [0.0, 0.0, 90.0]),
    ];
    let child = fbx.bone("child", parent, child);
    fbx.geometry(child, &TRIANGLE, &[[0, 1, 2]]);
    let (_, layer) = fbx.take("grow", 0.0, 1.0);
    fbx.animate(layer, parent, SCALING, &[(0.0, rest), (1.0, end)]);
    let baked = fbx.baked();
    assert_eq!(joint_names(&baked), ["parent", "child"]);
    baked
}

#[test]
fn each_inherit_mode_follows_an_animated_scale_with_no_helper_joint() {
    type Placed = fn([f64; 2], [f64; 2]) -> [f64; 3];
    let modes: [(f64, Placed); 3] = [
        (0.0, |[x, y], [sx, sy]| [sx - sy * y, sx * x, 0.0]),
        (1.0, |[x, y], [sx, sy]| [sx - sx * y, sy * x, 0.0]),
        (2.0, |[x, y], [sx, _]| [sx - y, x, 0.0]),
    ];
    for (inherit_type, placed) in modes {
        let baked = under_scale(inherit_type, [2.0, 1.0, 1.0], [4.0, 0.25, 1.0]);
        for (when, part) in [(REST, 0.0), (at(0.3), 0.3), (at(0.93), 0.93)] {
            let scale = [2.0 + 2.0 * part, 1.0 - 0.75 * part];
            assert_triangle(&baked, when, |[x, y, _]| placed([x, y], scale));
        }
    }
}

#[test]
fn a_child_that_ignores_its_parents_scale_outlives_a_scale_of_zero() {
    let baked = under_scale(2.0, [0.0; 3], [0.0; 3]);
    for when in [REST, at(0.5)] {
        assert_triangle(&baked, when, turned(90.0));
    }
}

#[test]
fn joints_are_the_bones_the_carriers_and_their_ancestors_as_the_file_spells_them() {
    let Prop { mut fbx, .. } = prop(Vec::new());
    let group = fbx.node("Größe 1", ROOT, Vec::new());
    let hips = fbx.bone("mixamorig:Hips", group, vec![property("RotationPivot", [1.0; 3])]);
    fbx.bone("Bip01 L Toe.001", hips, Vec::new());
    fbx.node("unused", hips, vec![property(TRANSLATION, [1e30; 3])]);
    assert_eq!(joint_names(&fbx.baked()), ["Größe 1", "mixamorig:Hips", "Bip01 L Toe.001", "prop"]);
}

#[test]
fn a_file_of_plain_nodes_keeps_all_but_its_cameras() {
    let mut fbx = Fbx::new();
    let root = fbx.node("root", ROOT, Vec::new());
    fbx.node("tip", root, Vec::new());
    let camera = fbx.node("camera", ROOT, Vec::new());
    fbx.attribute(camera, "Camera");
    assert_eq!(joint_names(&fbx.baked()), ["root", "tip"]);
}

#[test]
fn a_hidden_mesh_is_left_out_of_the_model() {
    let hides: [fn(&mut Fbx, Id, Id); 4] = [
        |fbx, _, node| fbx.add(node, vec![property("Visibility", [0.0])]),
        |fbx, parent, _| fbx.add(parent, vec![property("Visibility", [0.0])]),
        |fbx, parent, _| fbx.attribute(parent, "LodGroup"),
        |fbx, _, node| {
            let hidden = vec![property("Show", [0.0])];
            let layer = fbx.object("CollectionExclusive", "proxies", "DisplayLayer", hidden);
            fbx.connect(node, layer);
        },
    ];
    for hide in hides {
        let Prop { mut fbx, geometry, .. } = prop(Vec::new());
        let parent = fbx.node("group", ROOT, vec![property(TRANSLATION, [0.0, 0.0, 1.0])]);
        fbx.node("first", parent, Vec::new());
        let node = fbx.node("proxy", parent, Vec::new());
        fbx.connect(geometry, node);
        hide(&mut fbx, parent, node);
        let baked = fbx.baked();
        assert_eq!(Vec::from_iter(baked.hidden_meshes().iter().map(|mesh| mesh.name())), ["proxy"]);
        assert_shifted(&baked, REST, [0.0; 3]);
    }
}
