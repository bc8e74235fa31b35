//! Polygons, vertex attributes and skins.

use glam::{DAffine3, DVec3};
use headerify::WarningKind;

use super::*;
use crate::support::{REST, assert_near, assert_points, assert_shifted, assert_triangle};
use crate::support::{at, corner_at, corners, facings, joint_names};

fn mesh(positions: &[[f64; 3]], polygons: &[&[i32]], content: Vec<Record>) -> Fbx {
    let mut fbx = Fbx::new();
    let node = fbx.node("prop", ROOT, Vec::new());
    let geometry = fbx.geometry(node, positions, polygons);
    fbx.add(geometry, content);
    fbx
}

#[test]
fn a_concave_polygon_is_covered_once() {
    let outline =
        [[2, 0], [2, 1], [1, 1], [1, 2], [0, 2], [0, 0]].map(|[x, y]| [x, y, 0].map(f64::from));
    let facings = facings(&mesh(&outline, &[&[0, 1, 2, 3, 4, 5]], Vec::new()).baked());
    assert!(facings.iter().all(|facing| facing.z > 0.0));
    assert_near(facings.into_iter().sum(), [0.0, 0.0, 3.0]);
}

#[test]
fn lines_and_nurbs_are_left_out_with_a_warning() {
    let lined = mesh(&TRIANGLE, &[&[0, 1], &[0, 1, 2]], Vec::new());
    let baked = lined.warned(WarningKind::SkippedGeometry, &["lines", "Model \"prop\""]);
    assert_shifted(&baked, REST, [0.0; 3]);

    let Prop { mut fbx, .. } = prop(Vec::new());
    let node = fbx.node("blob", ROOT, Vec::new());
    let surface = fbx.object("Geometry", "", "TrimNurbsSurface", Vec::new());
    fbx.connect(surface, node);
    fbx.warned(WarningKind::SkippedGeometry, &["NURBS", "Model \"blob\""]);
}

/// Two triangles that meet at a right angle, along the X axis.
const FOLD: [[f64; 3]; 4] = [[0.0; 3], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, -1.0]];
const FOLD_FACES: [&[i32]; 2] = [&[0, 1, 2], &[1, 0, 3]];

#[test]
fn missing_normals_follow_the_smoothing_groups_or_else_the_angle() {
    let sharp = mesh(&FOLD, &FOLD_FACES, Vec::new()).baked();
    let is_axial = |normal: DVec3| normal.abs().max_element() > 0.9999;
    assert!(corners(&sharp, REST).iter().all(|corner| is_axial(corner.normal)));

    let groups = layer_element("Smoothing", 0, "ByPolygon", vec![integers("Smoothing", &[1, 1])]);
    let smooth = mesh(&FOLD, &FOLD_FACES, vec![groups]).baked();
    assert_near(corner_at(&smooth, [0.0; 3]).normal, DVec3::new(0.0, -1.0, 1.0).normalize());
}

#[test]
fn stated_normals_are_kept_and_a_zero_one_is_computed() {
    let normals = reals("Normals", &[0.0, 3.0, 4.0, 0.0, 0.0, 0.0, 0.0, 0.0, 1.0]);
    let normals = layer_element("Normal", 0, "ByVertice", vec![normals]);
    let baked = mesh(&TRIANGLE, &[&[0, 1, 2]], vec![normals]).warned(WarningKind::BadNormals, &[]);
    assert_near(corner_at(&baked, TRIANGLE[0]).normal, [0.0, 0.6, 0.8]);
    assert_near(corner_at(&baked, TRIANGLE[1]).normal, [0.0, 0.0, 1.0]);
}

#[test]
fn equal_corners_are_welded_and_a_corner_may_have_no_uv() {
    let square = [[0.0; 3], [1.0, 0.0, 0.0], [1.0, 1.0, 0.0], [0.0, 1.0, 0.0]];
    let normals = vec![reals("Normals", &[0.0, 0.0, 1.0].repeat(6))];
    let uvs = vec![reals("UV", &[0.5, 0.25, 0.75, 1.0]), integers("UVIndex", &[0, 1, 1, 0, 1, -1])];
    let content = vec![
        layer_element("Normal", 0, "ByPolygonVertex", normals),
        layer_element("UV", 0, "ByPolygonVertex", uvs),
    ];
    let baked = mesh(&square, &[&[0, 1, 2], &[0, 2, 3]], content).baked();
    assert_eq!(baked.with_model(|model| model.meshes()[0].vertex_count()), 4);
    let uvs = square.map(|position| corner_at(&baked, position).uv);
    assert_eq!(uvs, [[0.5, 0.75], [0.75, 0.0], [0.75, 0.0], [0.0, 1.0]]);
}

