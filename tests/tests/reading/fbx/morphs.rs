//! Blend shapes.

use glam::DVec3;

use super::*;
use crate::support::{REST, assert_near, assert_shifted, at, corner_at};

fn morph_names(baked: &Baked) -> Vec<String> {
    baked.with_model(|model| model.skeleton().morphs().map(|(_, name)| name.to_owned()).collect())
}

const ALL: [i32; 3] = [0, 1, 2];
const FORWARD: [(f64, [f64; 3]); 1] = [(100.0, [0.0, 0.0, 2.0])];

#[test]
fn a_weight_is_a_percentage_that_may_leave_its_range() {
    let Prop { mut fbx, geometry, .. } = prop(Vec::new());
    fbx.set_space([1, 2, -3], 100.0);
    let channel = fbx.channel(geometry, "Smile", 25.0, &ALL, &FORWARD);
    let (_, layer) = fbx.take("grin", 0.0, 1.0);
    fbx.animate(layer, channel, "DeformPercent", &[(0.0, [-50.0]), (1.0, [150.0])]);
    let baked = fbx.baked();
    for (when, z) in [(REST, -0.5), (at(0.0), 1.0), (at(0.6), -1.4), (at(1.0), -3.0)] {
        assert_shifted(&baked, when, [0.0, 0.0, z]);
    }
}

#[test]
fn a_weight_passes_through_each_in_between() {
    let Prop { mut fbx, geometry, .. } = prop(Vec::new());
    let targets = [(-100.0, [0.0, 4.0, 0.0]), (25.0, [1.0, 0.0, 0.0]), (100.0, [1.0, 0.0, 3.0])];
    let channel = fbx.channel(geometry, "Blink", 50.0, &ALL, &targets);
    let (_, layer) = fbx.take("blink", 0.0, 2.0);
    fbx.animate(layer, channel, "DeformPercent", &[(0.0, [-50.0]), (2.0, [150.0])]);
    let baked = fbx.baked();
    assert_eq!(morph_names(&baked), ["Blink_-100", "Blink_25", "Blink"]);
    assert_shifted(&baked, REST, [1.0, 0.0, 1.0]);
    for step in 0..=40 {
        let time = f64::from(step) / 20.0;
        let weight = time - 0.5;
        let shift =
            [(4.0 * weight).clamp(0.0, 1.0), -4.0 * weight.min(0.0), (4.0 * weight - 1.0).max(0.0)];
        assert_shifted(&baked, at(time), shift);
    }
}

#[test]
fn a_name_loses_only_its_deformers_prefix() {
    let Prop { mut fbx, geometry, .. } = prop(Vec::new());
    for name in ["blendShape1.Smile", "rig:blendShape1.Brow.L", "Wink.L"] {
        fbx.channel(geometry, name, 0.0, &ALL, &FORWARD);
    }
    assert_eq!(morph_names(&fbx.baked()), ["Smile", "Brow.L", "Wink.L"]);
}

#[test]
fn each_shape_turns_the_normals_of_the_faces_that_it_tilts() {
    let Prop { mut fbx, geometry, .. } = prop(Vec::new());
    fbx.channel(geometry, "Unused", 0.0, &[1], &FORWARD);
    fbx.channel(geometry, "Tilt", 100.0, &[2], &[(100.0, [0.0, 0.0, 3.0])]);
    let baked = fbx.baked();
    for position in [TRIANGLE[0], [1.0, 3.0, 3.0]] {
        assert_near(corner_at(&baked, position).normal, DVec3::new(0.0, -1.0, 1.0).normalize());
    }
}
