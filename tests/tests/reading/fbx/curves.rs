//! Visibility, material values and custom properties.

use super::*;
use crate::animated_looks::{assert_close, curve_at, material_at, shown};

#[test]
fn a_nodes_visibility_plays_as_a_step() {
    let Prop { mut fbx, node, .. } = prop(vec![property("Visibility", [0.0])]);
    let (_, layer) = fbx.take("flash", 0.0, 1.0);
    let curve = fbx.curve(&[(0.0, 0.0), (0.25, 1.0), (0.5, 0.0), (1.0, 0.0)], Segment::Hold);
    fbx.drive(layer, node, "Visibility", &[curve]);
    let baked = fbx.baked();
    assert_eq!(
        [0.24, 0.26, 0.49, 0.51].map(|time| shown(&baked, time)),
        [[false], [true], [true], [false]]
    );
}

#[test]
fn a_materials_emission_plays() {
    let Prop { mut fbx, node, .. } = prop(Vec::new());
    let properties = vec![
        property("EmissiveColor", [1.0, 0.0, 1.0]),
        property("EmissiveFactor", [0.0]),
        text("ShadingModel", "phong"),
    ];
    let material = fbx.object("Material", "lamp", "", properties);
    fbx.connect(material, node);
    let (_, layer) = fbx.take("glow", 0.0, 1.0);
    fbx.animate(layer, material, "EmissiveFactor", &[(0.0, [0.0]), (1.0, [1.0])]);
    let baked = fbx.baked();
    assert_close(material_at(&baked, 0.0, |material| material.emission()), [0.0; 3]);
    assert_close(material_at(&baked, 1.0, |material| material.emission()), [1.0, 0.0, 1.0]);
}

#[test]
fn a_custom_property_is_a_curve_for_the_game() {
    let labels = ["Grip", "Number", "", "A+U"].map(Value::from);
    let Prop { mut fbx, node, .. } =
        prop(vec![leaf("P", labels.into_iter().chain([Value::Real(0.0)]))]);
    let (_, layer) = fbx.take("grab", 0.0, 2.0);
    fbx.animate(layer, node, "Grip", &[(0.0, [0.0]), (2.0, [1.0])]);
    assert_close([curve_at(&fbx.baked(), "Grip", 0.5)], [0.25]);
}