#[test]
fn only_blenders_vertex_colours_are_srgb() {
    let colors = vec![reals("Colors", &[0.5, 0.0, 1.0, 0.5].repeat(3))];
    let mut fbx =
        mesh(&TRIANGLE, &[&[0, 1, 2]], vec![layer_element("Color", 0, "ByVertice", colors)]);
    for (creator, red) in [(fbx.creator, 0.5), (BLENDER, 0.214)] {
        fbx.creator = creator;
        let color = fbx.baked().with_model(|model| model.meshes()[0].colors().unwrap()[0]);
        let mut pairs = color.into_iter().zip([red, 0.0, 1.0, 0.5]);
        assert!(pairs.all(|(found, wanted)| (f64::from(found) / 65535.0 - wanted).abs() < 1e-3));
    }
}

fn up(height: f64) -> DAffine3 {
    DAffine3::from_translation(DVec3::Y * height)
}

/// The triangle on a node that is 10 along Z, and a bone at a height of 1 that rises to 3.
fn rising_bone() -> (Prop, Id, Id) {
    let mut file = prop(vec![property(TRANSLATION, [0.0, 0.0, 10.0])]);
    let bone = file.fbx.bone("bone", ROOT, vec![property(TRANSLATION, [0.0, 1.0, 0.0])]);
    let (_, layer) = file.fbx.take("rise", 0.0, 1.0);
    file.fbx.animate(layer, bone, TRANSLATION, &[(0.0, [0.0, 1.0, 0.0]), (1.0, [0.0, 3.0, 0.0])]);
    let skin = file.fbx.skin(file.geometry);
    (file, bone, skin)
}

const ALL: [(i32, f64); 3] = [(0, 1.0), (1, 1.0), (2, 1.0)];

#[test]
fn a_skin_starts_from_the_geometric_transform_and_ignores_its_node() {
    let (Prop { mut fbx, node, .. }, bone, skin) = rising_bone();
    fbx.add(node, vec![property("GeometricScaling", [2.0; 3])]);
    fbx.bind(skin, bone, up(-1.0), &ALL);
    let baked = fbx.baked();
    assert_triangle(&baked, at(0.5), |[x, y, _]| [2.0 * x, 2.0 * y + 1.0, 0.0]);
    assert_eq!(joint_names(&baked), ["bone"]);
}

#[test]
fn weights_are_normalised_and_a_vertex_with_none_stays_with_its_node() {
    let (Prop { mut fbx, .. }, bone, skin) = rising_bone();
    let still = fbx.node("still", ROOT, Vec::new());
    fbx.bind(skin, bone, up(-1.0), &[(0, 0.2), (1, 0.1), (2, 0.0)]);
    fbx.bind(skin, still, DAffine3::IDENTITY, &[(1, 0.3)]);
    assert_points(&fbx.baked(), at(1.0), &[[1.0, 2.0, 0.0], [3.0, 0.5, 0.0], [1.0, 3.0, 10.0]]);
}

#[test]
fn a_zero_inverse_bind_comes_from_the_bones_bind_pose_or_else_its_rest() {
    let bound = |link: DAffine3| {
        let (Prop { mut fbx, .. }, bone, skin) = rising_bone();
        let cluster = fbx.cluster(skin, [DAffine3::ZERO, link], &ALL);
        fbx.connect(bone, cluster);
        fbx
    };
    assert_shifted(&bound(up(2.0)).baked(), at(1.0), [0.0, 1.0, 10.0]);
    let baked =
        bound(DAffine3::ZERO).warned(WarningKind::BadValue, &["Model \"bone\"", "rest pose"]);
    assert_shifted(&baked, at(1.0), [0.0, 2.0, 10.0]);
}

#[test]
fn what_a_skin_cannot_do_is_warned_of() {
    let (Prop { mut fbx, geometry, .. }, bone, skin) = rising_bone();
    fbx.bind(skin, bone, up(-1.0), &ALL);
    let check = |kind, words: &[&str], spoil: &dyn Fn(&mut Fbx)| {
        let mut fbx = fbx.clone();
        spoil(&mut fbx);
        assert_shifted(&fbx.warned(kind, words), at(1.0), [0.0, 2.0, 0.0]);
    };
    check(WarningKind::BadValue, &["no bone"], &|fbx| {
        fbx.cluster(skin, [DAffine3::IDENTITY; 2], &ALL);
    });
    check(WarningKind::BadValue, &["more than one skin"], &|fbx| {
        let second = fbx.skin(geometry);
        fbx.bind(second, bone, up(5.0), &ALL);
    });
    check(WarningKind::SkippedGeometry, &["Model \"twin\"", "second instance"], &|fbx| {
        let twin = fbx.node("twin", ROOT, Vec::new());
        fbx.connect(geometry, twin);
    });
    assert!(!fbx.baked().with_model(|model| model.skeleton().is_dual_quat()));
}

#[test]
fn a_skin_for_dual_quaternions_says_so() {
    let Prop { mut fbx, geometry, .. } = prop(Vec::new());
    let (skin, bones) =
        (fbx.skin(geometry), ["a", "b"].map(|name| fbx.bone(name, ROOT, Vec::new())));
    bones.iter().for_each(|&bone| {
        fbx.bind(skin, bone, glam::DAffine3::IDENTITY, &[(0, 0.5), (1, 0.5), (2, 0.5)])
    });
    fbx.add(skin, vec![text("SkinningType", "DualQuaternion")]);
    fbx.baked().with_model(|model| {
        assert_eq!(
            skin_runtime::gpu::Blending::of(model.skeleton()),
            skin_runtime::gpu::Blending::DualQuat
        )
    });
}

#[test]
fn no_corner_of_a_folded_or_pinched_polygon_is_lost() {
    let folded = vec![[0.0, 0.0, 0.0], [2.0, 0.0, 0.0], [0.5, 1.0, 0.1], [1.5, 1.0, 0.0]];
    let pinched = vec![[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [1.0, 1.0, 0.0], [1.0, 1.0, 0.0]];
    let notched = [[2.0, 2.0], [1.0, 0.5], [1.0, 0.5], [0.0, 2.0], [0.0, 0.0], [2.0, 0.0]]
        .map(|[x, y]| [x, y, 0.0])
        .to_vec();
    for points in [folded, pinched, notched] {
        let mut fbx = Fbx::new();
        let node = fbx.node("card", ROOT, Vec::new());
        fbx.geometry(node, &points, &[Vec::from_iter(0..points.len() as i32)]);
        fbx.baked().with_model(|model| {
            assert_eq!(model.meshes()[0].indices().len(), 3 * (points.len() - 2))
        });
    }
}

#[test]
fn a_locator_under_a_bone_is_a_socket_that_leaves_the_rig_as_it_was() {
    let mut fbx = Fbx::new();
    let arm = fbx.bone("arm", ROOT, Vec::new());
    let bare = fbx.clone();
    fbx.node("grip", arm, vec![property(TRANSLATION, [0.0, 2.0, 0.0])]);
    let [bare, with_socket] = [bare, fbx].map(|mut fbx| {
        fbx.bone("hand", arm, Vec::new());
        fbx.baked()
    });
    assert_eq!(crate::support::joint_names(&with_socket), ["arm", "hand", "grip"]);
    let id = |baked: &Baked| {
        baked.with_model(|model| {
            skin_runtime::internal::Baked::block(model.skeleton())
                .words(skin_runtime::internal::Section::Info)[..2]
                .to_vec()
        })
    };
    assert_eq!(id(&bare), id(&with_socket));
}

#[test]
fn a_face_that_is_a_hole_is_left_out() {
    let holes = layer_element("Hole", 0, "ByPolygon", vec![integers("Hole", &[0, 1])]);
    assert_points(&mesh(&FOLD, &FOLD_FACES, vec![holes]).baked(), REST, &FOLD[..3]);
}
